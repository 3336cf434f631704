//! QUBOs and Ising models.

use super::{Edge, Formulation, MaxCut, Score, Sense, Values};
use lehr_model::energy::Energy;
use serde::Serialize;

/// The two values of each variable of a quadratic model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Vartype {
    /// -1 or 1: an Ising model.
    Spin,
    /// 0 or 1: a QUBO.
    Binary,
}

impl Vartype {
    /// Both kinds of variable.
    pub const ALL: &[Self] = &[Self::Spin, Self::Binary];

    /// The name by which options choose this kind.
    pub fn name(self) -> &'static str {
        if self == Self::Spin { "spin" } else { "binary" }
    }

    /// The one of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|vartype| vartype.name().eq_ignore_ascii_case(name))
    }
}

/// `offset + sum weight * v_i * v_j`, where a term whose ends are the same is linear: `weight * v_i`.
#[derive(Clone, Debug, PartialEq)]
pub struct Quadratic {
    pub variables: usize,
    pub vartype: Vartype,
    pub sense: Sense,
    pub terms: Vec<Edge>,
    pub offset: f64,
}

impl Quadratic {
    /// A model to minimise, with no offset.
    pub fn new(variables: usize, vartype: Vartype, terms: Vec<Edge>) -> Self {
        Self { variables, vartype, sense: Sense::Min, terms, offset: 0.0 }
    }

    /// The same function of `x = (s + 1) / 2`.
    pub fn into_binary(mut self) -> Self {
        if self.vartype == Vartype::Spin {
            let mut linear = vec![0.0; self.variables];
            for Edge { ends: (i, j), weight } in &mut self.terms {
                if i == j {
                    self.offset -= *weight;
                    *weight *= 2.0;
                } else {
                    self.offset += *weight;
                    linear[*i as usize] -= 2.0 * *weight;
                    linear[*j as usize] -= 2.0 * *weight;
                    *weight *= 4.0;
                }
            }
            self.terms.reserve_exact(self.variables);
            self.terms.extend(Self::linear_terms(linear));
        }
        Self { vartype: Vartype::Binary, ..self }
    }

    /// A term for each variable in turn.
    pub fn linear_terms(weights: impl IntoIterator<Item = f64>) -> impl Iterator<Item = Edge> {
        (0..).zip(weights).map(|(i, weight)| Edge { ends: (i, i), weight })
    }
}

impl From<&MaxCut> for Quadratic {
    /// An edge is cut where `x_i + x_j - 2 x_i x_j` is 1.
    fn from(graph: &MaxCut) -> Self {
        let mut linear = vec![0.0; graph.vertices];
        let mut terms = Vec::with_capacity(graph.edges.len() + graph.vertices);
        for &Edge { ends: (i, j), weight } in graph.edges.iter().filter(|edge| edge.ends.0 != edge.ends.1) {
            linear[i as usize] += weight;
            linear[j as usize] += weight;
            terms.push(Edge { ends: (i, j), weight: -2.0 * weight });
        }
        terms.extend(Self::linear_terms(linear));
        Self { sense: graph.sense, ..Self::new(graph.vertices, Vartype::Binary, terms) }
    }
}

impl Formulation for Quadratic {
    fn variables(&self) -> usize {
        self.variables
    }

    fn sense(&self) -> Sense {
        self.sense
    }

    fn values(&self) -> Values {
        if self.vartype == Vartype::Spin { Values::Spin } else { Values::Binary }
    }

    fn energy(&self) -> Energy {
        let mut energy = Energy::new(self.variables);
        for &Edge { ends: (i, j), weight } in &self.terms {
            let cost = self.sense.sign() * weight;
            match self.vartype {
                Vartype::Spin if i == j => energy.add_spin(i, cost),
                Vartype::Spin => energy.add_spin_pair(i, j, cost),
                Vartype::Binary => energy.add_bit_pair(i.into(), j.into(), cost),
            }
        }
        energy
    }

    fn score(&self, values: &[i32]) -> Score {
        let term = |&Edge { ends: (i, j), weight }| {
            weight * f64::from(values[i as usize] * if i == j { 1 } else { values[j as usize] })
        };
        Score::of(self.terms.iter().map(term).fold(0.0, |sum, term| sum + term) + self.offset)
    }
}
