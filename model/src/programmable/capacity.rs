//! How much a programmable core holds.

use super::entries::{bias, entries};
use super::registers::{self as map, DIGIT_BITS};
use crate::bits_for;
use crate::lfsr::Taps;
use crate::plan::Plan;
use crate::registers::{Packing, Register};
use serde::{Deserialize, Serialize};

/// The sizes that are fixed when a core is built. Each is in the register of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capacity {
    pub units: usize,
    /// A link takes one at each end, or two if its weight is beyond 127 either way.
    pub entries: usize,
    pub pages: usize,
    pub banks: usize,
    pub lanes: usize,
    pub sources: usize,
    pub sum_bits: usize,
    pub gap_bits: usize,
    pub prob_bits: usize,
}

/// The first limit of a core that a plan is beyond.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CapacityError {
    #[error("the programmable core holds up to {limit} units, and this problem has {needed}")]
    Units { needed: usize, limit: usize },
    #[error("the programmable core holds up to {limit} links, and this problem has {needed}")]
    Links { needed: usize, limit: usize },
    #[error(
        "the programmable core holds up to {limit} links, and this problem takes the room of {needed}, since a weight of more than 8 bits counts twice; ‹weight_bits=8› would fit"
    )]
    WideLinks { needed: usize, limit: usize },
    #[error("the programmable core holds up to {limit} units of one colour, and this problem has {needed}")]
    Slots { needed: usize, limit: usize },
    #[error("the programmable core was built with ‹prob_bits={built}›, and this problem asks for {needed}")]
    ProbBits { needed: usize, built: usize },
    #[error(
        "the programmable core holds levels of up to {limit} bits, and these units need {needed}; a finite ensemble below 2^{limit} would fit"
    )]
    LevelBits { needed: usize, limit: usize },
    #[error(
        "the programmable core adds the weights of a unit in {limit} bits, and this problem needs {needed}; lower ‹weight_bits›"
    )]
    SumBits { needed: usize, limit: usize },
    #[error(
        "the programmable core holds gaps of up to {limit} bits, and this problem needs {needed}; lower ‹weight_bits› or ‹ensemble›"
    )]
    GapBits { needed: usize, limit: usize },
    #[error(
        "the programmable core holds weights of up to {limit} bits, and this problem needs {needed}; lower ‹weight_bits›"
    )]
    WeightBits { needed: usize, limit: usize },
}

impl CapacityError {
    /// Whether narrower weights may be within the limit.
    pub fn is_of_width(&self) -> bool {
        matches!(
            self,
            Self::WideLinks { .. } | Self::SumBits { .. } | Self::GapBits { .. } | Self::WeightBits { .. }
        )
    }
}

impl Capacity {
    /// An escape keeps a byte where other entries have a row.
    pub const FEWEST_UNITS: usize = 1 << DIGIT_BITS;
    /// A lane holds at least one weight.
    pub const FEWEST_SUM_BITS: usize = 16;
    const MOST_SUM_BITS: usize = 31;
    const MOST_GAP_BITS: usize = 42;
    /// A row's word in each bank is one register.
    pub const MOST_LANES: usize = 32;

    /// A core of one bank that is the smallest to hold a plan, or else as large as any can be.
    pub fn around(plan: &Plan) -> Self {
        let room = |needed: usize, least, most: u32| needed.next_power_of_two().clamp(least, most as usize);
        let units = room(plan.units(), Self::FEWEST_UNITS, map::ROWS.words);
        let sum_bits = sum_bits(plan).clamp(20, Self::MOST_SUM_BITS);
        Self {
            units,
            entries: room(entry_count(plan), 4096, map::LINKS.words),
            pages: 1,
            banks: 1,
            lanes: Self::MOST_LANES,
            sources: units,
            sum_bits,
            gap_bits: bits_for(plan.largest_gap()).max(sum_bits + 12).min(Self::MOST_GAP_BITS),
            prob_bits: plan.options.prob_bits as usize,
        }
    }

    /// Each size with the register that reports it.
    pub fn by_register(&mut self) -> [(Register, &mut usize); 9] {
        let Self { units, entries, pages, banks, lanes, sources, sum_bits, gap_bits, prob_bits } = self;
        [
            (map::UNITS, units),
            (map::ENTRIES, entries),
            (map::PAGES, pages),
            (map::BANKS, banks),
            (map::LANES, lanes),
            (map::SOURCES, sources),
            (map::SUM_BITS, sum_bits),
            (map::GAP_BITS, gap_bits),
            (map::PROB_BITS, prob_bits),
        ]
    }

