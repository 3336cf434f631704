//! The pairwise form of rows: a square for each, with slack bits where it leaves room.
//!
//! Let `d` be a row's sum, less its lower bound and its slack. An equality costs `d^2` penalties. Any other row
//! costs `d (d - 1) / 2`, which is free for two values of `d`, so a row such as `x + y <= 1` needs no slack.

use super::limits::check_size;
use super::one_hot::pairs;
use lehr_model::energy::Energy;
use lehr_model::rows::{Integer, Product, Row, Rows};

/// Larger coefficients are scaled down to this and rounded, since their squares would crowd out the objective.
const LARGEST_COEFFICIENT: i64 = 4096;

pub struct Penalties {
    rows: Vec<(Row, Integer)>,
    /// The number of units, including the slack bits, which come last.
    pub units: usize,
}

impl Penalties {
    pub fn new(rows: &Rows, mut units: usize) -> Self {
        let rows = rows.rows.iter().map(coarse).chain(rows.products.iter().flat_map(Product::rows));
        let with_slack = |row: Row| {
            let slack = Integer { first: units as u32, span: (row.most - row.least - 1).max(0) as u64 };
            units += slack.units().len();
            (row, slack)
        };
        Self { rows: rows.map(with_slack).collect(), units }
    }

    pub fn check_size(&self, other_terms: usize) -> Result<(), String> {
        let lengths = self.rows.iter().map(|(row, slack)| row.terms.len() + slack.units().len());
        let terms = lengths.map(|length| length * (length + 1) / 2).fold(other_terms, usize::saturating_add);
        check_size(self.units, terms)
    }

    pub fn add_to(&self, energy: &mut Energy, penalty: f64) {
        for (row, slack) in &self.rows {
            let digits = slack.units().map(|unit| (unit, -(slack.place_value(unit) as i64)));
            let terms: Vec<_> =
                row.terms.iter().copied().chain(digits).map(|(unit, a)| (unit, a as f64)).collect();
            // Either cost is a multiple of the square of the sum's distance from this middle, and a constant.
            let (weight, middle) = match row.most > row.least {
                true => (penalty / 2.0, row.least as f64 + 0.5),
                false => (penalty, row.least as f64),
            };
            terms.iter().for_each(|&(unit, a)| energy.add_bit(unit.into(), weight * a * (a - 2.0 * middle)));
            for ((x, a), (y, b)) in pairs(0..terms.len()).map(|(one, other)| (terms[one], terms[other])) {
                energy.add_bit_pair(x.into(), y.into(), 2.0 * weight * a * b);
            }
        }
    }

    /// The penalties that a state of all units pays.
    pub fn count(&self, on: &[bool]) -> f64 {
        let of_row = |(row, slack): &(Row, Integer)| {
            let sum: i64 = row.terms.iter().filter(|term| on[term.0 as usize]).map(|term| term.1).sum();
            let distance = (sum - row.least - slack.value(on) as i64) as f64;
            if row.most > row.least { distance * (distance - 1.0) / 2.0 } else { distance * distance }
        };
        self.rows.iter().map(of_row).sum()
    }

    /// Adds the slack bits that suit the other units best.
    pub fn with_slack(&self, mut on: Vec<bool>) -> Vec<bool> {
        for (row, slack) in &self.rows {
            let sum: i64 = row.terms.iter().filter(|term| on[term.0 as usize]).map(|term| term.1).sum();
            on.extend(
                slack.digits((sum - row.least).clamp(0, slack.span as i64) as u64).map(|digit| digit.1),
            );
        }
        on
    }
}

fn coarse(row: &Row) -> Row {
    let largest = row.terms.iter().map(|term| term.1.abs()).max().unwrap_or(0);
    if largest <= LARGEST_COEFFICIENT {
        return row.clone();
    }
    let scaled = |whole: i64| (whole as f64 / largest as f64 * LARGEST_COEFFICIENT as f64).round() as i64;
    let terms = row.terms.iter().map(|&(unit, whole)| (unit, scaled(whole))).filter(|term| term.1 != 0);
    // A side that the row leaves open stays open, however its coefficients round.
    let [lowest, highest] = row.reach();
    let least = if row.least > lowest { scaled(row.least) } else { i64::MIN };
    let most = if row.most < highest { scaled(row.most) } else { i64::MAX };
    Row::reduced(terms.collect(), [least, most])
}
