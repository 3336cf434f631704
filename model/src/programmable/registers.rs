//! The registers and memories that the programmable core has beside the common ones.

use crate::registers::{self as common, Access, Register, register_table};

/// What [`LAYOUT`] reads as.
pub const LAYOUT_VERSION: u32 = 5;

/// Bit of [`RULE`]: the Metropolis rule.
pub const RULE_METROPOLIS: u32 = 1;
/// Bit of [`RULE`]: Hopfield units.
pub const RULE_HOPFIELD: u32 = 2;

/// Bit of [`FAULTS`]: a sum of couplings has left its range.
pub const FAULT_OVERFLOW: u32 = 1;
/// Bit of [`FAULTS`]: the problem is unfinished or does not fit.
pub const FAULT_PROBLEM: u32 = 2;

/// The bit of a word for [`STATES`] that clamps its unit.
pub const CLAMPED_AT: usize = 1;

register_table! {
    PLAN, 0x02, 1, ReadWrite, "Holds a fingerprint of the problem that is loaded, or 0.";
    RUN, 0x09, 1, ReadWrite, "The run of replica 0. Replica k makes the run k later, but wraps round within a block of 16 runs, or of 32 in a core with more replicas.";
    REPLICAS, 0x10, 1, Read, "Runs that the core makes side by side.";
    RULE, 0x18, 1, Write, "0 for the Boltzmann rule, 1 for the Metropolis rule, 2 for Hopfield units.";
    LAST_MEMBER, 0x19, 1, Write, "The size of an ensemble, less one: 0 to 63. Write it before the seed command.";
    LAYOUT, 0x20, 1, Read, "Which table this is: 5.";
    UNITS, 0x21, 1, Read, "The most units, and the cycles of one turn of the rings.";
    WEIGHT_BITS, 0x22, 1, Read, "The width of a coupling. A field has 7 bits more, and at least 16.";
    SUM_BITS, 0x23, 1, Read, "The width of a sum of couplings, with the bit that shows an overflow.";
    FAULTS, 0x30, 1, Read, "Bit 0: a sum has overflowed since the seed command, which only an ensemble can cause. Bit 1: the last start found a problem that was unfinished, or had a number that does not fit.";
    BEST, 0x31, 1, Read, "The first replica with the lowest energy, after a start or a resume with two-state units.";
    ENERGY, 0x32, 1, Read, "The energy of that replica, signed.";
    STEP_TEMPERATURE, 0x100, 256, Write, "The temperature of each step, in the units of the energy and times the size of an ensemble, as a 32-bit float. Its low 8 bits are ignored. Infinity makes a random start.";
    ENERGIES, 0x400, 32, Read, "The energy of each replica, signed.";
    STATES, 0x8000, 0x8000, ReadWrite, "While the core is idle: word m * UNITS + i has member m of unit i, in bit k for replica k. A write gives bit 0 to every replica, and clamps the member if bit 1 is set.";
    PROBLEM, 0x8_0000, 0x8_0000, Write, "To be written in order: the number of units, and then for each unit its row of couplings and its field. A word has four couplings, the first lowest, or two if they are wider than 8 bits. The next start takes the problem up, so it may load during an anneal.";
}

/// The registers that choose the kind of unit, at consecutive addresses.
pub const SETTINGS: [Register; 2] = [RULE, LAST_MEMBER];

/// Every register of the programmable core, in the order of their addresses.
pub fn all() -> Vec<Register> {
    let mut all = common::with_those_of_every_annealer(&[&[common::CONTROL], TABLE].concat());
    all.retain(|&register| register != common::REPLICAS);
    all
}
