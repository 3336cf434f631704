//! The real-valued energy of a net of two-state units.

use crate::graph::Graph;
use crate::permutation::Permutation;
use crate::rows::Rows;
use crate::term::{Term, TermKind};

pub use crate::bit::Bit;

/// A weight on a pair of variables that are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub ends: (u32, u32),
    pub weight: f64,
}

impl Edge {
    /// The two units of the edge, the lower first.
    pub fn pair(&self) -> (u32, u32) {
        (self.ends.0.min(self.ends.1), self.ends.0.max(self.ends.1))
    }

    /// Sorts edges by their ends, adds up repeats and drops zeros.
    pub fn merge(edges: &mut Vec<Self>) {
        edges.sort_by_key(|edge| u64::from(edge.ends.0) << 32 | u64::from(edge.ends.1));
        edges.dedup_by(|repeat, kept| {
            let same = repeat.ends == kept.ends;
            if same {
                kept.weight += repeat.weight;
            }
            same
        });
        edges.retain(|edge| edge.weight != 0.0);
    }
}

/// `E = -sum J_ij s_i s_j - sum h_i s_i` over spins of -1 and +1, plus any native terms, up to a constant.
///
/// Every problem is brought to this one form, so it anneals alike however it was written down.
#[derive(Clone, Debug, Default)]
pub struct Energy {
    /// `J` of each pair, the lower-numbered unit first.
    couplings: Vec<Edge>,
    fields: Vec<f64>,
    terms: Vec<Term<f64>>,
    pub(crate) rows: Rows,
}

impl Energy {
    /// A problem with no variables gets one idle unit, so that no engine has to know of empty nets.
    pub fn new(units: usize) -> Self {
        Self { couplings: Vec::new(), fields: vec![0.0; units.max(1)], ..Self::default() }
    }

    /// The same energy, over the states that satisfy `rows` alone.
    pub fn subject_to(self, rows: Rows) -> Self {
        Self { rows, ..self }
    }

    /// The cost of a permutation, which takes no terms.
    pub fn of_permutation(permutation: Permutation) -> Self {
        Self::new(permutation.size()).subject_to(Rows { permutation: Some(permutation), ..Rows::default() })
    }

    /// Adds `cost * x`.
    pub fn add_bit(&mut self, x: Bit, cost: f64) {
        self.add_spin(x.unit, x.sign() * cost / 2.0);
    }

    /// Adds `cost * x * y`. The square of a bit is the bit.
    pub fn add_bit_pair(&mut self, x: Bit, y: Bit, cost: f64) {
        self.add_bit(x, cost / 2.0);
        self.add_bit(y, cost / 2.0);
        self.add_spin_pair(x.unit, y.unit, x.sign() * y.sign() * cost / 4.0);
    }

    /// Adds `cost * s_i`.
    pub fn add_spin(&mut self, i: u32, cost: f64) {
        self.fields[i as usize] -= cost;
    }

    /// Adds `cost * s_i * s_j`. The square of a spin is a constant.
    pub fn add_spin_pair(&mut self, i: u32, j: u32, cost: f64) {
        if i != j {
            self.couplings.push(Edge { ends: (i.min(j), i.max(j)), weight: -cost });
        }
    }

    /// Adds a term of any length. One of fewer than three units becomes a coupling and fields.
    pub fn add_term(&mut self, term: Term<f64>) {
        let term = term.simplified();
        match (term.kind, &term.bits[..]) {
            (_, []) => {}
            (_, &[only]) => self.add_bit(only, term.cost),
            (TermKind::Product, &[one, other]) => self.add_bit_pair(one, other, term.cost),
            (TermKind::Parity, &[one, other]) => self.add_spin_pair(one.unit, other.unit, -term.cost / 2.0),
            _ => self.terms.push(term),
        }
    }

    /// Every pair that was given a coupling, even one of zero.
    pub(crate) fn graph(&self) -> Graph {
        Graph::new(self.fields.len(), self.couplings.iter().map(Edge::pair))
    }

    pub fn has_native_terms(&self) -> bool {
        !self.terms.is_empty()
    }

    /// Whether flipping every unit changes no energy: there are no fields, and every term is a parity of an even
    /// number of units. Rows are not looked at.
    pub fn is_symmetric(mut self) -> bool {
        let is_even = |term: &Term<f64>| term.kind == TermKind::Parity && term.bits.len().is_multiple_of(2);
        let terms_are_even = self.take_native_terms().iter().all(is_even);
        let (couplings, fields) = self.into_terms();
        // A QUBO's fields cancel only as far as floating point can add up the weights of a unit.
        let mut noise = vec![0.0; fields.len()];
        for Edge { ends: (i, j), weight } in couplings {
            for unit in [i, j] {
                noise[unit as usize] += 16.0 * f64::EPSILON * weight.abs();
            }
        }
        terms_are_even && fields.iter().zip(noise).all(|(field, noise)| field.abs() <= noise)
    }

    /// Removes the native terms, and returns them sorted, with repeats added up and zeros dropped.
    pub fn take_native_terms(&mut self) -> Vec<Term<f64>> {
        Term::merge(&mut self.terms);
        std::mem::take(&mut self.terms)
    }

    /// The couplings, sorted by pair with repeats added up and zeros dropped, and the fields.
    pub fn into_terms(mut self) -> (Vec<Edge>, Vec<f64>) {
        Edge::merge(&mut self.couplings);
        (self.couplings, self.fields)
    }
}
