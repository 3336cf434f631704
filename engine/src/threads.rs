//! Spreads batches of runs over threads.

use crate::{EngineError, Result};
use std::ops::Range;
use std::sync::Mutex;

/// Where work may stop early, batches grow from one run by this factor, so that some runs end soon.
const GROWTH: u32 = 16;

/// The runs in order, in batches of `first` runs that grow to `largest`.
pub fn batches(mut runs: Range<u32>, first: u32, largest: u32) -> impl Iterator<Item = Range<u32>> + Clone {
    let mut size = first;
    std::iter::from_fn(move || {
        let batch = runs.start..runs.end.min(runs.start.saturating_add(size));
        (runs.start, size) = (batch.end, largest.min(size.saturating_mul(GROWTH)));
        (!batch.is_empty()).then_some(batch)
    })
}

/// Each thread, one a core unless `threads` says otherwise, takes the next task when it is free. So tasks
/// begin in order, and little is wasted on those past a target or a time limit.
pub fn spread<T>(
    tasks: impl Iterator<Item = T> + Clone + Send,
    threads: Option<usize>,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = tasks.clone().take(threads.unwrap_or(cores)).count().max(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().expect("no task panicked").next();
    let pool = pool.map_err(|error| EngineError::Carrier(error.into()))?;
    pool.broadcast(|_| std::iter::from_fn(next).try_for_each(&work)).into_iter().collect()
}
