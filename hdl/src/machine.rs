//! A core on a board.

use crate::board::Shell;
use crate::core::Core;
use lehr_netlist::prelude::*;

/// All that a bitstream holds below the PLL.
#[derive(LogicBlock)]
pub struct Machine {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub locked: Signal<In, Bit>,
    pub rx: Signal<In, Bit>,
    pub tx: Signal<Out, Bit>,
    pub led: Signal<Out, Bit>,
    shell: Shell,
    core: Core,
    _wiring: Wiring,
}

impl Machine {
    pub fn new(core: Core, cycles_per_bit: f64) -> Self {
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
            shell: Shell::new(cycles_per_bit),
            core,
            _wiring: Wiring::default(),
        };
        machine._wiring = machine.record();
        machine
    }
}

impl Wired for Machine {
    fn wire(&mut self, wiring: &mut Wiring) {
        connect!(wiring, self.shell => {
            clock: &self.clock, locked: &self.locked, rx: &self.rx, ack: &self.core.ack, read_data: &self.core.read_data,
        });
        connect!(wiring, self.core => {
            clock: &self.clock, reset: &self.shell.reset, request: &self.shell.request, write: &self.shell.write,
            address: &self.shell.address, write_data: &self.shell.write_data,
        });
        connect!(wiring, self => { tx: &self.shell.tx, led: &self.shell.led });
    }
}
wired_logic!(Machine);
