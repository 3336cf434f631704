//! The interface of a kernel.

use super::dither::Dither;
use crate::States;
use crate::slices::Slice;
use lehr_model::schedule::Step;

/// The runs that a kernel makes side by side, each in a lane. They begin seeded, with every level at zero.
pub(super) trait Batch: Send {
    fn sweep(&mut self, step: Step, dither: Option<Dither>, clamped: &[bool]);
    fn levels(&self, lane: usize) -> Vec<u32>;
    fn set_levels(&mut self, lane: usize, levels: &[u32]);

    /// As [`crate::Replicas::states`].
    fn states(&self, lanes: u32) -> States {
        (0..lanes as usize).map(|lane| self.levels(lane)).collect()
    }

    fn set_states(&mut self, states: &States) {
        (0..states.runs).for_each(|lane| self.set_levels(lane as usize, &states.levels(lane)));
    }

    /// For each lane of two-state units, the sum of `spin * (gap + field)`, if the gaps are quick to get. It
    /// counts each link and each field twice: as its size if it is satisfied, and as minus that if not.
    fn alignments(&mut self) -> Option<Vec<i64>> {
        None
    }

    /// As [`crate::Replicas::slices`].
    fn slices(&self) -> Option<Vec<Slice>> {
        None
    }
}
