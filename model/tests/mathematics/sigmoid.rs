//! The table against the true sigmoid.

use crate::nets::logistic;
use lehr_model::sigmoid::{Beta, Sigmoid};

fn exact(prob_bits: u32, gap: u64, temperature: f64) -> f64 {
    f64::from(1 << prob_bits) * logistic(-(gap as f64) / temperature)
}

#[test]
fn every_argument_is_within_one_last_bit_and_the_curve_never_rises() {
    for prob_bits in 6..=16 {
        let sigmoid = Sigmoid::new(prob_bits);
        // At this temperature each step of the gap is less than one of the table's argument.
        let temperature = 4 << prob_bits;
        let beta = sigmoid.beta(temperature as f64);
        let mut previous = 1 << (prob_bits - 1);
        for gap in 0..17 * temperature {
            let threshold = sigmoid.threshold(gap, beta);
            let error = f64::from(threshold) - exact(prob_bits, gap, temperature as f64);
            assert!(error.abs() < 1.0 && threshold <= previous, "{prob_bits} bits, gap {gap}: {error}");
            previous = threshold;
        }
    }
}

#[test]
fn the_bound_holds_with_the_rounding_of_any_temperature() {
    for prob_bits in 6..=16 {
        let sigmoid = Sigmoid::new(prob_bits);
        for temperature in (-40..280).map(|power| 1.1f64.powi(power)) {
            let beta = sigmoid.beta(temperature);
            for gap in (0..1000).map(|step| (f64::from(step) * temperature / 80.0).ceil() as u64) {
                let error = f64::from(sigmoid.threshold(gap, beta)) - exact(prob_bits, gap, temperature);
                assert!(error.abs() < 1.0, "{prob_bits} bits, gap {gap} at {temperature}: {error}");
            }
        }
    }
}

#[test]
fn zero_temperature_is_a_step_and_infinite_temperature_a_coin() {
    for prob_bits in 6..=16 {
        let sigmoid = Sigmoid::new(prob_bits);
        let half = 1 << (prob_bits - 1);
        let at = |beta| [0, 1, 2, (1 << 42) - 1].map(|gap| sigmoid.threshold(gap, beta));
        assert_eq!(at(sigmoid.beta(0.0)), [half, 0, 0, 0]);
        assert_eq!(at(sigmoid.beta(f64::INFINITY)), [half; 4]);
        assert_eq!(at(Beta::ZERO), [half; 4]);
    }
}
