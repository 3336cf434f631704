//! What a native term tells one of its units.

use super::Fabric;
use super::slots::inverted_if;
use crate::control::group;
use lehr_model::energy;
use lehr_model::network::Network;
use lehr_model::term::TermKind;
use lehr_netlist::prelude::*;

macro_rules! gate {
    ($gate:ident, $fields:ident, $name:literal) => {
        impl $gate {
            pub fn new(others: usize) -> Self {
                let other = (0..others).map(|_| Signal::default()).collect();
                Self::from($fields { other }).named(format!("{}_of_{}_gate", $name, others + 1))
            }
        }
    };
}
gate!(ProductGate, ProductGateFields, "product");
gate!(ParityGate, ParityGateFields, "parity");

/// The cycles from the states to a gate's output.
pub const GATE_LATENCY: usize = 1;

/// Says whether a clause or a product leaves one of its units to decide it. Latency 1.
#[circuit]
pub struct ProductGate {
    pub clock: Signal<In, Clock>,
    /// Another factor of the product, or the opposite of another literal of the clause.
    pub other: Vec<Signal<In, Bit>>,
    /// All the others are 1.
    pub decides: Signal<Out, Bit>,
    all: Signal<Local, Bit>,
    held: Flag,
}

impl Logic for ProductGate {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.all.next = true;
        for i in 0..self.other.len() {
            self.all.next = self.all.val() & self.other[i].val();
        }
        self.held.d.next = self.all.val();
        self.decides.next = self.held.q.val();
    }
}

/// Says which way a parity pulls one of its units. Latency 1.
#[circuit]
pub struct ParityGate {
    pub clock: Signal<In, Clock>,
    /// The state of another unit of the parity.
    pub other: Vec<Signal<In, Bit>>,
    /// An odd number of the others are 1.
    pub odd: Signal<Out, Bit>,
    sum: Signal<Local, Bit>,
    held: Flag,
}

impl Logic for ParityGate {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.sum.next = false;
        for i in 0..self.other.len() {
            self.sum.next = self.sum.val() ^ self.other[i].val();
        }
        self.held.d.next = self.sum.val();
        self.odd.next = self.held.q.val();
    }
}

/// The gates of a fabric, those of each kind in the order of the units and then of their terms.
#[derive(Default)]
pub(super) struct TermGates {
    product: Vec<ProductGate>,
    parity: Vec<ParityGate>,
}
group!(TermGates: product, parity);

impl TermGates {
    pub fn new(network: &Network) -> Self {
        let mut gates = Self::default();
        for term in (0..network.units()).flat_map(|unit| network.terms_of(unit)) {
            match term.kind {
                TermKind::Product => gates.product.push(ProductGate::new(term.bits.len() - 1)),
                TermKind::Parity => gates.parity.push(ParityGate::new(term.bits.len() - 1)),
            }
        }
        gates
    }
}

impl Fabric {
    /// Connects each gate to the states of its term, and to the inputs of its unit's gap that follow the links.
    pub(super) fn wire_terms(&mut self, wiring: &mut Wiring, network: &Network) {
        let (mut products, mut parities) = (self.gates.product.iter_mut(), self.gates.parity.iter_mut());
        for unit in 0..network.units() {
            for (input, term) in (network.degree(unit)..).zip(network.terms_of(unit)) {
                let (clock, others, output) = match term.kind {
                    TermKind::Product => {
                        products.next().map(|it| (&mut it.clock, &mut it.other, &it.decides))
                    }
                    TermKind::Parity => parities.next().map(|it| (&mut it.clock, &mut it.other, &it.odd)),
                }
                .expect("each unit of a term has a gate");
                let value = |bit: energy::Bit| {
                    inverted_if(bit.negated, (&self.state[bit.unit as usize].level).into())
                };
                wiring.drive(clock, &self.clock);
                wiring.drive_each(others, term.others(unit).map(value));
                let (gap, step) = (&mut self.probes.gap[unit], term.pull(term.bit_of(unit)).step);
                wiring.drive(&mut gap.level[input], inverted_if(step < 0, output.into()));
                wiring.drive(&mut gap.weight[input], step.unsigned_abs());
            }
        }
    }
}
