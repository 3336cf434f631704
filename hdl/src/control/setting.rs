//! A register that the host writes.

use super::DATA_BITS;
use crate::parts::AddressDecoder;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// `data` comes one cycle after `write` and `address`, and `value` changes one cycle after that.
#[derive(LogicBlock)]
pub struct Setting {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub own_address: Wire<In>,
    pub data: Wire<In>,
    pub value: Wire<Out>,
    decoder: AddressDecoder,
    held: Register,
}

impl Default for Setting {
    fn default() -> Self {
        Self {
            header: Header::new("setting", "Holds the last word written to `own_address`; zero after reset."),
            clock: Signal::default(),
            reset: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            own_address: Wire::new(ADDRESS_BITS),
            data: Wire::new(DATA_BITS),
            value: Wire::new(DATA_BITS),
            decoder: AddressDecoder::default(),
            held: Register::new(DATA_BITS),
        }
    }
}

impl Logic for Setting {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held);
        clock!(self, clock, decoder);
        self.decoder.write.next = self.write.val();
        self.decoder.address.next = self.address.val();
        self.decoder.own_address.next = self.own_address.val();
        if self.reset.val() {
            self.held.d.next = 0.into();
        } else if self.decoder.selected.val() {
            self.held.d.next = self.data.val();
        }
        self.value.next = self.held.q.val();
    }
}
