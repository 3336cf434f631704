//! How long work reports on itself.

use crate::error::{Error, ErrorKind};

/// Hears how work is going, from any thread. `&()` hears nothing.
pub trait Progress: Sync {
    /// A stage begins, of so many steps if that is known.
    fn begin(&self, _stage: &str, _steps: Option<u64>) {}

    /// So many more steps of the stage are done.
    fn advance(&self, _steps: u64) {}

    /// Solving has found a better answer than any before, with this objective.
    fn improved(&self, _objective: f64) {}

    /// Something that the user should know, and that does not stop the work.
    fn note(&self, _message: &str) {}

    /// Whether to stop. Solving and sampling ask often, and then return what they have so far.
    fn cancelled(&self) -> bool {
        false
    }

    /// A board, its link or a simulator failed after some runs or samples were finished. The work returns those,
    /// marked as interrupted, if [`Self::cancelled`] is true from now on, and otherwise the error.
    fn cancel_after(&self, _failure: &Error) {}
}

impl Progress for () {}

/// Passes an engine's sweeps on, and lets it go on until the work is cancelled.
pub(crate) fn watcher(progress: &dyn Progress) -> impl FnMut(u64) -> bool {
    |sweeps| {
        progress.advance(sweeps);
        !progress.cancelled()
    }
}

/// Whether to return the work so far in place of an error. A circuit that misbehaves gives none worth having.
pub(crate) fn survives(progress: &dyn Progress, error: &Error, any_finished: bool) -> bool {
    // Ctrl-C ends an outside simulator too.
    if any_finished && error.kind() == ErrorKind::Tool && !progress.cancelled() {
        progress.cancel_after(error);
    }
    progress.cancelled()
}
