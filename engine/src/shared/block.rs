//! The runs of one plane, which are one or two groups.

use super::coins::Coins;
use super::probe;
use super::program::Program;
use super::reaches::{Scale, Sizes};
use crate::simd::{Accumulator, NARROW_RUNS, Plane, numbers};
use fearless_simd::prelude::*;
use lehr_model::network::Network;
use lehr_model::shared::{COIN_RUNS, GROUP_RUNS};

const _: () = assert!(GROUP_RUNS as usize == NARROW_RUNS && COIN_RUNS == u16::BITS);

/// The probes whose reaches are drawn at once.
const CHUNK: usize = 128;

pub struct Block<V: Plane> {
    /// As [`Program`] lays them out.
    pub planes: Vec<V>,
    coins: Coins<V::Words>,
    sizes: [Sizes; 2],
    /// The bits of each run's score, lowest first. Empty once the planes have changed.
    scores: Vec<V>,
    /// While a generation is under way, the runs in which each unit of the parents is off, and their scores.
    parents: Vec<V>,
    parent_scores: Vec<V>,
}

/// `clamped` says for each place whether its unit keeps its state. It may be empty if none does.
impl<V: Plane> Block<V> {
    /// Every unit is off.
    #[inline(always)]
    pub fn seeded(simd: V::Simd, program: &Program, seed: u64, first_run: u32) -> Self {
        let mut planes = Vec::with_capacity(program.zero_plane() + 1);
        planes.resize(program.probes.len(), V::all(simd, true));
        planes.resize(program.zero_plane() + 1, V::all(simd, false));
        Self {
            planes,
            coins: Coins::seeded(simd, seed, first_run / COIN_RUNS),
            sizes: [0, GROUP_RUNS].map(|offset| Sizes::seeded(seed, first_run.wrapping_add(offset))),
            scores: Vec::new(),
            parents: Vec::new(),
            parent_scores: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn set_off(&mut self, program: &Program, place: usize, off: V) {
        self.scores.clear();
        store(&mut self.planes, program, place, off);
    }

    #[inline(always)]
    pub fn sweep(&mut self, program: &Program, scale: Scale, clamped: &[bool]) {
        self.scores.clear();
        let planes = &mut self.planes[..];
        let mut terms = &program.terms[..];
        let mut reaches = [[0; CHUNK]; 2];
        for (first, probes) in (0..).step_by(CHUNK).zip(program.probes.chunks(CHUNK)) {
            for (sizes, reaches) in self.sizes.iter_mut().zip(&mut reaches).take(V::RUNS / NARROW_RUNS) {
                sizes.draw(scale, &mut reaches[..probes.len()]);
            }
            for (offset, probe) in (0..CHUNK).zip(probes) {
                let place = first + offset;
                let tails =
                    if scale.is_metropolis { planes[place] } else { !self.coins.draw().bitcast::<V>() };
                let off =
                    probe::off(probe, tails, [reaches[0][offset], reaches[1][offset]], &mut terms, planes);
                if clamped.get(place) != Some(&true) {
                    store(planes, program, place, off);
                }
            }
        }
    }

    /// The [score](lehr_model::score) of each run.
    #[inline(always)]
    pub fn scores(&mut self, program: &Program, network: &Network) -> Vec<u64> {
        self.rate(program, network);
        numbers(self.planes[0].token(), &self.scores, V::RUNS)
    }

    #[inline(always)]
    fn rate(&mut self, program: &Program, network: &Network) {
        if !self.scores.is_empty() {
            return;
        }
        let planes = &self.planes[..];
        let mut sum = Accumulator::new(planes[0].token());
        for (unit, &place) in program.places.iter().enumerate() {
            let on = !planes[place as usize];
            sum.add_satisfied(on, network.field(unit));
            for (other, weight) in network.links(unit).take_while(|link| link.0 < unit) {
                sum.add_satisfied(on ^ planes[program.places[other] as usize], weight.into());
            }
        }
        self.scores = sum.finish();
    }

    /// Replaces each run by its child, as [`lehr_model::generations`] defines it, and remembers the parent.
    #[inline(always)]
    pub fn cross(
        &mut self,
        program: &Program,
        network: &Network,
        distance: u32,
        reference: Option<usize>,
        clamped: &[bool],
    ) {
        self.rate(program, network);
        self.parent_scores = std::mem::take(&mut self.scores);
        self.parents.clear();
        self.parents.extend_from_slice(&self.planes[..program.probes.len()]);
        let mut flipped = V::all(self.planes[0].token(), false);
        if let Some(unit) = reference {
            let off = self.planes[program.places[unit] as usize];
            flipped = off ^ off.rotate_halves(distance);
        }
        for (place, &off) in self.parents.iter().enumerate() {
            let differing = off ^ off.rotate_halves(distance) ^ flipped;
            let tails = !self.coins.draw().bitcast::<V>();
            if clamped.get(place) != Some(&true) {
                store(&mut self.planes, program, place, off ^ differing & (off ^ tails));
            }
        }
    }

    /// Takes the parent back in each run whose child is worse.
    #[inline(always)]
    pub fn keep(&mut self, program: &Program, network: &Network) {
        self.rate(program, network);
        let mut worse = V::all(self.planes[0].token(), false);
        for (&child, &parent) in self.scores.iter().zip(&self.parent_scores) {
            worse = V::majority(worse, !child, parent);
        }
        for (child, &parent) in self.scores.iter_mut().zip(&self.parent_scores) {
            *child ^= worse & (*child ^ parent);
        }
        for (place, &parent) in self.parents.iter().enumerate() {
            let child = self.planes[place];
            store(&mut self.planes, program, place, child ^ worse & (child ^ parent));
        }
    }
}

#[inline(always)]
fn store<V: Plane>(planes: &mut [V], program: &Program, place: usize, off: V) {
    planes[place] = off;
    if program.has_on_planes {
        planes[program.probes.len() + place] = !off;
    }
}
