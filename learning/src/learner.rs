//! What the golden model, the fast trainer and the core have in common.

use crate::schedule::Step;

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The energy, in fixed point.
    pub energy: u64,
    pub presentations: u64,
}

/// One run of one plan. It starts from a net of zeros, and its first step is the random start.
pub trait Learner {
    type Error;

    fn follow(&mut self, steps: &[Step]) -> Result<Status, Self::Error>;

    /// The weights and thresholds, in the order of a sweep.
    fn values(&mut self) -> Result<Vec<i32>, Self::Error>;
}
