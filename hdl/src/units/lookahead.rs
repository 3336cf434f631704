//! The slow half of a slot's Boltzmann units: all that can be done before a gap is known.

use lehr_model::bits_for;
use lehr_netlist::prelude::*;

const COMPARATOR_SUMMARY: &str =
    "Whether a random word is below a threshold of at most one half. The word's top bit is dealt with
apart, so that the top bit of a plain difference has the answer and no carry has to leave its chain.";

const LOOKAHEAD_SUMMARY: &str =
    "The slow half of a slot's Boltzmann units: compares the random word with the threshold of
every size of gap before the gap is known. Latency 1.";

const RANKER_SUMMARY: &str =
    "The slow half of a slot's Boltzmann units: `rank` is the number of sizes of gap, zero included, that
the random word would go against. They are the smallest, since thresholds fall as gaps grow. Latency 1.";

#[derive(LogicBlock)]
struct Comparator {
    header: Header,
    word: Wire<In>,
    threshold: Wire<In>,
    below: Signal<Out, Bit>,
    half: Constant,
    margin: Wire<Local>,
}

impl Comparator {
    fn several(count: usize, prob_bits: usize) -> Vec<Self> {
        let one = |_| Self {
            header: Header::new("comparator", COMPARATOR_SUMMARY),
            word: Wire::new(prob_bits),
            threshold: Wire::new(prob_bits),
            below: Signal::default(),
            half: Constant::new(1 << (prob_bits - 1), prob_bits),
            margin: Wire::new(prob_bits),
        };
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

/// `below` follows the inputs by one cycle.
#[derive(LogicBlock)]
pub struct Lookahead {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub word: Wire<In>,
    pub threshold: Vec<Wire<In>>,
    pub below: Vec<Signal<Out, Bit>>,
    comparator: Vec<Comparator>,
    compared: Vec<Flag>,
}

impl Lookahead {
    pub fn new(prob_bits: usize, sizes: usize) -> Self {
        Self {
            header: Header::new(format!("lookahead_of_{sizes}"), LOOKAHEAD_SUMMARY),
            clock: Signal::default(),
            word: Wire::new(prob_bits),
            threshold: Wire::several(sizes, prob_bits),
            below: (0..sizes).map(|_| Signal::default()).collect(),
            comparator: Comparator::several(sizes, prob_bits),
            compared: (0..sizes).map(|_| Flag::default()).collect(),
        }
    }
}

impl Logic for Lookahead {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.below.len() {
            self.comparator[i].word.next = self.word.val();
            self.comparator[i].threshold.next = self.threshold[i].val();
            self.compared[i].clock.next = self.clock.val();
            self.compared[i].d.next = self.comparator[i].below.val();
            self.below[i].next = self.compared[i].q.val();
        }
    }
}

/// `rank` follows the inputs by one cycle.
#[derive(LogicBlock)]
pub struct RankEncoder {
    header: Header,
    pub clock: Signal<In, Clock>,
    /// Changes no result. With the reset of the random source, `rank` can share its tiles on an FPGA.
    pub clear: Signal<In, Bit>,
    pub word: Wire<In>,
    /// Of each size of gap but zero, from the smallest.
    pub threshold: Vec<Wire<In>>,
    pub rank: Wire<Out>,
    half: Constant,
    /// The bits that change as the rank passes each size.
    flips: Vec<Constant>,
    comparator: Vec<Comparator>,
    passed: Wire<Local>,
    held: Register,
}

impl RankEncoder {
    pub fn new(prob_bits: usize, sizes: usize) -> Self {
        let rank_bits = Self::rank_bits(sizes);
        Self {
            header: Header::new("rank_encoder", RANKER_SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            word: Wire::new(prob_bits),
            threshold: Wire::several(sizes, prob_bits),
            rank: Wire::new(rank_bits),
            half: Constant::new(1 << (prob_bits - 1), prob_bits),
            flips: (1..=sizes as u64).map(|rank| Constant::new(rank ^ (rank + 1), rank_bits)).collect(),
            comparator: Comparator::several(sizes, prob_bits),
            passed: Wire::new(rank_bits),
            held: Register::new(rank_bits),
        }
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
