//! Weights for sampling, whose rounding has to be small beside the temperature and not only beside each other.

use crate::energy::Energy;
use crate::plan::{MAX_GAP_BITS, MAX_WEIGHT_BITS, Plan, USUAL_WEIGHT_BITS};
use crate::quantise::Coefficients;
use crate::{low_bits, order};
use std::ops::Range;

/// Rounding should move no coefficient by more than this share of the coldest temperature.
const FINE: f64 = 1.0 / (1 << 20) as f64;
/// Where weights can be no wider, this share will do. It takes about a billion samples to see.
const FINE_ENOUGH: f64 = 1.0 / (1 << 15) as f64;
/// An inverse temperature takes one step of a gap for infinite from 16 T on, but its chance counts up to about 28 T.
const STEPS_TOO_STEEP: Range<f64> = 15.0..30.0;

impl Plan {
    /// As [`Self::reweigh`], with weights as wide as these temperatures need. Returns false if they cannot be.
    pub fn reweigh_for_sampling(&mut self, energy: Energy, temps: &[f64]) -> bool {
        let coefficients = Coefficients::of(energy);
        let coldest = temps.iter().copied().filter(|&temp| temp > 0.0).fold(f64::INFINITY, f64::min);
        self.set_weights(coefficients.quantise(USUAL_WEIGHT_BITS));
        let usual = self.quantisation.scale / 2.0;
        // Rounding has taken at most one step from each part of a gap.
        let most_parts = (0..self.units()).map(|unit| self.network.fan_in(unit)).max().unwrap_or(0) + 1;
        let largest_gap =
            (self.largest_gap() + most_parts as u64 * u64::from(self.top_level())) as f64 * usual;
        let largest_weight = (f64::from(self.network.weight_magnitudes().max().unwrap_or(0)) + 1.0) * usual;
        let finest = (largest_gap / low_bits(MAX_GAP_BITS as u32 - 1) as f64)
            .max(largest_weight / low_bits(MAX_WEIGHT_BITS - 1) as f64);
        let wanted = if temps.contains(&0.0) { 0.0 } else { FINE * coldest };
        let step = if largest_change(&coefficients, self) > wanted {
            // A power of two keeps whole numbers exact.
            libm::scalbn(1.0, libm::frexp(finest.max(wanted)).1)
        } else if temps.iter().any(|temp| STEPS_TOO_STEEP.contains(&(self.gap_step() / temp))) {
            finest.max(usual / 32.0)
        } else {
            return true;
        };
        self.set_weights(coefficients.rounded(step));
        largest_change(&coefficients, self) <= FINE_ENOUGH * coldest
    }

    /// Chooses the order of probes and the random sources anew, for weights with links that the plan lacked.
    pub fn reorder(&mut self) {
        let conflicts = self.has_terms().then(|| self.network.conflicts());
        let linked = conflicts.as_ref().unwrap_or(&*self.network);
        self.colours = order::colour(linked);
        self.slot_of = order::share_slots(linked, &self.colours);
    }
}

/// The most that rounding has moved a coefficient of a plan, beyond the last bits of the coefficient itself.
fn largest_change(coefficients: &Coefficients, plan: &Plan) -> f64 {
    let step = plan.quantisation.scale / 2.0;
    let change = |value: f64, steps: f64| (value - steps * step).abs() - 4.0 * f64::EPSILON * value.abs();
    let to_nearest = coefficients.values().map(|value| change(value, (value / step).round()));
    // A tiny field that alone decides its unit is rounded up to a whole step.
    let fields = coefficients.fields.iter().enumerate();
    let of_fields = fields.map(|(unit, &field)| change(field, plan.network.field(unit) as f64));
    to_nearest.chain(of_fields).fold(0.0, f64::max)
}
