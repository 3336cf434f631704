//! How wide weights are: 16 bits, unless rounding to those would matter.

use crate::network::Network;
use crate::quantise::{Coefficients, Quantisation};
use crate::request::{Choices, MAX_GAP_BITS, USUAL_WEIGHT_BITS};
use crate::temp_range::TempRange;
use crate::{bits_for, pilot};

/// Rounding matters once it moves a gap by this share of the coldest temperature, or of the gap's own size.
const FAIR_PART: f64 = 0.25;
/// Exact weights are looked for among numbers of up to so many decimal places.
const MOST_DECIMALS: usize = 10;

/// An energy in whole numbers, with the temperatures that its local minima call for.
pub(crate) struct Quantised {
    pub network: Network,
    pub quantisation: Quantisation,
    /// The temperatures, in the units of the objective.
    pub temperatures: Option<TempRange>,
}

impl Quantised {
    fn new((network, quantisation): (Network, Quantisation)) -> Self {
        let scaled = |TempRange { hot, cold }| TempRange {
            hot: hot * quantisation.scale,
            cold: cold * quantisation.scale,
        };
        Self { temperatures: pilot::temperatures(&network).map(scaled), network, quantisation }
    }
}

/// The same coefficients with their largest fields capped, or None if no field is that large.
pub(crate) fn capped(coefficients: &Coefficients, options: Choices) -> Option<Coefficients> {
    // A capped field gets a quarter of the bits as its margin over the links, and the links keep the rest.
    coefficients.with_capped_fields(f64::from(1 << (options.most_weight_bits() / 4).max(1)))
}

pub(crate) fn quantise(coefficients: &Coefficients, options: Choices) -> Quantised {
    let quantised = widened(coefficients, options);
    let Some(capped) = quantised.quantisation.coarse.then(|| capped(coefficients, options)).flatten() else {
        return quantised;
    };
    let mut quantised = widened(&capped, options);
    let error = &mut quantised.quantisation.error;
    *error = error.max(1.0 - capped.largest / coefficients.largest);
    quantised
}

/// With the narrowest weights at which rounding does not matter, or else with the widest.
fn widened(coefficients: &Coefficients, options: Choices) -> Quantised {
    let mut bits = options.most_weight_bits().min(USUAL_WEIGHT_BITS);
    let mut quantised = Quantised::new(coefficients.quantise(bits));
    let gap_bits = bits_for(quantised.network.largest_gap()) + bits_for(options.top_level().into());
    let room = MAX_GAP_BITS.saturating_sub(gap_bits) as u32;
    let widest = options.most_weight_bits().min(bits + room);
    while quantised.quantisation.error > 0.0 {
        let excess = excess(coefficients, &quantised);
        if excess <= 1.0 || bits == widest {
            quantised.quantisation.coarse = excess > 1.0;
            break;
        }
        if let Some(step) =
            decimal_step(coefficients).filter(|&step| step >= coefficients.finest_step(widest))
        {
            return Quantised::new(coefficients.rounded(step));
        }
        bits = widest.min(bits + 2 + bits_for(excess as u64) as u32);
        quantised = Quantised::new(coefficients.rounded(coefficients.finest_step(bits)));
    }
    quantised
}

/// How many times too far rounding moves the gap that it harms most. Sizes and changes are root mean squares.
fn excess(coefficients: &Coefficients, quantised: &Quantised) -> f64 {
    let step = quantised.quantisation.scale / 2.0;
    let squares = |value: f64, whole: f64| [value / step, value / step - whole].map(|part| part * part);
    let of_field = |(unit, &field): (usize, &f64)| match coefficients.is_residue(field) {
        true => [0.0; 2],
        false => squares(field, quantised.network.field(unit) as f64),
    };
    let mut sums: Vec<_> = coefficients.fields.iter().enumerate().map(of_field).collect();
    let mut add = |unit: u32, weight: f64| {
        let [size, change] = squares(weight, (weight / step).round());
        let sum = &mut sums[unit as usize];
        *sum = [sum[0] + size, sum[1] + change];
    };
    for coupling in &coefficients.couplings {
        add(coupling.ends.0, coupling.weight);
        add(coupling.ends.1, coupling.weight);
    }
    for term in &coefficients.terms {
        term.bits.iter().for_each(|bit| add(bit.unit, term.cost));
    }
    let cold =
        quantised.temperatures.map_or(f64::INFINITY, |range| range.cold / quantised.quantisation.scale);
    let times = |&[size, change]: &[f64; 2]| change.sqrt() / (FAIR_PART * cold.min(size.sqrt()));
    sums.iter().filter(|[size, _]| *size > 0.0).map(times).fold(0.0, f64::max)
}

/// The largest step of which all coefficients are multiples, if they come from decimal numbers.
fn decimal_step(coefficients: &Coefficients) -> Option<f64> {
    // A term of a QUBO gives a quarter of itself to a coupling.
    let scales = std::iter::successors(Some(4.0), |scale| Some(scale * 10.0)).take(MOST_DECIMALS);
    let divisor = |scale: f64| {
        let divisor = coefficients.values().try_fold(0, |divisor, value| {
            let whole = (value * scale).round();
            let exact = coefficients.is_residue(value - whole / scale) && whole.abs() < (1u64 << 53) as f64;
            exact.then(|| num_integer::gcd(whole.abs() as u64, divisor))
        });
        Some(divisor? as f64 / scale)
    };
    scales.into_iter().find_map(divisor)
}
