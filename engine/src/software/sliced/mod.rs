//! Bit-slicing: a vector holds one bit of a number for each of 256 runs, and a probe is a circuit of gates.

mod adder;
mod chance;
mod plane;
mod sources;
mod sums;

pub(super) use chance::has_table_for;
pub(super) use plane::RUNS;
pub(super) use sums::Sums;

use super::batch::Batch;
use super::context::Context;
use super::dither::Dither;
use super::draws::for_word_bits;
use crate::States;
use crate::slices::Slice;
use adder::Gap;
use chance::{Chances, Selectors};
use fearless_simd::{dispatch, prelude::*};
use lehr_model::schedule::Step;
use plane::{Plane, all};
use sources::Sources;

struct Sliced<'a, S: Simd> {
    simd: S,
    context: &'a Context<'a>,
    sums: &'a Sums,
    /// The level of each unit, then the inverse of each, then the constants of [`Sums`].
    planes: Vec<Plane<S>>,
    sources: Sources<S>,
}

pub(super) fn batch<'a>(
    context: &'a Context<'a>,
    sums: &'a Sums,
    seed: u64,
    first_run: u32,
) -> Box<dyn Batch + 'a> {
    dispatch!(context.instructions.level(), simd => Box::new(Sliced::new(simd, context, sums, seed, first_run)) as _)
}

impl<'a, S: Simd> Sliced<'a, S> {
    #[inline(always)]
    fn new(simd: S, context: &'a Context<'a>, sums: &'a Sums, seed: u64, first_run: u32) -> Self {
        let rails = [false, true].into_iter().flat_map(|bit| std::iter::repeat_n(bit, context.plan.units()));
        let constants = [all(simd, false), all(simd, true)];
        let planes =
            rails.chain(sums.constants.iter().copied()).map(|bit| constants[usize::from(bit)]).collect();
        let mut sources = Sources::new(simd, context.plan, seed, first_run);
        for_word_bits!(context.plan.taps.word_bits, BITS => sources.complete_seeding::<BITS>());
        Self { simd, context, sums, planes, sources }
    }

    #[inline(always)]
    fn sweep_once(&mut self, chances: &Chances, clamped: &[bool]) {
        let simd = self.simd;
        let units = self.context.plan.units();
        let word_bits = self.context.plan.taps.word_bits;
        let planes = &mut self.planes[..];
        let mut terms = self.sums.terms();
        for probe in &self.sums.probes {
            let gap = match probe.bits {
                sums::NARROW => Gap::of::<{ sums::NARROW as usize }>(simd, probe, &mut terms, planes),
                sums::MEDIUM => Gap::of::<{ sums::MEDIUM as usize }>(simd, probe, &mut terms, planes),
                sums::WIDE => Gap::of::<{ sums::WIDE as usize }>(simd, probe, &mut terms, planes),
                _ => Gap::of::<{ sums::WIDEST as usize }>(simd, probe, &mut terms, planes),
            };
            let selectors = Selectors::new(simd, &gap);
            let against = for_word_bits!(word_bits, BITS => {
                let threshold = chances.threshold::<S, BITS>(simd, probe.odd, &selectors);
                self.sources.draw_below(probe.slot as usize, threshold)
            });
            if !clamped[probe.unit as usize] {
                let off = gap.negative ^ against;
                planes[probe.unit as usize] = !off;
                planes[units + probe.unit as usize] = off;
            }
        }
    }
}

impl<S: Simd> Batch for Sliced<'_, S> {
    fn set_levels(&mut self, lane: usize, levels: &[u32]) {
        let word = lane / 64;
        let bit = lane % 64;
        for (unit, &level) in levels.iter().enumerate() {
            let on = self.planes[unit][word] & !(1 << bit) | u64::from(level) << bit;
            self.planes[unit][word] = on;
            self.planes[levels.len() + unit][word] = !on;
        }
    }

    fn sweep(&mut self, Step { beta, sweeps }: Step, dither: Option<Dither>, clamped: &[bool]) {
        let chances = Chances::new(self.context, beta, dither);
        self.simd.vectorize(
            #[inline(always)]
            || {
                for _ in 0..sweeps {
                    self.sweep_once(&chances, clamped);
                }
            },
        );
    }

    fn states(&self, runs: u32) -> States {
        let planes = &self.planes[..self.context.plan.units()];
        let word = |word: u32| planes.iter().map(|plane| plane[word as usize]).collect();
        States { runs, words: (0..runs.div_ceil(64)).map(word).collect() }
    }

    fn set_states(&mut self, states: &States) {
        let (levels, inverses) = self.planes.split_at_mut(self.context.plan.units());
        for (word, on) in states.words.iter().enumerate() {
            for ((level, inverse), &on) in levels.iter_mut().zip(&mut *inverses).zip(on) {
                level[word] = on;
                inverse[word] = !on;
            }
        }
    }

    fn slices(&self) -> Option<Vec<Slice>> {
        let slice = |plane: &Plane<S>| std::array::from_fn(|word| plane.get(word).copied().unwrap_or(0));
        Some(self.planes[..self.context.plan.units()].iter().map(slice).collect())
    }

    fn levels(&self, lane: usize) -> Vec<u32> {
        let level = |plane: &Plane<S>| (plane[lane / 64] >> (lane % 64) & 1) as u32;
        self.planes[..self.context.plan.units()].iter().map(level).collect()
    }
}
