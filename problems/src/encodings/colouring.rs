//! Graph colouring, with a unit for each colour of each vertex.

use super::formulation::GIVEN_PENALTY;
use super::limits::check_size;
use super::one_hot::{only, pairs};
use super::{Formulation, Score, Values};
use lehr_model::energy::{Bit, Energy};
use lehr_model::plan::Plan;
use lehr_model::rows::Rows;
use lehr_model::schedule::TempRange;
use std::cmp::Reverse;

/// Colour the vertices so that the fewest edges join two of one colour.
///
/// The energy is 1 for each such conflict, and `penalty * (colours of a vertex - 1)^2` for each vertex.
#[derive(Clone, Debug, PartialEq)]
pub struct Colouring {
    colours: usize,
    /// Each once, with its lower end first.
    edges: Vec<(u32, u32)>,
    neighbours: Vec<Vec<u32>>,
    penalty: f64,
    /// A penalty that is given asks for the pairwise form.
    pairwise: bool,
}

impl Colouring {
    /// An edge may be listed any number of times, either way round.
    pub fn new(
        vertices: usize,
        mut edges: Vec<(u32, u32)>,
        colours: usize,
        penalty: Option<f64>,
    ) -> Result<Self, String> {
        if colours == 0 {
            return Err("a colouring needs at least one colour".into());
        }
        edges.iter_mut().for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1)));
        edges.sort_unstable();
        edges.dedup();
        let units = vertices.saturating_mul(colours);
        let within_vertices = units.saturating_mul(colours - 1) / 2;
        check_size(units, within_vertices.saturating_add(edges.len().saturating_mul(colours)))?;
        let mut neighbours = vec![Vec::new(); vertices];
        for &(i, j) in edges.iter().filter(|(i, j)| i != j) {
            neighbours[i as usize].push(j);
            neighbours[j as usize].push(i);
        }
        let mut colouring = Self { colours, edges, neighbours, penalty: 0.0, pairwise: penalty.is_some() };
        colouring.penalty = penalty.unwrap_or_else(|| colouring.default_penalty());
        Ok(colouring)
    }

    pub fn edges(&self) -> &[(u32, u32)] {
        &self.edges
    }

    pub fn penalty(&self) -> f64 {
        self.penalty
    }

    /// The default penalty. To go without a colour must cost a vertex more than its conflicts, but each change of
    /// colour has
    /// to climb the penalty. So it rises only with the conflicts that a greedy colouring cannot avoid.
    fn default_penalty(&self) -> f64 {
        let greedy = self.decode(&vec![false; self.variables() * self.colours]);
        1.5 + (2.0 * self.conflicts(&greedy) as f64 / self.variables() as f64).round()
    }

    fn conflicts(&self, colour_of: &[i32]) -> usize {
        self.edges.iter().filter(|&&(i, j)| colour_of[i as usize] == colour_of[j as usize]).count()
    }

    fn with_conflicts(&self, mut energy: Energy) -> Energy {
        for &(i, j) in self.edges.iter().filter(|(i, j)| i != j) {
            for colour in 0..self.colours {
                energy.add_bit_pair(self.unit(i as usize, colour), self.unit(j as usize, colour), 1.0);
            }
        }
        energy
    }

    fn unit(&self, vertex: usize, colour: usize) -> Bit {
        ((vertex * self.colours + colour) as u32).into()
    }
}

impl Formulation for Colouring {
    fn variables(&self) -> usize {
        self.neighbours.len()
    }

    fn values(&self) -> Values {
        Values::OneOf(self.colours)
    }

    fn energy(&self) -> Energy {
        let mut energy = Energy::new(self.variables() * self.colours);
        for vertex in 0..self.variables() {
            (0..self.colours).for_each(|colour| energy.add_bit(self.unit(vertex, colour), -self.penalty));
            for (one, other) in pairs(0..self.colours) {
                energy.add_bit_pair(self.unit(vertex, one), self.unit(vertex, other), 2.0 * self.penalty);
            }
        }
        self.with_conflicts(energy)
    }

    fn native_energy(&self) -> Option<Energy> {
        let colours = self.colours;
        let vertices = self.variables();
        let conflicts = || self.with_conflicts(Energy::new(vertices * colours));
        (!self.pairwise).then(|| conflicts().subject_to(Rows::one_of(colours, vertices)))
    }

    fn bar_to_native(&self) -> Option<&'static str> {
        self.pairwise.then_some(GIVEN_PENALTY)
    }

    /// The gaps of a random state are far wider than those near a colouring, and would start it too hot.
    fn temperatures(&self, plan: &Plan) -> TempRange {
        TempRange { hot: 0.6 * plan.ordering() * self.penalty.max(1.0), cold: 0.12 * self.penalty.min(1.0) }
    }

    fn score(&self, colour_of: &[i32]) -> Score {
        Score::of_violations(self.conflicts(colour_of))
    }

    /// A vertex with no colour or with several takes the one that conflicts least, busiest vertex first.
    fn decode(&self, units: &[bool]) -> Vec<i32> {
        let rows = || units.chunks(self.colours);
        let mut colour_of: Vec<_> = rows().map(|row| only(row.iter().copied())).collect();
        let mut open: Vec<_> =
            rows().enumerate().filter(|&(vertex, _)| colour_of[vertex].is_none()).collect();
        open.sort_by_key(|&(vertex, _)| Reverse(self.neighbours[vertex].len()));
        for (vertex, row) in open {
            let mut conflicts = vec![0; self.colours];
            for colour in self.neighbours[vertex].iter().filter_map(|&other| colour_of[other as usize]) {
                conflicts[colour] += 1;
            }
            colour_of[vertex] = (0..self.colours).min_by_key(|&colour| (!row[colour], conflicts[colour]));
        }
        colour_of.into_iter().flatten().map(|colour| colour as i32).collect()
    }

    fn encode(&self, colour_of: &[i32]) -> Vec<bool> {
        colour_of.iter().flat_map(|&own| (0..self.colours as i32).map(move |colour| colour == own)).collect()
    }
}
