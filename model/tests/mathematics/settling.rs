//! Where the deterministic units come to rest.

use crate::nets::{Net, beta, logistic, rng, shares};
use lehr_model::golden::Golden;
use lehr_model::plan::{Plan, UnitKind};
use lehr_model::recipe::Recipe;

#[test]
fn no_hopfield_probe_raises_the_energy_and_runs_end_in_local_minima() {
    for seed in 0..20 {
        let net = Net::random(&mut rng(seed), 30, 0.3, if seed % 2 == 0 { 1 } else { 100 });
        let plan = net.plan(UnitKind::Hopfield);
        let mut golden = Golden::start(&plan, &Recipe::new(seed, Vec::new()), 0);
        let start = net.energy(&shares(&plan, golden.levels()));
        let mut energy = start;
        for unit in (0..30).flat_map(|_| plan.probe_order()) {
            // Hopfield units take no notice of a temperature.
            golden.probe(unit, beta(&plan, 50.0));
            let next = net.energy(&shares(&plan, golden.levels()));
            assert!(next <= energy, "seed {seed}: from {energy} to {next}");
            energy = next;
        }
        assert!(energy < start);
        let end = shares(&plan, golden.levels());
        assert!((0..30).all(|unit| (end[unit] == 1.0) == (net.gap(&end, unit) >= 0.0)), "seed {seed}");
    }
}

/// The shares after 300 sweeps at each temperature in turn.
fn settle(plan: &Plan, temperatures: &[f64], run: u32) -> Vec<f64> {
    let mut golden = Golden::start(plan, &Recipe::default(), run);
    for &temperature in temperatures {
        let beta = beta(plan, temperature);
        (0..300).for_each(|_| golden.sweep(beta));
    }
    shares(plan, golden.levels())
}

/// Integrates Hopfield and Tank's `du/dt = gap(V) - u`, `V = sigmoid(u / T)` from the given `V` until it rests.
fn integrate(net: &Net, mut shares: Vec<f64>, temperature: f64) -> Vec<f64> {
    let mut inputs: Vec<_> = (0..shares.len()).map(|unit| net.gap(&shares, unit)).collect();
    for _ in 0..2000 {
        for (unit, input) in inputs.iter_mut().enumerate() {
            *input += 0.1 * (net.gap(&shares, unit) - *input);
        }
        shares = inputs.iter().map(|input| logistic(input / temperature)).collect();
    }
    shares
}

/// The largest difference between two states, in last bits.
fn distance(plan: &Plan, these: &[f64], those: &[f64]) -> f64 {
    let largest = these.iter().zip(those).map(|(this, that)| (this - that).abs()).fold(0.0, f64::max);
    largest * f64::from(plan.top_level())
}

/// One last bit from the table, one from the dither, and as much again through the neighbours.
const TABLE_ERROR: f64 = 4.0;

#[test]
fn hopfield_tank_units_settle_where_their_differential_equation_rests() {
    for (seed, prob_bits) in (0..12).zip([8, 12, 16].into_iter().cycle()) {
        let net = Net::random(&mut rng(seed), 10, 0.4, 3);
        let plan = net.plan_with(UnitKind::HopfieldTank, prob_bits);
        for temperature in [2.0, 20.0] {
            let settled = settle(&plan, &[temperature], seed as u32);
            let off = |temperature| distance(&plan, &settled, &integrate(&net, settled.clone(), temperature));
            assert!(off(temperature) <= TABLE_ERROR, "seed {seed} at {temperature}: {}", off(temperature));
            assert!(off(2.0 * temperature) > TABLE_ERROR, "seed {seed} at {temperature}");
        }
    }
}

#[test]
fn hopfield_tank_units_leave_the_unstable_middle_after_a_hot_start() {
    // Without fields, every unit at one half is a fixed point; on this torus it is unstable below T = 4.
    let net = Net::torus(4, 4, || 1.0);
    let temperature = 2.5;
    let checkerboard = (0..16).map(|unit| f64::from((unit / 4 + unit) % 2)).collect();
    let ordered = integrate(&net, checkerboard, temperature);
    let mirrored: Vec<_> = ordered.iter().map(|share| 1.0 - share).collect();
    for prob_bits in [8, 12, 16] {
        let plan = net.plan_with(UnitKind::HopfieldTank, prob_bits);
        for run in 0..8 {
            assert!(distance(&plan, &settle(&plan, &[1000.0], run), &[0.5; 16]) <= 1.0);
            let settled = settle(&plan, &[1000.0, temperature], run);
            let off = distance(&plan, &settled, &ordered).min(distance(&plan, &settled, &mirrored));
            assert!(off <= TABLE_ERROR, "{prob_bits} bits, run {run}: {off}");
        }
    }
}