    /// What the registers of a core say, if a core can be so.
    pub fn read(word: impl Fn(Register) -> u32) -> Option<Self> {
        let [units, entries, pages, banks, lanes, sources, sum_bits, gap_bits, prob_bits] = [0; 9];
        let mut capacity =
            Self { units, entries, pages, banks, lanes, sources, sum_bits, gap_bits, prob_bits };
        for (register, size) in capacity.by_register() {
            *size = word(register) as usize;
        }
        capacity.is_sound().then_some(capacity)
    }

    /// Whether a core of these sizes can be made.
    pub fn is_sound(&self) -> bool {
        let memory = |words: usize, least: usize, window: Register| {
            words.is_power_of_two() && (least..=window.words as usize).contains(&words)
        };
        memory(self.units, Self::FEWEST_UNITS, map::ROWS)
            && memory(self.sources, 2, map::ROWS)
            && self.sources <= self.units
            && (1..=64).contains(&self.pages)
            && self.entries.is_multiple_of(self.pages)
            && self.entries <= map::LINKS.words as usize
            && memory(self.entries / self.pages, 2, map::LINKS)
            && (1..=64).contains(&self.banks)
            && [8, 16, 24, Self::MOST_LANES].contains(&self.lanes)
            && (Self::FEWEST_SUM_BITS..=Self::MOST_SUM_BITS).contains(&self.sum_bits)
            && (self.sum_bits + 2..=Self::MOST_GAP_BITS).contains(&self.gap_bits)
            && self.taps().is_some()
    }

    pub fn taps(&self) -> Option<Taps> {
        Taps::for_word_bits(self.prob_bits.try_into().ok()?)
    }

    pub fn links(&self) -> usize {
        self.entries / 2
    }

    /// The width of the number of a row.
    pub fn row_bits(&self) -> usize {
        self.units.ilog2() as usize
    }

    /// The width of the widest level: that of the largest ensemble or of a Hopfield-Tank unit.
    pub fn level_bits(&self) -> usize {
        (self.prob_bits + 1).max(16)
    }

    /// The replicas of a plan that each bank holds.
    pub fn turns(&self, plan: &Plan) -> Result<usize, CapacityError> {
        let within = |needed: usize, limit: usize, error: fn(usize, usize) -> CapacityError| {
            if needed <= limit { Ok(()) } else { Err(error(needed, limit)) }
        };
        within(plan.units(), self.units, |needed, limit| CapacityError::Units { needed, limit })?;
        within(plan.network.link_count(), self.links(), |needed, limit| CapacityError::Links {
            needed,
            limit,
        })?;
        let weight_bits = plan.weight_bits() as usize;
        within(weight_bits, 2 * DIGIT_BITS, |needed, limit| CapacityError::WeightBits { needed, limit })?;
        within(entry_count(plan) / 2, self.links(), |needed, limit| CapacityError::WideLinks {
            needed,
            limit,
        })?;
        within(plan.slots(), self.sources, |needed, limit| CapacityError::Slots { needed, limit })?;
        if plan.options.prob_bits as usize != self.prob_bits {
            return Err(CapacityError::ProbBits {
                needed: plan.options.prob_bits as usize,
                built: self.prob_bits,
            });
        }
        let planes = Packing::states(plan).value_bits;
        within(planes, self.lanes, |needed, limit| CapacityError::LevelBits { needed, limit })?;
        within(sum_bits(plan), self.sum_bits, |needed, limit| CapacityError::SumBits { needed, limit })?;
        let gap_bits = bits_for(plan.largest_gap());
        within(gap_bits, self.gap_bits, |needed, limit| CapacityError::GapBits { needed, limit })?;
        Ok((self.lanes / planes).min(self.sources / plan.slots().max(1)))
    }
}

fn entry_count(plan: &Plan) -> usize {
    (0..plan.units()).flat_map(|unit| plan.network.links(unit)).map(|link| entries(0, link.1).count()).sum()
}

/// The width that holds the sum of any of a unit's weights. A bias has one bit more.
fn sum_bits(plan: &Plan) -> usize {
    let signed_bits = |value: i64| (value ^ (value >> 63)).checked_ilog2().map_or(1, |top| top as usize + 2);
    let widest = |unit| {
        let weights = plan.network.links(unit).map(|link| i64::from(link.1));
        let highest = weights.clone().filter(|&weight| weight > 0).sum();
        let lowest = weights.filter(|&weight| weight < 0).sum();
        signed_bits(highest).max(signed_bits(lowest)).max(signed_bits(bias(plan, unit)) - 1)
    };
    (0..plan.units()).map(widest).max().unwrap_or(1)
}
