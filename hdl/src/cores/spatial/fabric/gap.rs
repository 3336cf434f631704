//! The gap of one unit, as a pipelined sum.

use crate::parts::{AdderTree, Optional};
use lehr_netlist::prelude::*;

/// The products that one cycle adds up.
const LINKS_A_GROUP: usize = 6;

/// The gap of a unit: `offset` plus the sum of weight times level, in two's complement.
/// A negative link comes as its size and an inverted level; `offset` makes up the difference.
#[circuit(wired)]
pub struct Gap {
    pub clock: Signal<In, Clock>,
    /// The sum when every level is zero.
    pub offset: Wire<In, gap_bits>,
    /// Twice the size of a link's weight, or how far a term moves the gap.
    pub weight: Vec<Wire<In>>,
    /// The level of that link's neighbour, or the output of that term's gate.
    pub level: Vec<Wire<In>>,
    /// The gap, one cycle later, and one more for each level of the adder tree.
    pub total: Wire<Out, gap_bits>,
    group: Vec<WeightedSum>,
    adders: Optional<AdderTree>,
}

impl Gap {
    pub fn new(links: usize, level_bits: usize, gap_bits: usize) -> Self {
        let group =
            |index| WeightedSum::new(LINKS_A_GROUP.min(links - index * LINKS_A_GROUP), level_bits, gap_bits);
        Self::from(GapFields {
            gap_bits,
            weight: Wire::several(links, gap_bits),
            level: Wire::several(links, level_bits),
            group: (0..groups(links)).map(group).collect(),
            adders: Optional::when(groups(links) > 1, || AdderTree::new(groups(links), gap_bits)),
        })
        .named(format!("degree_{links}_gap"))
    }

    /// The cycles from `level` to `total`.
    pub fn latency(links: usize) -> usize {
        1 + AdderTree::latency(groups(links))
    }
}

fn groups(links: usize) -> usize {
    links.div_ceil(LINKS_A_GROUP).max(1)
}

impl Wired for Gap {
    fn wire(&mut self, wiring: &mut Wiring) {
        let last = self.group.len() - 1;
        for (index, group) in self.group.iter_mut().enumerate() {
            let offset = if index == last { Tap::from(&self.offset) } else { Tap::from(0) };
            connect!(wiring, group => { clock: &self.clock, offset: offset });
            for place in 0..group.level.len() {
                wiring.drive(&mut group.weight[place], &self.weight[index * LINKS_A_GROUP + place]);
                wiring.drive(&mut group.level[place], &self.level[index * LINKS_A_GROUP + place]);
            }
        }
        if let Some(adders) = &mut self.adders.0 {
            wiring.drive(&mut adders.clock, &self.clock);
            wiring.drive_each(&mut adders.terms, self.group.iter().map(|group| &group.total));
            wiring.drive(&mut self.total, &adders.total);
        } else {
            wiring.drive(&mut self.total, &self.group[0].total);
        }
    }
}

/// `offset` plus the sum of weight times level. Latency 1.
#[circuit(inline, new(links, level_bits, width))]
struct WeightedSum {
    clock: Signal<In, Clock>,
    offset: Wire<In, width>,
    weight: [Wire<In, width>; links],
    level: [Wire<In, level_bits>; links],
    total: Wire<Out, width>,
    sum: Wire<Local, width>,
    held: Register<width>,
}

impl Logic for WeightedSum {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.sum.next = 0.into();
        for i in 0..self.level.len() {
            self.sum.next = self.sum.val() + self.weight[i].val() * self.level[i].val();
        }
        self.held.d.next = self.sum.val() + self.offset.val();
        self.total.next = self.held.q.val();
    }
}
