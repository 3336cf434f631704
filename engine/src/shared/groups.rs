//! Whole groups of runs on the best vectors that the processor has.

use super::block::Block;
use super::program::Program;
use super::reaches::Scale;
use crate::simd::{Instructions, Plane};
use fearless_simd::{dispatch, prelude::*, u64x4};
use lehr_model::network::Network;
use lehr_model::rule::Rule;
use lehr_model::shared::{GROUP_RUNS, Temperature};
use std::ops::Range;

/// Consecutive groups, seeded and with every unit off. Their runs are lanes, counted from 0 in words of 64.
pub(crate) trait Groups: Send {
    /// From now on, the units for which this is true keep their states.
    fn clamp(&mut self, clamped: &[bool]);

    fn sweep(&mut self, temperature: Temperature, sweeps: u32);

    /// For each unit, the lanes of one word in which it is on.
    fn word(&self, word: usize) -> Vec<u64>;

    /// Replaces some of the lanes of one word. `on` gives the new word of a unit.
    fn set_word(&mut self, word: usize, lanes: u64, on: &dyn Fn(usize) -> u64);

    /// The [score](lehr_model::score) of every lane.
    fn scores(&mut self) -> Vec<u64>;

    /// Begins a [generation](lehr_model::generations), with the partner so many places on.
    fn cross(&mut self, distance: u32, reference: Option<usize>);

    /// Ends a generation.
    fn keep(&mut self);
}

/// What groups are made from.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub instructions: Instructions,
    pub network: &'a Network,
    pub program: &'a Program,
    pub rule: Rule,
    pub seed: u64,
}

/// The runs of the widest plane that pays.
pub(super) fn most_runs(instructions: Instructions) -> u32 {
    if instructions.has_256_bits() { 2 * GROUP_RUNS } else { GROUP_RUNS }
}

/// The groups with these numbers.
pub(crate) fn groups<'a>(setup: Setup<'a>, numbers: Range<u32>) -> Box<dyn Groups + 'a> {
    let level = setup.instructions.level();
    #[cfg(target_arch = "x86_64")]
    if numbers.len() > 1 {
        if let Some(avx512) = level.as_avx512() {
            return Blocks::<fearless_simd::u64x8<_>>::boxed(avx512, setup, numbers);
        } else if let Some(avx2) = level.as_avx2() {
            return Blocks::<fearless_simd::u64x8<_>>::boxed(avx2, setup, numbers);
        }
    }
    dispatch!(level, simd => Blocks::<u64x4<_>>::boxed(simd, setup, numbers))
}

struct Blocks<'a, V: Plane> {
    simd: V::Simd,
    setup: Setup<'a>,
    blocks: Vec<Block<V>>,
    /// By place, or empty if no unit is.
    clamped: Vec<bool>,
}

impl<'a, V: Plane> Blocks<'a, V> {
    fn boxed(simd: V::Simd, setup: Setup<'a>, numbers: Range<u32>) -> Box<dyn Groups + 'a> {
        let seeded = |group: u32| {
            simd.vectorize(
                #[inline(always)]
                || Block::seeded(simd, setup.program, setup.seed, group * GROUP_RUNS),
            )
        };
        let blocks = numbers.step_by(V::RUNS / GROUP_RUNS as usize).map(seeded).collect();
        Box::new(Self { simd, setup, blocks, clamped: Vec::new() })
    }
}

/// Does something to each block, with the vector instructions turned on.
macro_rules! for_blocks {
    ($self:ident, $block:ident => $body:expr) => {
        for $block in &mut $self.blocks {
            $self.simd.vectorize(
                #[inline(always)]
                || $body,
            );
        }
    };
}

impl<V: Plane> Groups for Blocks<'_, V> {
    fn clamp(&mut self, clamped: &[bool]) {
        self.clamped = vec![false; if clamped.contains(&true) { clamped.len() } else { 0 }];
        let places = self.setup.program.places.iter().zip(clamped);
        places.filter(|both| *both.1).for_each(|(&place, _)| self.clamped[place as usize] = true);
    }

    fn sweep(&mut self, temperature: Temperature, sweeps: u32) {
        let scale = Scale::new(self.setup.rule, temperature);
        for_blocks!(self, block => for _ in 0..sweeps {
            block.sweep(self.setup.program, scale, &self.clamped);
        });
    }

    fn word(&self, word: usize) -> Vec<u64> {
        let planes = &self.blocks[word / V::LEN].planes;
        self.setup.program.places.iter().map(|&place| !planes[place as usize][word % V::LEN]).collect()
    }

    fn set_word(&mut self, word: usize, lanes: u64, on: &dyn Fn(usize) -> u64) {
        let block = &mut self.blocks[word / V::LEN];
        for (unit, &place) in self.setup.program.places.iter().enumerate() {
            let mut off = block.planes[place as usize];
            off[word % V::LEN] = off[word % V::LEN] & !lanes | !on(unit) & lanes;
            block.set_off(self.setup.program, place as usize, off);
        }
    }

    fn scores(&mut self) -> Vec<u64> {
        let mut scores = Vec::new();
        for_blocks!(self, block => scores.append(&mut block.scores(self.setup.program, self.setup.network)));
        scores
    }

    fn cross(&mut self, distance: u32, reference: Option<usize>) {
        let Setup { program, network, .. } = self.setup;
        for_blocks!(self, block => block.cross(program, network, distance, reference, &self.clamped));
    }

    fn keep(&mut self) {
        for_blocks!(self, block => block.keep(self.setup.program, self.setup.network));
    }
}
