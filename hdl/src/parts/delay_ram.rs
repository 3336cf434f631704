//! A line of registers, kept in a block RAM.

use lehr_netlist::prelude::*;

const RING_BITS: usize = 3;
/// The lower half of the memory has the origins, and is never written. The upper half is a ring.
const RING: u64 = 1 << RING_BITS;

/// The addresses of delay lines in block RAM. Reading starts at their origins, in the lower half, and runs on
/// into a ring in the upper half. Writing goes round that ring alone. One of these serves all lines of one
/// length that move together.
#[circuit]
pub struct DelayAddress {
    pub clock: Signal<In, Clock>,
    /// Puts the origins back into the lines.
    pub restart: Signal<In, Bit>,
    /// Any of its bits moves the lines.
    pub advance: Wire<In, advance_bits>,
    /// Where the lines read.
    pub address: Wire<Out, { RING_BITS + 1 }>,
    /// Where they write.
    pub write_address: Wire<Out, { RING_BITS + 1 }>,
    ring: Constant,
    first: Constant,
    length: Constant,
    oldest: Register<{ RING_BITS + 1 }>,
}

impl DelayAddress {
    /// A line of one would read the word that it writes.
    pub const LENGTHS: std::ops::Range<usize> = 2..RING as usize;

    pub fn new(length: usize, advance_bits: usize) -> Self {
        assert!(Self::LENGTHS.contains(&length), "a block RAM cannot delay by {length}");
        let address = |value: u64| Constant::new(value, RING_BITS + 1);
        Self::from(DelayAddressFields {
            advance_bits,
            ring: address(RING),
            first: address(RING - length as u64),
            length: address(length as u64),
        })
    }
}

impl Logic for DelayAddress {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, oldest);
        if self.restart.val() {
            self.address.next = self.first.val();
        } else if self.advance.val().any() {
            self.address.next = (self.oldest.q.val() + 1) | (self.oldest.q.val() & self.ring.val());
        } else {
            self.address.next = self.oldest.q.val();
        }
        self.oldest.d.next = self.address.val();
        self.write_address.next = (self.oldest.q.val() + self.length.val()) | self.ring.val();
    }
}

/// A shift register in a block RAM, which moves when its addresses do.
#[circuit]
pub struct DelayRam {
    pub clock: Signal<In, Clock>,
    /// Where to read.
    pub address: Wire<In, { RING_BITS + 1 }>,
    /// Where to write.
    pub write_address: Wire<In, { RING_BITS + 1 }>,
    /// The word that enters the line.
    pub source: Wire<In, width>,
    /// The word at its end.
    pub delayed: Wire<Out, width>,
    words: Ram,
}

impl DelayRam {
    /// `origins` has what a restart puts into each register, from the last one back.
    pub fn new(width: usize, origins: &[u64]) -> Self {
        let unused = vec![0; RING as usize - origins.len()];
        Self::from(DelayRamFields {
            width,
            words: Ram::uncontested(RING_BITS + 1, width).preset([&unused, origins].concat()),
        })
    }
}

impl Logic for DelayRam {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, words);
        // While the line stands still, this rewrites a place that the next advance fills for good.
        self.words.write.next = true;
        self.words.write_address.next = self.write_address.val();
        self.words.write_data.next = self.source.val();
        self.words.address.next = self.address.val();
        self.delayed.next = self.words.data.val();
    }
}
