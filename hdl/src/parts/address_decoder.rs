//! Recognises writes to one address.

use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Recognises a write to `own_address`.
#[circuit(inline)]
pub struct AddressDecoder {
    pub clock: Signal<In, Clock>,
    /// A write is on the bus.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The address to recognise.
    pub own_address: Wire<In, ADDRESS_BITS>,
    /// Follows the write by one cycle.
    pub selected: Signal<Out, Bit>,
    hit: Flag,
}

impl Logic for AddressDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, hit);
        self.hit.d.next = self.write.val() && (self.address.val() == self.own_address.val());
        self.selected.next = self.hit.q.val();
    }
}
