//! A plan as the words that a programmable core takes.
//!
//! The core lowers `sum field * s + sum coupling * s * s`, so its couplings and fields are the negatives of a plan's.

use super::Capacity;
use super::registers::{RULE_HOPFIELD, RULE_METROPOLIS};
use crate::low_bits;
use crate::plan::{Plan, UnitKind};
use crate::registers::Packing;
use crate::rule::Rule;
use crate::score;
use crate::shared::Temperature;

/// The words for PROBLEM.
pub fn problem(plan: &Plan, capacity: &Capacity) -> Vec<u32> {
    let packing = Packing { value_bits: u32::BITS as usize / capacity.couplings_a_word() };
    let mask = low_bits(packing.value_bits as u32) as u32;
    let mut words = vec![plan.units() as u32];
    for unit in 0..plan.units() {
        let mut row = vec![0; plan.units()];
        plan.network.links(unit).for_each(|(other, weight)| row[other] = (-weight).cast_unsigned() & mask);
        words.extend(packing.pack(&row));
        words.push(-plan.network.field(unit) as u32);
    }
    words
}

/// The words for [`SETTINGS`](super::registers::SETTINGS).
pub fn settings(plan: &Plan) -> [u32; 2] {
    let rule = match (plan.options.unit, plan.rule()) {
        (UnitKind::Hopfield, _) => RULE_HOPFIELD,
        (_, Rule::Metropolis) => RULE_METROPOLIS,
        _ => 0,
    };
    [rule, plan.top_level() - 1]
}

/// The word for STEP_TEMPERATURE. A flip changes the core's energy by twice the gap, hence the 15.
pub fn temperature(temperature: Temperature) -> u32 {
    match temperature {
        Temperature::INFINITE => f32::INFINITY,
        Temperature { mantissa, exponent } => libm::scalbnf(mantissa.into(), exponent as i32 - 15),
    }
    .to_bits()
}

/// The core's energy of a state of two-state units.
pub fn energy(plan: &Plan, levels: &[u32]) -> i32 {
    (score::highest(&plan.network) as i64 - 2 * score::score(&plan.network, &plan.round(levels)) as i64)
        as i32
}
