//! A line of registers, kept in a block RAM.

use lehr_netlist::prelude::*;

const RING_BITS: usize = 3;
/// The lower half of the memory has the origins, and is never written. The upper half is a ring.
const RING: u64 = 1 << RING_BITS;

const CURSOR_SUMMARY: &str =
    "The addresses of delay lines in block RAM. Reading starts at their origins, in the lower half,
and runs on into a ring in the upper half. Writing goes round that ring alone.";

const RAM_SUMMARY: &str = "A line of registers in a block RAM, which moves with its cursor.";

/// One cursor serves every [`DelayRam`] of its length that moves at the same time.
#[derive(LogicBlock)]
pub struct DelayAddress {
    header: Header,
    pub clock: Signal<In, Clock>,
    /// Puts the origins back into the lines.
    pub restart: Signal<In, Bit>,
    /// Any of its bits moves the lines.
    pub advance: Wire<In>,
    pub address: Wire<Out>,
    pub write_address: Wire<Out>,
    ring: Constant,
    first: Constant,
    length: Constant,
    oldest: Register,
}

impl DelayAddress {
    /// A line of one would read the word that it writes.
    pub const LENGTHS: std::ops::Range<usize> = 2..RING as usize;

    pub fn new(length: usize, advance_bits: usize) -> Self {
        assert!(Self::LENGTHS.contains(&length), "a block RAM cannot delay by {length}");
        let address = |value: u64| Constant::new(value, RING_BITS + 1);
        Self {
            header: Header::new("delay_address", CURSOR_SUMMARY),
            clock: Signal::default(),
            restart: Signal::default(),
            advance: Wire::new(advance_bits),
            address: Wire::new(RING_BITS + 1),
            write_address: Wire::new(RING_BITS + 1),
            ring: address(RING),
            first: address(RING - length as u64),
            length: address(length as u64),
            oldest: Register::new(RING_BITS + 1),
        }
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

/// Behaves as registers in a row would, which take `source` on its cursor's `advance` and end in `delayed`.
#[derive(LogicBlock)]
pub struct DelayRam {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub address: Wire<In>,
    pub write_address: Wire<In>,
    pub source: Wire<In>,
    pub delayed: Wire<Out>,
    words: Ram,
}

impl DelayRam {
    /// `origins` has what a restart puts into each register, from the last one back.
    pub fn new(width: usize, origins: &[u64]) -> Self {
        let unused = vec![0; RING as usize - origins.len()];
        Self {
            header: Header::new("delay_ram", RAM_SUMMARY),
            clock: Signal::default(),
            address: Wire::new(RING_BITS + 1),
            write_address: Wire::new(RING_BITS + 1),
            source: Wire::new(width),
            delayed: Wire::new(width),
            words: Ram::uncontested(RING_BITS + 1, width).preset([&unused, origins].concat()),
        }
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
