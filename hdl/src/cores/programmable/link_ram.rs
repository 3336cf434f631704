//! The memory of links.

use crate::parts::{PagedRam, RangeDecoder};
use lehr_model::bits_for;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::{DIGIT_BITS, LINKS};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// The entries of all rows, which the host writes and a sweep reads in order.
#[circuit]
pub struct LinkRam {
    pub clock: Signal<In, Clock>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// A word of LINKS, one cycle after its address.
    pub data: Wire<In, width>,
    /// While it is low, the next entry is the first.
    pub sweeping: Signal<In, Bit>,
    /// Reads the next entry.
    pub fetch: Signal<In, Bit>,
    /// Follows `fetch` by three cycles, and one more for each page.
    pub entry: Wire<Out, width>,
    decoder: RangeDecoder,
    next: Register<place_bits>,
    pages: PagedRam,
}

impl LinkRam {
    pub fn latency(capacity: &Capacity) -> usize {
        PagedRam::latency(capacity.pages)
    }

    pub fn new(capacity: &Capacity) -> Self {
        let place_bits = bits_for(capacity.entries as u64 - 1);
        let width = capacity.row_bits() + DIGIT_BITS;
        Self::from(LinkRamFields {
            width,
            place_bits,
            decoder: RangeDecoder::new(LINKS.address, place_bits),
            pages: PagedRam::new(capacity.entries, capacity.pages, width),
        })
    }
}

impl Logic for LinkRam {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, decoder, next, pages);
        self.decoder.write.next = self.write.val();
        self.decoder.address.next = self.address.val();
        self.next.d.next = 0.into();
        if self.sweeping.val() {
            self.next.d.next = self.next.q.val() + bits(self.fetch.val(), self.next.d.width());
        }
        self.pages.write.next = self.decoder.selected.val();
        self.pages.data.next = self.data.val();
        if self.decoder.selected.val() {
            self.pages.place.next = self.decoder.offset.val();
        } else {
            self.pages.place.next = self.next.q.val();
        }
        self.entry.next = self.pages.entry.val();
    }
}
