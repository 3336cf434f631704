//! The whole number by which hardware rates a state.
//!
//! A link is satisfied if its ends agree and its weight is positive, or they differ and it is negative. A field
//! is satisfied if its unit follows its sign, and a native term if it is at the lower of its two energies.
//! The score adds up the sizes of all that are satisfied, so the
//! quantised energy is a constant less [`Quantisation::scale`](crate::quantise::Quantisation::scale) times the score.

use crate::network::Network;

/// The score of a state that satisfied everything.
pub fn highest(network: &Network) -> u64 {
    let links = (0..network.units()).flat_map(|unit| network.links(unit).filter(move |link| link.0 > unit));
    let weights = links.map(|link| link.1).chain(network.terms().iter().map(|term| term.cost)).map(i64::from);
    weights.chain((0..network.units()).map(|unit| network.field(unit))).map(i64::unsigned_abs).sum()
}

pub fn score(network: &Network, on: &[bool]) -> u64 {
    let satisfied = |agree: bool, weight: i64| if agree == (weight > 0) { weight.unsigned_abs() } else { 0 };
    let of_unit = |unit: usize| {
        let onward = network.links(unit).filter(|link| link.0 > unit);
        let links = onward.map(|(other, weight)| satisfied(on[unit] == on[other], weight.into()));
        satisfied(on[unit], network.field(unit)) + links.sum::<u64>()
    };
    let terms =
        network.terms().iter().map(|term| satisfied(!term.is_active(|unit| on[unit]), term.cost.into()));
    (0..network.units()).map(of_unit).chain(terms).sum()
}
