//! From real couplings to integer weights.

use crate::energy::{Edge, Energy};
use crate::low_bits;
use crate::network::Network;
use crate::term::Term;
use serde::{Deserialize, Serialize};

/// A value counts as a whole number of steps when it is this close to one, which absorbs the
/// rounding of decimal fractions and of their sums.
const TOLERANCE: f64 = 1e-7;
/// What thousands of additions can leave of a sum that should be zero, as a share of the largest coefficient.
const RESIDUE: f64 = 1e-13;

/// What quantising did to the energy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantisation {
    /// A gap of one integer step, in the units of the objective.
    pub scale: f64,
    /// The largest change to a coefficient, as a share of the largest coefficient; 0 when exact.
    pub error: f64,
    /// The number of couplings and native terms that were rounded to zero.
    pub lost_couplings: usize,
    /// The number of fields that were.
    #[serde(default)]
    pub lost_fields: usize,
    /// Whether rounding moves some gap by enough to matter, and the weights could be no wider.
    #[serde(default)]
    pub coarse: bool,
}

/// The coefficients of an energy, each once.
#[derive(Clone)]
pub(crate) struct Coefficients {
    pub couplings: Vec<Edge>,
    pub fields: Vec<f64>,
    /// A term moves a gap by its cost, and a coupling by twice its weight, so these have half their costs.
    pub terms: Vec<Term<f64>>,
    pub largest: f64,
    /// Whether fields get no more range than weights.
    pub narrow_fields: bool,
    decisive: Vec<usize>,
}

impl Coefficients {
    pub fn of(mut energy: Energy) -> Self {
        let mut terms = energy.take_native_terms();
        terms.iter_mut().for_each(|term| term.cost /= 2.0);
        let (couplings, fields) = energy.into_terms();
        let mut all =
            Self { couplings, fields, terms, largest: 0.0, narrow_fields: false, decisive: Vec::new() };
        all.largest = largest_magnitude(all.values());
        all.decisive = all.decisive_fields();
        all
    }

    /// The same coefficients with no field above `margin` times the most that links and terms pull any unit, or None
    /// if no field is. Such a field decides its unit whatever the others do, so the cap moves no minimum.
    pub fn with_capped_fields(&self, margin: f64) -> Option<Self> {
        let mut swings = vec![0.0; self.fields.len()];
        for coupling in &self.couplings {
            swings[coupling.ends.0 as usize] += coupling.weight.abs();
            swings[coupling.ends.1 as usize] += coupling.weight.abs();
        }
        for term in &self.terms {
            term.bits.iter().for_each(|bit| swings[bit.unit as usize] += term.cost.abs());
        }
        let cap = margin * largest_magnitude(swings.into_iter());
        (cap > 0.0 && self.largest > cap).then(|| {
            let fields = self.fields.iter().map(|field| field.clamp(-cap, cap)).collect();
            let mut capped = Self { fields, largest: cap, ..self.clone() };
            capped.decisive = capped.decisive_fields();
            capped
        })
    }

    fn weights(&self) -> impl Iterator<Item = f64> + Clone {
        self.couplings.iter().map(|coupling| coupling.weight).chain(self.terms.iter().map(|term| term.cost))
    }

    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.weights().chain(self.fields.iter().copied())
    }

    /// The smallest step at which every weight fits so many bits.
    pub fn finest_step(&self, weight_bits: u32) -> f64 {
        let widest = match self.narrow_fields {
            true => self.largest,
            false => {
                largest_magnitude(self.weights()).max(largest_field_share(&self.couplings, &self.fields))
            }
        };
        widest / low_bits(weight_bits - 1) as f64
    }

    /// Signed weights of `weight_bits` bits: exact where they fit, and else rounded.
    pub fn quantise(&self, weight_bits: u32) -> (Network, Quantisation) {
        if self.largest == 0.0 {
            return self.rounded(0.5);
        }
        let strongest = largest_magnitude(self.weights());
        let finest = self.finest_step(weight_bits);
        let first_guess = if strongest >= finest { strongest } else { self.largest };
        let exact = common_divisor(self.values(), first_guess, finest)
            .filter(|step| self.decisive.iter().all(|&unit| self.fields[unit].abs() > step / 2.0));
        self.rounded(exact.unwrap_or(finest))
    }

    /// Every coefficient as the nearest multiple of a step.
    pub fn rounded(&self, step: f64) -> (Network, Quantisation) {
        let Self { couplings, fields, .. } = self;
        let steps = |value: f64| (value / step).round();
        let links: Vec<_> = couplings
            .iter()
            .map(|coupling| (coupling.ends.0, coupling.ends.1, steps(coupling.weight) as i32))
            .filter(|link| link.2 != 0)
            .collect();
        let terms: Vec<_> = (self.terms.iter())
            .map(|term| Term { kind: term.kind, bits: term.bits.clone(), cost: steps(term.cost) as i32 })
            .filter(|term| term.cost != 0)
            .collect();
        let lost_couplings = couplings.len() + self.terms.len() - links.len() - terms.len();
        let mut whole_fields: Vec<_> = fields.iter().map(|&field| steps(field)).collect();
        for &unit in &self.decisive {
            whole_fields[unit] = whole_fields[unit].abs().max(1.0).copysign(fields[unit]);
        }
        let both = || fields.iter().zip(&whole_fields);
        let lost_fields = both().filter(|&(&field, &whole)| whole == 0.0 && !self.is_residue(field)).count();
        let weight_changes = self.weights().map(|weight| weight - steps(weight) * step);
        let worst =
            largest_magnitude(weight_changes.chain(both().map(|(field, whole)| field - whole * step)));
        let exact = lost_couplings == 0 && worst <= TOLERANCE * step;
        let error = if exact { 0.0 } else { worst / self.largest };
        let network = Network::new(&links, whole_fields.into_iter().map(|whole| whole as i64).collect());
        (
            network.with_terms(terms),
            Quantisation { scale: 2.0 * step, error, lost_couplings, lost_fields, coarse: false },
        )
    }

    /// Whether a field may be no more than what is left of a sum that should be zero.
    pub fn is_residue(&self, field: f64) -> bool {
        field.abs() <= RESIDUE * self.largest
    }

    /// The units that have a field and nothing else. The sign of the field alone decides such a unit, so
    /// rounding keeps it, however small it is, unless it is within the last bit of the largest coefficient.
    fn decisive_fields(&self) -> Vec<usize> {
        let mut decisive: Vec<_> =
            self.fields.iter().map(|field| field.abs() > f64::EPSILON * self.largest).collect();
        let linked = self.couplings.iter().flat_map(|coupling| [coupling.ends.0, coupling.ends.1]);
        let in_terms = self.terms.iter().flat_map(|term| &term.bits).map(|bit| bit.unit);
        linked.chain(in_terms).for_each(|unit| decisive[unit as usize] = false);
        (0..decisive.len()).filter(|&unit| decisive[unit]).collect()
    }
}

fn largest_magnitude(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |largest, value| largest.max(value.abs()))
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
        let (network, quantisation) = Coefficients::of(energy).quantise(weight_bits);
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
