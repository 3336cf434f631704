//! The lanes that share a memory of patterns.

use super::{INPUT_BITS, Lane, LaneSum, PatternRam};
use crate::parts::Optional;
use lehr_learning::shape::Shape;
use lehr_model::bits_for;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str = "Up to 16 lanes with their patterns, and the counts of their wrong answers and ties.
From the lowest bit, `orders` holds clear, apply, afresh, keep, turn and last_row, and `amounts` holds
change, its negative, stay and flip.";

pub const ORDERS: usize = 6;
pub const AMOUNTS: usize = 4;

/// `wrong` follows an order to apply by four cycles, and `ties` by five.
#[derive(LogicBlock)]
pub struct LaneGroup {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub data: Wire<In>,
    pub own_page: Wire<In>,
    pub place: Wire<In>,
    pub orders: Wire<In>,
    pub amounts: Vec<Wire<In>>,
    pub wrong: Wire<Out>,
    pub ties: Vec<Wire<Out>>,
    relay: Relay,
    pattern_ram: PatternRam,
    lane: Vec<Lane>,
    wrong_tally: LaneSum,
    tie_tally: Optional<LaneSum>,
    _wiring: Wiring,
}

impl LaneGroup {
    pub fn new(shape: &Shape, lanes: usize) -> Self {
        let (wrong_bits, tie_bits) = (bits_for(shape.patterns as u64), bits_for(shape.most_ties() as u64));
        let lane: Vec<_> = (0..lanes).map(|_| Lane::new(shape)).collect();
        let mut group = Self {
            header: Header::new(format!("lane_group_of_{lanes}"), SUMMARY),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(INPUT_BITS * lanes),
            own_page: Wire::new(ADDRESS_BITS - shape.place_bits()),
            place: Wire::new(shape.place_bits()),
            orders: Wire::new(ORDERS),
            amounts: Wire::several(AMOUNTS, shape.value_bits()),
            wrong: Wire::new(wrong_bits),
            ties: Wire::several(shape.ties.into(), tie_bits),
            relay: Relay::new(shape.value_bits()),
            pattern_ram: PatternRam::new(shape, lanes),
            wrong_tally: LaneSum::new(lanes, 1, wrong_bits),
            tie_tally: Optional::when(shape.ties, || LaneSum::new(lanes, lane[0].ties[0].width(), tie_bits)),
            lane,
            _wiring: Wiring::default(),
        };
        group._wiring = group.record();
        group
    }
}

impl Wired for LaneGroup {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        connect!(wiring, self.relay => { clock: clock, orders: &self.orders });
        wiring.drive_each(&mut self.relay.amounts, &self.amounts);
        connect!(wiring, self.pattern_ram => {
            clock: clock, write: &self.write, address: &self.address, data: &self.data,
            own_page: &self.own_page, place: &self.place,
        });
        let (order, amounts) =
            (|bit| Tap::from(&self.relay.near_orders).slice(bit, 1), &self.relay.near_amounts);
        for (index, lane) in self.lane.iter_mut().enumerate() {
            connect!(wiring, lane => {
                clock: clock,
                clear: order(0), apply: order(1), afresh: order(2), keep: order(3), turn: order(4), last_row: order(5),
                change: &amounts[0], minus_change: &amounts[1], stay: &amounts[2], flip: &amounts[3],
                sense: Tap::from(&self.pattern_ram.senses).slice(INPUT_BITS * index, INPUT_BITS),
                target: Tap::from(&self.pattern_ram.targets).slice(index, 1),
            });
        }
        wiring.drive(&mut self.wrong_tally.clock, clock);
        wiring.drive_each(&mut self.wrong_tally.terms, self.lane.iter().map(|lane| &lane.wrong));
        wiring.drive(&mut self.wrong, &self.wrong_tally.total);
        if let Some(lane_sum) = &mut self.tie_tally.0 {
            wiring.drive(&mut lane_sum.clock, clock);
            wiring.drive_each(&mut lane_sum.terms, self.lane.iter().flat_map(|lane| &lane.ties));
            wiring.drive_each(&mut self.ties, [&lane_sum.total]);
        }
    }
}
wired_logic!(LaneGroup);

#[derive(LogicBlock)]
struct Relay {
    header: Header,
    clock: Signal<In, Clock>,
    orders: Wire<In>,
    amounts: Vec<Wire<In>>,
    near_orders: Wire<Out>,
    near_amounts: Vec<Wire<Out>>,
    held_orders: Register,
    held_amounts: Vec<Register>,
}

impl Relay {
    fn new(width: usize) -> Self {
        let summary =
            "A group's own copy of what all lanes hear, which synthesis must not merge with its twins.";
        Self {
            header: Header::new("group_relay", summary).kept(),
            clock: Signal::default(),
            orders: Wire::new(ORDERS),
            amounts: Wire::several(AMOUNTS, width),
            near_orders: Wire::new(ORDERS),
            near_amounts: Wire::several(AMOUNTS, width),
            held_orders: Register::new(ORDERS),
            held_amounts: Register::several(AMOUNTS, width),
        }
    }
}

impl Logic for Relay {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held_orders);
        self.held_orders.d.next = self.orders.val();
        self.near_orders.next = self.held_orders.q.val();
        for i in 0..self.amounts.len() {
            self.held_amounts[i].clock.next = self.clock.val();
            self.held_amounts[i].d.next = self.amounts[i].val();
            self.near_amounts[i].next = self.held_amounts[i].q.val();
        }
    }
}
