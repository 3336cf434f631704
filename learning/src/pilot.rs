//! Short runs under cross-validation, which choose the margin and the kind of net for a table.
//!
//! A wide margin suits a table in which many columns each say a little. Where a few columns decide, they cannot
//! reach it alone, and the net makes up the rest from noise. Where columns matter only together, as when two must be
//! equal, it takes hidden units.

use crate::classes::{self, ClassPlan, FastClassTrainer, Loss};
use crate::defaults;
use crate::fast::FastTrainer;
use crate::net::Net;
use crate::patterns::Patterns;
use crate::plan::{Rules, TrainingPlan};
use crate::schedule::{self, Cooling, Step};
use crate::search::{Watcher, anneal};

/// A trial is clearly better than another if it leads by more than so many standard deviations.
pub const CLEAR_LEAD: f64 = 2.0;

const FOLDS: usize = 3;
/// The most patterns of a fold.
const FOLD_SIZE: usize = 1000;
/// The widest margin, a quarter and a sixteenth of it.
const MARGINS: usize = 3;
/// A fold's budget, in presentations of 64 patterns. It gets all the runs of Engel's net that fit, as one often fails.
const ONE_OUTPUT_WORK: u64 = 10_000_000;
const MOST_RUNS: u64 = 8;
/// The choice belongs to the plan, so the seed of its runs has no say in it.
const SEED: u64 = 0;

/// Tries plans that all have the same patterns.
pub struct Pilot<'a> {
    fold_of: Vec<usize>,
    watcher: Watcher<'a>,
}

/// For each pattern that was held out, whether it was answered rightly.
pub struct Trial(Vec<bool>);

impl Trial {
    /// By how many standard deviations this trial is better than another, as in McNemar's test.
    pub fn lead_over(&self, other: &Self) -> f64 {
        let only = |right: &Self, wrong: &Self| {
            right.0.iter().zip(&wrong.0).filter(|&(&right, &wrong)| right && !wrong).count() as f64
        };
        let gained = only(self, other);
        let lost = only(other, self);
        (gained - lost) / (gained + lost).max(1.0).sqrt()
    }

    /// Whether a trial with no mistakes would be clearly better.
    pub fn can_be_beaten(&self) -> bool {
        Self(vec![true; self.0.len()]).lead_over(self) > CLEAR_LEAD
    }
}

impl<'a> Pilot<'a> {
    pub fn new(patterns: &Patterns, watcher: Watcher<'a>) -> Self {
        // With too few patterns for folds, trials are empty and none leads.
        let fold_of =
            patterns.folds(patterns.count().div_ceil(FOLD_SIZE).max(FOLDS), SEED).unwrap_or_default();
        Self { fold_of, watcher }
    }

    /// The plan with its own margin, unless a narrower one is clearly better.
    pub fn choose_margin(&mut self, plan: ClassPlan) -> (ClassPlan, Trial) {
        let usual = self.try_class_sums(&plan);
        let narrower = |&margin: &u32| (margin > 1 && usual.can_be_beaten()).then(|| margin.div_ceil(4));
        let trials =
            std::iter::successors(plan.loss.margin(), narrower).take(MARGINS).skip(1).map(|margin| {
                let plan = ClassPlan { loss: Loss::Margin(margin), ..plan.clone() };
                let trial = self.try_class_sums(&plan);
                (plan, trial)
            });
        let better = trials.filter(|(_, trial)| trial.lead_over(&usual) > CLEAR_LEAD);
        let best = better.max_by_key(|(_, trial)| trial.0.iter().filter(|&&right| right).count());
        best.unwrap_or((plan, usual))
    }

    pub fn try_class_sums(&mut self, plan: &ClassPlan) -> Trial {
        self.cross_validate(&plan.patterns, |patterns, watcher| {
            let share = patterns.count() as f64 / plan.patterns.count() as f64;
            let weight_cost = (f64::from(plan.rules.weight_cost) * share.sqrt()) as u32;
            let plan = ClassPlan { patterns, rules: Rules { weight_cost, ..plan.rules }, ..*plan };
            let steps = shortened(classes::defaults::cooling(&plan));
            let Ok(result) = anneal(&mut *FastClassTrainer::new(&plan).run(SEED, 0), &steps, 1, watcher);
            plan.net(&result.values)
        })
    }

    pub fn try_one_output(&mut self, plan: &TrainingPlan) -> Trial {
        self.cross_validate(&plan.patterns, |patterns, watcher| {
            let plan = TrainingPlan { patterns, ..*plan };
            let steps = shortened(defaults::cooling(None, &plan));
            let work =
                schedule::sweeps(&steps) * (plan.layout.values() * plan.patterns.count().div_ceil(64)) as u64;
            let fast = FastTrainer::new(&plan);
            let results = (0..(ONE_OUTPUT_WORK / work).clamp(1, MOST_RUNS) as u32).map(|run| {
                let Ok(result) = anneal(&mut *fast.run(SEED, run), &steps, 1, watcher);
                result
            });
            plan.layout
                .net(&results.min_by_key(|result| result.status.energy).expect("there is a run").values)
        })
    }

    fn cross_validate(&mut self, patterns: &Patterns, train: impl Fn(Patterns, Watcher) -> Net) -> Trial {
        let fold_of = &self.fold_of;
        let mut right = Vec::new();
        for fold in (0..FOLDS).filter(|_| !fold_of.is_empty()) {
            let net = train(
                patterns.only(|pattern| fold_of[pattern] != fold && fold_of[pattern] < FOLDS),
                self.watcher,
            );
            let held_out = patterns.only(|pattern| fold_of[pattern] == fold);
            right.extend(held_out.iter().map(|(inputs, class)| net.class(inputs) == class));
        }
        Trial(right)
    }
}

fn shortened(usual: Cooling) -> Vec<Step> {
    Cooling { sweeps_per_step: usual.sweeps_per_step.div_ceil(3), ..usual }.steps()
}
