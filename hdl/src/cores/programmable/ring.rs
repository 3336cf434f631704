//! The sums of one run.

use super::shape::Shape;
use crate::parts::{Relay, SignExtender, Unused};
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

const SEGMENT_UNITS: usize = Capacity::SEGMENT_UNITS;

/// The sum of every unit. Each moves one place towards the exit in a cycle, and takes in the last flip as it does.
#[circuit(wired)]
pub struct Ring {
    pub clock: Signal<In, Clock>,
    /// The sum that comes round from the exit.
    pub entry: Wire<In, sum_bits>,
    /// A member has turned on.
    pub rose: Signal<In, Bit>,
    /// A member has turned off.
    pub fell: Signal<In, Bit>,
    /// That member's couplings for each segment from the exit back, one cycle later.
    pub couplings: [Wire<In, { SEGMENT_UNITS * weight_bits }>; segments],
    /// The sum at the exit. It takes in a flip two cycles after `rose` or `fell`.
    pub exit: Wire<Out, sum_bits>,
    segment: [RingSegment<weight_bits, sum_bits>; segments],
}

impl Ring {
    pub fn new(shape: &Shape) -> Self {
        let Capacity { weight_bits, sum_bits, .. } = shape.capacity;
        Self::from(RingFields { weight_bits, sum_bits, segments: shape.segments() })
    }
}

impl Wired for Ring {
    fn wire(&mut self, wiring: &mut Wiring) {
        let mut sum = Tap::from(&self.entry);
        for (segment, couplings) in self.segment.iter_mut().zip(&self.couplings).rev() {
            connect!(wiring, segment => {
                clock: &self.clock, entry: sum, rose: &self.rose, fell: &self.fell, couplings: couplings,
            });
            sum = Tap::from(&segment.exit);
        }
        wiring.drive(&mut self.exit, sum);
    }
}

/// Four places of a ring, with their own copy of the flip.
#[circuit(wired, new(weight_bits, sum_bits))]
struct RingSegment {
    pub clock: Signal<In, Clock>,
    /// The sum from the segment before.
    pub entry: Wire<In, sum_bits>,
    /// A member has turned on.
    pub rose: Signal<In, Bit>,
    /// A member has turned off.
    pub fell: Signal<In, Bit>,
    /// That member's coupling for each place from the exit back, one cycle later.
    pub couplings: Wire<In, { SEGMENT_UNITS * weight_bits }>,
    /// Follows `entry` by four cycles.
    pub exit: Wire<Out, sum_bits>,
    flip: Relay<2>,
    place: [RingPlace<weight_bits, sum_bits>; SEGMENT_UNITS],
}

impl Wired for RingSegment {
    fn wire(&mut self, wiring: &mut Wiring) {
        wiring.drive(&mut self.flip.clock, &self.clock);
        wiring.pack(&mut self.flip.source, [&self.rose, &self.fell].map(Tap::from));
        let mut sum = Tap::from(&self.entry);
        for (index, place) in self.place.iter_mut().enumerate().rev() {
            let width = place.coupling.width();
            connect!(wiring, place => {
                clock: &self.clock, entry: sum, coupling: Tap::from(&self.couplings).slice(index * width, width),
                adds: Tap::from(&self.flip.copy).slice(0, 1), subtracts: Tap::from(&self.flip.copy).slice(1, 1),
            });
            sum = Tap::from(&place.exit);
        }
        wiring.drive(&mut self.exit, sum);
    }
}

/// Holds a sum for one cycle, with a coupling added, subtracted or neither.
#[circuit(new(weight_bits, sum_bits))]
struct RingPlace {
    pub clock: Signal<In, Clock>,
    /// The sum from the place before.
    pub entry: Wire<In, sum_bits>,
    /// A signed coupling.
    pub coupling: Wire<In, weight_bits>,
    /// Adds the coupling.
    pub adds: Signal<In, Bit>,
    /// Subtracts the coupling.
    pub subtracts: Signal<In, Bit>,
    /// Follows `entry` by one cycle.
    pub exit: Wire<Out, sum_bits>,
    operand: SignExtender<weight_bits, sum_bits>,
    /// A bit below the sum carries in the 1 of a subtraction, so that one adder does all.
    with_carry: Wire<Local, { sum_bits + 1 }>,
    unused: Unused<1>,
    sum: Register<sum_bits>,
}

impl Logic for RingPlace {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, sum);
        self.operand.narrow.next =
            (self.coupling.val() * self.adds.val()) | (!self.coupling.val() * self.subtracts.val());
        self.with_carry.next = ((bits(self.entry.val(), self.with_carry.width()) << 1) | 1)
            + ((bits(self.operand.wide.val(), self.with_carry.width()) << 1)
                | bits(self.subtracts.val(), self.with_carry.width()));
        self.sum.d.next = bits(self.with_carry.val() >> 1, self.exit.width());
        self.unused.bits.next = bits(self.with_carry.val(), 1);
        self.exit.next = self.sum.q.val();
    }
}
