//! All patterns, side by side.

use super::INPUT_BITS;
use super::lane_group::{AMOUNTS, CONTROLS, LaneGroup};
use crate::parts::{AdderTree, Optional};
use lehr_learning::registers::PATTERNS;
use lehr_learning::shape::{GROUP, Shape};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Tries a change on all patterns at once, and counts the wrong answers and the ties.
#[circuit(wired)]
pub struct Lanes {
    pub clock: Signal<In, Clock>,
    /// The host writes a register.
    pub write: Signal<In, Bit>,
    /// The address of that write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word of that write, one cycle later.
    pub data: Wire<In>,
    /// The input whose weight is to change.
    pub place: Wire<In>,
    /// The lanes' controls, from bit 0: `clear`, `apply`, `first_change`, `keep`, `next_row` and `last_row`.
    pub controls: Wire<In, CONTROLS>,
    /// The lanes' values, in order: `change`, `minus_change`, `stay` and `flip`.
    pub amounts: Vec<Wire<In>>,
    /// The number of patterns with a wrong answer.
    pub wrong: Wire<Out>,
    /// The number of sums that equal their threshold.
    pub ties: Vec<Wire<Out>>,
    group: Vec<LaneGroup>,
    wrong_tree: AdderTree,
    tie_tree: Optional<AdderTree>,
}

impl Lanes {
    pub fn new(shape: &Shape) -> Self {
        let sizes = (0..shape.patterns).step_by(GROUP).map(|first| GROUP.min(shape.patterns - first));
        let group: Vec<_> = sizes.map(|lanes| LaneGroup::new(shape, lanes)).collect();
        let LaneGroup { wrong, ties, .. } = &group[0];
        Self::from(LanesFields {
            data: Wire::new(INPUT_BITS * GROUP.min(shape.patterns)),
            place: Wire::new(shape.place_bits()),
            amounts: Wire::several(AMOUNTS, shape.value_bits()),
            wrong: Wire::new(wrong.width()),
            ties: ties.iter().map(|ties| Wire::new(ties.width())).collect(),
            wrong_tree: AdderTree::new(group.len(), wrong.width()),
            tie_tree: Optional::when(shape.ties, || AdderTree::new(group.len(), ties[0].width())),
            group,
        })
    }

    /// The cycles from `apply` to `wrong`. `ties` takes one more.
    pub fn latency(shape: &Shape) -> usize {
        4 + AdderTree::latency(shape.groups())
    }
}

impl Wired for Lanes {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        let first_page = u64::from(PATTERNS.address >> self.place.width());
        for (group, page) in self.group.iter_mut().zip(first_page..) {
            connect!(wiring, group => {
                clock: clock, write: &self.write, address: &self.address,
                data: Tap::from(&self.data).slice(0, group.data.width()),
                own_page: page, place: &self.place, controls: &self.controls,
            });
            wiring.drive_each(&mut group.amounts, &self.amounts);
        }
        wiring.drive(&mut self.wrong_tree.clock, clock);
        wiring.drive_each(&mut self.wrong_tree.terms, self.group.iter().map(|group| &group.wrong));
        wiring.drive(&mut self.wrong, &self.wrong_tree.total);
        if let Some(tree) = &mut self.tie_tree.0 {
            wiring.drive(&mut tree.clock, clock);
            wiring.drive_each(&mut tree.terms, self.group.iter().flat_map(|group| &group.ties));
            wiring.drive_each(&mut self.ties, [&tree.total]);
        }
    }
}
