//! Shared noise against the logistic distribution.

use crate::nets::logistic;
use lehr_model::shared::{SIZES, Temperature, entry};
use lehr_model::sigmoid::{Beta, Sigmoid};

/// Over every word of the source of sizes, and both coins.
fn chance_of_on(gap: i64, temperature: Temperature) -> f64 {
    let reaches = (0..1 << 16).map(|word| temperature.reach(SIZES[entry(word)]));
    let ons: u32 = reaches.map(|reach| u32::from(gap > reach) + u32::from(gap >= -reach)).sum();
    f64::from(ons) / f64::from(1 << 17)
}

#[test]
fn a_unit_turns_on_with_the_chance_that_boltzmann_gives() {
    let sigmoid = Sigmoid::new(12);
    for temperature in [0.3, 1.0, 7.7, 5e3, 3e9] {
        let held = Temperature::of(&sigmoid, sigmoid.beta(temperature));
        for gap in (-40..=40).map(|step| (f64::from(step) * temperature / 4.0) as i64) {
            let found = chance_of_on(gap, held);
            let exact = logistic(gap as f64 / temperature);
            let in_the_tail = exact.min(1.0 - exact) < 0.03;
            let allowed = if in_the_tail { 7e-5 } else { 1.1e-3 };
            assert!((found - exact).abs() < allowed, "gap {gap} at {temperature}: {found}, not {exact}");
        }
    }
}

#[test]
fn a_frozen_unit_follows_its_gap_and_a_random_start_its_coin() {
    let sigmoid = Sigmoid::new(12);
    let chances =
        |beta| [-1 << 42, -1, 0, 1, 1 << 42].map(|gap| chance_of_on(gap, Temperature::of(&sigmoid, beta)));
    assert_eq!(chances(sigmoid.frozen()), [0.0, 0.0, 0.5, 1.0, 1.0]);
    assert_eq!(chances(Beta::ZERO), [0.5; 5]);
}
