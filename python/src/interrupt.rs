//! Work that leaves other Python threads running, and stops on Ctrl-C.

use lehr::Progress;
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Stop(AtomicBool);

impl Progress for Stop {
    fn cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Does `work` without the GIL. If a signal handler raises, the work is cancelled and the exception passed on.
///
/// Python runs handlers on its main thread alone, so the calling thread watches while another works.
pub fn interruptible<T: Send>(py: Python, work: impl FnOnce(&dyn Progress) -> T + Send) -> PyResult<T> {
    let stop = &Stop::default();
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, outcome) = mpsc::channel();
            scope.spawn(move || sender.send(work(stop)).ok());
            loop {
                match outcome.recv_timeout(BETWEEN_LOOKS) {
                    Ok(outcome) => return Ok(outcome),
                    Err(RecvTimeoutError::Disconnected) => panic!("the annealing thread panicked"),
                    // While the interpreter shuts down, there is none to ask.
                    Err(RecvTimeoutError::Timeout) => Python::try_attach(|py| py.check_signals())
                        .unwrap_or(Ok(()))
                        .inspect_err(|_| stop.0.store(true, Relaxed))?,
                }
            }
        })
    })
}
