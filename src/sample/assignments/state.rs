//! An assignment with the sums of its rows, and the changes that would help a broken row.

use super::factors::{Factors, span, stride};
use lehr_engine::Random;

/// A repair looks at up to so many neighbouring variables of a row, so that a long row costs no more.
const WINDOW: usize = 32;
/// A repair that satisfies its row is chosen so many times as often as one that only helps it.
const FULL_REPAIR_ODDS: usize = 16;

/// A broken row, and the place among its variables at which a repair begins to look.
#[derive(Clone, Copy)]
pub struct Window {
    pub row: usize,
    first: usize,
}

/// A new value for a variable, which moves the sum of a broken row towards its bounds.
#[derive(Clone, Copy)]
pub struct Repair {
    pub variable: usize,
    pub to: i32,
    /// How often it is chosen, beside the other repairs of its window.
    pub odds: usize,
}

#[derive(Clone)]
pub struct State<'a> {
    pub factors: &'a Factors<'a>,
    pub values: Vec<i32>,
    sums: Vec<f64>,
    /// The broken rows, in any order.
    broken: Vec<usize>,
    /// The place of each row in `broken`.
    places: Vec<Option<usize>>,
}

impl<'a> State<'a> {
    pub fn new(factors: &'a Factors<'a>, values: Vec<i32>) -> Self {
        let sums = (factors.rows.iter())
            .map(|row| row.terms.iter().map(|term| factors.evaluate(term, |variable| values[variable])).sum())
            .collect();
        let places = vec![None; factors.rows.len()];
        let mut state = Self { factors, values, sums, broken: Vec::new(), places };
        (0..factors.rows.len()).for_each(|row| state.judge(row));
        state
    }

    pub fn broken_rows(&self) -> usize {
        self.broken.len()
    }

    fn is_broken(&self, row: usize) -> bool {
        self.places[row].is_some()
    }

    pub fn set(&mut self, variable: usize, to: i32) {
        let entries = &self.factors.entries[variable];
        for entry in entries {
            self.sums[entry.row] += self.factors.sum_change(entry, &self.values, variable, to);
        }
        self.values[variable] = to;
        entries.iter().for_each(|entry| self.judge(entry.row));
    }

    /// Enters a row among the broken ones, or takes it out.
    #[inline]
    fn judge(&mut self, row: usize) {
        match (self.factors.rows[row].holds(self.sums[row], &self.values), self.places[row]) {
            (false, None) => {
                self.places[row] = Some(self.broken.len());
                self.broken.push(row);
            }
            (true, Some(place)) => {
                self.broken.swap_remove(place);
                self.places[row] = None;
                if let Some(&moved) = self.broken.get(place) {
                    self.places[moved] = Some(place);
                }
            }
            _ => {}
        }
    }

    /// How much further the rows would be from their bounds if a variable took another value, each in its own scale.
    pub fn violation_change(&self, variable: usize, to: i32) -> f64 {
        let changes = self.factors.entries[variable].iter().map(|entry| {
            let row = &self.factors.rows[entry.row];
            let before = self.sums[entry.row];
            let after = before + self.factors.sum_change(entry, &self.values, variable, to);
            (row.shortfall(after).abs() - row.shortfall(before).abs()) / row.scale
        });
        changes.sum()
    }

    /// A window at a random place in a random broken row. At least one row must be broken.
    pub fn random_window(&self, random: &mut Random) -> Window {
        let row = self.broken[random.below(self.broken.len())];
        Window { row, first: random.below(self.factors.rows[row].variables.len()) }
    }

    fn broken_rows_of(&self, variable: usize) -> impl Iterator<Item = usize> {
        self.factors.entries[variable].iter().map(|entry| entry.row).filter(|&row| self.is_broken(row))
    }

    /// A random one among the windows of broken rows that hold a variable, if there are any.
    pub fn random_window_with(&self, variable: usize, random: &mut Random) -> Option<Window> {
        let row = self.broken_rows_of(variable).nth(random.below(self.broken_rows_of(variable).count()))?;
        let variables = &self.factors.rows[row].variables;
        let place = variables.partition_point(|&other| other < variable);
        let first = (place + variables.len() - random.below(variables.len().min(WINDOW))) % variables.len();
        Some(Window { row, first })
    }

    /// The chance of a window in [`Self::random_window`], over its chance in [`Self::random_window_with`].
    pub fn window_odds(&self, window: Window, variable: usize) -> f64 {
        let length = self.factors.rows[window.row].variables.len();
        (self.broken_rows_of(variable).count() * length.min(WINDOW)) as f64
            / (self.broken.len() * length) as f64
    }

    /// Lists the repairs of a window by the variables that `may_change`: a single stride, and for an integer also the
    /// leap that would bring a linear row nearest to its bound.
    pub fn list_repairs(
        &self,
        window: Window,
        may_change: impl Fn(usize) -> bool,
        repairs: &mut Vec<Repair>,
    ) {
        let row = &self.factors.rows[window.row];
        let sum = self.sums[window.row];
        let shortfall = row.shortfall(sum);
        let (before, after) = row.variables.split_at(window.first);
        repairs.clear();
        for &variable in after.iter().chain(before).take(WINDOW).filter(|&&variable| may_change(variable)) {
            let entries = &self.factors.entries[variable];
            let entry = &entries[entries.partition_point(|entry| entry.row < window.row)];
            let domain = self.factors.domains[variable];
            let [lowest, highest] = domain.ends().map(i64::from);
            let from = i64::from(self.values[variable]);
            let gain = |to: i64| self.factors.sum_change(entry, &self.values, variable, to as i32);
            let mut offer = |to: i64, gain: f64| {
                let odds = if row.may_hold(sum + gain, sum + gain) { FULL_REPAIR_ODDS } else { 1 };
                repairs.push(Repair { variable, to: to as i32, odds });
            };
            for step in [-stride(domain), stride(domain)] {
                let slope = if (lowest..=highest).contains(&(from + step)) { gain(from + step) } else { 0.0 };
                if slope * shortfall <= 0.0 {
                    continue;
                }
                offer(from + step, slope);
                let strides = ((shortfall / slope).round() as i64).clamp(1, span(domain));
                let leap = (from + strides * step).clamp(lowest, highest);
                if leap != from + step {
                    offer(leap, gain(leap));
                }
            }
        }
    }
}
