//! A core on a board.

use super::link::Shell;
use crate::control::AnyCore;
use lehr_netlist::prelude::*;

/// All that a bitstream holds below the PLL.
#[derive(LogicBlock)]
pub struct BoardTop {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub locked: Signal<In, Bit>,
    pub rx: Signal<In, Bit>,
    pub tx: Signal<Out, Bit>,
    pub led: Signal<Out, Bit>,
    shell: Shell,
    core: AnyCore,
    _wiring: Wiring,
}

impl BoardTop {
    pub fn new(core: impl Into<AnyCore>, cycles_per_bit: f64) -> Self {
        Self::with_shell(core.into(), Shell::new(cycles_per_bit))
    }

    /// For a core that loads much data: a block RAM buys frames of 256 words, and so fewer waits for a reply.
    pub fn with_long_frames(core: impl Into<AnyCore>, cycles_per_bit: f64) -> Self {
        Self::with_shell(core.into(), Shell::with_buffer(cycles_per_bit, 8))
    }

    fn with_shell(core: AnyCore, shell: Shell) -> Self {
        let mut machine = Self {
            header: Header::new(
                "board",
                "The core behind a serial link. It resets itself until the PLL has `locked`.",
            ),
            clock: Signal::default(),
            locked: Signal::default(),
            rx: Signal::default(),
            tx: Signal::default(),
            led: Signal::default(),
            shell,
            core,
            _wiring: Wiring::default(),
        };
        machine._wiring = machine.record();
        machine
    }
}

impl Wired for BoardTop {
    fn wire(&mut self, wiring: &mut Wiring) {
        let (core, shell) = (self.core.port(), &mut self.shell);
        connect!(wiring, shell => {
            clock: &self.clock, locked: &self.locked, rx: &self.rx,
            ack: core.ack, read_data: core.read_data, busy: core.busy,
        });
        wiring.drive(core.clock, &self.clock);
        wiring.drive(core.reset, &shell.reset);
        wiring.drive(core.request, &shell.request);
        wiring.drive(core.write, &shell.write);
        wiring.drive(core.address, &shell.address);
        wiring.drive(core.write_data, &shell.write_data);
        connect!(wiring, self => { tx: &self.shell.tx, led: &self.shell.led });
    }
}
wired_logic!(BoardTop);
