//! The packets of the programmable core's AXI4-Stream wrapper.
//!
//! A request has the words for PROBLEM, the two halves of the seed, a word of options, and then the temperature
//! and the sweeps of each step. An answer has a status, and if that is 0 the best run's energy and its spins.

use super::{Capacity, words};
use crate::golden::Golden;
use crate::plan::Plan;
use crate::recipe::Recipe;
use crate::registers::Packing;
use crate::shared::Temperature;

/// The word of options has the number of steps below this bit, and the word for RULE from it up.
pub const RULE_AT: usize = 16;
/// The most steps of a request. The wrapper puts the random start before them.
pub const MOST_STEPS: usize = 255;

/// The status of a request that ended early.
pub const SHORT_PACKET: u32 = 1;
/// The status of a request with a number that does not fit.
pub const OUT_OF_RANGE: u32 = 2;
/// The status of a request that went on after its last step.
pub const LONG_PACKET: u32 = 3;

/// The request that anneals a plan of two-state units, with a recipe of up to [`MOST_STEPS`] and no start or clamps.
pub fn request(plan: &Plan, capacity: &Capacity, recipe: &Recipe) -> Vec<u32> {
    let sigmoid = plan.sigmoid();
    let [rule, _] = words::settings(plan);
    let mut packet = words::problem(plan, capacity);
    packet.extend([
        recipe.seed as u32,
        (recipe.seed >> 32) as u32,
        recipe.steps.len() as u32 | rule << RULE_AT,
    ]);
    for step in &recipe.steps {
        packet.extend([words::temperature(Temperature::of(&sigmoid, step.beta)), step.sweeps]);
    }
    packet
}

/// The golden model's answer to that request.
pub fn answer(plan: &Plan, capacity: &Capacity, recipe: &Recipe) -> Vec<u32> {
    let runs = (0..capacity.replicas as u32).map(|run| Golden::finish(plan, recipe, run));
    let best = runs.min_by_key(|levels| words::energy(plan, levels)).expect("a core has a replica");
    let spins = Packing { value_bits: 1 }.pack(&best);
    [0, words::energy(plan, &best).cast_unsigned()].into_iter().chain(spins).collect()
}
