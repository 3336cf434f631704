//! Recognises writes to a run of addresses.

use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Recognises a write to one of a range of addresses, and says which.
#[circuit(inline)]
pub struct RangeDecoder {
    pub clock: Signal<In, Clock>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// Follows such a write by one cycle.
    pub selected: Signal<Out, Bit>,
    /// The write's address within the range.
    pub offset: Wire<Out, offset_bits>,
    offset_bits: Constant<offset_bits>,
    page: Constant,
    hit: Flag,
    held: Register<offset_bits>,
}

impl RangeDecoder {
    pub fn new(base: u32, offset_bits: usize) -> Self {
        Self::from(RangeDecoderFields {
            offset_bits,
            page: Constant::new((base >> offset_bits).into(), ADDRESS_BITS),
        })
    }
}

impl Logic for RangeDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, hit, held);
        self.hit.d.next =
            self.write.val() && ((self.address.val() >> self.offset_bits.val()) == self.page.val());
        self.held.d.next = bits(self.address.val(), self.offset.width());
        self.selected.next = self.hit.q.val();
        self.offset.next = self.held.q.val();
    }
}
