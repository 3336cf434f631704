//! From options and patterns to what is trained.

use super::choice::Choice;
use super::options::{TrainerOptions, TrainingEnergy};
use super::{Data, Net};
use crate::error::{self, Error};
use crate::progress::Progress;
use lehr_learning::classes::{self, ClassPlan, FastClassTrainer, LARGEST_MARGIN, Loss};
use lehr_learning::defaults;
use lehr_learning::encoding::{Cutting, Encoding};
use lehr_learning::fast::FastTrainer;
use lehr_learning::layout::{Layout, Span};
use lehr_learning::learner::Learner;
use lehr_learning::patterns::Patterns;
use lehr_learning::plan::{ENERGY_SCALE, LARGEST_MOVE, LARGEST_PENALTY, Rules, TrainingPlan};
use lehr_learning::schedule::Cooling;
use lehr_learning::task::Task;
use std::convert::Infallible;

#[derive(Clone, Debug)]
pub(super) enum Plan {
    /// Engel's net and energy, which need two classes and hidden units.
    OneOutput(TrainingPlan),
    ClassSums(ClassPlan),
}

impl Plan {
    /// Encodes the chosen rows, and takes whatever the options leave out from them alone.
    pub fn new(
        data: &Data,
        options: &TrainerOptions,
        chosen: impl Fn(usize) -> bool,
        progress: &dyn Progress,
    ) -> error::Result<(Encoding, Self)> {
        let task = data.built_in();
        let classes = data.classes();
        let margin = options.energy_for(data) == TrainingEnergy::Margin;
        let one_output = !margin && classes == 2 && options.hidden != Some(0);
        let cutting = if one_output { Cutting::DecilesAndBest } else { Cutting::Quantiles };
        let (encoding, patterns) = data.encode(cutting, &chosen, progress)?;
        if !margin && options.margin.is_some() {
            return Err(Error::input("only ‹energy=margin› has a margin"));
        } else if one_output {
            return Ok((
                encoding,
                Self::OneOutput(options.one_output(task, patterns).map_err(Error::input)?),
            ));
        }
        let plan = options.class_sums(task, patterns, classes, margin).map_err(Error::input)?;
        if task.is_some() || !margin || options.margin.is_some() {
            return Ok((encoding, Self::ClassSums(plan)));
        }
        progress.begin("choosing the net", None);
        match options.choose(plan.clone(), &encoding, progress) {
            Choice::ClassSums(plan) => Ok((encoding, Self::ClassSums(plan))),
            Choice::OneOutput => {
                let options = TrainerOptions { energy: Some(TrainingEnergy::Errors), ..options.clone() };
                // Engel's net has other cuts, which may be beyond the limit on inputs.
                Ok(Self::new(data, &options, chosen, &()).unwrap_or((encoding, Self::ClassSums(plan))))
            }
        }
    }

    pub fn patterns(&self) -> &Patterns {
        let (Self::OneOutput(TrainingPlan { patterns, .. }) | Self::ClassSums(ClassPlan { patterns, .. })) =
            self;
        patterns
    }

    pub fn rules(&self) -> Rules {
        let (Self::OneOutput(TrainingPlan { rules, .. }) | Self::ClassSums(ClassPlan { rules, .. })) = self;
        *rules
    }

    pub fn margin(&self) -> Option<u32> {
        if let Self::ClassSums(plan) = self { plan.loss.margin() } else { None }
    }

    pub fn net(&self, values: &[i32]) -> Net {
        match self {
            Self::OneOutput(plan) => plan.layout.net(values),
            Self::ClassSums(plan) => plan.net(values),
        }
    }

    /// The default schedule of annealing.
    pub fn cooling(&self, task: Option<Task>) -> Cooling {
        match self {
            Self::OneOutput(plan) => defaults::cooling(task, plan),
            Self::ClassSums(plan) => classes::defaults::cooling(plan),
        }
    }

    pub fn for_core(&self) -> error::Result<&TrainingPlan> {
        self.one_output("the trainer core", "for a margin or any other net, train with ‹engine=software›")
    }

    pub fn for_mean_field(&self) -> error::Result<&TrainingPlan> {
        self.one_output("the mean field", "for a margin or any other net, use ‹method=anneal›")
    }

    fn one_output(&self, subject: &str, advice: &str) -> error::Result<&TrainingPlan> {
        match self {
            Self::OneOutput(plan) => Ok(plan),
            Self::ClassSums(_) => Err(Error::input(format!(
                "{subject} takes only ‹energy=errors›, with two classes and hidden units; {advice}"
            ))),
        }
    }
}

