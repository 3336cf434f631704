//! Independent sets, and cliques, which are the independent sets of a graph's complement.

use super::formulation::GIVEN_PENALTY;
use super::limits::check_size;
use super::one_hot::pairs;
use super::{Formulation, Names, Score, Sense};
use lehr_model::energy::{Bit, Energy};
use lehr_model::plan::Plan;
use lehr_model::rows::{Row, Rows};
use lehr_model::schedule::TempRange;

/// What a conflict costs, where a vertex gains 1. Above 1 every local minimum is valid, and close to 1 a
/// vertex can take another's place at little cost.
pub(super) const PENALTY: f64 = 1.125;

/// The range of temperatures for vertices that each gain 1.
pub(super) fn temperatures(plan: &Plan) -> TempRange {
    TempRange { hot: 0.6 * plan.ordering(), cold: 0.1 }
}

/// Choose the most vertices of which no two are joined or, for a clique, every two.
#[derive(Clone, Debug, PartialEq)]
pub struct IndependentSet {
    vertices: usize,
    /// Sorted, each once with its lower end first, and no loops.
    edges: Vec<(u32, u32)>,
    pub clique: bool,
    pub penalty: f64,
}

impl IndependentSet {
    /// An edge may be listed any number of times, either way round. Loops play no part.
    pub fn new(
        vertices: usize,
        edges: &[(u32, u32)],
        clique: bool,
        penalty: Option<f64>,
    ) -> Result<Self, String> {
        let mut edges: Vec<_> =
            edges.iter().filter(|(i, j)| i != j).map(|&(i, j)| (i.min(j), i.max(j))).collect();
        edges.sort_unstable();
        edges.dedup();
        let all_pairs = vertices * vertices.saturating_sub(1) / 2;
        check_size(vertices, if clique { all_pairs - edges.len() } else { edges.len() })?;
        Ok(Self { vertices, edges, clique, penalty: penalty.unwrap_or(PENALTY) })
    }

    pub fn edges(&self) -> &[(u32, u32)] {
        &self.edges
    }

    /// The pairs of `chosen`, which is in order, that may not both be in the set.
    pub fn conflicts<'a>(&'a self, chosen: &'a [u32]) -> Box<dyn Iterator<Item = (u32, u32)> + 'a> {
        if self.clique {
            let all = pairs(0..chosen.len()).map(|(one, other)| (chosen[one], chosen[other]));
            return Box::new(all.filter(|pair| self.edges.binary_search(pair).is_err()));
        }
        let mut is_chosen = vec![false; self.vertices];
        chosen.iter().for_each(|&vertex| is_chosen[vertex as usize] = true);
        Box::new(
            self.edges.iter().copied().filter(move |&(i, j)| is_chosen[i as usize] && is_chosen[j as usize]),
        )
    }
}

fn chosen(values: &[i32]) -> Vec<u32> {
    (0..).zip(values).filter(|&(_, &value)| value == 1).map(|(vertex, _)| vertex).collect()
}

impl Formulation for IndependentSet {
    fn variables(&self) -> usize {
        self.vertices
    }

    fn sense(&self) -> Sense {
        Sense::Max
    }

    fn energy(&self) -> Energy {
        let mut energy = Energy::new(self.vertices);
        let all = Vec::from_iter(0..self.vertices as u32);
        all.iter().for_each(|&vertex| energy.add_bit(vertex.into(), -1.0));
        self.conflicts(&all).for_each(|(i, j)| energy.add_bit_pair(i.into(), j.into(), self.penalty));
        energy
    }

    fn native_energy(&self) -> Option<Energy> {
        (self.penalty == PENALTY).then_some(())?;
        let mut energy = Energy::new(self.vertices);
        let all = Vec::from_iter(0..self.vertices as u32);
        all.iter().for_each(|&vertex| energy.add_bit(vertex.into(), -1.0));
        let rows = self.conflicts(&all).map(|(i, j)| Row::clause([!Bit::from(i), !Bit::from(j)])).collect();
        Some(energy.subject_to(Rows { rows, ..Rows::default() }))
    }

    fn prefers_pairs(&self) -> bool {
        true
    }

    fn bar_to_native(&self) -> Option<&'static str> {
        (self.penalty != PENALTY).then_some(GIVEN_PENALTY)
    }

    fn temperatures(&self, plan: &Plan) -> TempRange {
        temperatures(plan)
    }

    fn score(&self, values: &[i32]) -> Score {
        let chosen = chosen(values);
        Score::subject_to(chosen.len() as f64, self.conflicts(&chosen).count())
    }

    fn broken(&self, values: &[i32], names: &Names) -> Vec<String> {
        let name = |(i, j): (u32, u32)| format!("{}-{}", names.label(i as usize), names.label(j as usize));
        self.conflicts(&chosen(values)).map(name).collect()
    }
}
