//! One run of a dense net of Boltzmann units, at a cost that follows the flips rather than the probes.
//!
//! It keeps every gap, and looks at 32 units at once for the first that changes. A block of gaps takes in the
//! flips that it has missed only when its turn comes, so that it adds them in registers.

mod matrix;
mod words;

pub(super) use matrix::{Matrix, is_dense};

use super::batch::Batch;
use super::boltzmann::{Boltzmann, UNITS};
use super::context::Context;
use super::dither::Dither;
use fearless_simd::{dispatch, i16x32, i32x16, i64x8, prelude::*, u16x32};
use lehr_model::schedule::Step;
use matrix::{BLOCK, Line, Weight, Weights};
use words::Words;

/// A vector of gaps, for weights of type `W`.
trait Gaps<S: Simd, W>: SimdInt<S, Element: Default + From<W> + TryFrom<i64> + Into<i64>> {}
impl<S: Simd> Gaps<S, i8> for i16x32<S> {}
impl<S: Simd> Gaps<S, i16> for i32x16<S> {}
impl<S: Simd> Gaps<S, i32> for i64x8<S> {}

/// `PARTS` vectors hold the gaps of a block.
struct Block<V, const PARTS: usize> {
    gaps: [V; PARTS],
    /// How many of each list of flips they include.
    seen: [usize; 2],
}

/// Units are in the order of a sweep throughout.
struct Dense<'a, S, W, V, const PARTS: usize> {
    simd: S,
    context: &'a Context<'a>,
    matrix: &'a Matrix,
    weights: &'a [Line<W>],
    blocks: Vec<Block<V, PARTS>>,
    /// The units that turned off, and those that turned on.
    flips: [Vec<u32>; 2],
    /// A bit a unit.
    on: Vec<u32>,
    words: Words,
}

pub(super) fn batch<'a>(
    context: &'a Context<'a>,
    matrix: &'a Matrix,
    seed: u64,
    run: u32,
) -> Box<dyn Batch + 'a> {
    let words = Words::seeded(context.plan, seed, run);
    dispatch!(context.instructions.level(), simd => match &matrix.weights {
        Weights::Narrow(all) => Dense::<_, _, i16x32<_>, { BLOCK / 32 }>::boxed(simd, context, matrix, all, words),
        Weights::Medium(all) => Dense::<_, _, i32x16<_>, { BLOCK / 16 }>::boxed(simd, context, matrix, all, words),
        Weights::Wide(all) => Dense::<_, _, i64x8<_>, { BLOCK / 8 }>::boxed(simd, context, matrix, all, words),
    })
}

