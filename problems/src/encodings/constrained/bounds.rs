//! Bounds that the rows give to variables that have none of their own.

use super::envelope::{limit, slopes};
use super::model::{Constraint, Domain, Model};
use lehr_model::energy::Bit;

/// A bound beyond this is as good as none.
pub const LARGEST_VALUE: f64 = i32::MAX as f64;
/// Passes over the rows go on while they find bounds, until they have read this many terms and made the fewest.
const MOST_READ: usize = 100_000_000;
const FEWEST_PASSES: usize = 8;
/// A bound gives way by this share of the sizes that it was worked out from.
const MARGIN: f64 = 1e-13;

pub struct Bounds {
    /// The lowest and the highest value of each variable.
    pub ends: Vec<[f64; 2]>,
    /// Whether some integer has lost values that are valid, but no better than one that it has kept.
    pub is_truncated: bool,
}

/// A variable that a row holds as a term by itself, with the range of that row's other terms.
struct Appearance {
    variable: usize,
    coefficient: f64,
    others: [f64; 2],
    margin: f64,
}

impl Appearance {
    /// Where the row's bound on this `side` of the variable lies, if the other terms leave it the most room, and
    /// if they leave it the least.
    fn extremes(&self, constraint: &Constraint, side: usize) -> Option<[f64; 2]> {
        let bound = limit(constraint, self.coefficient, side)?;
        let [one, other] = self.others.map(|sum| (bound - sum) / self.coefficient);
        let margin = (self.margin + MARGIN * bound.abs()) / self.coefficient.abs();
        let ends = [one.min(other) - margin, one.max(other) + margin];
        Some([ends[side], ends[1 - side]])
    }
}

impl Bounds {
    /// An integer keeps each bound that it was given. The variables of `reals` are narrowed as far as can be.
    pub fn of(model: &Model<Domain>, reals: &[usize]) -> Self {
        let ends: Vec<_> = model.domains.iter().map(|domain| domain.ends()).collect();
        let is_missing = |(ends, domain): (&[f64; 2], &Domain)| {
            ends.map(|end| end.abs() > LARGEST_VALUE && !domain.is_real())
        };
        let mut open: Vec<_> = ends.iter().zip(&model.domains).map(is_missing).collect();
        reals.iter().for_each(|&variable| open[variable] = [true; 2]);
        let mut bounds = Self { ends, is_truncated: false };
        let size: usize = model.constraints.iter().map(|it| it.sum.terms().len() + 1).sum();
        if open.iter().flatten().any(|&open| open) {
            let slopes = slopes(model);
            for _ in 0..FEWEST_PASSES.max(MOST_READ / (size + open.len()) / 2) {
                if !bounds.follow_rows(model, &open) && !bounds.follow_costs(model, &open, &slopes) {
                    break;
                }
            }
        }
        bounds
    }

    /// Drops the values that break a row whatever the other variables do. Returns whether a bound is new.
    fn follow_rows(&mut self, model: &Model<Domain>, open: &[[bool; 2]]) -> bool {
        let mut has_news = false;
        for constraint in &model.constraints {
            for appearance in self.appearances(constraint, open) {
                for side in (0..2).filter(|&side| open[appearance.variable][side]) {
                    if let Some([loosest, _]) = appearance.extremes(constraint, side) {
                        let is_real = model.domains[appearance.variable].is_real();
                        let whole = if side == 0 { loosest.ceil() } else { loosest.floor() };
                        has_news |=
                            self.narrow(appearance.variable, side, if is_real { loosest } else { whole });
                    }
                }
            }
        }
        has_news
    }

