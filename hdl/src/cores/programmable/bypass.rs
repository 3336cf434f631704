//! The couplings that pass the rings by.

use super::shape::{BYPASSED, Shape};
use crate::parts::{Delay, SignExtender};
use lehr_netlist::prelude::*;

/// Holds the couplings of a unit to the next three with both signs for the deciders.
#[circuit]
pub struct Bypass {
    pub clock: Signal<In, Clock>,
    /// A unit's couplings to the next three, one cycle before it is decided.
    pub near: [Wire<In, weight_bits>; BYPASSED],
    /// The coupling to the next unit as the row's own unit is decided, and those to the two after it a cycle later.
    pub plus: [Wire<Out, { weight_bits + 1 }>; BYPASSED],
    /// Their negatives.
    pub minus: [Wire<Out, { weight_bits + 1 }>; BYPASSED],
    waiting: Vec<Delay>,
    wide: [SignExtender<weight_bits, { weight_bits + 1 }>; BYPASSED],
    held: [Register<{ weight_bits + 1 }>; BYPASSED],
    negated: [Register<{ weight_bits + 1 }>; BYPASSED],
}

impl Bypass {
    pub fn new(shape: &Shape) -> Self {
        let weight_bits = shape.capacity.weight_bits;
        let waiting = (0..BYPASSED).map(|later| Delay::new(weight_bits, later.min(1))).collect();
        Self::from(BypassFields { weight_bits, waiting })
    }
}

impl Logic for Bypass {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.held.len() {
            self.waiting[i].clock.next = self.clock.val();
            self.held[i].clock.next = self.clock.val();
            self.negated[i].clock.next = self.clock.val();
            self.waiting[i].source.next = self.near[i].val();
            self.wide[i].narrow.next = self.waiting[i].delayed.val();
            self.held[i].d.next = self.wide[i].wide.val();
            self.negated[i].d.next = !self.wide[i].wide.val() + 1;
            self.plus[i].next = self.held[i].q.val();
            self.minus[i].next = self.negated[i].q.val();
        }
    }
}
