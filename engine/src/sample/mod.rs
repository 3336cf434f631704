//! Chains at constant temperatures, on any engine, and what can be told from their states.

mod bias;
mod energy;
mod ladder;
mod meter;
mod statistics;
mod tempering;

pub use bias::{Bias, GapSums};
pub use energy::RealEnergy;
pub use ladder::ladder;
pub use meter::{Meter, Objective, Reading};
pub use statistics::{Estimate, Moments, Series};
pub use tempering::{ROUND_SWEEPS, Swaps, temper};

use crate::anneal::advance;
use crate::{Replicas, Result, Watcher};
use std::ops::Range;

/// The seed of one of several sets of runs that have to be independent. Set 0 has the seed itself.
pub fn seed_of_set(seed: u64, set: u64) -> u64 {
    seed.wrapping_add(set.wrapping_mul(0xD1B5_4A32_D192_ED03))
}

/// When a chain is sampled.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// The sweeps that are left out at the start.
    pub burn_in: u64,
    /// The sweeps that lead up to each sample.
    pub thin: u64,
    pub samples: u32,
}

impl Sampling {
    /// The sweeps of a whole chain.
    pub fn sweeps(self) -> u64 {
        self.burn_in + self.thin * u64::from(self.samples)
    }

    /// Makes a stretch of the sweeps of so many chains, and calls `sink` with the number of each sample that falls
    /// due. Returns false if the watcher cut them short.
    pub fn record(
        self,
        replicas: &mut dyn Replicas,
        chains: usize,
        stretch: Range<u64>,
        watcher: Watcher,
        sink: &mut dyn FnMut(u32, &mut dyn Replicas) -> Result<()>,
    ) -> Result<bool> {
        let due_by = |sweeps: u64| (sweeps.saturating_sub(self.burn_in) / self.thin).min(self.samples.into());
        let mut made = stretch.start;
        for sample in due_by(stretch.start)..due_by(stretch.end) {
            let due = self.burn_in + (sample + 1) * self.thin;
            if !(watcher(0) && advance(replicas, chains, due - made, watcher)?) {
                return Ok(false);
            }
            sink(sample as u32, replicas)?;
            made = due;
        }
        Ok(watcher(0) && advance(replicas, chains, stretch.end - made, watcher)?)
    }
}
