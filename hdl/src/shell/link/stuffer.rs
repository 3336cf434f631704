use super::protocol::{DELIMITER, ESCAPE, ESCAPE_MASK};
use lehr_netlist::prelude::*;

/// Hands bytes and delimiters to the UART, with escapes where they are needed.
///
/// One cycle of `send` or of `delimit` is answered by one cycle of `done`, once the UART has taken the last
/// byte. `data` must hold until then.
#[derive(LogicBlock)]
pub struct Stuffer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub send: Signal<In, Bit>,
    pub delimit: Signal<In, Bit>,
    pub data: Wire<In>,
    pub uart_ready: Signal<In, Bit>,
    pub done: Signal<Out, Bit>,
    pub uart_start: Signal<Out, Bit>,
    pub uart_data: Wire<Out>,
    delimiter: Constant,
    escape: Constant,
    escape_mask: Constant,
    special: Signal<Local, Bit>,
    pending: Flag,
    delimiting: Flag,
    escape_due: Flag,
    masking: Flag,
    starting: Flag,
    outgoing: Register,
    finished: Flag,
}

impl Default for Stuffer {
    fn default() -> Self {
        Self {
            header: Header::new("link_stuffer", "Sends delimiters, and bytes with their escapes."),
            clock: Signal::default(),
            reset: Signal::default(),
            send: Signal::default(),
            delimit: Signal::default(),
            data: Wire::new(8),
            uart_ready: Signal::default(),
            done: Signal::default(),
            uart_start: Signal::default(),
            uart_data: Wire::new(8),
            delimiter: Constant::new(DELIMITER.into(), 8),
            escape: Constant::new(ESCAPE.into(), 8),
            escape_mask: Constant::new(ESCAPE_MASK.into(), 8),
            special: Signal::default(),
            pending: Flag::default(),
            delimiting: Flag::default(),
            escape_due: Flag::default(),
            masking: Flag::default(),
            starting: Flag::default(),
            outgoing: Register::new(8),
            finished: Flag::default(),
        }
    }
}

impl Logic for Stuffer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, pending, delimiting, escape_due, masking);
        clock!(self, clock, starting, outgoing, finished);
        self.special.next = self.data.val() == self.delimiter.val() || self.data.val() == self.escape.val();
        if self.delimiting.q.val() {
            self.outgoing.d.next = self.delimiter.val();
        } else if self.escape_due.q.val() {
            self.outgoing.d.next = self.escape.val();
        } else {
            self.outgoing.d.next = self.data.val() ^ (self.escape_mask.val() * self.masking.q.val());
        }

        self.starting.d.next = self.pending.q.val() && self.uart_ready.val() && !self.starting.q.val();
        self.finished.d.next = self.starting.q.val() && !self.escape_due.q.val();
        if self.starting.q.val() {
            self.pending.d.next = self.escape_due.q.val();
            self.escape_due.d.next = false;
        }
        if self.send.val() || self.delimit.val() {
            self.pending.d.next = true;
            self.delimiting.d.next = self.delimit.val();
            self.escape_due.d.next = self.send.val() && self.special.val();
            self.masking.d.next = self.special.val();
        }
        if self.reset.val() {
            self.pending.d.next = false;
        }
        self.done.next = self.finished.q.val();
        self.uart_start.next = self.starting.q.val();
        self.uart_data.next = self.outgoing.q.val();
    }
}
