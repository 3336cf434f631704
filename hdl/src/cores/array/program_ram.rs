//! The memory of instructions.

use super::shape::{ENDS_BITS, Shape};
use crate::parts::{PagedRam, RangeDecoder};
use lehr_model::array::BANKS;
use lehr_model::array::registers::PROGRAM;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// The instructions of a sweep. The host writes each as two words.
#[circuit]
pub struct ProgramRam {
    pub clock: Signal<In, Clock>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The two slots of a word of PROGRAM, one cycle after its address.
    pub pair: Wire<In, { 2 * slot_bits }>,
    /// The top two bits of that word.
    pub pair_ends: Wire<In, ENDS_BITS>,
    /// The instruction to read.
    pub counter: Wire<In>,
    /// For each bank, a row with a sign bit below it. Follows `counter` by three cycles, and one more for each page.
    pub slots: Wire<Out, { BANKS * slot_bits }>,
    /// What that instruction ends.
    pub ends: Wire<Out, ENDS_BITS>,
    pair_bits: Constant<{ 2 * slot_bits }>,
    slots_bits: Constant<{ BANKS * slot_bits }>,
    decoder: RangeDecoder,
    first_pair: Register<{ 2 * slot_bits }>,
    first_ends: Register<ENDS_BITS>,
    pages: PagedRam,
}

impl ProgramRam {
    pub fn new(shape: &Shape) -> Self {
        let capacity = &shape.capacity;
        Self::from(ProgramRamFields {
            slot_bits: shape.slot_bits(),
            counter: Wire::new(shape.counter_bits()),
            decoder: RangeDecoder::new(PROGRAM.address, shape.counter_bits() + 1),
            pages: PagedRam::new(capacity.instructions, capacity.pages, capacity.instruction_bits()),
        })
    }
}

impl Logic for ProgramRam {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, first_pair, first_ends);
        clock!(self, clock, decoder, pages);
        self.decoder.write.next = self.write.val();
        self.decoder.address.next = self.address.val();
        self.pages.place.next = self.counter.val();
        if self.decoder.selected.val() {
            self.first_pair.d.next = self.pair.val();
            self.first_ends.d.next = self.pair_ends.val();
            self.pages.place.next = bits(self.decoder.offset.val() >> 1, self.counter.width());
        }
        self.pages.write.next = self.decoder.selected.val() && self.decoder.offset.val().get_bit(0);
        self.pages.data.next = (bits(self.first_ends.q.val(), self.pages.data.width())
            << self.slots_bits.val())
            | (bits(self.pair.val(), self.pages.data.width()) << self.pair_bits.val())
            | bits(self.first_pair.q.val(), self.pages.data.width());
        self.slots.next = bits(self.pages.entry.val(), self.slots.width());
        self.ends.next = bits(self.pages.entry.val() >> self.slots_bits.val(), ENDS_BITS);
    }
}
