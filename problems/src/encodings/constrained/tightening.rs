//! Makes the coefficients of a row small without changing which states keep it.
//!
//! A big-M coefficient would otherwise crowd the others out of the engines' sums, prices and penalties.

use super::scale::UNBOUNDED;
use lehr_model::rows::{MAX_ROW_SIZE, Row};
use num_integer::Integer;

/// Large coefficients are shrunk once their common factor is this many times the range of all the smaller ones.
const WIDE_GAP: i128 = 32;

/// `least <= sum coefficient * unit <= most`, in the steps of a [`Scale`](super::scale::Scale).
pub struct WideRow {
    /// Each unit with its coefficient. Those of a repeated unit add up.
    pub terms: Vec<(u32, i128)>,
    pub least: i128,
    pub most: i128,
}

impl WideRow {
    /// The row for the engines. Every state that keeps this row keeps that one. The converse fails only if the
    /// tightened row still needs more than 53 bits, and then only within the rounding of its coefficients.
    pub fn tightened(mut self) -> Row {
        self.merge_repeats();
        // A cap can spoil the common factor of the large coefficients, and it can also give them one.
        self.close_gaps();
        self.divide_out_factor();
        self.cap_coefficients();
        self.close_gaps();
        self.divide_out_factor();
        self.terms.sort_by_key(|term| term.0);
        let size: i128 = self.terms.iter().map(|term| term.1.abs()).sum();
        let most_size = MAX_ROW_SIZE as i128;
        self.divided_by(if size <= most_size { 1 } else { 2 * size / most_size + 1 })
    }

    fn divide_out_factor(&mut self) {
        let factor = self.terms.iter().fold(0, |factor, term| term.1.gcd(&factor)).max(1);
        self.terms.iter_mut().for_each(|term| term.1 /= factor);
        self.least = Integer::div_ceil(&self.least, &factor);
        self.most = self.most.div_euclid(factor);
    }

    fn merge_repeats(&mut self) {
        self.terms.sort_by_key(|term| term.0);
        let sum = |same: &[(u32, i128)]| (same[0].0, same.iter().map(|term| term.1).sum());
        self.terms = self.terms.chunk_by(|one, next| one.0 == next.0).map(sum).collect();
        self.terms.retain(|term| term.1 != 0);
    }

    /// In an inequality, a coefficient need be no larger than the most by which the row can be broken.
    fn cap_coefficients(&mut self) {
        let [lowest, highest] = reach(self.terms.iter().map(|term| term.1));
        let shortfall = self.least - lowest;
        let excess = highest - self.most;
        if (shortfall > 0) == (excess > 0) {
            return;
        }
        let cap = shortfall.max(excess);
        self.terms.iter_mut().for_each(|term| term.1 = term.1.clamp(-cap, cap));
        let [lowest, highest] = reach(self.terms.iter().map(|term| term.1));
        [self.least, self.most] =
            if excess > 0 { [-UNBOUNDED, highest - excess] } else { [lowest + shortfall, UNBOUNDED] };
    }

    /// Leaves each bound at most one step beyond the sums that can be.
    fn draw_bounds_in(&mut self) {
        let [lowest, highest] = reach(self.terms.iter().map(|term| term.1));
        self.least = self.least.clamp(lowest, highest + 1);
        self.most = self.most.clamp(lowest - 1, highest);
    }

    fn close_gaps(&mut self) {
        self.draw_bounds_in();
        self.terms.sort_by_key(|term| term.1.abs());
        while let Some((smaller, factor)) = self.lowest_gap() {
            self.close_gap(smaller, factor);
        }
    }

    /// The number of terms below the lowest wide gap, and the common factor of those above it. The terms are in
    /// order of size.
    fn lowest_gap(&self) -> Option<(usize, i128)> {
        let mut range_below: i128 = self.terms.iter().map(|term| term.1.abs()).sum();
        let mut factor = 0;
        let mut gap = None;
        for (place, term) in self.terms.iter().enumerate().skip(1).rev() {
            factor = term.1.gcd(&factor);
            range_below -= term.1.abs();
            if factor <= WIDE_GAP {
                break;
            } else if factor / WIDE_GAP > range_below {
                gap = Some((place, factor));
            }
        }
        gap
    }

