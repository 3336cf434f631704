//! Records the states of a chain at intervals.

use crate::anneal::advance;
use crate::{Replicas, Result, Watcher};

/// Gives `sink` the first replica's levels after each of `intervals` sweeps, until the watcher objects.
pub fn record(
    replicas: &mut dyn Replicas,
    intervals: impl Iterator<Item = u64>,
    watcher: Watcher,
    sink: &mut dyn FnMut(&[u32]),
) -> Result<()> {
    for sweeps in intervals {
        if !(watcher(0) && advance(replicas, 1, sweeps, watcher)?) {
            break;
        }
        sink(&replicas.levels(0)?);
    }
    Ok(())
}
