//! A program whose open variables may take fractions. Its optimum bounds the cost, and suggests what to decide.
//!
//! Only the multipliers of the rows are taken from the simplex method. Every deduction is worked out from them
//! afresh, with a margin, so its rounding can cost time but never a solution.

use super::literal::Literal;
use super::program::Program;
use super::propagator::{Propagator, Reason};
use super::simplex::{Simplex, Status, TOLERANCE};
use crate::random::Random;
use lehr_model::rows::Row;

/// The inverse of the basis is dense, so larger programs go without a relaxation.
pub const MOST_ROWS: usize = 2500;
/// Costs are raised by up to this share of themselves and of the least cost, so that few pivots tie.
const PERTURBATION: f64 = 1e-6;
/// A bound may be off by this share of the sizes of its terms.
const MARGIN: f64 = 1e-11;

pub enum Verdict {
    Conflict(Reason),
    /// The fractions are optimal, and the variables that the bound leaves no choice have been assigned.
    Solved,
    Paused,
}

/// What branching on a variable has added to the bound, for each unit that it moved the variable down, and up.
#[derive(Clone, Copy, Default)]
struct PseudoCosts {
    sums: [f64; 2],
    counts: [f64; 2],
}

impl PseudoCosts {
    fn add(&mut self, value: bool, gain: f64) {
        self.sums[usize::from(value)] += gain;
        self.counts[usize::from(value)] += 1.0;
    }

    fn mean(&self, value: bool) -> Option<f64> {
        let side = usize::from(value);
        (self.counts[side] > 0.0).then(|| self.sums[side] / self.counts[side])
    }
}

pub struct Relaxation {
    simplex: Simplex,
    costs: Vec<f64>,
    pseudo_costs: Vec<PseudoCosts>,
    of_all: PseudoCosts,
    /// The latest branch, with how far it moved its variable and the objective before it.
    branch: Option<(Literal, f64, f64)>,
}

impl Relaxation {
    /// None if the program has no rows, or too many.
    pub fn new(program: &Program, random: &mut Random) -> Option<Self> {
        (1..=MOST_ROWS).contains(&program.rows.len()).then_some(())?;
        let costs: Vec<_> = program.costs.iter().map(|&cost| cost as f64).collect();
        let perturbed = costs.iter().map(|cost| cost + PERTURBATION * (1.0 + cost.abs()) * random.uniform());
        // To divide by a power of two is exact.
        let scaled = |row: &Row| {
            let largest = row.terms.iter().map(|term| term.1.unsigned_abs()).max().unwrap_or(1);
            let scale = largest.next_power_of_two() as f64;
            let entries = row.terms.iter().map(|&(unit, whole)| (unit as usize, whole as f64 / scale));
            (entries.collect(), [row.least, row.most].map(|bound| bound as f64 / scale))
        };
        Some(Self {
            simplex: Simplex::new(perturbed.collect(), program.rows.iter().map(scaled).collect()),
            pseudo_costs: vec![PseudoCosts::default(); costs.len()],
            of_all: PseudoCosts::default(),
            branch: None,
            costs,
        })
    }

    /// The fraction that each variable had when the relaxation was last solved.
    pub fn fractions(&self) -> &[f64] {
        &self.simplex.values[..self.costs.len()]
    }

    pub fn agrees_with(&self, literal: Literal) -> bool {
        (self.fractions()[literal.variable()] - f64::from(literal.value())).abs() <= 10.0 * TOLERANCE
    }

