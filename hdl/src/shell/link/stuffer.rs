use super::protocol::{DELIMITER, ESCAPE, ESCAPE_MASK};
use lehr_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    AwaitUart,
    StartUart,
    Done,
}

/// What goes to the UART next.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Symbol {
    Plain,
    Delimiter,
    Escape,
    /// The byte that follows its escape.
    Masked,
}

/// Hands bytes and delimiters to the UART, with escapes where they are needed.
#[circuit(name = "link_stuffer")]
pub struct Stuffer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// One cycle sends `data`.
    pub send: Signal<In, Bit>,
    /// One cycle sends a delimiter.
    pub delimit: Signal<In, Bit>,
    /// The byte to send. It must be steady until `done`.
    pub data: Wire<In, 8>,
    /// The UART can take a byte.
    pub uart_ready: Signal<In, Bit>,
    /// Answers `send` or `delimit` for one cycle, once the UART has taken the last byte.
    pub done: Signal<Out, Bit>,
    /// The UART takes `uart_data`.
    pub uart_start: Signal<Out, Bit>,
    /// The byte for the line.
    pub uart_data: Wire<Out, 8>,
    symbol: State<Symbol>,
    phase: State<Phase>,
    delimiter: Constant<DELIMITER, 8>,
    escape: Constant<ESCAPE, 8>,
    escape_mask: Constant<ESCAPE_MASK, 8>,
    outgoing: Register<8>,
}

impl Logic for Stuffer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, symbol, outgoing);
        match self.phase.q.val() {
            Phase::Idle => {
                if self.delimit.val() {
                    self.symbol.d.next = Symbol::Delimiter;
                } else if self.data.val() == self.delimiter.val() || self.data.val() == self.escape.val() {
                    self.symbol.d.next = Symbol::Escape;
                } else {
                    self.symbol.d.next = Symbol::Plain;
                }
                if self.send.val() || self.delimit.val() {
                    self.phase.d.next = Phase::AwaitUart;
                }
            }
            Phase::AwaitUart => {
                if self.uart_ready.val() {
                    self.phase.d.next = Phase::StartUart;
                }
            }
            Phase::StartUart => {
                self.phase.d.next = Phase::Done;
                if self.symbol.q.val() == Symbol::Escape {
                    self.symbol.d.next = Symbol::Masked;
                    self.phase.d.next = Phase::AwaitUart;
                }
            }
            Phase::Done => self.phase.d.next = Phase::Idle,
        }
        match self.symbol.q.val() {
            Symbol::Plain => self.outgoing.d.next = self.data.val(),
            Symbol::Delimiter => self.outgoing.d.next = self.delimiter.val(),
            Symbol::Escape => self.outgoing.d.next = self.escape.val(),
            Symbol::Masked => self.outgoing.d.next = self.data.val() ^ self.escape_mask.val(),
        }
        if self.reset.val() {
            self.phase.d.next = Phase::Idle;
            self.symbol.d.next = Symbol::Plain;
        }
        self.done.next = self.phase.q.val() == Phase::Done;
        self.uart_start.next = self.phase.q.val() == Phase::StartUart;
        self.uart_data.next = self.outgoing.q.val();
    }
}
