//! How much an array core holds.

use super::registers::{self as map, OWN_COINS_AT, SHIFT_BITS, SLOT_BITS, TILE_BITS};
use super::{BANKS, TILE_LANES};
use crate::registers::{REPLICAS, Register};
use crate::rule::Rule;
use crate::shared::{GROUP_RUNS, SIZE_FRACTION_BITS, Temperature};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// At an exponent this far above the width of a gap, and with the largest mantissa, even the least reach
/// is beyond every gap.
const EXPONENT_HEADROOM: usize = 9;
/// The bits below the point in the product of a size and a mantissa.
const PRODUCT_FRACTION_BITS: usize = 16 + SIZE_FRACTION_BITS as usize;

/// The rows of a bank that hold no units: four for scores of 16 bits, one of zeros for fields, and the last.
const SPARE_ROWS: usize = 6;

/// The sizes that are fixed when a core is built. Each is in the register of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capacity {
    pub replicas: usize,
    /// The rows of each bank.
    pub rows: usize,
    pub instructions: usize,
    pub pages: usize,
    pub sum_bits: usize,
    pub gap_bits: usize,
    /// 1 if it can keep a copy of each run and make generations, and else 0.
    #[serde(default)]
    pub copies: usize,
}

/// The first limit of a core that a plan is beyond.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CapacityError {
    #[error("the array core has shared noise, and cannot give ‹noise=private›")]
    Noise,
    #[error("the array core holds up to {limit} units, and this problem has {needed}")]
    Units { needed: usize, limit: usize },
    #[error(
        "the array core holds programs of up to {limit} instructions, and this problem needs at least {needed}"
    )]
    Instructions { needed: usize, limit: usize },
    #[error("the array core counts up to {limit} links of one unit, and this problem needs {needed}")]
    Count { needed: usize, limit: usize },
    #[error("the array core holds gaps of up to {limit} bits, and this problem needs {needed}")]
    GapBits { needed: usize, limit: usize },
}

impl CapacityError {
    /// Whether narrower weights may be within the limit.
    pub fn is_of_width(&self) -> bool {
        matches!(self, Self::Instructions { .. } | Self::GapBits { .. })
    }

    /// The message for a plan with weights of so many bits, with advice if they can be narrower.
    pub fn advice(&self, weight_bits: u32) -> String {
        let may_narrow = self.is_of_width() && weight_bits > 2;
        format!("{self}{}", if may_narrow { "; fewer ‹weight_bits› need less" } else { "" })
    }
}

impl Capacity {
    /// The fewest are those that [`map::SCORES`] shows, and as many again.
    pub const ROWS: RangeInclusive<usize> = 32..=1 << (SLOT_BITS - 1);
    pub const INSTRUCTIONS: RangeInclusive<usize> = 32..=map::PROGRAM.words as usize / 2;
    pub const MOST_PAGES: usize = 16;
    pub const SUM_BITS: RangeInclusive<usize> = 6..=18;
    pub const GAP_BITS: RangeInclusive<usize> = 20..=51;
    pub const MOST_REPLICAS: usize = TILE_LANES << TILE_BITS;

    /// The most lanes, up to `lanes`, that a core can have: whole groups, or a power of two that divides one.
    pub fn replicas_within(lanes: usize) -> Option<usize> {
        let lanes = lanes.min(Self::MOST_REPLICAS);
        let group = GROUP_RUNS as usize;
        (lanes >= TILE_LANES).then(|| if lanes < group { 1 << lanes.ilog2() } else { lanes - lanes % group })
    }

    /// Each size with the register that reports it.
    pub fn by_register(&mut self) -> [(Register, &mut usize); 7] {
        let Self { replicas, rows, instructions, pages, sum_bits, gap_bits, copies } = self;
        [
            (REPLICAS, replicas),
            (map::ROWS, rows),
            (map::INSTRUCTIONS, instructions),
            (map::PAGES, pages),
            (map::SUM_BITS, sum_bits),
            (map::GAP_BITS, gap_bits),
            (map::COPIES, copies),
        ]
    }

    /// What the registers of a core say, if a core can be so.
    pub fn read(word: impl Fn(Register) -> u32) -> Option<Self> {
        let mut capacity = Self::largest(0);
        for (register, size) in capacity.by_register() {
            *size = word(register) as usize;
        }
        capacity.is_sound().then_some(capacity)
    }

