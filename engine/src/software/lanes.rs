//! A run in each lane of a vector, in the narrowest lanes that no gap can overflow.

use super::batch::Batch;
use super::boltzmann::Boltzmann;
use super::context::Context;
use super::dither::Dither;
use super::draws::Draws;
use super::sources::Sources;
use super::thresholds::Thresholds;
use super::wavefront::Wavefront;
use crate::States;
use fearless_simd::{dispatch, i16x32, i32x16, i64x8, prelude::*, u16x32};
use lehr_model::plan::UnitKind;
use lehr_model::schedule::Step;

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
        let (first, second) = low.widen();
        let (third, fourth) = high.widen();
        [first.bitcast(), second.bitcast(), third.bitcast(), fourth.bitcast()]
    };
}

struct Lanes<'a, S: Simd, V, const PARTS: usize> {
    simd: S,
    context: &'a Context<'a>,
    /// `2 * level - top` of each unit, which is what its neighbours' gaps need.
    spins: Vec<[V; PARTS]>,
    order: &'a Wavefront,
    sources: Sources<S>,
}

/// The width of a lane.
pub(super) fn gap_bytes(context: &Context) -> u32 {
    match context.largest_gap.max(context.plan.top_level().into()) {
        largest if largest <= i16::MAX as u64 => 2,
        largest if largest <= i32::MAX as u64 => 4,
        _ => 8,
    }
}

pub(super) fn batch<'a>(
    context: &'a Context<'a>,
    order: &'a Wavefront,
    seed: u64,
    first_run: u32,
) -> Box<dyn Batch + 'a> {
    dispatch!(context.instructions.level(), simd => {
        let sources = Sources::seed(simd, context.plan.taps, order.slots.iter().copied(), seed, first_run);
        match gap_bytes(context) {
            2 => Lanes::<_, i16x32<_>, 1>::boxed(simd, context, order, sources),
            4 => Lanes::<_, i32x16<_>, 2>::boxed(simd, context, order, sources),
            _ => Lanes::<_, i64x8<_>, 4>::boxed(simd, context, order, sources),
        }
    })
}

impl<'a, S: Simd, V: Part<S, PARTS>, const PARTS: usize> Lanes<'a, S, V, PARTS> {
    fn boxed(
        simd: S,
        context: &'a Context<'a>,
        order: &'a Wavefront,
        sources: Sources<S>,
    ) -> Box<dyn Batch + 'a> {
        let off = V::splat(simd, V::truncate(-i64::from(context.plan.top_level())));
        Box::new(Self { simd, context, spins: vec![[off; PARTS]; context.plan.units()], order, sources })
    }

    #[inline(always)]
    fn gaps(&self, unit: usize) -> [V; PARTS] {
        let simd = self.simd;
        let plan = self.context.plan;
        let top = i64::from(plan.top_level());
        let mut gaps = [V::splat(simd, V::truncate(top * plan.network.field(unit))); PARTS];
        let spins = &self.spins[..];
        for (neighbour, weight) in plan.network.links(unit) {
            let spins = &spins[neighbour];
            let weight = V::splat(simd, V::truncate(weight.into()));
            for part in 0..PARTS {
                gaps[part] += spins[part] * weight;
            }
        }
        gaps
    }

    #[inline(always)]
    fn probe_boltzmann(
        &mut self,
        unit: usize,
        slot: usize,
        gaps: [V; PARTS],
        rule: Boltzmann,
        clamped: bool,
    ) {
        let was_on = if rule.is_metropolis { self.runs_on(unit) as u32 } else { 0 };
        let on = rule.turn_on(&gaps, was_on, self.sources.draw(slot));
        if !clamped {
            self.set_unit(unit, on.into());
        }
    }

    /// A bit for each run in which a two-state unit is on.
    #[inline(always)]
    fn runs_on(&self, unit: usize) -> u64 {
        let mut on = 0;
        for (part, spins) in self.spins[unit].iter().enumerate() {
            on |= spins.simd_gt(V::splat(self.simd, 0.into())).to_bitmask() << (part * V::LEN);
        }
        on
    }

    /// Sets a two-state unit, from a bit a run.
    #[inline(always)]
    fn set_unit(&mut self, unit: usize, on: u64) {
        let [up, down] = [V::splat(self.simd, V::truncate(1)), V::splat(self.simd, V::truncate(-1))];
        for (part, spins) in self.spins[unit].iter_mut().enumerate() {
            *spins = V::Mask::from_bitmask(self.simd, on >> (part * V::LEN)).select(up, down);
        }
    }

    /// For the other kinds of unit, which need each threshold itself.
    #[inline(always)]
    fn probe_by_table(
        &mut self,
        unit: usize,
        slot: usize,
        gaps: [V; PARTS],
        curve: Thresholds,
        clamped: bool,
    ) {
        let simd = self.simd;
        let plan = self.context.plan;
        let top = i64::from(plan.top_level());
        let mut thresholds = [0; RUNS];
        let zero = V::splat(simd, 0.into());
        for (thresholds, &gap) in thresholds.chunks_mut(V::LEN).zip(&gaps) {
            for (threshold, &magnitude) in thresholds.iter_mut().zip(gap.max(zero - gap).as_slice()) {
                *threshold = curve.at(magnitude.into() as u64);
            }
        }
        let against = V::widen_all(Draws::of(plan).against(
            thresholds.simd_into(simd),
            #[inline(always)]
            || self.sources.draw(slot),
        ));
        if !clamped {
            for (part, spins) in self.spins[unit].iter_mut().enumerate() {
                let along = V::splat(simd, V::truncate(top)) - against[part] - against[part];
                *spins = gaps[part].simd_lt(zero).select(zero - along, along);
            }
        }
    }
}

