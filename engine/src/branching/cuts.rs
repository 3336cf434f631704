//! Rows that every solution keeps and the relaxation's optimum breaks. They bring its bound closer to the truth.
//!
//! Each is the mixed-integer rounding of one row, in whole numbers, so it is exact.

use super::program::{Program, capped};
use super::propagator::Propagator;
use super::relaxation::{MOST_ROWS, Relaxation, Verdict};
use crate::random::Random;
use lehr_model::rows::Row;

const MOST_ROUNDS: usize = 30;
/// All rounds may take this many nominal nanoseconds.
const MOST_WORK: u64 = 80_000_000;
/// The nominal nanoseconds to round one term.
const ROUNDING: usize = 15;
/// A cut is worth its row if it lies this far from the optimum.
const LEAST_DEPTH: f64 = 0.01;
/// A value this close to 0 or 1 is no fraction, and a sum this close to a bound is at it.
const NEAR: f64 = 1e-4;
/// So many of the fractions in a row are tried as divisors, and from their other bound.
const MOST_TRIED: usize = 8;
/// Rows with a larger coefficient give no cuts, whose sums could otherwise stop being exact.
const LARGEST_COEFFICIENT: i64 = 1 << 28;

/// Adds cuts in rounds, and keeps those that the last optimum lies on.
pub fn strengthen(program: &mut Program) {
    if !program.rows.iter().any(is_uneven) {
        return;
    }
    let own = program.rows.len();
    let mut work = 0;
    let mut kept = own;
    for round in 0..=MOST_ROUNDS {
        let Some(mut relaxation) = Relaxation::new(program, &mut Random::new(0, 0)) else { break };
        let mut state = Propagator::new(program);
        if !matches!(relaxation.judge(&mut state, None, MOST_WORK.saturating_sub(work)), Verdict::Solved) {
            break;
        }
        work += state.work;
        let fractions = relaxation.fractions();
        let mut cuts = program.rows.split_off(own);
        cuts.retain(|cut| sum(&cut.terms, fractions) > cut.most as f64 - NEAR);
        program.rows.append(&mut cuts);
        kept = program.rows.len();
        for row in program.rows[..own].iter().filter(|row| round < MOST_ROUNDS && is_uneven(row)) {
            cuts.extend([1, -1].into_iter().filter_map(|sign| deepest_cut(row, sign, fractions, &mut work)));
        }
        cuts.truncate(MOST_ROWS - kept);
        if cuts.is_empty() {
            break;
        }
        program.rows.append(&mut cuts);
    }
    program.rows.truncate(kept);
}

/// Whether rounding can gain anything from a row.
fn is_uneven(row: &Row) -> bool {
    (2..=LARGEST_COEFFICIENT).contains(&row.terms.iter().map(|term| term.1.abs()).max().unwrap_or(0))
}

fn sum(terms: &[(u32, i64)], fractions: &[f64]) -> f64 {
    terms.iter().map(|&(variable, whole)| whole as f64 * fractions[variable as usize]).sum()
}

/// The best cut from the row's upper bound if `sign` is 1, and from its lower one if that is -1.
fn deepest_cut(row: &Row, sign: i64, fractions: &[f64], work: &mut u64) -> Option<Row> {
    let terms: Vec<_> = row.terms.iter().map(|&(variable, whole)| (variable, sign * whole)).collect();
    let most = if sign > 0 { row.most } else { -row.least };
    let fraction = |place: usize| fractions[terms[place].0 as usize];
    let is_fraction = |&place: &usize| (NEAR..1.0 - NEAR).contains(&fraction(place));
    let tried: Vec<_> = (0..terms.len()).filter(is_fraction).take(MOST_TRIED).collect();
    let binds = most < if sign > 0 { row.reach()[1] } else { -row.reach()[0] };
    (binds && !tried.is_empty() && *work < MOST_WORK).then_some(())?;
    *work += (ROUNDING * terms.len() * (tried.len() + 1).pow(2)) as u64;
    let mut deepest = (LEAST_DEPTH, None);
    for other_way in tried.iter().copied().map(Some).chain([None]) {
        let from_above: Vec<_> =
            (0..terms.len()).map(|at| (fraction(at) > 0.5) != (other_way == Some(at))).collect();
        let sizes = terms.iter().map(|term| term.1.abs());
        for divisor in tried.iter().map(|&place| terms[place].1.abs()).chain(sizes.max()) {
            let (cut, bound) = rounded(&terms, most, &from_above, divisor);
            let length = cut.iter().map(|term| (term.1 * term.1) as f64).sum::<f64>().sqrt();
            let depth = (sum(&cut, fractions) - bound as f64) / length.max(1.0);
            if depth > deepest.0 {
                deepest = (depth, Some((cut, bound)));
            }
        }
    }
    deepest.1.filter(|cut| !cut.0.is_empty()).map(|(cut, bound)| capped(Row::reduced(cut, [i64::MIN, bound])))
}

/// The rounding of `sum terms <= most` by a divisor, with the variables that are `from_above` counted down from 1.
fn rounded(terms: &[(u32, i64)], most: i64, from_above: &[bool], divisor: i64) -> (Vec<(u32, i64)>, i64) {
    let both = || terms.iter().zip(from_above);
    let room = most - both().map(|(term, &above)| term.1 * i64::from(above)).sum::<i64>();
    let rest = room.rem_euclid(divisor);
    let round =
        |whole: i64| (divisor - rest) * whole.div_euclid(divisor) + (whole.rem_euclid(divisor) - rest).max(0);
    let mut bound = round(room);
    let mut cut = Vec::new();
    for (&(variable, whole), &above) in both() {
        let coefficient = if above { -round(-whole) } else { round(whole) };
        bound += coefficient * i64::from(above);
        cut.extend((coefficient != 0).then_some((variable, coefficient)));
    }
    (cut, bound)
}
