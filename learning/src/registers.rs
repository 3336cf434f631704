//! The register table of the trainer core, from which its decoder, its driver and the manual are all made.

use crate::patterns::{INPUT_BITS, code};
use crate::plan::TrainingPlan;
use crate::shape::{GROUP, Shape};
use lehr_model::registers::{Access, Packing, Register};
pub use lehr_model::registers::{
    CYCLES_HIGH, CYCLES_LOW, ID, PLAN, RUN, SCRATCH, SEED_HIGH, SEED_LOW, STATUS, STEP_SWEEPS, STEPS, VERSION,
};

pub const SWEEP_CYCLES: Register = Register {
    meaning: "Clock cycles a sweep, if each move changes one value.",
    ..lehr_model::registers::SWEEP_CYCLES
};
pub const CONTROL: Register = Register {
    meaning: "Write one command: 1 clears the net and seeds the random sources, 2 starts the schedule. This core never pauses.",
    ..lehr_model::registers::CONTROL
};
pub const STEP_HEAT: Register = Register {
    name: "STEP_HEAT",
    meaning: "The temperature of each step, times 256. Bit 24 makes the step a random start.",
    ..lehr_model::registers::STEP_BETA
};

lehr_model::register_table! {
    ID; VERSION; PLAN; SWEEP_CYCLES; SCRATCH; CONTROL; STATUS;
    SEED_LOW; SEED_HIGH; RUN; STEPS; CYCLES_LOW; CYCLES_HIGH;
    TIE_PENALTY, 0x60, 1, ReadWrite, "The energy of a tie, up to 4095, in a core that counts them.";
    WEIGHT_COST, 0x61, 1, ReadWrite, "The energy of a weight that is not zero, up to 4095.";
    MOVE_SIZE, 0x62, 1, ReadWrite, "The most values that a move changes, up to 8.";
    STOP_AT_ZERO, 0x63, 1, ReadWrite, "If bit 0 is set, the run ends at an energy of zero.";
    ENERGY, 0x64, 1, Read, "The energy of the net. A wrong answer costs 64.";
    PRESENTATIONS_LOW, 0x65, 1, Read, "Presentations since the last seed command, low half.";
    PRESENTATIONS_HIGH, 0x66, 1, Read, "Presentations, high half.";
    STEP_HEAT; STEP_SWEEPS;
    VALUES, 0x10_0000, 0x10_0000, Read, "The weights and thresholds in the order of a sweep, one signed number a word.";
    PATTERNS, 0x20_0000, 0x20_0000, Write, "A page for every 16 patterns: a word an input, with two bits a pattern (1 for +1, 2 for -1), then a word with a bit a target.";
}

/// The writes that load a plan into a core: each is a register, and the words to write from there on.
pub fn loading(plan: &TrainingPlan) -> [(Register, Vec<u32>); 5] {
    let TrainingPlan { patterns, layout, rules } = plan;
    let shape = Shape::of(plan);
    let mut pages = Vec::new();
    for group in 0..shape.groups() {
        let members: Vec<_> =
            (group * GROUP..shape.patterns).take(GROUP).map(|pattern| patterns.get(pattern)).collect();
        pages.resize(group << shape.place_bits(), 0);
        for input in 0..layout.inputs {
            let column: Vec<_> = members.iter().map(|(inputs, _)| code(inputs[input])).collect();
            pages.extend(Packing { value_bits: INPUT_BITS }.pack(&column));
        }
        let targets: Vec<_> = members.iter().map(|&(_, target)| target as u32).collect();
        pages.extend(Packing { value_bits: 1 }.pack(&targets));
    }
    [
        (PATTERNS, pages),
        (TIE_PENALTY, vec![rules.tie_penalty]),
        (WEIGHT_COST, vec![rules.weight_cost]),
        (MOVE_SIZE, vec![rules.move_size]),
        (STOP_AT_ZERO, vec![rules.stop_at_zero.into()]),
    ]
}
