//! Ways to choose the variables of a solution that stay as they are, while the others are solved again.

use super::program::Indexed;
use crate::random::Random;

/// The variables that a neighbourhood may hold. The others are always open, unless rows force them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    All,
    /// Those that are 1, which in a partition or a packing are the choices that were made.
    Chosen,
    /// Those that are at their cheaper value, as satisfied soft clauses are.
    Cheap,
    /// Those on which the relaxation agrees with the solution.
    Agreed,
}

#[derive(Clone, Copy)]
pub struct Neighbourhood {
    held: Held,
    /// Whether the variables that it frees are joined by rows, and not scattered.
    is_connected: bool,
}

/// What neighbourhoods are drawn from.
pub struct Surroundings<'a> {
    pub whole: &'a Indexed,
    pub solution: &'a [bool],
    /// The optimum of the relaxation. Empty if there is none.
    pub fractions: &'a [f64],
}

impl Neighbourhood {
    pub fn all(has_fractions: bool) -> Vec<Self> {
        let kinds =
            [Held::All, Held::Chosen, Held::Cheap].into_iter().chain(has_fractions.then_some(Held::Agreed));
        kinds.flat_map(|held| [true, false].map(|is_connected| Self { held, is_connected })).collect()
    }

    /// Whether each variable stays, if this `share` of those that it may hold is freed.
    pub fn draw(self, around: &Surroundings, share: f64, random: &mut Random) -> Vec<bool> {
        let Surroundings { whole: Indexed { program, .. }, solution, fractions } = *around;
        let may_hold = |variable: usize| match self.held {
            Held::All => true,
            Held::Chosen => solution[variable],
            Held::Cheap => {
                program.costs[variable] != 0 && solution[variable] == (program.costs[variable] < 0)
            }
            Held::Agreed => (fractions[variable] - f64::from(solution[variable])).abs() < 0.1,
        };
        let mut stays: Vec<_> = (0..solution.len()).map(may_hold).collect();
        let mut held: Vec<_> = (0..solution.len()).filter(|&variable| stays[variable]).collect();
        let count = ((share * held.len() as f64).ceil() as usize).min(held.len());
        if self.is_connected {
            free_connected(around, &mut stays, count, random);
        } else {
            for _ in 0..count {
                stays[held.swap_remove(random.below(held.len()))] = false;
            }
        }
        stays
    }
}

/// Grows a region along random rows from a variable that costs something, until it has freed `count` variables.
fn free_connected(around: &Surroundings, stays: &mut [bool], mut count: usize, random: &mut Random) {
    let Surroundings { whole: Indexed { program, rows_of, .. }, solution, .. } = *around;
    let costs = |&variable: &usize| {
        program.costs[variable] != 0 && solution[variable] == (program.costs[variable] > 0)
    };
    let costly: Vec<_> = (0..stays.len()).filter(costs).collect();
    let mut is_reached = vec![false; stays.len()];
    let mut is_followed = vec![false; program.rows.len()];
    let mut frontier: Vec<u32> = Vec::new();
    let mut next = Vec::from_iter(costly.get(random.below(costly.len())).copied());
    let offset = random.below(stays.len());
    let mut elsewhere = (offset..stays.len()).chain(0..offset);
    while count > 0 {
        if !next.is_empty() {
            let variable = next.swap_remove(random.below(next.len()));
            if !std::mem::replace(&mut is_reached[variable], true) {
                count -= usize::from(std::mem::take(&mut stays[variable]));
                frontier.extend(rows_of[variable].iter().filter(|&&row| !is_followed[row as usize]));
            }
        } else if frontier.is_empty() {
            next.extend(elsewhere.next());
        } else {
            // Of two rows the shorter is followed, since it ties its variables more closely.
            let places = [0; 2].map(|_| random.below(frontier.len()));
            let length = |&place: &usize| program.rows[frontier[place] as usize].terms.len();
            let row = frontier.swap_remove(places.into_iter().min_by_key(length).unwrap_or(0));
            if !std::mem::replace(&mut is_followed[row as usize], true) {
                next.extend(program.rows[row as usize].terms.iter().map(|term| term.0 as usize));
            }
        }
    }
}
