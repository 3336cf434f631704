//! A core on a board.

use super::link::Shell;
use crate::control::AnyCore;
use lehr_netlist::prelude::*;

/// The core behind a serial link: all that a bitstream holds below the PLL.
#[circuit(name = "board", wired)]
pub struct BoardTop {
    pub clock: Signal<In, Clock>,
    /// The PLL's lock; asynchronous. The board resets itself until it has been high for 64 cycles.
    pub locked: Signal<In, Bit>,
    /// The serial line from the host, 8N1; asynchronous.
    pub rx: Signal<In, Bit>,
    /// The serial line to the host.
    pub tx: Signal<Out, Bit>,
    /// Active high: a heartbeat, and activity.
    pub led: Signal<Out, Bit>,
    shell: Shell,
    core: AnyCore,
}

impl BoardTop {
    pub fn new(core: impl Into<AnyCore>, cycles_per_bit: f64) -> Self {
        Self::from(BoardTopFields { shell: Shell::new(cycles_per_bit), core: core.into() })
    }

    /// A top for a core that loads much data: a block RAM buys frames of 256 words, and so fewer waits for a reply.
    pub fn with_long_frames(core: impl Into<AnyCore>, cycles_per_bit: f64) -> Self {
        Self::from(BoardTopFields { shell: Shell::with_buffer(cycles_per_bit, 8), core: core.into() })
    }
}

impl Wired for BoardTop {
    fn wire(&mut self, wiring: &mut Wiring) {
        let core = self.core.port();
        let shell = &mut self.shell;
        connect!(wiring, shell => {
            clock: &self.clock, locked: &self.locked, rx: &self.rx,
            ack: &core.ack, read_data: &core.read_data, busy: &core.busy,
        });
        connect!(wiring, core => {
            clock: &self.clock, reset: &shell.reset, request: &shell.request, write: &shell.write,
            address: &shell.address, write_data: &shell.write_data,
        });
        connect!(wiring, self => { tx: &self.shell.tx, led: &self.shell.led });
    }
}
