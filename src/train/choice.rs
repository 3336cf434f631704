//! Chooses the kind of net that suits a table.

use super::options::TrainerOptions;
use crate::progress::Progress;
use lehr_learning::classes::{self, ClassPlan, Loss};
use lehr_learning::defaults;
use lehr_learning::encoding::Encoding;
use lehr_learning::pilot::{CLEAR_LEAD, Pilot};

/// The lead, in standard deviations, that Engel's net needs on measurements. It is slower there, and usually worse.
const LEAD_ON_MEASUREMENTS: f64 = 1.0;

pub(super) enum Choice {
    /// Engel's net, which has an encoding of its own.
    OneOutput,
    ClassSums(ClassPlan),
}

impl TrainerOptions {
    /// Chooses the margin of `plan`. Unless the options name an energy or a hidden layer, also tries hidden units.
    pub(super) fn choose(&self, plan: ClassPlan, encoding: &Encoding, progress: &dyn Progress) -> Choice {
        let mut watcher = |_| !progress.cancelled();
        let mut pilot = Pilot::new(&plan.patterns, &mut watcher);
        let (plan, trial) = pilot.choose_margin(plan);
        if self.energy.is_some() || self.hidden.is_some() {
            return Choice::ClassSums(plan);
        }
        let patterns = plan.patterns.clone();
        if plan.classes == 2 {
            // On categories Engel's net tends to find the rule itself, so it stays unless it is clearly worse.
            let needed = if encoding.is_of_measurements() { LEAD_ON_MEASUREMENTS } else { -CLEAR_LEAD };
            let rival = self.one_output(None, patterns).ok();
            if rival.is_some_and(|rival| pilot.try_one_output(&rival).lead_over(&trial) > needed) {
                return Choice::OneOutput;
            }
        } else if trial.can_be_beaten() {
            let hidden = classes::defaults::hidden(defaults::layout(None, &patterns).hidden, plan.classes);
            let options = Self { hidden: Some(hidden), ..self.clone() };
            if let Ok(mut rival) = options.class_sums(None, patterns, plan.classes, true) {
                // A trial of hidden units is slow, so there is only one, at the middle one of their margins.
                rival.loss =
                    rival.loss.margin().map_or(rival.loss, |widest| Loss::Margin(widest.div_ceil(4)));
                if pilot.try_class_sums(&rival).lead_over(&trial) > CLEAR_LEAD {
                    return Choice::ClassSums(rival);
                }
            }
        }
        Choice::ClassSums(plan)
    }
}
