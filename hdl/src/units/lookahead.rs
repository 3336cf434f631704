//! The slow half of a slot's Boltzmann units: all that can be done before a gap is known.

use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// Whether a random word is below a threshold of at most one half. The word's top bit is tested separately,
/// so that the top bit of a plain difference has the answer and no carry has to leave its chain.
#[circuit]
struct Comparator {
    /// A uniform random word.
    word: Wire<In, prob_bits>,
    /// The threshold, at most half the range of `word`.
    threshold: Wire<In, prob_bits>,
    /// `word` < `threshold`, in the same cycle.
    below: Signal<Out, Bit>,
    half: Constant<{ 1u64 << (prob_bits - 1) }, prob_bits>,
    margin: Wire<Local, prob_bits>,
}

impl Comparator {
    fn several(count: usize, prob_bits: usize) -> Vec<Self> {
        let one = |_| Self::from(ComparatorFields { prob_bits });
        (0..count).map(one).collect()
    }
}

impl Logic for Comparator {
    #[hdl_gen]
    fn update(&mut self) {
        self.margin.next = (self.word.val() & !self.half.val()) - self.threshold.val();
        self.below.next = (self.word.val() < self.half.val()) && (self.margin.val() >= self.half.val());
    }
}

/// The slow half of a slot's Boltzmann units: compares the random word with the threshold of every magnitude
/// of gap before the gap is known.
#[circuit]
pub struct Lookahead {
    pub clock: Signal<In, Clock>,
    /// A uniform random word.
    pub word: Wire<In, prob_bits>,
    /// The threshold of one magnitude of gap.
    pub threshold: [Wire<In, prob_bits>; sizes],
    /// `word` was below that threshold one cycle ago.
    pub below: [Signal<Out, Bit>; sizes],
    /// The same for a gap of zero, whose threshold is one half, if there can be one.
    pub below_half: Vec<Signal<Out, Bit>>,
    half: Constant<{ 1u64 << (prob_bits - 1) }, prob_bits>,
    comparator: Vec<Comparator>,
    compared: [Flag; sizes],
    in_lower_half: Vec<Flag>,
}

impl Lookahead {
    /// `sizes` does not count zero.
    pub fn new(prob_bits: usize, sizes: usize, has_zero: bool) -> Self {
        Self::from(LookaheadFields {
            prob_bits,
            sizes,
            below_half: has_zero.then(Signal::default).into_iter().collect(),
            in_lower_half: has_zero.then(Flag::default).into_iter().collect(),
            comparator: Comparator::several(sizes, prob_bits),
        })
    }

    /// Any comparison for a gap of zero, and then those of the thresholds.
    pub fn comparisons(&self) -> impl Iterator<Item = &Signal<Out, Bit>> {
        self.below_half.iter().chain(&self.below)
    }
}

impl Logic for Lookahead {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.below_half.len() {
            self.in_lower_half[i].clock.next = self.clock.val();
            self.in_lower_half[i].d.next = self.word.val() < self.half.val();
            self.below_half[i].next = self.in_lower_half[i].q.val();
        }
        for i in 0..self.below.len() {
            self.comparator[i].word.next = self.word.val();
            self.comparator[i].threshold.next = self.threshold[i].val();
            self.compared[i].clock.next = self.clock.val();
            self.compared[i].d.next = self.comparator[i].below.val();
            self.below[i].next = self.compared[i].q.val();
        }
    }
}

/// The slow half of a slot's Boltzmann units: counts the magnitudes of gap, zero included, that the random
/// word would go against. They are the smallest, since thresholds fall as gaps grow.
#[circuit]
pub struct RankEncoder {
    pub clock: Signal<In, Clock>,
    /// Changes no result. Sharing the LFSR's reset lets `rank` share its tiles on an FPGA.
    pub clear: Signal<In, Bit>,
    /// A uniform random word.
    pub word: Wire<In, prob_bits>,
    /// The threshold of each magnitude but zero, from the smallest.
    pub threshold: Vec<Wire<In>>,
    /// That count, one cycle after the inputs.
    pub rank: Wire<Out, rank_bits>,
    half: Constant<{ 1u64 << (prob_bits - 1) }, prob_bits>,
    /// The bits that change as the rank passes each size.
    flips: Vec<Constant>,
    comparator: Vec<Comparator>,
    passed: Wire<Local, rank_bits>,
    held: Register<rank_bits>,
}

impl RankEncoder {
    pub fn new(prob_bits: usize, sizes: usize) -> Self {
        let rank_bits = Self::rank_bits(sizes);
        Self::from(RankEncoderFields {
            prob_bits,
            rank_bits,
            threshold: Wire::several(sizes, prob_bits),
            flips: (1..=sizes as u64).map(|rank| Constant::new(rank ^ (rank + 1), rank_bits)).collect(),
            comparator: Comparator::several(sizes, prob_bits),
        })
    }

    pub fn rank_bits(sizes: usize) -> usize {
        bits_for(sizes as u64 + 1)
    }
}

impl Logic for RankEncoder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.passed.next = bits(self.word.val() < self.half.val(), self.rank.width());
        for i in 0..self.comparator.len() {
            self.comparator[i].word.next = self.word.val();
            self.comparator[i].threshold.next = self.threshold[i].val();
            self.passed.next = self.passed.val() ^ (self.flips[i].val() * self.comparator[i].below.val());
        }
        self.held.d.next = self.passed.val();
        if self.clear.val() {
            self.held.d.next = 0.into();
        }
        self.rank.next = self.held.q.val();
    }
}