impl<'a, S: Simd, W: Weight, V: Gaps<S, W>, const PARTS: usize> Dense<'a, S, W, V, PARTS> {
    fn boxed(
        simd: S,
        context: &'a Context<'a>,
        matrix: &'a Matrix,
        weights: &'a [Line<W>],
        words: Words,
    ) -> Box<dyn Batch + 'a> {
        let block = |all_off: &[i64]| {
            let mut gaps = [V::splat(simd, Default::default()); PARTS];
            for (lane, &gap) in all_off.iter().enumerate() {
                gaps[lane / V::LEN][lane % V::LEN] =
                    gap.try_into().unwrap_or_else(|_| unreachable!("no gap exceeds the largest"));
            }
            Block { gaps, seen: [0; 2] }
        };
        let blocks = matrix.gaps_all_off.chunks(BLOCK).map(block).collect();
        let on = vec![0; words.drawn.len() / UNITS];
        Box::new(Self { simd, context, matrix, weights, blocks, flips: Default::default(), on, words })
    }

    #[inline(always)]
    fn is_on(&self, place: usize) -> bool {
        self.on[place / UNITS] >> (place % UNITS) & 1 == 1
    }

    #[inline(always)]
    fn flip(&mut self, place: usize) {
        self.on[place / UNITS] ^= 1 << (place % UNITS);
        self.flips[usize::from(self.is_on(place))].push(place as u32);
    }

    /// Gives a block the flips that it has not seen.
    #[inline(always)]
    fn update(&mut self, block: usize) {
        let simd = self.simd;
        let units = self.matrix.places.len();
        let most_summed = self.matrix.most_summed;
        let lines = &self.weights[block * units..][..units];
        let block = &mut self.blocks[block];
        for (on, (flips, seen)) in self.flips.iter().zip(&mut block.seen).enumerate() {
            let mut unseen = &flips[std::mem::replace(seen, flips.len())..];
            if unseen.is_empty() {
                continue;
            }
            let mut pulls = [V::splat(simd, Default::default()); PARTS];
            // Weights are added in their own narrow type for as long as that cannot overflow.
            while let [first, rest @ ..] = unseen {
                let (others, later) = rest.split_at(rest.len().min(most_summed - 1));
                let mut sum = lines[*first as usize];
                for &place in others {
                    sum.add(&lines[place as usize]);
                }
                for (part, pulls) in pulls.iter_mut().enumerate() {
                    *pulls += V::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| sum.0[part * V::LEN + lane].into(),
                    );
                }
                unseen = later;
            }
            // A gap may wrap round between the two lists, and comes back.
            for (gaps, &pulls) in block.gaps.iter_mut().zip(&pulls) {
                *gaps = if on == 1 { *gaps + (pulls + pulls) } else { *gaps - (pulls + pulls) };
            }
        }
    }

    /// Probes the units of one vector. `free` has a bit for each that is neither clamped nor padding.
    #[inline(always)]
    fn probe_vector(&mut self, vector: usize, mut free: u32, rule: Boltzmann) {
        let first = vector * UNITS;
        let words = u16x32::from_slice(self.simd, &self.words.drawn[first..first + UNITS]);
        loop {
            self.update(first / BLOCK);
            let gaps = &self.blocks[first / BLOCK].gaps[first % BLOCK / V::LEN..][..UNITS / V::LEN];
            let mut flips = (rule.turn_on(gaps, self.on[vector], words) ^ self.on[vector]) & free;
            if flips == 0 {
                return;
            }
            // The first flip leaves the gaps of its own colour as they are, and may change all later ones.
            let end = self.matrix.colour_ends[first + flips.trailing_zeros() as usize] as usize;
            free &= u32::MAX.unbounded_shl((end - first) as u32);
            flips &= !free;
            while flips != 0 {
                self.flip(first + flips.trailing_zeros() as usize);
                flips &= flips - 1;
            }
            if free == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn sweep_once(&mut self, free: &[u32], rule: Boltzmann) {
        self.words.draw(&self.matrix.draws);
        let earlier = self.flips.each_ref().map(Vec::len);
        for (vector, &free) in free.iter().enumerate() {
            self.probe_vector(vector, free, rule);
        }
        // Every block has now seen the earlier flips.
        for (list, earlier) in earlier.into_iter().enumerate() {
            self.flips[list].drain(..earlier);
            self.blocks
                .iter_mut()
                .for_each(|block| block.seen[list] = block.seen[list].saturating_sub(earlier));
        }
    }
}

impl<'a, S: Simd, W: Weight, V: Gaps<S, W>, const PARTS: usize> Batch for Dense<'a, S, W, V, PARTS> {
    fn sweep(&mut self, Step { beta, sweeps }: Step, dither: Option<Dither>, clamped: &[bool]) {
        let context = self.context;
        let mut free = vec![u32::MAX; self.on.len()];
        free[self.on.len() - 1] >>= self.on.len() * UNITS - clamped.len();
        // Most runs clamp nothing, and unlike `any` or the loop below, this test is vectorised.
        if clamped.iter().fold(false, |any, &clamped| any | clamped) {
            for (&place, &clamped) in self.matrix.places.iter().zip(clamped) {
                free[place as usize / UNITS] ^= u32::from(clamped) << (place as usize % UNITS);
            }
        }
        let rule = Boltzmann::new(&context.sigmoid, beta, dither);
        self.simd.vectorize(
            #[inline(always)]
            || {
                for _ in 0..sweeps {
                    self.sweep_once(&free, rule);
                }
            },
        );
    }

    fn levels(&self, _: usize) -> Vec<u32> {
        self.matrix.places.iter().map(|&place| self.is_on(place as usize).into()).collect()
    }

    fn alignments(&mut self) -> Option<Vec<i64>> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for block in 0..self.blocks.len() {
                    self.update(block);
                }
            },
        );
        let aligned = |(unit, &place): (usize, &u32)| {
            let place = place as usize;
            let gap = self.blocks[place / BLOCK].gaps[place % BLOCK / V::LEN][place % V::LEN].into();
            (2 * i64::from(self.is_on(place)) - 1) * (gap + self.context.plan.network.field(unit))
        };
        Some(vec![self.matrix.places.iter().enumerate().map(aligned).sum()])
    }

    fn set_levels(&mut self, _: usize, levels: &[u32]) {
        for (&place, &level) in self.matrix.places.iter().zip(levels) {
            if self.is_on(place as usize) != (level == 1) {
                self.flip(place as usize);
            }
        }
    }
}