impl<S: Simd, V: Part<S, PARTS>, const PARTS: usize> Batch for Lanes<'_, S, V, PARTS> {
    fn set_levels(&mut self, lane: usize, levels: &[u32]) {
        let top = i64::from(self.context.plan.top_level());
        for (spins, &level) in self.spins.iter_mut().zip(levels) {
            spins[lane / V::LEN][lane % V::LEN] = V::truncate(2 * i64::from(level) - top);
        }
    }

    fn sweep(&mut self, Step { beta, sweeps }: Step, dither: Option<Dither>, clamped: &[bool]) {
        let context = self.context;
        let plan = self.context.plan;
        let rule = Boltzmann::new(&context.sigmoid, beta, dither);
        let curve = (plan.options.unit != UnitKind::BOLTZMANN).then(|| context.thresholds(beta, dither));
        self.simd.vectorize(
            #[inline(always)]
            || {
                for _ in 0..sweeps {
                    for &(unit, slot) in &self.order.probes {
                        let unit = unit as usize;
                        let slot = slot as usize;
                        let gaps = self.gaps(unit);
                        match curve {
                            None => self.probe_boltzmann(unit, slot, gaps, rule, clamped[unit]),
                            Some(curve) => self.probe_by_table(unit, slot, gaps, curve, clamped[unit]),
                        }
                    }
                }
            },
        );
    }

    fn levels(&self, lane: usize) -> Vec<u32> {
        let top = i64::from(self.context.plan.top_level());
        self.spins
            .iter()
            .map(|spins| ((spins[lane / V::LEN][lane % V::LEN].into() + top) / 2) as u32)
            .collect()
    }

    fn states(&self, runs: u32) -> States {
        let mut on = vec![0; self.spins.len()];
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (unit, on) in on.iter_mut().enumerate() {
                    *on = self.runs_on(unit);
                }
            },
        );
        States { runs, words: vec![on] }
    }

    fn set_states(&mut self, states: &States) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (unit, &on) in states.words[0].iter().enumerate() {
                    self.set_unit(unit, on);
                }
            },
        );
    }

    fn alignments(&mut self) -> Option<Vec<i64>> {
        let network = &self.context.plan.network;
        let mut sums = [0; RUNS];
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (unit, spins) in self.spins.iter().enumerate() {
                    let gaps = self.gaps(unit);
                    let field = network.field(unit);
                    for (lane, sum) in sums.iter_mut().enumerate() {
                        let part = lane / V::LEN;
                        let lane = lane % V::LEN;
                        let pull = gaps[part][lane].into() + field;
                        *sum += if spins[part][lane].into() > 0 { pull } else { -pull };
                    }
                }
            },
        );
        Some(sums.into())
    }
}
