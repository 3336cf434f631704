//! The registers and memories that the programmable core has beside the common ones.

use crate::registers::{self as common, Access, Register, register_table};

/// What [`LAYOUT`] reads as.
pub const LAYOUT_VERSION: u32 = 1;

/// Bit of [`RULE`]: Hopfield units.
pub const RULE_HOPFIELD: u32 = 1;
/// Bit of [`RULE`]: Hopfield-Tank units.
pub const RULE_TANK: u32 = 2;

/// The bit of a word of [`ROWS`] that says that the unit is the last of its colour.
pub const ROW_ENDS_COLOUR_AT: usize = 15;
/// The bit that says that it is the last of all.
pub const ROW_ENDS_SWEEP_AT: usize = 16;
/// The bit that says that it keeps its level.
pub const ROW_CLAMPED_AT: usize = 17;
/// The bit at which its slot starts.
pub const ROW_SLOT_AT: usize = 18;

/// The low bits of an entry of [`LINKS`], which hold a signed weight. The neighbour's row lies above them.
pub const DIGIT_BITS: usize = 8;
/// In place of a weight: the bits above are the high byte of the next entry's weight.
pub const DIGIT_ESCAPE: u32 = 0x80;

register_table! {
    PLAN, 0x02, 1, ReadWrite, "Holds the fingerprint of the plan that is in LINKS, or 0.";
    TOP_LEVEL, 0x18, 1, Write, "The level of a unit that is fully on.";
    RULE, 0x19, 1, Write, "0 for ensembles and Boltzmann units, 1 for Hopfield units, 2 for Hopfield-Tank units.";
    LAST_PLANE, 0x1A, 1, Write, "The bits of a level, less one.";
    LAST_DRAW, 0x1B, 1, Write, "The random words of a probe, less one.";
    LAST_TICK, 0x1C, 1, Write, "The larger of LAST_PLANE and LAST_DRAW.";
    LAST_SLOT, 0x1D, 1, Write, "The random sources of a replica, less one.";
    LAST_TURN, 0x1E, 1, Write, "The replicas of a bank, less one.";
    BANK, 0x1F, 1, Write, "The bank that LEVELS reads. Replica k is turn k / BANKS of bank k % BANKS.";
    LAYOUT, 0x20, 1, Read, "Version of this table: 1. Other cores read 0.";
    UNITS, 0x21, 1, Read, "The most units.";
    ENTRIES, 0x22, 1, Read, "The words of LINKS.";
    PAGES, 0x23, 1, Read, "The memories that they are spread over.";
    BANKS, 0x24, 1, Read, "Banks of replicas.";
    LANES, 0x25, 1, Read, "Lanes a bank. A replica takes one for each bit of a level.";
    SOURCES, 0x26, 1, Read, "Random sources a bank. A replica takes one for each slot.";
    SUM_BITS, 0x27, 1, Read, "The width of a lane's signed sum of weights.";
    GAP_BITS, 0x28, 1, Read, "The width of the size of a gap.";
    PROB_BITS, 0x29, 1, Read, "The width of a probability.";
    LATENCY, 0x2A, 1, Read, "The fixed cycles that a probe spends in the pipeline.";
    ROWS, 0x4000, 0x4000, Write, "A word a unit, in probe order: its entries in bits 14:0, last of its colour in 15, last of all in 16, clamped in 17, its slot from 18 up.";
    BIASES, 0x8000, 0x4000, Write, "A word a row: the unit's field less the sum of its weights, signed.";
    LEVELS, 0xC000, 0x4000, ReadWrite, "A word a row, while the core is idle: the level of each turn from bit 0 up, highest bit first. A write reaches every bank.";
    LINKS, 0x8_0000, 0x8_0000, Write, "The entries of each row in turn: a neighbour's row above a signed byte of weight. A weight of 0x80 says that the byte above it is the high byte of the next entry's weight.";
}

/// The registers that describe a plan's units, at consecutive addresses.
pub const SETTINGS: [Register; 7] = [TOP_LEVEL, RULE, LAST_PLANE, LAST_DRAW, LAST_TICK, LAST_SLOT, LAST_TURN];

/// Every register of the programmable core, in the order of their addresses.
pub fn all() -> Vec<Register> {
    let shared = [common::CONTROL, common::RUN, common::BETA, common::STEP_BETA];
    common::with_those_of_every_annealer(&[&shared, TABLE].concat())
}
