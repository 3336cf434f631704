//! The Boltzmann unit of a sparse graph, split in two so that the path from state to state is a few LUTs.

use lehr_model::network::Network;
use lehr_netlist::prelude::*;

const LOOKAHEAD_SUMMARY: &str =
    "The slow half of a slot's Boltzmann units: compares the random word with the threshold of
every size of gap before the gap is known. `coin` is the outcome for a gap of zero. Latency 1.";

const UNIT_SUMMARY: &str =
    "The fast half of a Boltzmann unit with few links, whose weights are folded into truth tables.
Bit n of a table says whether, with the neighbours in state n, the gap is zero or more
(`positive`) or has a given size (`has_size`). No latency.";

/// `coin` and `below` follow the inputs by one cycle.
#[derive(LogicBlock)]
pub struct Lookahead {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub word: Wire<In>,
    pub threshold: Vec<Wire<In>>,
    pub coin: Signal<Out, Bit>,
    pub below: Vec<Signal<Out, Bit>>,
    half: Constant,
    tossed: Flag,
    compared: Vec<Flag>,
}

impl Lookahead {
    pub fn new(prob_bits: usize, sizes: usize) -> Self {
        Self {
            header: Header::new("lookahead_unit", LOOKAHEAD_SUMMARY),
            clock: Signal::default(),
            word: Wire::new(prob_bits),
            threshold: Wire::several(sizes, prob_bits),
            coin: Signal::default(),
            below: (0..sizes).map(|_| Signal::default()).collect(),
            half: Constant::new(1 << (prob_bits - 1), prob_bits),
            tossed: Flag::default(),
            compared: (0..sizes).map(|_| Flag::default()).collect(),
        }
    }
}

impl Logic for Lookahead {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, tossed);
        self.tossed.d.next = self.word.val() < self.half.val();
        self.coin.next = self.tossed.q.val();
        for i in 0..self.below.len() {
            self.compared[i].clock.next = self.clock.val();
            self.compared[i].d.next = self.word.val() < self.threshold[i].val();
            self.below[i].next = self.compared[i].q.val();
        }
    }
}

/// `level` follows the inputs at once.
#[derive(LogicBlock)]
pub struct LookupUnit {
    header: Header,
    pub neighbours: Wire<In>,
    pub positive: Wire<In>,
    pub has_size: Vec<Wire<In>>,
    pub coin: Signal<In, Bit>,
    pub below: Vec<Signal<In, Bit>>,
    pub level: Signal<Out, Bit>,
    against: Signal<Local, Bit>,
}

impl LookupUnit {
    /// The truth table of so many neighbours fills the widest signal.
    pub const MOST_LINKS: usize = 6;

    pub fn new(links: usize, sizes: usize) -> Self {
        Self {
            header: Header::new("boltzmann_unit", UNIT_SUMMARY),
            neighbours: Wire::new(links.max(1)),
            positive: Wire::new(1 << links.max(1)),
            has_size: Wire::several(sizes, 1 << links.max(1)),
            coin: Signal::default(),
            below: (0..sizes).map(|_| Signal::default()).collect(),
            level: Signal::default(),
            against: Signal::default(),
        }
    }

    /// The gap of a unit for each state of `links` neighbours, of which it may have fewer.
    pub(crate) fn gaps(network: &Network, unit: usize, links: usize) -> impl Iterator<Item = i64> {
        (0..1 << links.max(1)).map(move |states: i64| {
            let pull =
                |(bit, (_, weight)): (usize, (usize, i16))| i64::from(weight) * (2 * (states >> bit & 1) - 1);
            network.field(unit) + network.links(unit).enumerate().map(pull).sum::<i64>()
        })
    }
}

impl Logic for LookupUnit {
    #[hdl_gen]
    fn update(&mut self) {
        self.against.next = self.coin.val();
        for i in 0..self.below.len() {
            if self.has_size[i].val().get_bit(self.neighbours.val()) {
                self.against.next = self.below[i].val();
            }
        }
        self.level.next = self.positive.val().get_bit(self.neighbours.val()) ^ self.against.val();
    }
}
