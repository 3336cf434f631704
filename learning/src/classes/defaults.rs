//! The default hidden units, margin, thresholds, weight cost and schedule of a net of class sums.
//!
//! Sums and their noise grow with the square root of what they add up, and so do these.

use super::plan::{ClassPlan, LARGEST_MARGIN, Loss};
use crate::layout::{LARGEST_THRESHOLD, Layout, MOST_HIDDEN, Span};
use crate::plan::{ENERGY_SCALE, LARGEST_PENALTY, real_energy};
use crate::schedule::Cooling;
use crate::streams::ALWAYS;

/// A run tries a move on a pattern at most about this often, which takes a second or so.
const WORK: usize = 5_000_000_000;
/// The time to make a move, as a number of patterns on which it could be tried instead.
const MOVE_OVERHEAD: usize = 800;

/// Wider weights are finer ones: the margin and all that is measured against it grow with them.
fn weight_scale(layout: &Layout) -> f64 {
    layout.weights.reach().max(1).into()
}

/// The hidden units that a table gets if it needs any, given those that Engel's net would have.
pub fn hidden(usual: usize, classes: usize) -> usize {
    usual.max(2 * classes).min(MOST_HIDDEN)
}

/// The widest margin that a [`Pilot`](crate::pilot::Pilot) tries.
pub fn margin(layout: &Layout, classes: usize) -> u32 {
    let factor = match (layout.hidden, classes) {
        (0, _) => 2.8,
        (_, 2) => 1.0,
        _ => 5.0,
    };
    let margin = factor * weight_scale(layout) * (layout.summed() as f64 / classes as f64).sqrt();
    (margin.round() as u32).clamp(1, LARGEST_MARGIN)
}

pub fn thresholds(layout: &Layout) -> Span {
    let reach = 2.0 * weight_scale(layout) * (layout.inputs as f64).sqrt();
    Span::around_zero((reach as i32).clamp(3, LARGEST_THRESHOLD))
}

/// The fixed-point cost of a weight, when a table is trained with a margin. It grows as the gain of a weight on
/// random labels does.
pub fn weight_cost(layout: &Layout, patterns: usize, classes: usize) -> u32 {
    let factor = if layout.hidden == 0 { 0.35 } else { 0.1 };
    let cost = factor * weight_scale(layout) * (patterns as f64 / classes as f64).sqrt();
    ((cost * ENERGY_SCALE as f64).round() as u32).min(LARGEST_PENALTY)
}

pub fn cooling(plan: &ClassPlan) -> Cooling {
    let patterns = plan.patterns.count();
    let scale = if plan.loss == Loss::Errors { 1.0 } else { weight_scale(&plan.layout) };
    // Until its hidden units have learnt something, a hot net of many classes does best to let all classes tie.
    let factor = if plan.layout.hidden > 0 && plan.classes > 2 { 0.3 } else { 1.0 };
    let hot = (factor * scale * (patterns as f64).sqrt()).clamp(4.0, 10_000.0);
    let cold = (0.15 * real_energy(plan.rules.weight_cost.into())).clamp(0.3, hot / 4.0);
    let cooling = Cooling { hot, cold, factor: 0.95, sweeps_per_step: 1 };
    // A sweep that tries fewer weights is quicker, and achieves less.
    let tried = (f64::from(plan.input_chance()) / f64::from(ALWAYS) + 0.1).min(1.0);
    let wanted = if plan.layout.hidden == 0 { (5.0 / tried) as usize } else { 100 };
    let passes: usize =
        plan.fan_ins().map(|weights| (tried * weights as f64) as usize + 8 * plan.classes).sum();
    let affordable = WORK / cooling.steps().len() / passes / (patterns + MOVE_OVERHEAD);
    Cooling { sweeps_per_step: affordable.clamp(1, wanted) as u32, ..cooling }
}
