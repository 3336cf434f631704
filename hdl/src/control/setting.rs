//! A register that the host writes.

use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Holds the last word written to one address.
#[circuit(inline)]
pub struct Setting {
    pub clock: Signal<In, Clock>,
    /// Makes `value` zero.
    pub clear: Signal<In, Bit>,
    /// The host writes to `address`.
    pub write: Signal<In, Bit>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word written, one cycle after `write`.
    pub data: Wire<In, width>,
    /// Changes one cycle after `data`.
    pub value: Wire<Out, width>,
    own_address: Constant,
    selected: Flag,
    held: Register<width>,
}

impl Setting {
    pub fn new(address: u32, width: usize) -> Self {
        Self::from(SettingFields { width, own_address: Constant::new(address.into(), ADDRESS_BITS) })
    }
}

impl Logic for Setting {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held);
        clock!(self, clock, selected);
        self.selected.d.next = self.write.val() && (self.address.val() == self.own_address.val());
        if self.clear.val() {
            self.held.d.next = 0.into();
        } else if self.selected.q.val() {
            self.held.d.next = self.data.val();
        }
        self.value.next = self.held.q.val();
    }
}