    /// Solves it for the present assignment, where no solution may cost more than `bound`. It pauses once the
    /// propagator's work has reached `limit`.
    pub fn judge(&mut self, state: &mut Propagator, bound: Option<i64>, limit: u64) -> Verdict {
        for (variable, bounds) in self.simplex.bounds[..self.costs.len()].iter_mut().enumerate() {
            *bounds = state.value(variable).map_or([0.0, 1.0], |on| [f64::from(on); 2]);
        }
        let bound = bound.map_or(f64::INFINITY, |bound| bound as f64);
        let cutoff = bound + 0.5 + 4.0 * PERTURBATION * bound.abs();
        let status = self.simplex.solve(cutoff, limit.saturating_sub(state.work).max(1));
        state.work += std::mem::take(&mut self.simplex.work);
        if matches!(status, Status::Paused) {
            return Verdict::Paused;
        }
        if let Some((literal, distance, before)) = self.branch.take().filter(|branch| state.holds(branch.0)) {
            let gain = (self.simplex.objective() - before).max(0.0) / distance;
            self.pseudo_costs[literal.variable()].add(literal.value(), gain);
            self.of_all.add(literal.value(), gain);
        }
        match status {
            Status::Infeasible(ray) => self.deduce(state, vec![0.0; self.costs.len()], &ray, 0.0),
            _ if bound.is_finite() => self.deduce(state, self.costs.clone(), self.simplex.duals(), bound),
            _ => Verdict::Solved,
        }
    }

    /// Takes the rows times their `multipliers` from the `costs`. The least that is then left is a bound from below.
    fn deduce(
        &self,
        state: &mut Propagator,
        mut costs: Vec<f64>,
        multipliers: &[f64],
        bound: f64,
    ) -> Verdict {
        let mut room = bound;
        let mut size = bound.abs() + costs.iter().map(|cost| cost.abs()).sum::<f64>();
        let rows = self.simplex.rows.iter().zip(&self.simplex.bounds[costs.len()..]);
        for ((entries, ends), &multiplier) in rows.zip(multipliers).filter(|row| *row.1 != 0.0) {
            entries.iter().for_each(|&(variable, entry)| costs[variable] -= multiplier * entry);
            room -= multiplier * ends[usize::from(multiplier < 0.0)];
            size += multiplier.abs() * entries.len() as f64;
            state.work += 4 + entries.len() as u64;
        }
        state.work += 8 * costs.len() as u64;
        room += MARGIN * size - costs.iter().map(|cost| cost.min(0.0)).sum::<f64>();
        let costly = |variable: usize| Literal::new(variable, costs[variable] > 0.0);
        let price = |literal: &Literal| costs[literal.variable()].abs();
        let all = (0..costs.len()).map(costly);
        let mut causes: Vec<_> = all.clone().filter(|it| state.holds(*it) && price(it) > 0.0).collect();
        room -= causes.iter().map(price).sum::<f64>();
        if room < 0.0 {
            // The latest causes are left out first, as long as the others suffice, so that the search jumps far back.
            causes.sort_by_key(|cause| u32::MAX - state.origins[cause.variable()].level);
            causes.retain(|cause| {
                let is_needed = room + price(cause) >= 0.0;
                room += if is_needed { 0.0 } else { price(cause) };
                is_needed
            });
            return Verdict::Conflict(state.add_list(causes));
        }
        let too_dear: Vec<_> =
            all.filter(|it| price(it) > room && state.value(it.variable()).is_none()).collect();
        if !too_dear.is_empty() {
            let reason = state.add_list(causes);
            too_dear.into_iter().for_each(|literal| state.assign(!literal, reason));
        }
        Verdict::Solved
    }

    /// The open variable with a fraction that promises to raise the bound most on both sides, with the value to try.
    pub fn branch(&mut self, state: &Propagator, random: &mut Random) -> Option<Literal> {
        let mut best = None;
        for (variable, &fraction) in self.fractions().iter().enumerate() {
            if fraction.min(1.0 - fraction) > 10.0 * TOLERANCE && state.value(variable).is_none() {
                let rate = |value| self.pseudo_costs[variable].mean(value).or(self.of_all.mean(value));
                let gain = |value, distance: f64| (rate(value).unwrap_or(1.0) * distance).max(TOLERANCE);
                let promise = gain(false, fraction) * gain(true, 1.0 - fraction);
                if best.is_none_or(|(most, _)| promise > most) {
                    best = Some((promise, variable));
                }
            }
        }
        let (_, variable) = best?;
        let fraction = self.fractions()[variable];
        let value = fraction > 0.6 * random.uniform();
        let literal = Literal::new(variable, value);
        self.branch = Some((literal, (fraction - f64::from(value)).abs(), self.simplex.objective()));
        Some(literal)
    }
}
