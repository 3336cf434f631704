//! Takes clamped units out of the rows, and with them the units that a row leaves no choice.

use lehr_model::rows::{Row, Rows};

/// A long chain of forced units is left to the search, so that this takes linear time.
const PASSES: usize = 3;

/// The rows that can still go either way, and the state of each unit that is fixed.
pub fn presolve(rows: &Rows, units: usize, clamps: &[(usize, u32)]) -> (Vec<Row>, Vec<Option<bool>>) {
    let mut fixed = vec![None; units];
    clamps.iter().for_each(|&(unit, level)| fixed[unit] = Some(level > 0));
    // Digits and products follow other units, so they cannot be fixed one by one.
    let mut follows = vec![false; units];
    let digits = rows.integers.iter().flat_map(|integer| integer.units());
    digits
        .chain(rows.products.iter().map(|product| product.unit))
        .for_each(|unit| follows[unit as usize] = true);
    for _ in 0..PASSES {
        let mut changed = false;
        for row in &rows.rows {
            for (unit, on) in forced(&without_fixed(row, &fixed)).filter(|&(unit, _)| !follows[unit]) {
                fixed[unit] = Some(on);
                changed = true;
            }
        }
        if !changed {
            break;
        }
    }
    let open = rows.rows.iter().map(|row| without_fixed(row, &fixed));
    (open.filter(|row| row.can_hold() && !row.always_holds()).collect(), fixed)
}

fn without_fixed(row: &Row, fixed: &[Option<bool>]) -> Row {
    let in_state = |state| row.terms.iter().copied().filter(move |term| fixed[term.0 as usize] == state);
    let constant: i64 = in_state(Some(true)).map(|term| term.1).sum();
    Row::reduced(in_state(None).collect(), [row.least - constant, row.most - constant])
}

/// The units that would break the row in one of their states, whatever the others did.
fn forced(row: &Row) -> impl Iterator<Item = (usize, bool)> {
    let [lowest, highest] = row.reach();
    let can_hold = row.can_hold();
    row.terms.iter().filter_map(move |&(unit, coefficient)| {
        let cannot_raise = lowest + coefficient.abs() > row.most;
        let cannot_lower = highest - coefficient.abs() < row.least;
        (can_hold && cannot_raise != cannot_lower)
            .then_some((unit as usize, cannot_lower == (coefficient > 0)))
    })
}
