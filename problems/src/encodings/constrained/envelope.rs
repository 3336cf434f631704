//! Real variables that only follow sums, as a makespan follows the loads of its machines.
//!
//! If a variable gains nothing by being high, it does best at the highest of its bounds from below, and likewise the
//! other way. That value is known once those bounds hold no other real variable that is unknown.

use super::model::{Constraint, Domain, Model, Refusal};

const ADVICE: &str = "lehr does not search real variables, so use a MIP solver, or declare it an integer";

/// A real variable that stands at the tightest of its bounds on one side.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    pub variable: usize,
    /// 0 if those are its bounds from below, and 1 if from above.
    pub side: usize,
    /// The constraints that bound it on that side, each with its coefficient there.
    pub rows: Vec<(usize, f64)>,
}

/// The bound of a constraint that holds a variable with this coefficient in on one side: 0 for below, 1 for above.
pub fn limit(constraint: &Constraint, coefficient: f64, side: usize) -> Option<f64> {
    Some(constraint.bounds[if coefficient > 0.0 { side } else { 1 - side }]).filter(|bound| bound.is_finite())
}

/// What each variable adds to the energy as it rises by 1. None for one that is in any product.
pub fn slopes(model: &Model<Domain>) -> Vec<Option<f64>> {
    let mut slopes = vec![Some(0.0); model.domains.len()];
    let sums =
        model.constraints.iter().map(|it| (&it.sum, 0.0)).chain([(&model.objective, model.sense.sign())]);
    for (sum, sign) in sums {
        for (coefficient, factors) in sum.terms() {
            for factor in factors {
                let slope = &mut slopes[factor.unit as usize];
                *slope = slope.filter(|_| factors.len() == 1).map(|slope| slope + sign * coefficient);
            }
        }
    }
    slopes
}

/// The envelope of each of the `open` real variables, in an order in which they can be worked out.
pub fn envelopes(model: &Model<Domain>, open: &[usize]) -> Result<Vec<Envelope>, Refusal> {
    let slopes = slopes(model);
    let mut rows_of = vec![Vec::new(); model.domains.len()];
    let mut reals_of = vec![Vec::new(); model.constraints.len()];
    for (number, constraint) in model.constraints.iter().enumerate() {
        for (coefficient, factors) in constraint.sum.terms() {
            if let [only] = factors
                && model.domains[only.unit as usize].is_real()
            {
                rows_of[only.unit as usize].push((number, coefficient));
                reals_of[number].push((only.unit as usize, coefficient));
            }
        }
    }
    let bounds =
        |(row, coefficient): (usize, f64), side| limit(&model.constraints[row], coefficient, side).is_some();
    let rows_on =
        |variable: usize, side| rows_of[variable].iter().copied().filter(move |&it| bounds(it, side));
    let mut unknowns: Vec<_> = reals_of.iter().map(Vec::len).collect();
    // For each side of each variable, the bounds that wait for another real variable.
    let waiting =
        |variable| [0, 1].map(|side| rows_on(variable, side).filter(|it| unknowns[it.0] > 1).count());
    let mut waiting: Vec<_> = (0..model.domains.len()).map(waiting).collect();
    let mut is_known = vec![false; model.domains.len()];
    let mut found = Vec::new();
    let mut queue: Vec<_> = open.iter().copied().rev().collect();
    while let Some(variable) = queue.pop() {
        let Some(slope) = slopes[variable].filter(|_| !is_known[variable]) else { continue };
        let is_free = slope == 0.0 && rows_on(variable, 0).chain(rows_on(variable, 1)).next().is_none();
        let is_held = |side: usize| {
            model.domains[variable].ends()[side].is_finite() || rows_on(variable, side).count() > 0
        };
        let settles = |&side: &usize| {
            [slope >= 0.0, slope <= 0.0][side]
                && waiting[variable][side] == 0
                && (is_held(side) || is_free && side == 1)
        };
        let Some(side) = (0..2).find(settles) else { continue };
        is_known[variable] = true;
        found.push(Envelope { variable, side, rows: rows_on(variable, side).collect() });
        for &(row, _) in &rows_of[variable] {
            unknowns[row] -= 1;
            if unknowns[row] == 1
                && let Some(&(last, coefficient)) = reals_of[row].iter().find(|it| !is_known[it.0])
            {
                (0..2).for_each(|side| waiting[last][side] -= usize::from(bounds((row, coefficient), side)));
                queue.push(last);
            }
        }
    }
    let Some(&variable) = open.iter().find(|&&variable| !is_known[variable]) else { return Ok(found) };
    let is_endless = |side: usize| {
        model.domains[variable].ends()[side].is_infinite() && rows_on(variable, side).count() == 0
    };
    let cause = match slopes[variable] {
        Some(slope) if slope != 0.0 && is_endless(usize::from(slope < 0.0)) => {
            "is continuous, and improves the objective without end; give it a bound".into()
        }
        _ => format!("is continuous, and the rows do not determine it; {ADVICE}"),
    };
    Err(Refusal::of_variable(variable, cause))
}
