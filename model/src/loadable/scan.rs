//! The scan chains through which weights reach their units.

use crate::plan::Plan;
use std::ops::Range;

/// A load shifts one bit of each word into each chain.
const MOST_CHAINS: usize = 32;

/// Each chain runs through consecutive units. From its start, each unit has its offset in two's complement, and
/// then each link's size below its sign, all lowest bit first. The bit that is shifted in last stays at the start.
#[derive(Clone, Copy, Debug)]
pub struct ScanChains<'a> {
    plan: &'a Plan,
    weight_bits: usize,
    offset_bits: usize,
}

impl<'a> ScanChains<'a> {
    pub(super) fn new(plan: &'a Plan, weight_bits: usize, offset_bits: usize) -> Self {
        Self { plan, weight_bits, offset_bits }
    }

    /// The units of each chain, of so many in all.
    pub fn spans(units: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
        let each = units.div_ceil(MOST_CHAINS);
        (0..units).step_by(each).map(move |first| first..units.min(first + each))
    }

    /// The bits of the longest chain.
    pub fn length(self) -> usize {
        let bits = |unit| self.offset_bits + self.plan.wiring().degree(unit) * self.weight_bits;
        Self::spans(self.plan.units()).map(|units| units.map(bits).sum()).max().unwrap_or(0)
    }

    /// What to write to WEIGHTS.
    pub fn words(self) -> Vec<u32> {
        let mut words = vec![0; self.length()];
        for (chain, units) in Self::spans(self.plan.units()).enumerate() {
            let values = units.flat_map(|unit| self.values(unit));
            let bits = values.flat_map(|(value, width)| (0..width).map(move |bit| (value >> bit & 1) as u32));
            words.iter_mut().rev().zip(bits).for_each(|(word, bit)| *word |= bit << chain);
        }
        words
    }

    /// The registers of a unit, each with its width.
    fn values(self, unit: usize) -> impl Iterator<Item = (u64, usize)> {
        let link = move |(other, _): (usize, i32)| {
            let weight = self.plan.network.weight(unit, other as u32);
            let sign = u64::from(weight < 0) << (self.weight_bits - 1);
            (sign | u64::from(weight.unsigned_abs()), self.weight_bits)
        };
        let offset = (self.plan.gap_offset(unit) as u64, self.offset_bits);
        [offset].into_iter().chain(self.plan.wiring().links(unit).map(link))
    }
}
