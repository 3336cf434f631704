//! A run in each lane of a vector, in the narrowest lanes that no gap can overflow.

mod sources;

use super::draws::Rule;
use super::thresholds::Thresholds;
use super::{Batch, Software};
use crate::sigmoid::Beta;
use fearless_simd::{dispatch, i16x32, i32x16, i64x8, prelude::*, u16x32};
use sources::Sources;

/// One 512-bit vector of 16-bit lanes.
pub(super) const RUNS: usize = 32;

/// A vector of signed lanes, `PARTS` of which hold a number for every run.
trait Part<S: Simd, const PARTS: usize>: SimdInt<S, Element: From<i16> + Into<i64>> {
    fn truncate(value: i64) -> Self::Element;
    fn widen_all(counts: u16x32<S>) -> [Self; PARTS];
}

macro_rules! impl_part {
    ($($type:ident, $parts:literal, |$counts:ident| $widened:expr;)*) => {$(
        impl<S: Simd> Part<S, $parts> for $type<S> {
            #[inline(always)]
            fn truncate(value: i64) -> Self::Element {
                value as _
            }

            #[inline(always)]
            fn widen_all($counts: u16x32<S>) -> [Self; $parts] {
                $widened
            }
        }
    )*};
}

impl_part! {
    i16x32, 1, |counts| [counts.bitcast()];
    i32x16, 2, |counts| {
        let (low, high) = counts.widen();
        [low.bitcast(), high.bitcast()]
    };
    i64x8, 4, |counts| {
        let (low, high) = counts.widen();
        let ((first, second), (third, fourth)) = (low.widen(), high.widen());
        [first.bitcast(), second.bitcast(), third.bitcast(), fourth.bitcast()]
    };
}

struct Lanes<'a, S: Simd, V, const PARTS: usize> {
    simd: S,
    job: &'a Software<'a>,
    /// `2 * level - top` of each unit, which is what its neighbours' gaps need.
    spins: Vec<[V; PARTS]>,
    sources: Sources<S>,
}

pub(super) fn batch<'a>(job: &'a Software<'a>, first_run: u32) -> Box<dyn Batch + 'a> {
    dispatch!(job.instructions.level(), simd => {
        let sources = Sources::seed(simd, job.plan.taps, &job.half_seeded, first_run);
        match job.largest_gap.max(job.plan.top_level().into()) {
            largest if largest <= i16::MAX as u64 => Lanes::<_, i16x32<_>, 1>::boxed(simd, job, sources),
            largest if largest <= i32::MAX as u64 => Lanes::<_, i32x16<_>, 2>::boxed(simd, job, sources),
            _ => Lanes::<_, i64x8<_>, 4>::boxed(simd, job, sources),
        }
    })
}

impl<'a, S: Simd, V: Part<S, PARTS>, const PARTS: usize> Lanes<'a, S, V, PARTS> {
    fn boxed(simd: S, job: &'a Software<'a>, sources: Sources<S>) -> Box<dyn Batch + 'a> {
        let off = V::splat(simd, V::truncate(-i64::from(job.plan.top_level())));
        Box::new(Self { simd, job, spins: vec![[off; PARTS]; job.plan.units()], sources })
    }

    #[inline(always)]
    fn probe(&mut self, unit: usize, curve: Thresholds) {
        let (simd, plan) = (self.simd, self.job.plan);
        let top = i64::from(plan.top_level());
        let mut gaps = [V::splat(simd, V::truncate(top * plan.network.field(unit))); PARTS];
        for (neighbour, weight) in plan.network.links(unit) {
            let (spins, weight) = (&self.spins[neighbour], V::splat(simd, weight.into()));
            for part in 0..PARTS {
                gaps[part] += spins[part] * weight;
            }
        }
        let (mut thresholds, zero) = ([0; RUNS], V::splat(simd, 0.into()));
        for (thresholds, &gap) in thresholds.chunks_mut(V::LEN).zip(&gaps) {
            for (threshold, &magnitude) in thresholds.iter_mut().zip(gap.max(zero - gap).as_slice()) {
                *threshold = curve.at(magnitude.into() as u64);
            }
        }
        let slot = plan.slot_of[unit] as usize;
        let against = V::widen_all(Rule::of(plan).against(
            thresholds.simd_into(simd),
            #[inline(always)]
            || self.sources.draw(slot),
        ));
        if !self.job.clamped[unit] {
            for (part, spins) in self.spins[unit].iter_mut().enumerate() {
                let along = V::splat(simd, V::truncate(top)) - against[part] - against[part];
                *spins = gaps[part].simd_lt(zero).select(zero - along, along);
            }
        }
    }
}

impl<S: Simd, V: Part<S, PARTS>, const PARTS: usize> Batch for Lanes<'_, S, V, PARTS> {
    fn set_levels(&mut self, lane: usize, levels: &[u32]) {
        let top = i64::from(self.job.plan.top_level());
        for (spins, &level) in self.spins.iter_mut().zip(levels) {
            spins[lane / V::LEN][lane % V::LEN] = V::truncate(2 * i64::from(level) - top);
        }
    }

    fn sweep(&mut self, beta: Beta, sweeps: u32) {
        let (plan, curve) = (self.job.plan, self.job.thresholds(beta));
        self.simd.vectorize(
            #[inline(always)]
            || {
                for _ in 0..sweeps {
                    for unit in plan.probe_order() {
                        self.probe(unit, curve);
                    }
                }
            },
        );
    }

    fn levels(&self, lane: usize) -> Vec<u32> {
        let top = i64::from(self.job.plan.top_level());
        self.spins
            .iter()
            .map(|spins| ((spins[lane / V::LEN][lane % V::LEN].into() + top) / 2) as u32)
            .collect()
    }
}
