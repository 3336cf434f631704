//! Shared noise, bit-sliced: a probe counts the neighbours that pull a unit on, and makes one comparison.

mod block;
mod program;
mod sources;

pub(super) use program::Program;

use super::batch::Batch;
use super::context::Context;
use super::dither::Dither;
use crate::simd::Instructions;
use crate::simd::{NARROW_RUNS, Plane};
use crate::slices::Slice;
use block::{Block, Reaches};
use fearless_simd::{dispatch, prelude::*, u64x4};
use lehr_model::schedule::Step;
use lehr_model::shared::{GROUP_RUNS, SIZES, Temperature};
use lehr_model::sigmoid::{Beta, Sigmoid};
use std::ops::Range;

/// Blocks hold whole groups, so a batch that starts inside a group has idle lanes before its own.
struct Shared<'a, V: Plane> {
    simd: V::Simd,
    program: &'a Program,
    blocks: Vec<Block<V>>,
    idle_lanes: usize,
    sigmoid: &'a Sigmoid,
    /// Of the last step.
    reaches: Option<(Beta, Reaches)>,
}

/// The runs of the widest plane that pays.
pub(super) fn most_runs(instructions: Instructions) -> u32 {
    if instructions.has_256_bits() { 2 * GROUP_RUNS } else { GROUP_RUNS }
}

pub(super) fn batch<'a>(
    context: &'a Context<'a>,
    program: &'a Program,
    seed: u64,
    runs: Range<u32>,
) -> Box<dyn Batch + 'a> {
    let level = context.instructions.level();
    #[cfg(target_arch = "x86_64")]
    if groups(&runs).len() > 1 {
        if let Some(avx512) = level.as_avx512() {
            return Shared::<fearless_simd::u64x8<_>>::boxed(avx512, context, program, seed, runs);
        } else if let Some(avx2) = level.as_avx2() {
            return Shared::<fearless_simd::u64x8<_>>::boxed(avx2, context, program, seed, runs);
        }
    }
    dispatch!(level, simd => Shared::<u64x4<_>>::boxed(simd, context, program, seed, runs))
}

fn groups(runs: &Range<u32>) -> Range<u32> {
    runs.start / GROUP_RUNS..runs.end.div_ceil(GROUP_RUNS)
}

impl<'a, V: Plane> Shared<'a, V> {
    fn boxed(
        simd: V::Simd,
        context: &'a Context<'a>,
        program: &'a Program,
        seed: u64,
        runs: Range<u32>,
    ) -> Box<dyn Batch + 'a> {
        let mut blocks = Vec::new();
        for group in groups(&runs).step_by(V::RUNS / NARROW_RUNS) {
            blocks.push(simd.vectorize(
                #[inline(always)]
                || Block::seeded(simd, program, seed, group),
            ));
        }
        let idle_lanes = (runs.start % GROUP_RUNS) as usize;
        let sigmoid = &context.sigmoid;
        Box::new(Self { simd, program, blocks, idle_lanes, sigmoid, reaches: None })
    }

    /// The runs in which a unit is on, among the 64 lanes from `64 * word` on.
    fn word(&self, place: u32, word: usize) -> u64 {
        self.blocks.get(word / V::LEN).map_or(0, |block| !block.planes[place as usize][word % V::LEN])
    }

    /// Sets the levels of some of the lanes of one word.
    fn write(&mut self, word: usize, lanes: u64, levels: &[u32]) {
        let planes = &mut self.blocks[word / V::LEN].planes;
        let word = word % V::LEN;
        for (&place, &level) in self.program.places.iter().zip(levels) {
            let off = planes[place as usize][word] & !lanes | if level == 0 { lanes } else { 0 };
            planes[place as usize][word] = off;
            if self.program.has_on_planes {
                planes[levels.len() + place as usize][word] = !off;
            }
        }
    }
}

impl<V: Plane> Batch for Shared<'_, V> {
    fn sweep(&mut self, Step { beta, sweeps }: Step, _: Option<Dither>, clamped: &[bool]) {
        self.reaches.take_if(|(last, _)| *last != beta);
        let (_, reaches) = self.reaches.get_or_insert_with(|| {
            let temperature = Temperature::of(self.sigmoid, beta);
            (beta, SIZES.map(|size| temperature.reach(size) as u64))
        });
        for block in &mut self.blocks {
            self.simd.vectorize(
                #[inline(always)]
                || {
                    for _ in 0..sweeps {
                        block.sweep(self.program, reaches, clamped);
                    }
                },
            );
        }
    }

    fn levels(&self, lane: usize) -> Vec<u32> {
        let lane = self.idle_lanes + lane;
        self.program
            .places
            .iter()
            .map(|&place| (self.word(place, lane / 64) >> (lane % 64) & 1) as u32)
            .collect()
    }

    fn set_levels(&mut self, lane: usize, levels: &[u32]) {
        let lane = self.idle_lanes + lane;
        self.write(lane / 64, 1 << (lane % 64), levels);
    }

    fn set_all_levels(&mut self, _: usize, levels: &[u32]) {
        (0..self.blocks.len() * V::LEN).for_each(|word| self.write(word, u64::MAX, levels));
    }

    fn slices(&self) -> Option<Vec<Slice>> {
        let first = self.idle_lanes / 64;
        let shift = self.idle_lanes % 64;
        let slice = |&place: &u32| {
            std::array::from_fn(|word| {
                let [low, high] = [0, 1].map(|next| u128::from(self.word(place, first + word + next)));
                ((high << 64 | low) >> shift) as u64
            })
        };
        Some(self.program.places.iter().map(slice).collect())
    }
}
