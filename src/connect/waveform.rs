//! The signals that are worth a look in a waveform.

use lehr_sim::{Device, Group, Listed};
use std::path::Path;

/// A waveform shows those of them that it has.
const GROUPS: &[Group] = &[
    (
        "Run",
        &[
            "clock",
            "reset",
            "busy",
            "irq",
            "temperature",
            "schedule.beta",
            "sweeper.colour",
            "turn_sequencer.turn",
            "metropolis.energy",
        ],
    ),
    ("Link", &["rx", "tx"]),
    ("Bus", &["wb_*", "s_axi_*", "s_axis_*", "m_axis_*"]),
    ("Port", &["request", "write", "address", "write_data", "ack", "read_data"]),
    ("States", &["fabric.states_*", "fabric.state_*.level", "state_ram.new_states", "ranker.best*"]),
];

/// The same device, which puts the viewers' signal lists beside its waveform if it writes one.
pub(crate) fn with_signal_lists(device: Box<dyn Device>, vcd: Option<&Path>) -> Box<dyn Device> {
    match vcd {
        Some(vcd) => Box::new(Listed { device, vcd: vcd.into(), groups: GROUPS }),
        None => device,
    }
}
