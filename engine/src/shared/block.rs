//! The runs of one plane, which are one or two groups.

use super::coins::Coins;
use super::probe;
use super::program::{CHUNK, Program, Shape};
use super::reaches::{Reaches, Scale, Sizes};
use crate::simd::{Accumulator, NARROW_RUNS, Plane, numbers};
use fearless_simd::prelude::*;
use lehr_model::network::Network;
use lehr_model::shared::{COIN_RUNS, GROUP_RUNS};

const _: () = assert!(GROUP_RUNS as usize == NARROW_RUNS && COIN_RUNS == u16::BITS);

pub struct Block<V: Plane> {
    /// As [`Program`] lays them out.
    pub planes: Vec<V>,
    coins: Coins<V::Words>,
    sizes: [Sizes; 2],
    reaches: Box<Reaches>,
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
        planes.resize(program.places.len(), V::all(simd, true));
        planes.resize(program.zero_plane() + 1, V::all(simd, false));
        Self {
            planes,
            coins: Coins::seeded(simd, seed, first_run / COIN_RUNS),
            sizes: [0, GROUP_RUNS].map(|offset| Sizes::seeded(seed, first_run.wrapping_add(offset))),
            reaches: Reaches::NONE.into(),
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
        let mut coins = self.coins;
        for (first, chunk) in (0..).step_by(CHUNK).zip(&program.chunks) {
            self.reaches.draw(&mut self.sizes, V::RUNS / NARROW_RUNS, scale, chunk);
            let reaches = &*self.reaches;
            let mut serial_probes = chunk.serial.iter();
            let mut offsets = 0..0usize;
            // Each shape has a loop of its own, in which the constants of its probes stay in registers.
            macro_rules! probes {
                (whole $bits:literal) => {
                    probes!(|offset, tails| {
                        probe::whole::<V, $bits>(reaches.starts[offset], tails, &mut terms, planes)
                    })
                };
                (serial $bits:literal) => {
                    probes!(|offset, tails| {
                        let probe = serial_probes.next().expect("each serial shape has its probe");
                        probe::serial::<V, $bits>(
                            probe,
                            reaches.wide(scale, offset),
                            tails,
                            &mut terms,
                            planes,
                        )
                    })
                };
                (|$offset:ident, $tails:ident| $off:block) => {
                    for $offset in offsets.clone() {
                        let place = first + $offset;
                        let $tails =
                            if scale.is_metropolis { planes[place] } else { !coins.draw().bitcast::<V>() };
                        let off = $off;
                        if clamped.get(place) != Some(&true) {
                            store(planes, program, place, off);
                        }
                    }
                };
            }
            for &(shape, count) in &chunk.shapes {
                offsets = offsets.end..CHUNK.min(offsets.end + count);
                match shape {
                    Shape::Whole3 => probes!(whole 3),
                    Shape::Whole4 => probes!(whole 4),
                    Shape::Whole5 => probes!(whole 5),
                    Shape::Whole6 => probes!(whole 6),
                    Shape::Whole7 => probes!(whole 7),
                    Shape::Whole8 => probes!(whole 8),
                    Shape::Serial4 => probes!(serial 4),
                    Shape::Serial8 => probes!(serial 8),
                    Shape::Serial24 => probes!(serial 24),
                }
            }
        }
        self.coins = coins;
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
        self.parents.extend_from_slice(&self.planes[..program.places.len()]);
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
        planes[program.places.len() + place] = !off;
    }
}
