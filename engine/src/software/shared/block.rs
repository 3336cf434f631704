//! The runs of one plane, which are one or two groups, and their probes.

use super::program::{Probe, Program, Shape};
use super::sources::Sources;
use crate::simd::Counter;
use crate::simd::{NARROW_RUNS, Plane};
use fearless_simd::{prelude::*, u16x8};
use lehr_model::shared::{COIN_RUNS, COIN_SLOT, GROUP_RUNS, SIZE_SLOT, entry};

const _: () = assert!(GROUP_RUNS as usize == NARROW_RUNS && COIN_RUNS == u16::BITS);

/// The reach of each entry of the table of sizes, at one temperature.
pub type Reaches = [u64; 512];

pub struct Block<V: Plane> {
    /// As [`Program`] lays them out.
    pub planes: Vec<V>,
    coins: Sources<V::Words>,
    /// A lane a group.
    sizes: Sources<u16x8<V::Simd>>,
}

impl<V: Plane> Block<V> {
    /// Every unit is off.
    #[inline(always)]
    pub fn seeded(simd: V::Simd, program: &Program, seed: u64, first_group: u32) -> Self {
        let constants = [V::all(simd, false), V::all(simd, true)];
        let mut planes = vec![constants[1]; program.probes.len()];
        planes.resize(program.unit_planes(), constants[0]);
        planes.extend(program.constants.iter().map(|&bit| constants[usize::from(bit)]));
        Self {
            planes,
            coins: Sources::seeded(simd, seed, COIN_SLOT, first_group * (GROUP_RUNS / COIN_RUNS)),
            sizes: Sources::seeded(simd, seed, SIZE_SLOT, first_group),
        }
    }

    #[inline(always)]
    pub fn sweep(&mut self, program: &Program, reaches: &Reaches, clamped: &[bool]) {
        // Copies, which stay in registers.
        let mut coins = self.coins;
        let mut sizes = self.sizes;
        let planes = &mut self.planes[..];
        let mut terms = &program.terms[..];
        let units = program.probes.len();
        let has_on_planes = program.has_on_planes;
        for (place, probe) in program.probes.iter().enumerate() {
            let (coins, words): (V, _) = (coins.draw().bitcast(), sizes.draw());
            let noise =
                Noise { coins, reaches: [words[0], words[1]].map(|word| reaches[entry(word.into())]) };
            let off = match probe.shape {
                Shape::Whole3 => noise.whole::<3>(probe, &mut terms, planes),
                Shape::Whole4 => noise.whole::<4>(probe, &mut terms, planes),
                Shape::Whole5 => noise.whole::<5>(probe, &mut terms, planes),
                Shape::Whole6 => noise.whole::<6>(probe, &mut terms, planes),
                Shape::Whole8 => noise.whole::<8>(probe, &mut terms, planes),
                Shape::Serial4 => noise.serial::<4>(probe, &mut terms, planes),
                Shape::Serial8 => noise.serial::<8>(probe, &mut terms, planes),
                Shape::Serial12 => noise.serial::<12>(probe, &mut terms, planes),
                Shape::Serial24 => noise.serial::<24>(probe, &mut terms, planes),
            };
            if !clamped[probe.unit as usize] {
                planes[place] = off;
                if has_on_planes {
                    planes[units + place] = !off;
                }
            }
        }
        self.coins = coins;
        self.sizes = sizes;
    }
}

/// What one probe drew. Both ways to probe return the runs in which the unit is then off.
struct Noise<V> {
    coins: V,
    /// Of each group.
    reaches: [u64; 2],
}

impl<V: Plane> Noise<V> {
    #[inline(always)]
    fn whole<const BITS: usize>(&self, probe: &Probe, terms: &mut &[u32], planes: &[V]) -> V {
        let start = planes[probe.constant as usize..].first_chunk().expect("constants have every width");
        let mut sum = Counter::<V, BITS>(*start);
        sum.add_column(terms, planes);
        let mut comparator = self.comparator(probe.odd, BITS as u8);
        for bit in 0..BITS - 1 {
            comparator.take(sum.0[bit]);
        }
        comparator.off(sum.0[BITS - 1])
    }

    #[inline(always)]
    fn serial<const BITS: usize>(&self, probe: &Probe, terms: &mut &[u32], planes: &[V]) -> V {
        let zero = V::all(self.coins.token(), false);
        let mut count = Counter([zero; BITS]);
        let mut comparator = self.comparator(probe.odd, probe.bits);
        let mut left = probe.bits;
        loop {
            count.add_column(terms, planes);
            let bit = count.halve(zero);
            left -= 1;
            if left == 0 {
                return comparator.off(bit);
            }
            comparator.take(bit);
        }
    }

    #[inline(always)]
    fn comparator(&self, odd: bool, bits: u8) -> Comparator<V> {
        let simd = self.coins.token();
        let cap = (1 << (bits - 1)) - 1;
        let limit = V::of_parts(simd, |group| ((self.reaches[group] + u64::from(odd)) >> 1).min(cap));
        // Half an even gap has to exceed the limit, unless inverting it took one off.
        let short = if odd { V::all(simd, false) } else { self.coins };
        Comparator { coins: self.coins, limit, short }
    }
}

/// Compares half a gap with half a reach, lowest bit first.
///
/// Where the coin is clear the gap is inverted, so that all runs of a group face one limit. A unit follows its
/// coin if the gap is then past the reach, and otherwise takes the other state.
struct Comparator<V> {
    coins: V,
    /// The bits that are still to come.
    limit: V,
    /// The runs in which the gap falls short, by its bits so far.
    short: V,
}

impl<V: Plane> Comparator<V> {
    #[inline(always)]
    fn take(&mut self, bit: V) {
        let limit = V::all(bit.token(), false) - (self.limit & 1);
        self.short = V::majority(self.short, bit ^ self.coins, limit);
        self.limit >>= 1;
    }

    #[inline(always)]
    fn off(self, top_bit: V) -> V {
        !(self.short | (top_bit ^ self.coins)) ^ self.coins
    }
}
