//! The Boltzmann unit of a sparse graph, whose path from state to state is a few LUTs.

use super::RankEncoder;
use lehr_model::network::Network;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The fast half of a Boltzmann unit with few links, whose weights are folded into truth tables.
Bit n of a table tells of the gap with the neighbours in state n: whether it is zero or more
(`positive`), or one bit of the place of its size among all sizes (`size_bit`). No latency.";

/// `level` follows the inputs at once.
#[derive(LogicBlock)]
pub struct LookupUnit {
    header: Header,
    pub neighbours: Wire<In>,
    pub positive: Wire<In>,
    pub size_bit: Vec<Wire<In>>,
    /// From the slot's [`RankEncoder`].
    pub rank: Wire<In>,
    pub level: Signal<Out, Bit>,
    worth: Vec<Constant>,
    size: Wire<Local>,
}

impl LookupUnit {
    /// The truth table of so many neighbours fills the widest signal.
    pub const MOST_LINKS: usize = 6;

    pub fn new(links: usize, sizes: usize) -> Self {
        let rank_bits = RankEncoder::rank_bits(sizes);
        Self {
            header: Header::new("boltzmann_unit", SUMMARY),
            neighbours: Wire::new(links.max(1)),
            positive: Wire::new(1 << links.max(1)),
            size_bit: Wire::several(rank_bits, 1 << links.max(1)),
            rank: Wire::new(rank_bits),
            level: Signal::default(),
            worth: (0..rank_bits).map(|bit| Constant::new(1 << bit, rank_bits)).collect(),
            size: Wire::new(rank_bits),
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
        self.size.next = 0.into();
        for i in 0..self.size_bit.len() {
            self.size.next = self.size.val()
                | (self.worth[i].val() * self.size_bit[i].val().get_bit(self.neighbours.val()));
        }
        self.level.next =
            self.positive.val().get_bit(self.neighbours.val()) ^ (self.size.val() < self.rank.val());
    }
}
