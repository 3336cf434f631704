use super::protocol::{DELIMITER, ESCAPE, ESCAPE_MASK};
use lehr_netlist::prelude::*;

/// Turns received bytes into frame boundaries and the bits of the frames, with the escapes undone.
///
/// `data` must be steady from the cycle before `valid`. From the cycle after, either `boundary` is high for
/// one cycle, or `shift` is high for eight with the byte on `value`, lowest bit first.
#[derive(LogicBlock)]
pub struct Unstuffer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub data: Wire<In>,
    pub boundary: Signal<Out, Bit>,
    pub shift: Signal<Out, Bit>,
    pub value: Signal<Out, Bit>,
    delimiter: Constant,
    escape: Constant,
    escape_mask: Constant,
    is_delimiter: Flag,
    is_escape: Flag,
    escaped: Flag,
    delimited: Flag,
    octet: Register,
    /// A one for each bit still to hand on.
    unshifted: Register,
}

impl Default for Unstuffer {
    fn default() -> Self {
        Self {
            header: Header::new("link_unstuffer", "Finds the boundaries of frames and undoes their escapes."),
            clock: Signal::default(),
            reset: Signal::default(),
            valid: Signal::default(),
            data: Wire::new(8),
            boundary: Signal::default(),
            shift: Signal::default(),
            value: Signal::default(),
            delimiter: Constant::new(DELIMITER.into(), 8),
            escape: Constant::new(ESCAPE.into(), 8),
            escape_mask: Constant::new(ESCAPE_MASK.into(), 8),
            is_delimiter: Flag::default(),
            is_escape: Flag::default(),
            escaped: Flag::default(),
            delimited: Flag::default(),
            octet: Register::new(8),
            unshifted: Register::new(8),
        }
    }
}

impl Logic for Unstuffer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, escaped);
        clock!(self, clock, is_delimiter, is_escape, delimited, octet, unshifted);
        self.is_delimiter.d.next = self.data.val() == self.delimiter.val();
        self.is_escape.d.next = self.data.val() == self.escape.val();
        self.delimited.d.next = self.valid.val() && self.is_delimiter.q.val();
        self.octet.d.next = self.octet.q.val() >> 1;
        self.unshifted.d.next = self.unshifted.q.val() >> 1;
        if self.valid.val() {
            self.escaped.d.next = self.is_escape.q.val();
            self.octet.d.next = self.data.val() ^ (self.escape_mask.val() * self.escaped.q.val());
        }
        if self.valid.val() && !self.is_delimiter.q.val() && !self.is_escape.q.val() {
            self.unshifted.d.next = 0xFF.into();
        }
        if self.reset.val() {
            self.escaped.d.next = false;
        }
        self.boundary.next = self.delimited.q.val();
        self.shift.next = self.unshifted.q.val().get_bit(0);
        self.value.next = self.octet.q.val().get_bit(0);
    }
}
