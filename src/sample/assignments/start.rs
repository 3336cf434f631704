//! Finds a valid assignment for a chain to begin at, with no regard to the objective.

use super::factors::{Factors, nth_value, span};
use super::state::State;
use crate::progress::Progress;
use lehr_engine::Random;

/// The search gives up after so many steps, and so many more for each variable and row.
const LEAST_STEPS: usize = 1_000_000;
const STEPS_AN_ITEM: usize = 200;
/// The share of steps that take any repair and not the best, as in WalkSAT.
const NOISE: f64 = 0.3;
/// The share that give any value to any variable of a broken row, since no single change need help a product.
const SHAKES: f64 = 0.02;
const STEPS_A_CHECK: usize = 4096;

/// Any assignment that keeps the clamps, and is a permutation if it has to be. It may break rows.
pub fn random_values(factors: &Factors, random: &mut Random) -> Vec<i32> {
    let mut values: Vec<_> = factors.domains.iter().map(|domain| domain.lowest()).collect();
    for &variable in &factors.free {
        values[variable] = if factors.is_permutation { -1 } else { random_value(factors, variable, random) };
    }
    if factors.is_permutation {
        let mut unused: Vec<_> = (0..values.len() as i32).filter(|value| !values.contains(value)).collect();
        random.shuffle(&mut unused);
        factors.free.iter().zip(unused).for_each(|(&variable, value)| values[variable] = value);
    }
    values
}

/// A user's start with the clamps put in. A permutation that this spoils gives way to a random one.
pub fn given_values(factors: &Factors, start: &[i32], random: &mut Random) -> Vec<i32> {
    let mut values: Vec<_> = factors.domains.iter().map(|domain| domain.lowest()).collect();
    factors.free.iter().for_each(|&variable| values[variable] = start[variable]);
    let is_spoilt = factors.is_permutation && factors.problem.score(&values).objective.is_none();
    if is_spoilt { random_values(factors, random) } else { values }
}

fn random_value(factors: &Factors, variable: usize, random: &mut Random) -> i32 {
    let domain = factors.domains[variable];
    nth_value(domain, random.below(span(domain) as usize + 1) as i64)
}

/// Repairs broken rows until there are none. None if that takes too long, or the work is cancelled.
pub fn repaired<'a>(
    factors: &'a Factors<'a>,
    values: Vec<i32>,
    random: &mut Random,
    progress: &dyn Progress,
) -> Option<State<'a>> {
    let mut state = State::new(factors, values);
    let mut repairs = Vec::new();
    let mut last_changed = None;
    for step in 1..LEAST_STEPS + STEPS_AN_ITEM * (factors.free.len() + factors.rows.len()) {
        if state.broken_rows() == 0 {
            return Some(state);
        }
        let window = state.random_window(random);
        let variables = &factors.rows[window.row].variables;
        if variables.is_empty() || (step % STEPS_A_CHECK == 0 && progress.cancelled()) {
            break;
        }
        state.list_repairs(window, |variable| Some(variable) != last_changed, &mut repairs);
        let chance = random.uniform();
        let considered = match repairs.len() {
            count if chance < NOISE && count > 0 => &repairs[random.below(count)..][..1],
            _ => &repairs[..],
        };
        let costs =
            considered.iter().map(|repair| (state.violation_change(repair.variable, repair.to), repair));
        let (variable, to) = match costs.min_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((_, best)) if chance >= SHAKES => (best.variable, best.to),
            _ => {
                let variable = variables[random.below(variables.len())];
                (variable, random_value(factors, variable, random))
            }
        };
        state.set(variable, to);
        last_changed = Some(variable);
    }
    None
}