    /// The largest capacity that a core of so many lanes can have.
    pub fn largest(replicas: usize) -> Self {
        let [rows, instructions, sum_bits, gap_bits] =
            [Self::ROWS, Self::INSTRUCTIONS, Self::SUM_BITS, Self::GAP_BITS].map(|range| *range.end());
        Self { replicas, rows, instructions, pages: 1, sum_bits, gap_bits, copies: 1 }
    }

    /// Whether a core of these sizes can be made.
    pub fn is_sound(&self) -> bool {
        Self::replicas_within(self.replicas) == Some(self.replicas)
            && self.rows.is_power_of_two()
            && Self::ROWS.contains(&self.rows)
            && Self::INSTRUCTIONS.contains(&self.instructions)
            && (1..=Self::MOST_PAGES).contains(&self.pages)
            && self.instructions.is_multiple_of(self.pages)
            && (self.instructions / self.pages).is_power_of_two()
            && Self::SUM_BITS.contains(&self.sum_bits)
            && Self::GAP_BITS.contains(&self.gap_bits)
            && self.copies <= 1
    }

    pub fn has_generations(&self) -> bool {
        self.copies > 0
    }

    /// The rows that hold so many units, with the planes of a usual score, a row for fields and perhaps a kept copy.
    pub fn rows_for(units: usize, with_copies: bool) -> usize {
        let rows = (units.div_ceil(BANKS) + SPARE_ROWS) << usize::from(with_copies);
        rows.next_power_of_two().max(*Self::ROWS.start())
    }

    /// The most units that have room for kept copies, if their scores are of the usual width.
    pub fn units_with_copies(&self) -> usize {
        self.copies * BANKS * (self.rows / 2 - SPARE_ROWS)
    }

    /// How far the address of a kept copy lies beyond that of its state.
    pub fn copy_offset(&self) -> usize {
        BANKS * self.rows / 2
    }

    /// While scoring, a lane's sum has room for so many instructions beside those of any one unit.
    pub fn instructions_between_ripples(&self) -> usize {
        self.highest_count() / BANKS
    }

    /// The most units of a problem that has no fields.
    pub fn units(&self) -> usize {
        BANKS * (self.rows - 1)
    }

    /// The most links with weights of one digit, if no slot were idle. Each is read from both its ends.
    pub fn links(&self) -> usize {
        BANKS * self.instructions / 2
    }

    /// The most digits that a lane can count in one place.
    pub fn highest_count(&self) -> usize {
        1 << (self.sum_bits - 1)
    }

    /// A step's temperature has to reach the groups before the sweep ends and the next step is taken.
    pub fn shortest_program(&self) -> usize {
        self.pages + 8
    }

    pub fn row_bits(&self) -> usize {
        self.rows.ilog2() as usize
    }

    /// A slot for each bank, and two bits for what the instruction ends.
    pub fn instruction_bits(&self) -> usize {
        BANKS * (self.row_bits() + 1) + 2
    }

    pub fn tiles(&self) -> usize {
        self.replicas / TILE_LANES
    }

    /// The lanes that share their sizes. The first run of a batch is a multiple of this.
    pub fn group_lanes(&self) -> usize {
        self.replicas.min(GROUP_RUNS as usize)
    }

    pub fn groups(&self) -> usize {
        self.replicas / self.group_lanes()
    }

    /// How far the product of a size and a mantissa is shifted left, before a step's shift to the right.
    pub fn product_shift(&self) -> usize {
        self.largest_exponent() - PRODUCT_FRACTION_BITS
    }

    /// The word of [`map::STEP_TEMPERATURE`] that gives the same states as a temperature.
    pub fn temperature_word(&self, rule: Rule, temperature: Temperature) -> u32 {
        let shift = self.largest_exponent().checked_sub(temperature.exponent as usize);
        let mantissa = if shift.is_some() { temperature.mantissa } else { u16::MAX };
        let own_coins = rule == Rule::Metropolis && temperature != Temperature::INFINITE;
        u32::from(own_coins) << OWN_COINS_AT | u32::from(mantissa) << SHIFT_BITS | shift.unwrap_or(0) as u32
    }

    /// What such a word stands for, in steps of a gap. Those that are beyond every gap are infinite.
    pub fn temperature_of(&self, word: u32) -> f64 {
        match word % (1 << SHIFT_BITS) {
            0 => f64::INFINITY,
            shift => libm::scalbn(
                ((word >> SHIFT_BITS) as u16).into(),
                self.largest_exponent() as i32 - 16 - shift as i32,
            ),
        }
    }

    fn largest_exponent(&self) -> usize {
        self.gap_bits + EXPONENT_HEADROOM
    }
}
