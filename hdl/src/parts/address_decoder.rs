//! Recognises writes to one address.

use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// `selected` follows `write` and `address` by one cycle.
#[derive(LogicBlock)]
pub struct AddressDecoder {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub own_address: Wire<In>,
    pub selected: Signal<Out, Bit>,
    hit: Flag,
}

impl Default for AddressDecoder {
    fn default() -> Self {
        Self {
            header: Header::new("address_decoder", "Pulses one cycle after a write to `own_address`."),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            own_address: Wire::new(ADDRESS_BITS),
            selected: Signal::default(),
            hit: Flag::default(),
        }
    }
}

impl Logic for AddressDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, hit);
        self.hit.d.next = self.write.val() && (self.address.val() == self.own_address.val());
        self.selected.next = self.hit.q.val();
    }
}
