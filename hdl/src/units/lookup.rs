//! The Boltzmann unit of a sparse graph, whose path from state to state is a few LUTs.

use super::RankEncoder;
use lehr_model::network::Network;
use lehr_netlist::prelude::*;

/// The fast half of a Boltzmann unit with few links, whose weights are folded into truth tables. Bit n of a
/// table describes the gap when the neighbours are in state n.
#[circuit(name = "boltzmann_unit")]
pub struct LookupUnit {
    /// The states of the neighbours, a bit each.
    pub neighbours: Wire<In>,
    /// The table of whether the gap is zero or more.
    pub positive: Wire<In>,
    /// The table of one bit of the rank of the gap's magnitude, among all that occur.
    pub size_bit: Vec<Wire<In>>,
    /// The random word goes against the sign of any gap whose rank is below this.
    pub rank: Wire<In, rank_bits>,
    /// The new state, in the same cycle.
    pub level: Signal<Out, Bit>,
    place_value: Vec<Constant>,
    size: Wire<Local, rank_bits>,
}

impl LookupUnit {
    /// The truth table of so many neighbours fills the widest signal.
    pub const MOST_LINKS: usize = 6;

    pub fn new(links: usize, sizes: usize) -> Self {
        let rank_bits = RankEncoder::rank_bits(sizes);
        Self::from(LookupUnitFields {
            rank_bits,
            neighbours: Wire::new(links.max(1)),
            positive: Wire::new(1 << links.max(1)),
            size_bit: Wire::several(rank_bits, 1 << links.max(1)),
            place_value: (0..rank_bits).map(|bit| Constant::new(1 << bit, rank_bits)).collect(),
        })
    }

    /// The gap of a unit for each state of `links` neighbours, of which it may have fewer.
    pub(crate) fn gaps(network: &Network, unit: usize, links: usize) -> impl Iterator<Item = i64> {
        (0..1 << links.max(1)).map(move |states: i64| {
            let pull =
                |(bit, (_, weight)): (usize, (usize, i32))| i64::from(weight) * (2 * (states >> bit & 1) - 1);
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
                | (self.place_value[i].val() * self.size_bit[i].val().get_bit(self.neighbours.val()));
        }
        self.level.next =
            self.positive.val().get_bit(self.neighbours.val()) ^ (self.size.val() < self.rank.val());
    }
}
