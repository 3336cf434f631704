//! Anneals a plan that is a permutation, whose levels are the city at each position or the site of each facility.

mod assignment;
mod cycle;
mod descent;
mod neighbours;
mod start;
mod swaps;
mod tour;

pub(crate) use neighbours::Neighbours;

use crate::walks::{Walk, Walks};
use assignment::Placement;
use lehr_model::permutation::Permutation;
use lehr_model::plan::Plan;
use start::completed;
use std::sync::OnceLock;
use swaps::{Legs, Swaps};
use tour::TourRun;

pub(crate) fn replicas<'a>(
    plan: &'a Plan,
    permutation: &'a Permutation,
    neighbours: &'a OnceLock<Neighbours>,
) -> Walks<'a> {
    Walks::new(plan, move |recipe, given, mut random| -> Box<dyn Walk> {
        let step = plan.gap_step();
        match permutation {
            // A tour can be turned to suit one clamp. Moves of whole stretches would carry a second one away.
            Permutation::Tour(distances)
                if recipe.clamps.len() < 2 && plan.units() >= tour::FEWEST_CITIES =>
            {
                let neighbours = neighbours.get_or_init(|| Neighbours::new(distances));
                let given = given.map(|levels| completed(levels, &recipe.clamps, &mut random));
                Box::new(TourRun::new(neighbours, given, random, recipe, step))
            }
            Permutation::Tour(distances) => {
                Box::new(Swaps::new(Legs(distances), plan, given, random, recipe))
            }
            Permutation::Assignment(costs) => {
                Box::new(Swaps::new(Placement::new(costs), plan, given, random, recipe))
            }
        }
    })
}

/// The nominal nanoseconds of a sweep, and of the tables that come before the first.
pub(crate) fn nominal_nanoseconds(permutation: &Permutation) -> [f64; 2] {
    let size = permutation.size();
    match permutation {
        Permutation::Tour(_) => [tour::sweep_nanoseconds(size), (size * (5000 + 3 * size.min(2000))) as f64],
        Permutation::Assignment(_) => [assignment::sweep_nanoseconds(size), size.pow(3) as f64],
    }
}
