//! One run alone. It keeps every gap, and mends those of the neighbours when a unit changes.

use super::thresholds::Thresholds;
use super::{Batch, Software};
use crate::lfsr::Lfsr;
use crate::plan::UnitKind;
use crate::sigmoid::Beta;

struct Solo<'a> {
    job: &'a Software<'a>,
    levels: Vec<u32>,
    gaps: Vec<i64>,
    /// The state of each slot's random source.
    sources: Vec<u64>,
}

pub(super) fn batch<'a>(job: &'a Software<'a>, run: u32) -> Box<dyn Batch + 'a> {
    let (plan, network) = (job.plan, &job.plan.network);
    let gap_when_off = |unit| {
        let pull: i64 = network.links(unit).map(|(_, weight)| i64::from(weight)).sum();
        i64::from(plan.top_level()) * (network.field(unit) - pull)
    };
    let seed = |slot| Lfsr::seeded(plan.taps, job.recipe.seed, run, slot).state();
    Box::new(Solo {
        job,
        levels: vec![0; plan.units()],
        gaps: (0..plan.units()).map(gap_when_off).collect(),
        sources: (0..plan.slots()).map(seed).collect(),
    })
}

impl Solo<'_> {
    #[inline(always)]
    fn set_level(&mut self, unit: usize, level: u32) {
        let change = 2 * (i64::from(level) - i64::from(std::mem::replace(&mut self.levels[unit], level)));
        let gaps = &mut self.gaps[..];
        for (neighbour, weight) in self.job.plan.network.links(unit) {
            gaps[neighbour] = gaps[neighbour].wrapping_add(change.wrapping_mul(weight.into()));
        }
    }

    /// `against` draws for a unit with some threshold, and says how much of it goes against its gap.
    #[inline(always)]
    fn sweep_once(&mut self, curve: Thresholds, against: impl Fn(&mut Lfsr, u32) -> u32) {
        let Software { plan, clamped, .. } = self.job;
        let (taps, top) = (plan.taps, plan.top_level());
        for unit in plan.probe_order() {
            let gap = self.gaps[unit];
            let state = &mut self.sources[plan.slot_of[unit] as usize];
            let mut source = Lfsr::from_state(taps, *state);
            let against = against(&mut source, curve.at(gap.unsigned_abs()).into());
            *state = source.state();
            let level = std::hint::select_unpredictable(gap >= 0, top - against, against);
            if level != self.levels[unit] && !clamped[unit] {
                self.set_level(unit, level);
            }
        }
    }
}

impl Batch for Solo<'_> {
    fn set_levels(&mut self, _: usize, levels: &[u32]) {
        levels.iter().enumerate().for_each(|(unit, &level)| self.set_level(unit, level));
    }

    fn sweep(&mut self, beta: Beta, sweeps: u32) {
        let (options, curve) = (self.job.plan.options, self.job.thresholds(beta));
        let half = 1 << (options.prob_bits - 1);
        let below = |source: &mut Lfsr, threshold| u32::from(source.draw() < threshold);
        for _ in 0..sweeps {
            match options.unit {
                UnitKind::Hopfield | UnitKind::BOLTZMANN => self.sweep_once(curve, below),
                UnitKind::Ensemble(size) => {
                    self.sweep_once(curve, |source, threshold| {
                        (0..size).map(|_| below(source, threshold)).sum()
                    });
                }
                UnitKind::HopfieldTank => {
                    self.sweep_once(curve, |source, threshold| threshold ^ below(source, half))
                }
            }
        }
    }

    fn levels(&self, _: usize) -> Vec<u32> {
        self.levels.clone()
    }
}
