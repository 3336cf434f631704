//! The register table, from which the decoder, the driver and the manual are all made.
//!
//! Registers are 32 bits wide, and addresses count words.

use crate::bits_for;
use crate::plan::{self, Choices, Encoding, Plan, PlanOptions};

pub use crate::packing::Packing;

pub const ADDRESS_BITS: usize = 22;
/// What [`ID`] reads as: "lehr" in ASCII.
pub const MAGIC: u32 = 0x6C65_6872;
/// What [`VERSION`] reads as. It covers this table and the link protocol.
pub const INTERFACE_VERSION: u32 = 1;

/// Bit of [`CONTROL`]: clear all states and clamps, and seed the random sources.
pub const CONTROL_SEED: u32 = 1;
/// Bit of [`CONTROL`]: run the schedule from its first step.
pub const CONTROL_START: u32 = 2;
/// Bit of [`CONTROL`]: go on after a pause.
pub const CONTROL_RESUME: u32 = 4;
/// Bit of [`STATUS`]: seeding or sweeping.
pub const STATUS_BUSY: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

/// A register, or a window of `words` registers that starts at a multiple of its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub name: &'static str,
    pub address: u32,
    pub words: u32,
    pub access: Access,
    pub meaning: &'static str,
}

/// Defines registers and their `TABLE`. A bare name lists a register that is defined elsewhere.
#[macro_export]
macro_rules! register_table {
    ($($name:ident $(, $address:literal, $words:literal, $access:ident, $meaning:literal)?;)*) => {
        $($(
            #[doc = $meaning]
            pub const $name: Register = Register {
                name: stringify!($name),
                address: $address,
                words: $words,
                access: Access::$access,
                meaning: $meaning,
            };
        )?)*
        /// Every register, in the order of their addresses.
        pub const TABLE: &[Register] = &[$($name),*];
    };
}
pub(crate) use register_table;

register_table! {
    ID, 0x00, 1, Read, "Always 0x6C656872, which spells lehr.";
    VERSION, 0x01, 1, Read, "Version of this table and of the link protocol: 1.";
    PLAN, 0x02, 1, Read, "Fingerprint of the plan that the core was built for.";
    SWEEP_CYCLES, 0x03, 1, Read, "Clock cycles a sweep.";
    SCRATCH, 0x04, 1, ReadWrite, "Holds what is written, to test the link.";
    CONTROL, 0x05, 1, Write, "Write one command: 1 clears states and clamps and seeds the random sources, 2 starts the schedule, 4 resumes after a pause.";
    STATUS, 0x06, 1, Read, "Bit 0 is set while the core seeds or sweeps.";
    SEED_LOW, 0x07, 1, ReadWrite, "Low half of the seed.";
    SEED_HIGH, 0x08, 1, ReadWrite, "High half of the seed.";
    RUN, 0x09, 1, ReadWrite, "Run number.";
    STEPS, 0x0A, 1, ReadWrite, "Number of steps in the schedule, up to 256.";
    PAUSE_AFTER, 0x0B, 1, ReadWrite, "Pause this many sweeps after a start or a resume; 0 never pauses.";
    BETA, 0x0C, 1, Read, "Inverse temperature of the current step.";
    CYCLES_LOW, 0x0D, 1, Read, "Busy cycles since the last seed command, low half.";
    CYCLES_HIGH, 0x0E, 1, Read, "Busy cycles, high half.";
    REPLICAS, 0x10, 1, Read, "Runs that the core makes side by side. Replica k makes the run RUN + k.";
    REPLICA, 0x11, 1, Write, "The replica whose levels STATE reads. Writes to STATE and CLAMP reach every replica.";
    CHOICES, 0x12, 1, Read, "How the plan was made: the bits of a probability in bits 7:0, any limit on the bits of a weight in 15:8, and 1 in bit 16 for the native encoding.";
    BATCH, 0x30, 1, Write, "Runs for the next start to make back to back and score, from RUN up. A seed command clears it.";
    BATCH_LIMIT, 0x31, 1, Read, "The most runs in a batch; 0 if the core cannot score.";
    SCORED, 0x32, 1, Read, "Runs of the batch whose scores are ready.";
    STEP_BETA, 0x100, 256, Write, "Inverse temperature of each step.";
    STEP_SWEEPS, 0x200, 256, Write, "Sweeps of each step.";
    SCORE, 0x400, 1024, Read, "For each run that is scored, the sum of the sizes of the weights and fields that it satisfies.";
    CLAMP, 0x10_0000, 0x10_0000, Write, "One bit a unit, lowest first. A unit whose bit is set keeps its state.";
    STATE, 0x20_0000, 0x20_0000, ReadWrite, "The level of each unit, lowest first, as many whole levels a word as fit.";
}

/// A core's own registers and those that every annealing core has, in the order of their addresses.
pub(crate) fn with_those_of_every_annealer(own: &[Register]) -> Vec<Register> {
    let identity = [ID, VERSION, SCRATCH, REPLICAS];
    let runs = [SEED_LOW, SEED_HIGH, STEPS, STEP_SWEEPS, PAUSE_AFTER, STATUS, CYCLES_LOW, CYCLES_HIGH];
    let mut all = [&identity[..], &runs, own].concat();
    all.sort_by_key(|register| register.address);
    all
}

/// What [`CHOICES`] reads as in the core of a plan.
pub fn encode_choices(choices: Choices) -> u32 {
    let is_native = choices.encoding == Encoding::Native;
    u32::from_le_bytes([choices.prob_bits as u8, choices.weight_bits.unwrap_or(0) as u8, is_native.into(), 0])
}

/// The encoding and the widths that [`CHOICES`] tells of. None for a core without that register, which reads 0.
pub fn decode_choices(word: u32) -> Option<PlanOptions> {
    let [prob_bits, weight_bits, is_native, _] = word.to_le_bytes().map(u32::from);
    let options = PlanOptions {
        prob_bits: Some(prob_bits),
        weight_bits: (weight_bits > 0).then_some(weight_bits),
        encoding: Some(if is_native == 1 { Encoding::Native } else { Encoding::Pairwise }),
        ..PlanOptions::default()
    };
    plan::check(options).is_ok().then_some(options)
}

/// The one register that a bus wrapper adds. No core may use its address.
pub const INTERRUPT: Register = Register {
    name: "INTERRUPT",
    address: 0xFF,
    words: 1,
    access: Access::ReadWrite,
    meaning: "Bit 0 is the irq output. It is set when a start or a resume has ended, and cleared by writing 1 here or by the next command.",
};

impl Packing {
    /// How [`STATE`] holds the levels of a plan's units.
    pub fn states(plan: &Plan) -> Self {
        Self { value_bits: bits_for(plan.top_level().into()) }
    }
}
