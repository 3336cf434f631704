//! How wide the weights of plan version 2 are: 16 bits, unless rounding to those would matter.

use crate::bits_for;
use crate::energy::Energy;
use crate::network::Network;
use crate::pilot;
use crate::plan::{MAX_GAP_BITS, Plan, PlanOptions, USUAL_WEIGHT_BITS, top_level};
use crate::quantise::{Coefficients, Quantisation};
use crate::schedule::TempRange;

/// Rounding matters once it moves a gap by this share of the coldest temperature, or of the gap's own size.
const FAIR_PART: f64 = 0.25;
/// Exact weights are looked for among numbers of up to so many decimal places.
const MOST_DECIMALS: usize = 10;

/// An energy in whole numbers, with the temperatures that its local minima call for.
pub(crate) struct Quantised {
    pub network: Network,
    pub quantisation: Quantisation,
    /// In the units of the objective.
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

impl Plan {
    /// Takes another energy, whose couplings all lie on links that the plan was made with. The order of probes and
    /// the random sources stay, which is far quicker than a new plan. Weights are as wide as the options allow.
    pub fn reweigh(&mut self, energy: Energy) {
        (self.network, self.quantisation) = Coefficients::of(energy).quantise(self.options.weight_bits);
        self.temperatures = None;
    }
}

pub(crate) fn quantise(coefficients: &Coefficients, options: PlanOptions) -> Quantised {
    let quantised = widened(coefficients, options);
    // A capped field gets a quarter of the bits as its margin over the links, and the links keep the rest.
    let margin = f64::from(1 << (options.weight_bits / 4).max(1));
    let Some(capped) =
        quantised.quantisation.coarse.then(|| coefficients.with_capped_fields(margin)).flatten()
    else {
        return quantised;
    };
    let mut quantised = widened(&capped, options);
    let error = &mut quantised.quantisation.error;
    *error = error.max(1.0 - capped.largest / coefficients.largest);
    quantised
}

/// With the narrowest weights at which rounding does not matter, or else with the widest.
fn widened(coefficients: &Coefficients, options: PlanOptions) -> Quantised {
    let mut bits = options.weight_bits.min(USUAL_WEIGHT_BITS);
    let mut quantised = Quantised::new(coefficients.quantise(bits));
    let gap_bits = bits_for(quantised.network.largest_gap()) + bits_for(top_level(options).into());
    let is_first_version = options.version == Some(1);
    let room = if is_first_version { 0 } else { MAX_GAP_BITS.saturating_sub(gap_bits) as u32 };
    let widest = options.weight_bits.min(bits + room);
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
    Quantised { temperatures: quantised.temperatures.filter(|_| !is_first_version), ..quantised }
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
        let ([size, change], sum) = (squares(weight, (weight / step).round()), &mut sums[unit as usize]);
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
