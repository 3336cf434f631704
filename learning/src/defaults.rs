//! A net and a schedule that work, from the task or the size of the table.

use crate::heat::Cooling;
use crate::layout::{Layout, Span};
use crate::lesson::{Lesson, Rules, TICKS};
use crate::patterns::Patterns;
use crate::task::Task;

/// A run makes at most about this many presentations of 64 patterns, which take a second or two.
const WORK: usize = 100_000_000;
/// Even so, a step has at least this many sweeps.
const FEWEST_SWEEPS: usize = 4;

/// The paper's net for a task. A table gets more hidden units as it gets more rows to pin them down.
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

/// In a table, a weight has to earn half a right answer.
pub fn rules(task: Option<Task>) -> Rules {
    Rules { weight_cost: if task.is_some() { 0 } else { 2 * TICKS as u32 }, ..Rules::PAPER }
}

/// A task starts cool: from higher up, a large one settles on its commoner answer and stays there.
pub fn cooling(task: Option<Task>, lesson: &Lesson) -> Cooling {
    let patterns = lesson.patterns.count();
    let (hot, cold, sweeps) = match task {
        Some(_) => (2.0, 0.7, 20 * patterns),
        None => ((patterns as f64).sqrt().max(4.0), 0.4, 100),
    };
    let cooling = Cooling { hot, cold, factor: 0.95, sweeps_per_step: 1 };
    let affordable = WORK / (cooling.steps().len() * lesson.layout.values() * patterns.div_ceil(64));
    Cooling { sweeps_per_step: sweeps.min(affordable).max(FEWEST_SWEEPS) as u32, ..cooling }
}

/// The mean field orders at a far higher temperature, and settles in a few sweeps or never.
pub fn mean_field_cooling(lesson: &Lesson) -> Cooling {
    Cooling {
        hot: (lesson.patterns.count() as f64 / 3.0).clamp(3.0, 100.0),
        cold: 0.1,
        factor: 0.9,
        sweeps_per_step: 40,
    }
}
