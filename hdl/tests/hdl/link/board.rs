//! The shell in front of a register block that counts its writes.

use lehr_hdl::shell::link::Shell;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const MEMORY_BITS: usize = 9;
/// Addresses wrap round this many words.
pub const MEMORY_WORDS: usize = 1 << MEMORY_BITS;
/// The one address outside the memory. It reads as the number of writes since reset.
pub const WRITE_COUNT: u32 = (1 << ADDRESS_BITS) - 1;

#[circuit]
pub struct Board {
    pub clock: Signal<In, Clock>,
    pub locked: Signal<In, Bit>,
    pub rx: Signal<In, Bit>,
    pub tx: Signal<Out, Bit>,
    pub led: Signal<Out, Bit>,
    pub reset: Signal<Out, Bit>,
    /// Undefined if any bit of the shell's register port is.
    pub port_digest: Wire<Out, 32>,
    count_address: Constant<WRITE_COUNT, ADDRESS_BITS>,
    ack_stage: Constant<{ latency - 1 }>,
    requests: Register<latency>,
    acked: Signal<Local, Bit>,
    fetched: Flag,
    counting: Flag,
    answer: Register<32>,
    writes: Register<32>,
    memory: Ram,
    shell: Shell,
}

impl Board {
    /// `ack` comes `latency` cycles after `request`, at least 2.
    pub fn new(shell: Shell, latency: usize) -> Self {
        Self::from(BoardFields { latency, memory: Ram::new(MEMORY_BITS, 32), shell })
    }
}

impl Logic for Board {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, answer, writes);
        clock!(self, clock, requests, fetched, counting, memory, shell);
        self.shell.locked.next = self.locked.val();
        self.shell.rx.next = self.rx.val();
        self.tx.next = self.shell.tx.val();
        self.led.next = self.shell.led.val();
        self.reset.next = self.shell.reset.val();
        self.port_digest.next = self.shell.write_data.val()
            ^ bits(self.shell.address.val(), 32)
            ^ bits(self.shell.request.val() ^ self.shell.write.val(), 32);

        self.memory.address.next = bits(self.shell.address.val(), MEMORY_BITS);
        self.memory.write_address.next = bits(self.shell.address.val(), MEMORY_BITS);
        self.memory.write_data.next = self.shell.write_data.val();
        self.memory.write.next = self.shell.request.val() && self.shell.write.val();
        if self.shell.reset.val() {
            self.writes.d.next = 0.into();
        } else if self.shell.request.val() && self.shell.write.val() {
            self.writes.d.next = self.writes.q.val() + 1;
        }

        self.fetched.d.next = self.shell.request.val();
        self.counting.d.next = self.shell.address.val() == self.count_address.val();
        if self.fetched.q.val() && self.counting.q.val() {
            self.answer.d.next = self.writes.q.val();
        } else if self.fetched.q.val() {
            self.answer.d.next = self.memory.data.val();
        }
        self.requests.d.next =
            (self.requests.q.val() << 1) | bits(self.shell.request.val(), self.requests.q.width());
        self.acked.next = self.requests.q.val().get_bit(self.ack_stage.val());
        self.shell.ack.next = self.acked.val();
        // Outside the ack the data is wrong, so that a shell that looks in another cycle is caught.
        self.shell.read_data.next = self.answer.q.val() * self.acked.val();
        self.shell.busy.next = false;
    }
}
