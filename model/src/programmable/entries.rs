//! A unit's field and links as the programmable core stores them.

use super::registers::{DIGIT_BITS, DIGIT_ESCAPE};
use crate::plan::Plan;

/// A unit's bias. Its gap is `top * bias + 2 * sum weight * level`, in which a neighbour that is off adds nothing.
pub(super) fn bias(plan: &Plan, unit: usize) -> i64 {
    plan.network.field(unit) - plan.network.links(unit).map(|link| i64::from(link.1)).sum::<i64>()
}

/// The entries for one end of a link, whose weight has up to 16 bits.
pub(super) fn entries(row: u32, weight: i32) -> impl Iterator<Item = u32> {
    let [low, high, ..] = weight.to_le_bytes().map(u32::from);
    let escape = (weight.unsigned_abs() >= DIGIT_ESCAPE).then_some(high << DIGIT_BITS | DIGIT_ESCAPE);
    escape.into_iter().chain([row << DIGIT_BITS | low])
}
