//! The lanes that share a memory of patterns.

use super::{INPUT_BITS, Lane, LaneSum, PatternRam};
use crate::parts::Optional;
use lehr_learning::shape::Shape;
use lehr_model::bits_for;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

pub const CONTROLS: usize = 6;
pub const AMOUNTS: usize = 4;

/// Up to 16 lanes, with their patterns and the counts of their wrong answers and ties.
///
/// `wrong` follows `apply` by four cycles, and `ties` by five.
#[circuit(wired)]
pub struct LaneGroup {
    pub clock: Signal<In, Clock>,
    /// The host writes a register.
    pub write: Signal<In, Bit>,
    /// The address of that write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word of that write, one cycle later.
    pub data: Wire<In>,
    /// The page of addresses that holds these patterns.
    pub own_page: Wire<In>,
    /// The input whose weight is to change.
    pub place: Wire<In>,
    /// The lanes' controls, from bit 0: `clear`, `apply`, `first_change`, `keep`, `next_row` and `last_row`.
    pub controls: Wire<In, CONTROLS>,
    /// The lanes' values, in order: `change`, `minus_change`, `stay` and `flip`.
    pub amounts: Vec<Wire<In>>,
    /// The number of patterns with a wrong answer.
    pub wrong: Wire<Out, wrong_bits>,
    /// The number of sums that equal their threshold.
    pub ties: Vec<Wire<Out>>,
    relay: Relay,
    pattern_ram: PatternRam,
    lane: Vec<Lane>,
    wrong_sum: LaneSum,
    tie_sum: Optional<LaneSum>,
}

impl LaneGroup {
    pub fn new(shape: &Shape, lanes: usize) -> Self {
        let wrong_bits = bits_for(shape.patterns as u64);
        let tie_bits = bits_for(shape.most_ties() as u64);
        let lane: Vec<_> = (0..lanes).map(|_| Lane::new(shape)).collect();
        Self::from(LaneGroupFields {
            wrong_bits,
            data: Wire::new(INPUT_BITS * lanes),
            own_page: Wire::new(ADDRESS_BITS - shape.place_bits()),
            place: Wire::new(shape.place_bits()),
            amounts: Wire::several(AMOUNTS, shape.value_bits()),
            ties: Wire::several(shape.ties.into(), tie_bits),
            relay: Relay::new(shape.value_bits()),
            pattern_ram: PatternRam::new(shape, lanes),
            wrong_sum: LaneSum::new(lanes, 1, wrong_bits),
            tie_sum: Optional::when(shape.ties, || LaneSum::new(lanes, lane[0].ties[0].width(), tie_bits)),
            lane,
        })
    }
}

impl Wired for LaneGroup {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        connect!(wiring, self.relay => { clock: clock, controls: &self.controls });
        wiring.drive_each(&mut self.relay.amounts, &self.amounts);
        connect!(wiring, self.pattern_ram => {
            clock: clock, write: &self.write, address: &self.address, data: &self.data,
            own_page: &self.own_page, place: &self.place,
        });
        let control = |bit| Tap::from(&self.relay.local_controls).slice(bit, 1);
        let amounts = &self.relay.local_amounts;
        for (index, lane) in self.lane.iter_mut().enumerate() {
            connect!(wiring, lane => {
                clock: clock,
                clear: control(0), apply: control(1), first_change: control(2), keep: control(3), next_row: control(4), last_row: control(5),
                change: &amounts[0], minus_change: &amounts[1], stay: &amounts[2], flip: &amounts[3],
                input_value: Tap::from(&self.pattern_ram.input_values).slice(INPUT_BITS * index, INPUT_BITS),
                target: Tap::from(&self.pattern_ram.targets).slice(index, 1),
            });
        }
        wiring.drive(&mut self.wrong_sum.clock, clock);
        wiring.drive_each(&mut self.wrong_sum.terms, self.lane.iter().map(|lane| &lane.wrong));
        wiring.drive(&mut self.wrong, &self.wrong_sum.total);
        if let Some(lane_sum) = &mut self.tie_sum.0 {
            wiring.drive(&mut lane_sum.clock, clock);
            wiring.drive_each(&mut lane_sum.terms, self.lane.iter().flat_map(|lane| &lane.ties));
            wiring.drive_each(&mut self.ties, [&lane_sum.total]);
        }
    }
}

/// Registers the signals that all lanes share. Each group has a copy, which synthesis must not merge with the
/// others, so that the wires to its lanes stay short.
#[circuit(name = "group_relay", keep, new(width))]
struct Relay {
    clock: Signal<In, Clock>,
    /// The lanes' control bits.
    controls: Wire<In, CONTROLS>,
    /// A signed amount that the lanes add.
    amounts: [Wire<In, width>; AMOUNTS],
    /// `controls`, one cycle later.
    local_controls: Wire<Out, CONTROLS>,
    /// `amounts`, one cycle later.
    local_amounts: [Wire<Out, width>; AMOUNTS],
    held_controls: Register<CONTROLS>,
    held_amounts: [Register<width>; AMOUNTS],
}

impl Logic for Relay {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held_controls);
        self.held_controls.d.next = self.controls.val();
        self.local_controls.next = self.held_controls.q.val();
        for i in 0..self.amounts.len() {
            self.held_amounts[i].clock.next = self.clock.val();
            self.held_amounts[i].d.next = self.amounts[i].val();
            self.local_amounts[i].next = self.held_amounts[i].q.val();
        }
    }
}
