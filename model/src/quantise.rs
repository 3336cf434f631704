//! From real couplings to integer weights.

use crate::energy::{Edge, Energy};
use crate::network::Network;
use serde::{Deserialize, Serialize};

/// A value counts as a whole number of steps when it is this close to one, which absorbs the
/// rounding of decimal fractions and of their sums.
const TOLERANCE: f64 = 1e-7;

/// What quantising did to the energy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantisation {
    /// A gap of one integer step, in the units of the objective.
    pub scale: f64,
    /// The largest change to a coefficient, as a share of the largest coefficient; 0 when exact.
    pub error: f64,
    /// The number of couplings that were rounded to zero.
    pub lost_couplings: usize,
}

/// Turns an energy into signed weights of `weight_bits` bits: exactly where they fit, else by rounding.
pub(crate) fn quantise(energy: Energy, weight_bits: u32) -> (Network, Quantisation) {
    let (couplings, fields) = energy.into_terms();
    let coefficients = couplings.iter().map(|coupling| coupling.weight).chain(fields.iter().copied());
    let largest = largest_magnitude(coefficients.clone());
    let strongest = largest_magnitude(couplings.iter().map(|coupling| coupling.weight));
    let finest =
        strongest.max(largest_field_share(&couplings, &fields)) / f64::from((1 << (weight_bits - 1)) - 1);
    let decisive = decisive_fields(&couplings, &fields, largest);
    let step = if largest == 0.0 {
        0.5
    } else {
        let first_guess = if strongest >= finest { strongest } else { largest };
        common_divisor(coefficients.clone(), first_guess, finest)
            .filter(|step| decisive.iter().all(|&unit| fields[unit].abs() > step / 2.0))
            .unwrap_or(finest)
    };

    let steps = |value: f64| (value / step).round();
    let links: Vec<_> = couplings
        .iter()
        .map(|coupling| (coupling.ends.0, coupling.ends.1, steps(coupling.weight) as i32))
        .filter(|link| link.2 != 0)
        .collect();
    let lost_couplings = couplings.len() - links.len();
    let mut whole_fields: Vec<_> = fields.iter().map(|&field| steps(field)).collect();
    for unit in decisive {
        whole_fields[unit] = whole_fields[unit].abs().max(1.0).copysign(fields[unit]);
    }
    let coupling_changes = couplings.iter().map(|coupling| coupling.weight - steps(coupling.weight) * step);
    let field_changes = fields.iter().zip(&whole_fields).map(|(field, whole)| field - whole * step);
    let worst = largest_magnitude(coupling_changes.chain(field_changes));
    let exact = lost_couplings == 0 && worst <= TOLERANCE * step;
    let error = if exact { 0.0 } else { worst / largest };
    let network = Network::new(&links, whole_fields.into_iter().map(|whole| whole as i64).collect());
    (network, Quantisation { scale: 2.0 * step, error, lost_couplings })
}

fn largest_magnitude(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |largest, value| largest.max(value.abs()))
}

/// The units that have a field and no coupling. The sign of the field alone decides such a unit, so
/// rounding keeps it, however small it is, unless it may be the residue of a sum that should be zero.
fn decisive_fields(couplings: &[Edge], fields: &[f64], largest: f64) -> Vec<usize> {
    let mut decisive: Vec<_> = fields.iter().map(|field| field.abs() > f64::EPSILON * largest).collect();
    for coupling in couplings {
        (decisive[coupling.ends.0 as usize], decisive[coupling.ends.1 as usize]) = (false, false);
    }
    (0..fields.len()).filter(|&unit| decisive[unit]).collect()
}

/// The field of a QUBO variable gathers a share of each of its couplings and twice its linear term, so
/// fields get that much more range than weights.
fn largest_field_share(couplings: &[Edge], fields: &[f64]) -> f64 {
    let mut shares = vec![2.0; fields.len()];
    for coupling in couplings {
        shares[coupling.ends.0 as usize] += 1.0;
        shares[coupling.ends.1 as usize] += 1.0;
    }
    largest_magnitude(fields.iter().zip(shares).map(|(field, share)| field / share))
}

/// The largest step, no finer than `finest`, of which `first_guess` and all values are multiples.
fn common_divisor(values: impl Iterator<Item = f64>, first_guess: f64, finest: f64) -> Option<f64> {
    let most_parts = (first_guess / finest + TOLERANCE).min(f64::from(1 << 24)) as u32;
    let mut parts = 1;
    for value in values {
        let fits = |parts: &u32| {
            let steps = value / first_guess * f64::from(*parts);
            (steps - steps.round()).abs() <= TOLERANCE
        };
        parts = (parts..=most_parts).step_by(parts as usize).find(fits)?;
    }
    Some(first_guess / f64::from(parts))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(costs: &[f64], weight_bits: u32) -> (Vec<i32>, Quantisation) {
        let mut energy = Energy::new(costs.len() + 1);
        for (unit, &cost) in (0..).zip(costs) {
            energy.add_spin_pair(unit, unit + 1, -cost);
        }
        let (network, quantisation) = quantise(energy, weight_bits);
        let onward = |unit| network.links(unit).find(|link| link.0 == unit + 1).map_or(0, |link| link.1);
        ((0..costs.len()).map(onward).collect(), quantisation)
    }

    #[test]
    fn weights_that_fit_stay_exact_at_any_scale() {
        for scale in [1.0, 0.1, 1e-9, 3e9] {
            let (weights, quantisation) = chain(&[32767.0, -32766.0, 1.0, 7.0].map(|cost| cost * scale), 16);
            assert_eq!(weights, [32767, -32766, 1, 7]);
            assert_eq!(quantisation.error, 0.0);
        }
    }

    #[test]
    fn a_common_factor_is_divided_out() {
        let (weights, quantisation) = chain(&[600_000.0, -400_000.0], 16);
        assert_eq!((weights, quantisation.scale), (vec![3, -2], 400_000.0));
    }

    #[test]
    fn weights_that_do_not_fit_are_rounded_and_reported() {
        let (weights, quantisation) = chain(&[70.0, -31.0, 4.0], 4);
        assert_eq!((weights, quantisation.lost_couplings), (vec![7, -3, 0], 1));
        assert!((quantisation.error - 4.0 / 70.0).abs() < 1e-12);
    }

    #[test]
    fn a_vanishing_coupling_is_counted_as_lost() {
        let (weights, quantisation) = chain(&[1.0, 1e-40], 16);
        assert_eq!((weights, quantisation.lost_couplings), (vec![1, 0], 1));
    }
}