    /// A variable that gains nothing by rising need go no higher than any row can ask of it, and likewise the other
    /// way. Returns whether a bound is new.
    fn follow_costs(&mut self, model: &Model<Domain>, open: &[[bool; 2]], slopes: &[Option<f64>]) -> bool {
        // The most that is asked of each variable from below, and the least that it is allowed from above.
        let mut asked = self.ends.clone();
        for constraint in &model.constraints {
            for appearance in self.appearances(constraint, open) {
                let [from_below, from_above] = &mut asked[appearance.variable];
                appearance.extremes(constraint, 0).inspect(|it| *from_below = from_below.max(it[1]));
                appearance.extremes(constraint, 1).inspect(|it| *from_above = from_above.min(it[1]));
            }
        }
        let mut has_news = false;
        for (variable, slope) in
            slopes.iter().enumerate().filter_map(|(variable, &slope)| Some((variable, slope?)))
        {
            let is_real = model.domains[variable].is_real();
            for side in
                [1, 0].into_iter().filter(|&side| open[variable][side] && [slope <= 0.0, slope >= 0.0][side])
            {
                let end = asked[variable][1 - side];
                if is_real && end.is_finite() {
                    has_news |= self.narrow(variable, side, end);
                } else if self.ends[variable][side].abs() > LARGEST_VALUE && end.abs() <= LARGEST_VALUE {
                    has_news |= self.narrow(variable, side, if side == 0 { end.floor() } else { end.ceil() });
                    self.is_truncated = true;
                } else {
                    continue;
                }
                // The other side was worked out for the values that have just gone.
                break;
            }
        }
        has_news
    }

    /// Draws one end in, but not past the other. Returns whether that end was as good as none.
    fn narrow(&mut self, variable: usize, side: usize, end: f64) -> bool {
        let [least, most] = self.ends[variable];
        let old = self.ends[variable][side];
        let new = if end.is_finite() { end.max(least).min(most) } else { old };
        self.ends[variable][side] = new;
        (old.is_infinite() && new.is_finite()) || (old.abs() > LARGEST_VALUE && new.abs() <= LARGEST_VALUE)
    }

    /// The variables of a row that have an open side.
    fn appearances(&self, constraint: &Constraint, open: &[[bool; 2]]) -> Vec<Appearance> {
        let reaches: Vec<_> =
            constraint.sum.terms().map(|(weight, factors)| self.reach(weight, factors)).collect();
        let size: f64 = reaches.iter().flatten().filter(|end| end.is_finite()).map(|end| end.abs()).sum();
        // The sum of the terms before each, and after it, so that no infinite term has to be taken away again.
        let add = |sum: &mut [f64; 2], reach: &[f64; 2]| {
            Some(std::mem::replace(sum, [sum[0] + reach[0], sum[1] + reach[1]]))
        };
        let after: Vec<_> = reaches.iter().rev().scan([0.0; 2], add).collect();
        let others = reaches.iter().scan([0.0; 2], add).zip(after.into_iter().rev());
        let appearances =
            constraint.sum.terms().zip(others).filter_map(|((coefficient, factors), (before, after))| {
                let [Bit { unit, negated: false }] = *factors else { return None };
                let others = [0, 1].map(|side| before[side] + after[side]);
                let appearance =
                    Appearance { variable: unit as usize, coefficient, others, margin: MARGIN * size };
                (coefficient != 0.0 && open[unit as usize] != [false; 2]).then_some(appearance)
            });
        appearances.collect()
    }

    /// The lowest and the highest value of a term.
    fn reach(&self, coefficient: f64, factors: &[Bit]) -> [f64; 2] {
        let times = |one: f64, other: f64| if one == 0.0 || other == 0.0 { 0.0 } else { one * other };
        let reach = factors.iter().fold([1.0_f64; 2], |reach, factor| {
            let ends =
                self.ends[factor.unit as usize].map(|end| if factor.negated { 1.0 - end } else { end });
            let corners = [0, 1, 2, 3].map(|corner| times(reach[corner / 2], ends[corner % 2]));
            [
                corners.into_iter().fold(f64::INFINITY, f64::min),
                corners.into_iter().fold(f64::NEG_INFINITY, f64::max),
            ]
        });
        let is_square = matches!(factors, [one, other] if one == other);
        let [one, other] =
            [if is_square { reach[0].max(0.0) } else { reach[0] }, reach[1]].map(|it| times(coefficient, it));
        [one.min(other), one.max(other)]
    }
}
