//! The first state of a run, in which every choice, permutation and product holds.

use super::one_hot::Permutation;
use super::tables::{Role, Tables};
use crate::random::Random;

/// A random state, or else `given` with no more changes than those need.
pub fn start(tables: &Tables, given: Option<&[u32]>, random: &mut Random) -> Vec<bool> {
    let wanted = |unit: u32| given.is_some_and(|levels| levels[unit as usize] > 0);
    let state = |(unit, role): (u32, &Role)| match role {
        Role::Fixed(on) => *on,
        Role::Free | Role::Digit(_) => wanted(unit) || (given.is_none() && random.coin()),
        _ => false,
    };
    let mut on: Vec<_> = (0..).zip(&tables.roles).map(state).collect();
    for members in &tables.choices {
        let chosen = members.iter().copied().find(|&unit| wanted(unit));
        on[chosen.unwrap_or_else(|| members[random.below(members.len())]) as usize] = true;
    }
    for Permutation { size, cells } in &tables.permutations {
        let mut open_columns = Vec::from_iter(0..*size);
        let mut open_rows = Vec::new();
        for row in cells.chunks(*size) {
            match open_columns.iter().position(|&column| wanted(row[column])) {
                Some(place) => on[row[open_columns.swap_remove(place)] as usize] = true,
                None => open_rows.push(row),
            }
        }
        random.shuffle(&mut open_columns);
        open_rows.into_iter().zip(open_columns).for_each(|(row, column)| on[row[column] as usize] = true);
    }
    for product in &tables.products {
        on[product.unit as usize] = product.holds(&on);
    }
    on
}
