//! The cycles that a sweep takes.

use super::fabric::{GATE_LATENCY, Gap, ProbePipeline};
use super::shape::{Form, Shape};

impl Shape {
    /// The cycles that each colour waits before its first draw, for the last one's states to take effect.
    pub fn settle_cycles(&self) -> usize {
        match self.form {
            Form::Lookahead(_) | Form::Summing(_) => 0,
            Form::Counting(_) => 1,
            _ => {
                1 + usize::from(self.has_terms) * GATE_LATENCY
                    + Gap::latency(self.most_links)
                    + ProbePipeline::latency(self)
            }
        }
    }

    pub fn cycles_per_sweep(&self) -> u64 {
        (self.colours * (self.settle_cycles() + self.draws)) as u64
    }
}