    /// The `smaller` terms can never make up for one `factor` of the others, so any factor that is beyond their
    /// range puts the sums in the same order.
    fn close_gap(&mut self, smaller: usize, factor: i128) {
        let [lowest, highest] = reach(self.terms[..smaller].iter().map(|term| term.1));
        let range = highest - lowest;
        let new_factor = 2 * range;
        self.terms[smaller..].iter_mut().for_each(|term| term.1 = term.1 / factor * new_factor);
        let (multiples, rest) = (self.least - lowest).div_mod_floor(&factor);
        self.least = lowest + multiples * new_factor + if rest > range { new_factor } else { rest };
        let (multiples, rest) = (self.most - lowest).div_mod_floor(&factor);
        self.most = lowest + multiples * new_factor + rest.min(range);
    }

    /// Rounds each coefficient to the nearest multiple of `divisor`, and widens the bounds by what that changes.
    fn divided_by(self, divisor: i128) -> Row {
        let quotient = |coefficient: i128| (coefficient + divisor / 2).div_euclid(divisor);
        let [loss, gain] = reach(self.terms.iter().map(|term| quotient(term.1) * divisor - term.1));
        let bounds =
            [Integer::div_ceil(&(self.least + loss), &divisor), (self.most + gain).div_euclid(divisor)];
        let terms = self.terms.iter().map(|&(unit, coefficient)| (unit, quotient(coefficient) as i64));
        Row::reduced(terms.filter(|term| term.1 != 0).collect(), bounds.map(|bound| bound as i64))
    }
}

/// A row such as `x + y + z <= M open` as one row for each of `x`, `y` and `z`, which tells the search what each of
/// them costs. None unless just one unit keeps the row by itself, and the row otherwise needs every other unit.
pub fn implications(row: &Row) -> Option<Vec<Row>> {
    let [lowest, highest] = row.reach();
    let (sign, needed) = match (row.least > lowest, row.most < highest) {
        (true, false) => (1, row.least - lowest),
        (false, true) => (-1, highest - row.most),
        _ => return None,
    };
    let (switches, others): (Vec<_>, Vec<_>) = row.terms.iter().partition(|term| term.1.abs() >= needed);
    let [switch] = switches[..] else { return None };
    let sizes = others.iter().map(|term: &(u32, i64)| term.1.abs());
    let spare = sizes.clone().sum::<i64>() - needed;
    let one_helps = |&other: &(u32, i64)| {
        let mut terms = [switch, other].map(|(unit, coefficient)| (unit, sign * coefficient.signum()));
        terms.sort_unstable();
        let negated = terms.iter().filter(|term| term.1 < 0).count() as i64;
        Row::reduced(terms.into(), [1 - negated, i64::MAX])
    };
    (0..sizes.min()?).contains(&spare).then(|| others.iter().map(one_helps).collect())
}

/// The lowest and the highest sum of any of these coefficients.
fn reach(coefficients: impl Iterator<Item = i128>) -> [i128; 2] {
    coefficients.fold([0, 0], |[lowest, highest], next| [lowest + next.min(0), highest + next.max(0)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn tightened_and_split_rows_keep_the_same_states() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut splits = 0;
        for case in 0..20_000 {
            let mut coefficient =
                || rng.random_range(-5..=5) * [1, 1, 1000, 10i128.pow(18)][rng.random_range(0..4)];
            let terms: Vec<_> = (0..4).map(|unit| (unit, coefficient())).collect();
            let sum =
                |state: u32| terms.iter().map(|term| term.1 * i128::from(state >> term.0 & 1)).sum::<i128>();
            let [one, other] = [0; 2].map(|_| sum(rng.random_range(0..16)) + rng.random_range(-1..=1));
            let [least, most] = [[-UNBOUNDED, one], [one, UNBOUNDED], [one, one], [one, other]][case % 4];
            let row = WideRow { terms: terms.clone(), least, most }.tightened();
            let pairs = implications(&row);
            splits += usize::from(pairs.is_some());
            for state in 0..16 {
                let holds = |row: &Row| {
                    let sum = row.terms.iter().map(|term| term.1 * i64::from(state >> term.0 & 1)).sum();
                    (row.least..=row.most).contains(&sum)
                };
                assert_eq!(holds(&row), (least..=most).contains(&sum(state)), "{terms:?}, {least}, {most}");
                assert!(pairs.as_ref().is_none_or(|pairs| pairs.iter().all(holds) == holds(&row)), "{row:?}");
            }
        }
        assert!(splits > 100, "{splits}");
    }
}
