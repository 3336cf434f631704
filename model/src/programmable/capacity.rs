//! How much a programmable core holds.

use super::registers as map;
use crate::bits_for;
use crate::plan::{Plan, UnitKind};
use crate::registers::Register;
use crate::shared::COIN_RUNS;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// The sizes that are fixed when a core is built. Each is in the register of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capacity {
    pub units: usize,
    pub replicas: usize,
    pub weight_bits: usize,
    pub sum_bits: usize,
}

/// The first limit of a core that a plan is beyond.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CapacityError {
    #[error("the programmable core has ensembles of up to {most}, and no {0}", most = Capacity::MOST_MEMBERS)]
    Kind(UnitKind),
    #[error("the programmable core holds up to {limit} units, and this problem has {needed}")]
    Units { needed: usize, limit: usize },
    #[error(
        "the programmable core holds {what} of up to {limit} bits, and this problem needs {needed}; lower ‹weight_bits›"
    )]
    Width { what: &'static str, needed: usize, limit: usize },
}

impl CapacityError {
    /// Whether narrower weights may be within the limit.
    pub fn is_of_width(&self) -> bool {
        matches!(self, Self::Width { .. })
    }
}

impl Capacity {
    /// A ring is made of segments of so many units.
    pub const SEGMENT_UNITS: usize = 4;
    /// A state has to be stored before the next turn of the ring reads it.
    pub const FEWEST_UNITS: usize = 8;
    pub const MOST_REPLICAS: usize = 32;
    pub const WEIGHT_BITS: RangeInclusive<usize> = 2..=16;
    pub const USUAL_WEIGHT_BITS: usize = 8;
    /// The largest ensemble.
    pub const MOST_MEMBERS: usize = 64;
    /// The bits by which the sums of the largest ensemble are wider than those of two-state units.
    pub const MEMBER_BITS: usize = Self::MOST_MEMBERS.ilog2() as usize;

    /// No energy of so many units with weights of this width is beyond 32 bits.
    pub fn most_units(weight_bits: usize) -> usize {
        if weight_bits <= 14 { 512 } else { 256 }
    }

    /// The smallest core for so many units whose sums have `spare_bits` more than two-state units need.
    pub fn new(units: usize, replicas: usize, weight_bits: usize, spare_bits: usize) -> Self {
        let units = units.next_multiple_of(Self::SEGMENT_UNITS).max(Self::FEWEST_UNITS);
        let core = Self { units, replicas, weight_bits, sum_bits: 0 };
        Self { sum_bits: core.row_sum_bits() + 1 + spare_bits, ..core }
    }

    /// Each size with the register that reports it.
    pub fn by_register(&mut self) -> [(Register, &mut usize); 4] {
        let Self { units, replicas, weight_bits, sum_bits } = self;
        [
            (map::UNITS, units),
            (map::REPLICAS, replicas),
            (map::WEIGHT_BITS, weight_bits),
            (map::SUM_BITS, sum_bits),
        ]
    }

    /// The sizes in a core's registers, unless no core has them.
    pub fn read(word: impl Fn(Register) -> u32) -> Option<Self> {
        let mut capacity = Self { units: 0, replicas: 0, weight_bits: 0, sum_bits: 0 };
        capacity.by_register().into_iter().for_each(|(register, size)| *size = word(register) as usize);
        Some(capacity).filter(Self::is_sound)
    }

    /// Whether a core can have these sizes.
    pub fn is_sound(&self) -> bool {
        Self::WEIGHT_BITS.contains(&self.weight_bits)
            && (Self::FEWEST_UNITS..=Self::most_units(self.weight_bits)).contains(&self.units)
            && self.units.is_multiple_of(Self::SEGMENT_UNITS)
            && (1..=Self::MOST_REPLICAS).contains(&self.replicas)
            && (1..=1 + Self::MEMBER_BITS).contains(&self.sum_bits.saturating_sub(self.row_sum_bits()))
    }

    /// The width of a unit's number.
    pub fn unit_bits(&self) -> usize {
        bits_for(self.units as u64 - 1)
    }

    /// The width of any signed sum of the couplings of one row.
    pub fn row_sum_bits(&self) -> usize {
        self.weight_bits + self.unit_bits()
    }

    pub fn field_bits(&self) -> usize {
        (self.weight_bits + 7).max(16)
    }

    /// The width of any signed energy.
    pub fn energy_bits(&self) -> usize {
        let pairs = self.units * (self.units - 1) / 2;
        1 + bits_for(
            ((self.units as u64) << (self.field_bits() - 1)) + ((pairs as u64) << (self.weight_bits - 1)),
        )
    }

    /// The couplings in a word of PROBLEM.
    pub fn couplings_a_word(&self) -> usize {
        if self.weight_bits <= 8 { 4 } else { 2 }
    }

    /// The runs of a batch lie within one aligned block of so many, which take their coins from the same sources.
    pub fn block_runs(&self) -> usize {
        self.replicas.next_multiple_of(COIN_RUNS as usize)
    }

    /// The run that a replica makes.
    pub fn run_of(&self, first_run: u32, replica: u32) -> u32 {
        let block = self.block_runs() as u32;
        first_run - first_run % block + (first_run % block + replica) % block
    }

    /// Refuses a kind of unit that no programmable core has.
    pub fn check_kind(unit: UnitKind) -> Result<(), CapacityError> {
        match unit {
            UnitKind::Hopfield => Ok(()),
            UnitKind::Ensemble(size) if size as usize <= Self::MOST_MEMBERS => Ok(()),
            _ => Err(CapacityError::Kind(unit)),
        }
    }

    /// Refuses a plan that does not fit, or whose sums could overflow.
    pub fn check(&self, plan: &Plan) -> Result<(), CapacityError> {
        Self::check_kind(plan.options.unit)?;
        if plan.units() > self.units {
            return Err(CapacityError::Units { needed: plan.units(), limit: self.units });
        }
        let network = &plan.network;
        // The core takes couplings and fields with the opposite sign.
        let couplings = |unit| network.links(unit).map(|(_, weight)| -i64::from(weight));
        let sums = (0..plan.units()).flat_map(|unit| {
            [i64::min, i64::max].map(|part| couplings(unit).map(|coupling| part(coupling, 0)).sum::<i64>())
        });
        let widths = [
            ("weights", signed_bits((0..plan.units()).flat_map(couplings)), self.weight_bits),
            ("fields", signed_bits((0..plan.units()).map(|unit| -network.field(unit))), self.field_bits()),
            ("sums", signed_bits(sums.map(|sum| sum * i64::from(plan.top_level()))), self.sum_bits - 1),
        ];
        match widths.into_iter().find(|(_, needed, limit)| needed > limit) {
            Some((what, needed, limit)) => Err(CapacityError::Width { what, needed, limit }),
            None => Ok(()),
        }
    }
}

/// The width in two's complement of the widest of some values.
fn signed_bits(values: impl Iterator<Item = i64>) -> usize {
    1 + bits_for(values.map(|value| value.max(!value) as u64).max().unwrap_or(0))
}
