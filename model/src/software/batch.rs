//! Sweeps over many runs at once. The loops over lanes are written for the compiler to vectorise.

use super::sources::Sources;
use super::{Software, Watcher};
use crate::plan::UnitKind;
use crate::schedule::Step;
use crate::sigmoid::Beta;
use multiversion::multiversion;
use std::ops::Range;

/// The watcher hears of progress after about this many probes of a lane.
const PROBES_PER_REPORT: usize = 1 << 16;
/// A table with fewer entries is searched in all lanes at once, which beats one look-up a lane.
const SHORT_TABLE: usize = 24;
/// A longer table would not stay in the cache.
const LONGEST_TABLE: u64 = 1 << 18;

/// A signed integer wide enough for every gap of a plan.
pub(super) trait Gap: Copy + Ord + Into<i64> + From<i16> {
    fn truncate(value: i64) -> Self;
    fn add_product(self, left: Self, right: Self) -> Self;
    fn negate(self) -> Self;
}

macro_rules! impl_gap {
    ($($type:ty),*) => {$(
        impl Gap for $type {
            #[inline(always)]
            fn truncate(value: i64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn add_product(self, left: Self, right: Self) -> Self {
                self.wrapping_add(left.wrapping_mul(right))
            }
            #[inline(always)]
            fn negate(self) -> Self {
                self.wrapping_neg()
            }
        }
    )*};
}
impl_gap!(i16, i32, i64);

/// `N` runs in progress.
pub(super) struct Batch<'a, G, const N: usize> {
    job: &'a Software<'a>,
    /// `2 * level - top` of each unit, which is what its neighbours' gaps need.
    spins: Vec<[G; N]>,
    clamped: Vec<bool>,
    sources: Sources<N>,
    beta: Beta,
    /// The threshold of each magnitude; larger ones share the last. Empty where it would not pay.
    table: Vec<u16>,
}

impl<'a, G: Gap, const N: usize> Batch<'a, G, N> {
    pub fn anneal(job: &'a Software<'a>, runs: Range<u32>, watcher: Watcher) -> Option<Self> {
        let (units, top) = (job.plan.units(), i64::from(job.plan.top_level()));
        let spin = |&level: &u32| [G::truncate(2 * i64::from(level) - top); N];
        let mut batch = Self {
            job,
            spins: job.recipe.initial_levels(units).iter().map(spin).collect(),
            clamped: job.recipe.clamped(units),
            sources: seed(job, runs.start),
            beta: Beta::ZERO,
            table: Vec::new(),
        };
        if let Some(scramble) = job.recipe.scramble() {
            batch.enter(scramble);
            sweep(&mut batch, scramble.sweeps);
        }
        let stride = (PROBES_PER_REPORT / job.plan.draws_per_probe() as usize / units).max(1) as u32;
        for &step in &job.recipe.steps {
            batch.enter(step);
            for done in (0..step.sweeps).step_by(stride as usize) {
                let sweeps = stride.min(step.sweeps - done);
                sweep(&mut batch, sweeps);
                watcher(u64::from(sweeps) * runs.len() as u64).then_some(())?;
            }
        }
        Some(batch)
    }

    pub fn levels(&self, lane: usize) -> Vec<u32> {
        let top = i64::from(self.job.plan.top_level());
        self.spins.iter().map(|spins| ((spins[lane].into() + top) / 2) as u32).collect()
    }

    /// Takes on the temperature of a step.
    fn enter(&mut self, step: Step) {
        let Software { plan, sigmoid, largest_gap, .. } = self.job;
        self.beta = step.beta;
        self.table.clear();
        if plan.options.unit == UnitKind::Hopfield || step.beta == Beta::ZERO {
            let coin = step.beta == Beta::ZERO;
            self.table.push(u16::from(coin) << (plan.options.prob_bits - 1));
            return;
        }
        let probes = u64::from(step.sweeps) * (plan.units() * N) as u64;
        let threshold = |magnitude| sigmoid.threshold(magnitude, step.beta) as u16;
        let affordable = probes.min(LONGEST_TABLE);
        if *largest_gap <= affordable || threshold(affordable) == 0 {
            self.table.extend((0..=*largest_gap).map(threshold).take_while(|&threshold| threshold > 0));
            self.table.push(0);
        }
    }

    #[inline(always)]
    fn probe(&mut self, unit: usize) {
        let plan = self.job.plan;
        let top = i64::from(plan.top_level());
        let mut gaps = [G::truncate(top * plan.network.field(unit)); N];
        for (neighbour, weight) in plan.network.links(unit) {
            for (gap, &spin) in gaps.iter_mut().zip(&self.spins[neighbour]) {
                *gap = gap.add_product(weight.into(), spin);
            }
        }
        let thresholds = self.thresholds(gaps);
        let slot = plan.slot_of[unit] as usize;
        let mut against = [0u16; N];
        if plan.options.unit == UnitKind::HopfieldTank {
            let (words, half) = (self.sources.draw(slot), 1 << (plan.options.prob_bits - 1));
            for lane in 0..N {
                against[lane] = thresholds[lane] ^ u16::from(words[lane] < half);
            }
        } else {
            for _ in 0..plan.draws_per_probe() {
                let words = self.sources.draw(slot);
                for lane in 0..N {
                    against[lane] = against[lane].wrapping_add(u16::from(words[lane] < thresholds[lane]));
                }
            }
        }
        if !self.clamped[unit] {
            for (lane, spin) in self.spins[unit].iter_mut().enumerate() {
                let along = G::truncate(top).add_product((-2).into(), G::truncate(against[lane].into()));
                *spin = if gaps[lane] >= 0.into() { along } else { along.negate() };
            }
        }
    }

    #[inline(always)]
    fn thresholds(&self, mut magnitudes: [G; N]) -> [u16; N] {
        magnitudes.iter_mut().for_each(|gap| *gap = (*gap).max(gap.negate()));
        let mut thresholds = [0; N];
        let lanes = thresholds.iter_mut().zip(&magnitudes);
        match self.table.len() {
            0 => {
                for (threshold, &magnitude) in lanes {
                    *threshold = self.job.sigmoid.threshold(magnitude.into() as u64, self.beta) as u16;
                }
            }
            entries if entries < SHORT_TABLE && N > 1 => {
                for (index, &entry) in self.table.iter().enumerate() {
                    for (threshold, &magnitude) in thresholds.iter_mut().zip(&magnitudes) {
                        *threshold = if magnitude >= (index as i16).into() { entry } else { *threshold };
                    }
                }
            }
            entries => {
                for (threshold, &magnitude) in lanes {
                    *threshold = self.table[(magnitude.into() as usize).min(entries - 1)];
                }
            }
        }
        thresholds
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512dq", "x86_64+avx2"))]
fn seed<const N: usize>(job: &Software<'_>, first_run: u32) -> Sources<N> {
    Sources::seed(job.plan.taps, &job.half_seeded, first_run)
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512dq", "x86_64+avx2"))]
fn sweep<G: Gap, const N: usize>(batch: &mut Batch<'_, G, N>, sweeps: u32) {
    let plan = batch.job.plan;
    for _ in 0..sweeps {
        for unit in plan.probe_order() {
            batch.probe(unit);
        }
    }
}
