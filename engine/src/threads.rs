//! Spreads batches of runs over threads.

use crate::{EngineError, Result};
use std::ops::Range;
use std::sync::Mutex;

/// The sizes of batch that suit an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BatchSizes {
    /// Fewer runs take as long as so many.
    pub least: u32,
    /// A multiple of `least`.
    pub most: u32,
    /// Whether a batch should lie between multiples of `least`.
    pub aligned: bool,
}

impl BatchSizes {
    pub fn fixed(size: u32) -> Self {
        Self { least: size, most: size, aligned: false }
    }
}

/// The runs in order, in rounds of a batch a thread. Batches are as large as leaves every thread some work.
///
/// `sizes` gives those that suit one thread's share of the runs that are left.
pub fn batches(
    mut runs: Range<u32>,
    threads: usize,
    sizes: impl Fn(u32) -> BatchSizes + Clone,
) -> impl Iterator<Item = Range<u32>> + Clone {
    let mut idle_threads = (1..=threads.max(1)).rev().cycle();
    std::iter::from_fn(move || {
        let share = runs.len().div_ceil(idle_threads.next()?) as u32;
        let BatchSizes { least, most, aligned } = (share > 0).then(|| sizes(share))?;
        let size = share.min(most).next_multiple_of(least) - if aligned { runs.start % least } else { 0 };
        let batch = runs.start..runs.end.min(runs.start.saturating_add(size));
        runs.start = batch.end;
        Some(batch)
    })
}

/// So many threads, or else one a core.
pub fn count(threads: Option<usize>) -> usize {
    threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// Each thread, one a core unless `threads` says otherwise, takes the next task when it is free. So tasks
/// begin in order, and little is wasted on those past a target or a time limit.
pub fn spread<T>(
    mut tasks: impl Iterator<Item = T> + Clone + Send,
    threads: Option<usize>,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let threads = tasks.clone().take(count(threads)).count();
    if threads <= 1 {
        return tasks.try_for_each(work);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().expect("no task panicked").next();
    let pool = pool.map_err(|error| EngineError::Carrier(error.into()))?;
    pool.broadcast(|_| std::iter::from_fn(next).try_for_each(&work)).into_iter().collect()
}
