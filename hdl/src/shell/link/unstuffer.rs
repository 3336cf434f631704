use super::protocol::{DELIMITER, ESCAPE, ESCAPE_MASK};
use lehr_netlist::prelude::*;

/// Turns received bytes into frame boundaries and the bits of the frames, with the escapes undone.
#[circuit(name = "link_unstuffer")]
pub struct Unstuffer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// A byte has arrived.
    pub valid: Signal<In, Bit>,
    /// The byte. It must be steady from the cycle before `valid`.
    pub data: Wire<In, 8>,
    /// High for the cycle after the `valid` of a delimiter.
    pub boundary: Signal<Out, Bit>,
    /// High for the eight cycles after the `valid` of a byte of a frame.
    pub shift: Signal<Out, Bit>,
    /// That byte, lowest bit first.
    pub value: Signal<Out, Bit>,
    delimiter: Constant<DELIMITER, 8>,
    escape: Constant<ESCAPE, 8>,
    escape_mask: Constant<ESCAPE_MASK, 8>,
    is_delimiter: Flag,
    is_escape: Flag,
    escaped: Flag,
    delimited: Flag,
    shifter: Register<8>,
    /// A one for each bit still to hand on.
    unshifted: Register<8>,
}

impl Logic for Unstuffer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, escaped);
        clock!(self, clock, is_delimiter, is_escape, delimited, shifter, unshifted);
        self.is_delimiter.d.next = self.data.val() == self.delimiter.val();
        self.is_escape.d.next = self.data.val() == self.escape.val();
        self.delimited.d.next = self.valid.val() && self.is_delimiter.q.val();
        self.shifter.d.next = self.shifter.q.val() >> 1;
        self.unshifted.d.next = self.unshifted.q.val() >> 1;
        if self.valid.val() {
            self.escaped.d.next = self.is_escape.q.val();
            self.shifter.d.next = self.data.val();
            if self.escaped.q.val() {
                self.shifter.d.next = self.data.val() ^ self.escape_mask.val();
            }
        }
        if self.valid.val() && !self.is_delimiter.q.val() && !self.is_escape.q.val() {
            self.unshifted.d.next = 0xFF.into();
        }
        if self.reset.val() {
            self.escaped.d.next = false;
        }
        self.boundary.next = self.delimited.q.val();
        self.shift.next = self.unshifted.q.val().get_bit(0);
        self.value.next = self.shifter.q.val().get_bit(0);
    }
}