/// A plan with its patterns packed for the software engine.
pub(super) enum Packed<'a> {
    OneOutput(FastTrainer<'a>),
    ClassSums(FastClassTrainer<'a>),
}

impl<'a> Packed<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        match plan {
            Plan::OneOutput(plan) => Self::OneOutput(FastTrainer::new(plan)),
            Plan::ClassSums(plan) => Self::ClassSums(FastClassTrainer::new(plan)),
        }
    }

    pub fn run(&self, seed: u64, run: u32) -> Box<dyn Learner<Error = Infallible> + '_> {
        match self {
            Self::OneOutput(fast) => fast.run(seed, run),
            Self::ClassSums(fast) => fast.run(seed, run),
        }
    }
}

impl TrainerOptions {
    /// Two classes get Engel's energy for a task of his, or with an option that describes his net.
    /// For any other table, a margin is where the choice of a net starts.
    fn energy_for(&self, data: &Data) -> TrainingEnergy {
        let describes_engels_net = self.hidden.is_some_and(|hidden| hidden > 0)
            || self.tie_penalty.is_some_and(|penalty| penalty > 0.0);
        let errors = data.classes() == 2
            && self.margin.is_none()
            && (data.built_in().is_some() || describes_engels_net);
        self.energy.unwrap_or(if errors { TrainingEnergy::Errors } else { TrainingEnergy::Margin })
    }

    pub(super) fn one_output(&self, task: Option<Task>, patterns: Patterns) -> Result<TrainingPlan, String> {
        let layout = self.layout(defaults::layout(task, &patterns))?;
        Ok(TrainingPlan { patterns, layout, rules: self.rules(defaults::rules(task))? })
    }

    pub(super) fn class_sums(
        &self,
        task: Option<Task>,
        patterns: Patterns,
        classes: usize,
        has_margin: bool,
    ) -> Result<ClassPlan, String> {
        let mut layout = defaults::layout(task, &patterns);
        let mut rules = defaults::rules(task);
        if task.is_none() {
            layout = self.layout(Layout { hidden: 0, ..layout })?;
            layout.thresholds = classes::defaults::thresholds(&layout);
        }
        if task.is_none() && has_margin {
            rules.weight_cost = classes::defaults::weight_cost(&layout, patterns.count(), classes);
        }
        let layout = self.layout(layout)?;
        let rules = self.rules(rules)?;
        if rules.tie_penalty > 0 {
            return Err(
                "with a sum for each class, a tie has its cost already; leave ‹tie_penalty› out".into()
            );
        }
        let mut plan = ClassPlan { patterns, classes, layout, loss: Loss::Errors, rules };
        plan.loss = match self.margin {
            Some(margin @ 1..=LARGEST_MARGIN) => Loss::Margin(margin),
            Some(margin) => return Err(format!("the margin is 1 to {LARGEST_MARGIN}, not {margin}")),
            None if !has_margin => Loss::Errors,
            // A task has no unseen rows, which are what a wider margin is for.
            None if task.is_some() => Loss::Margin(1),
            None => Loss::Margin(classes::defaults::margin(&layout, classes)),
        };
        Ok(plan)
    }

    fn layout(&self, usual: Layout) -> Result<Layout, String> {
        let span = |[low, high]: [i32; 2]| Span { low, high };
        let layout = Layout {
            hidden: self.hidden.unwrap_or(usual.hidden),
            weights: self.weights.map_or(usual.weights, span),
            thresholds: self.thresholds.map_or(usual.thresholds, span),
            ..usual
        };
        layout.check().map(|()| layout)
    }

    fn rules(&self, usual: Rules) -> Result<Rules, String> {
        let rules = Rules {
            tie_penalty: self
                .tie_penalty
                .map_or(Ok(usual.tie_penalty), |energy| fixed_point(energy, "tie penalty"))?,
            weight_cost: self
                .weight_cost
                .map_or(Ok(usual.weight_cost), |energy| fixed_point(energy, "weight cost"))?,
            move_size: self.move_size.unwrap_or(usual.move_size),
            ..usual
        };
        if !(1..=LARGEST_MOVE).contains(&rules.move_size) {
            return Err(format!("a move changes 1 to {LARGEST_MOVE} weights, not {}", rules.move_size));
        }
        Ok(rules)
    }
}

/// A penalty in fixed point, unless it would round to zero or overflow.
fn fixed_point(energy: f64, name: &str) -> Result<u32, String> {
    let (least, most) = (1.0 / ENERGY_SCALE as f64, u64::from(LARGEST_PENALTY) / ENERGY_SCALE);
    if energy == 0.0 || (least..=most as f64).contains(&energy) {
        return Ok((energy * ENERGY_SCALE as f64).round() as u32);
    }
    Err(format!("the {name} is 0, or {least} to {most}, not {energy}"))
}
