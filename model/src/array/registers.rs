//! The registers and memories that the array core has beside the common ones.

use crate::registers::{self as common, Access, Register, register_table};

/// What [`LAYOUT`] reads as. A host tells cores apart by it, so no other core has or had this number.
pub const LAYOUT_VERSION: u32 = 4;

/// A command for `CONTROL`: put the score of each run in its planes.
pub const CONTROL_SCORE: u32 = 8;
/// A command for `CONTROL`: make generations.
pub const CONTROL_GENERATIONS: u32 = 16;
/// The bit of that command at which the number of generations starts.
pub const GENERATION_COUNT_AT: usize = 16;

/// The bits of a slot in a word of [`PROGRAM`]: a row above a sign.
pub const SLOT_BITS: usize = 15;
/// The bit of an instruction's first word at which it says what it ends.
pub const ENDS_AT: usize = 2 * SLOT_BITS;
/// The instruction is the last of its probe.
pub const ENDS_PROBE: u32 = 1;
/// The instruction is the last of its place. The bit below is then the next bit of the unit's total.
pub const ENDS_PLACE: u32 = 2;

/// The bit of a word of [`PROBES`] that says that the unit keeps its state. The next unit's bank lies below.
pub const PROBE_CLAMPED_AT: usize = 2;
/// The bit at which the low bits of its total start.
pub const PROBE_TOTAL_AT: usize = 3;

/// The low bits of a word of [`STEP_TEMPERATURE`], which hold a right shift. The mantissa lies above them.
pub const SHIFT_BITS: usize = 6;
/// The bit of such a word that has units take their own states for coins.
pub const OWN_COINS_AT: usize = 22;
/// The bit of an address in [`SCORES`] that picks the kept copies.
pub const KEPT_SCORES_AT: usize = 12;
/// The bits of an address in [`SCORES`] that hold a tile.
pub const TILE_BITS: usize = 6;

register_table! {
    PLAN, 0x02, 1, ReadWrite, "Holds the checksum of the program that is in PROGRAM, or 0.";
    CONTROL, 0x05, 1, Write, "Write one command: 1 clears all rows and seeds the random sources, 2 starts the schedule, 4 resumes after a pause, 8 puts each run's score in its planes. 16 + 65536 * G makes G generations with the schedule; the first such command after a 1 begins by copying the runs.";
    RUN, 0x09, 1, ReadWrite, "Run number of the first lane: a multiple of 256, or of REPLICAS if that is less.";
    TEMPERATURE, 0x0C, 1, Read, "The word of STEP_TEMPERATURE of the current step.";
    LAST_INSTRUCTION, 0x18, 1, Write, "The instructions of the program, less one. A program has at least PAGES + 8.";
    FIRST_ROW, 0x19, 1, Write, "The row of the first unit of each bank. The others follow in probe order, and the first of all is in bank 0.";
    LAST_PLANE, 0x1A, 1, Write, "The bits of a score, less one. Bit k lies in row k / 4 of bank k % 4.";
    RULE, 0x1B, 1, Write, "1 for the Metropolis rule. The first instruction then reads the first unit's own state, and the last of each probe reads the next unit's, in slots that do not count.";
    LAST_UNIT, 0x1C, 1, Write, "For generations: the units, less one.";
    LAST_STATE, 0x1D, 1, Write, "For generations: the highest address of a unit in STATES.";
    REFERENCE, 0x1E, 1, Write, "For generations: a partner is flipped if it differs at this address of STATES. In the last row of bank 0, none does.";
    TILE, 0x1F, 1, Write, "The tile that STATES reads. Replica k is lane k % 32 of tile k / 32.";
    LAYOUT, 0x20, 1, Read, "Which table this is: 4.";
    ROWS, 0x21, 1, Read, "The rows of each bank. The last one holds nothing.";
    INSTRUCTIONS, 0x22, 1, Read, "The most instructions of a program.";
    PAGES, 0x23, 1, Read, "The memories that they are spread over.";
    SUM_BITS, 0x27, 1, Read, "The width of a lane's sum.";
    GAP_BITS, 0x28, 1, Read, "The width of the size of a gap.";
    COPIES, 0x29, 1, Read, "1 if the core makes generations. The upper half of the rows then holds the kept copy of the lower half.";
    STEP_TEMPERATURE, 0x100, 256, Write, "Temperature of each step, in steps of a gap: m * 2^(GAP_BITS - 7 - s), with s in bits 5:0 and m in bits 21:6. With bit 22, units take their own states for coins, as the Metropolis rule does after its random start.";
    SCORES, 0x2000, 0x2000, Read, "While the core is idle, the first 16 rows of every tile, at 256 * row + 4 * tile + bank. Their kept copies are 4096 words on.";
    PROBES, 0x1_0000, 0x1_0000, Write, "A word a unit, in probe order: the next unit's bank in bits 1:0, clamped in 2, the low SUM_BITS bits of its total from 3 up.";
    STATES, 0x2_0000, 0x1_0000, ReadWrite, "While the core is idle, a word at 4 * row + bank, with a bit for each lane. A write gives its bit 0 to every lane of every tile, and shows 7 cycles later.";
    PROGRAM, 0x20_0000, 0x20_0000, Write, "Two words an instruction, written in order. Each has the slots of two banks, in bits 14:0 and 29:15: a row above a bit that negates. The last row makes a slot idle. Bits 31:30 of the first word are 1 at the end of a probe, and 2 plus the next bit of the total at the end of another place.";
}

/// The registers that describe a program, at consecutive addresses.
pub const SETTINGS: [Register; 7] =
    [LAST_INSTRUCTION, FIRST_ROW, LAST_PLANE, RULE, LAST_UNIT, LAST_STATE, REFERENCE];

/// Every register of the array core, in the order of their addresses.
pub fn all() -> Vec<Register> {
    common::with_those_of_every_annealer(TABLE)
}
