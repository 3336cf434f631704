//! The default net and schedule, from the task or the size of the table.

use crate::layout::{Layout, Span};
use crate::patterns::Patterns;
use crate::plan::{ENERGY_SCALE, Rules, TrainingPlan};
use crate::schedule::Cooling;
use crate::task::Task;

/// A run makes at most about this many presentations of 64 patterns, which take a second or two.
const WORK: usize = 100_000_000;
/// The fewest sweeps of a step.
const FEWEST_SWEEPS: usize = 4;

/// The paper's net for a task. A table with more rows gets more hidden units.
pub fn layout(task: Option<Task>, patterns: &Patterns) -> Layout {
    let inputs = patterns.inputs();
    let (hidden, thresholds) = match task {
        Some(Task::Parity(_)) => (inputs, Span::around_zero(inputs as i32 - 1)),
        Some(Task::Clumps(_)) => (inputs, Span { low: 1 - inputs as i32, high: inputs as i32 + 1 }),
        None => (
            (patterns.count().isqrt() / 4).clamp(3, 8),
            Span::around_zero((2 * inputs.isqrt()).clamp(3, 16) as i32),
        ),
    };
    Layout { inputs, hidden, weights: Span::TERNARY, thresholds }
}

/// The default rules. For a table, each weight that is not zero costs half as much as a wrong answer.
pub fn rules(task: Option<Task>) -> Rules {
    Rules { weight_cost: if task.is_some() { 0 } else { 2 * ENERGY_SCALE as u32 }, ..Rules::PAPER }
}

/// A task starts at a low temperature. From a higher one, a large net gets stuck giving the more common answer.
pub fn cooling(task: Option<Task>, plan: &TrainingPlan) -> Cooling {
    let patterns = plan.patterns.count();
    let (hot, cold, sweeps) = match task {
        Some(_) => (2.0, 0.7, 20 * patterns),
        None => ((patterns as f64).sqrt().max(4.0), 0.4, 100),
    };
    let cooling = Cooling { hot, cold, factor: 0.95, sweeps_per_step: 1 };
    let affordable = WORK / (cooling.steps().len() * plan.layout.values() * patterns.div_ceil(64));
    Cooling { sweeps_per_step: sweeps.min(affordable).max(FEWEST_SWEEPS) as u32, ..cooling }
}

/// The mean field freezes at a far higher temperature, and converges in a few sweeps or never.
pub fn mean_field_cooling(plan: &TrainingPlan) -> Cooling {
    Cooling {
        hot: (plan.patterns.count() as f64 / 3.0).clamp(3.0, 100.0),
        cold: 0.1,
        factor: 0.9,
        sweeps_per_step: 40,
    }
}
