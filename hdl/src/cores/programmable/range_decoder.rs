//! Recognises writes to a run of addresses.

use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// `selected` and `offset` follow `write` and `address` by one cycle.
#[derive(LogicBlock)]
pub struct RangeDecoder {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub selected: Signal<Out, Bit>,
    pub offset: Wire<Out>,
    offset_bits: Constant,
    page: Constant,
    hit: Flag,
    held: Register,
}

impl RangeDecoder {
    pub fn new(base: u32, offset_bits: usize) -> Self {
        Self {
            header: Header::new(
                format!("range_decoder_at_{base:x}"),
                "Pulses one cycle after a write to one of its addresses, and says which.",
            ),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            selected: Signal::default(),
            offset: Wire::new(offset_bits),
            offset_bits: Constant::count(offset_bits),
            page: Constant::new((base >> offset_bits).into(), ADDRESS_BITS),
            hit: Flag::default(),
            held: Register::new(offset_bits),
        }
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
