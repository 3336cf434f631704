//! The registers that a loadable spatial core has beside the common ones.

use crate::registers::{self as common, Access, Register, register_table};

/// What [`LAYOUT`] reads as.
pub const LAYOUT_VERSION: u32 = 3;

register_table! {
    PLAN, 0x02, 1, ReadWrite, "Holds the fingerprint of the plan whose weights are loaded, or 0.";
    LAYOUT, 0x20, 1, Read, "Which table this is: 3.";
    UNITS, 0x21, 1, Read, "The units of the graph.";
    GRAPH_ID, 0x22, 1, Read, "Fingerprint of the graph, with its order of probes and its slots.";
    GRAPH_LENGTH, 0x23, 1, Read, "The words of GRAPH.";
    CHAIN_LENGTH, 0x24, 1, Read, "The words that a load writes to WEIGHTS.";
    WEIGHT_BITS, 0x25, 1, Read, "The width of a weight or a field, with its sign.";
    OFFSET_BITS, 0x26, 1, Read, "The width of a unit's offset.";
    UNIT_KIND, 0x27, 1, Read, "0 for Hopfield units, 65536 for Hopfield-Tank units, and else the size of an ensemble: 1 for Boltzmann units.";
    PROB_BITS, 0x29, 1, Read, "The width of a probability.";
    GRAPH, 0x4_0000, 0x4_0000, Read, "For each unit, its higher-numbered neighbours and then a 0. An entry is as wide as the last unit's number, and a word has as many whole entries as fit, lowest first.";
    WEIGHTS, 0x8_0000, 0x8_0000, Write, "Any write shifts bit k of its word into scan chain k of the weights. Load them while the core is idle; a reset keeps them.";
}

/// Every register of a loadable core, in the order of their addresses. It scores no runs.
pub fn all() -> Vec<Register> {
    use common::{BATCH, BATCH_LIMIT, CHOICES, SCORE, SCORED};
    let lacking = [common::PLAN, CHOICES, BATCH, BATCH_LIMIT, SCORED, SCORE];
    let shared = common::TABLE.iter().filter(|register| !lacking.contains(register));
    let mut all: Vec<_> = shared.chain(TABLE).copied().collect();
    all.sort_by_key(|register| register.address);
    all
}
