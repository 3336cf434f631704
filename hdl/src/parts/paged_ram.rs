//! A memory that is spread over the chip.

use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// Entries in pages of one port each. Addresses and answers move on by one page a cycle, so that no wire has to
/// cross the chip.
#[circuit(inline)]
pub struct PagedRam {
    pub clock: Signal<In, Clock>,
    /// The entry to read or write.
    pub place: Wire<In, place_bits>,
    /// Stores `data`.
    pub write: Signal<In, Bit>,
    /// The entry to store.
    pub data: Wire<In, width>,
    /// Follows `place` by three cycles, and one more for each page.
    pub entry: Wire<Out, width>,
    number: Vec<Constant>,
    asked: [Register<place_bits>; pages],
    writing: [Flag; pages],
    written: [Register<width>; pages],
    page: Vec<Page>,
    answer: Wire<Local, width>,
}

impl PagedRam {
    pub fn latency(pages: usize) -> usize {
        pages + 3
    }

    pub fn new(entries: usize, pages: usize, width: usize) -> Self {
        let place_bits = bits_for(entries as u64 - 1);
        let page_bits = (entries / pages).ilog2() as usize;
        Self::from(PagedRamFields {
            place_bits,
            width,
            pages,
            number: (0..pages as u64).map(|page| Constant::new(page, place_bits)).collect(),
            page: (0..pages).map(|_| Page::new(place_bits, page_bits, width)).collect(),
        })
    }
}

impl Logic for PagedRam {
    #[hdl_gen]
    fn update(&mut self) {
        self.asked[0].d.next = self.place.val();
        self.writing[0].d.next = self.write.val();
        self.written[0].d.next = self.data.val();
        for i in 1..self.page.len() {
            self.asked[i].d.next = self.asked[i - 1].q.val();
            self.writing[i].d.next = self.writing[i - 1].q.val();
            self.written[i].d.next = self.written[i - 1].q.val();
        }

        self.answer.next = 0.into();
        for i in 0..self.page.len() {
            self.asked[i].clock.next = self.clock.val();
            self.writing[i].clock.next = self.clock.val();
            self.written[i].clock.next = self.clock.val();
            self.page[i].clock.next = self.clock.val();
            self.page[i].number.next = self.number[i].val();
            self.page[i].place.next = self.asked[i].q.val();
            self.page[i].write.next = self.writing[i].q.val();
            self.page[i].data.next = self.written[i].q.val();
            self.page[i].earlier.next = self.answer.val();
            self.answer.next = self.page[i].found.val();
        }
        self.entry.next = self.answer.val();
    }
}

/// One block RAM of entries.
#[circuit]
struct Page {
    pub clock: Signal<In, Clock>,
    /// This page's number.
    pub number: Wire<In, place_bits>,
    /// The entry to read or write, counted over all pages.
    pub place: Wire<In, place_bits>,
    /// Stores `data` if `place` is in this page.
    pub write: Signal<In, Bit>,
    /// The entry to store.
    pub data: Wire<In, width>,
    /// What the pages before have found, or zero.
    pub earlier: Wire<In, width>,
    /// The entry, three cycles after `place` or one after `earlier`.
    pub found: Wire<Out, width>,
    page_bits: Constant<page_bits>,
    is_here: Signal<Local, Bit>,
    offset: Wire<Local, page_bits>,
    words: Ram,
    was_here: Register<2>,
    word: Register<width>,
    answer: Register<width>,
}

impl Page {
    fn new(place_bits: usize, page_bits: usize, width: usize) -> Self {
        Self::from(PageFields { place_bits, width, page_bits, words: Ram::uncontested(page_bits, width) })
    }
}

impl Logic for Page {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, words, was_here, word, answer);
        self.is_here.next = (self.place.val() >> self.page_bits.val()) == self.number.val();
        self.offset.next = bits(self.place.val(), self.offset.width());
        self.words.address.next = self.offset.val();
        self.words.write.next = self.write.val() && self.is_here.val();
        self.words.write_address.next = self.offset.val();
        self.words.write_data.next = self.data.val();
        self.was_here.d.next = (self.was_here.q.val() << 1) | bits(self.is_here.val(), 2);
        self.word.d.next = self.words.data.val();
        self.answer.d.next = self.earlier.val() | (self.word.q.val() * self.was_here.q.val().get_bit(1));
        self.found.next = self.answer.q.val();
    }
}
