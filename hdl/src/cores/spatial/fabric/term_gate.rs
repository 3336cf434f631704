//! What a native term tells one of its units.

use crate::control::group;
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
    pub product: Vec<ProductGate>,
    pub parity: Vec<ParityGate>,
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
