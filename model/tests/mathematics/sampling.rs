//! Boltzmann and ensemble units against the distributions that they should sample.

use crate::chi_square::{ABSURD, PLAUSIBLE, p_value};
use crate::nets::{Net, beta, logistic};
use lehr_model::golden::Golden;
use lehr_model::plan::UnitKind;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::Step;
use statrs::distribution::{Binomial, Discrete};
use statrs::function::factorial::binomial;

const SAMPLES: u32 = 50_000;

/// The number of a state: its levels as digits, the first unit's lowest.
fn number(levels: &[u32], size: u32) -> usize {
    levels.iter().rev().fold(0, |number, level| number * (size + 1) + level) as usize
}

/// How often one long run is seen in each state, looking after every `thin` sweeps.
fn histogram(net: &Net, size: u32, prob_bits: u32, temperature: f64, thin: u32) -> Vec<u32> {
    let plan = net.plan_with(UnitKind::Ensemble(size), prob_bits);
    let beta = beta(&plan, temperature);
    let mut golden = Golden::start(&plan, &Recipe::new(size.into(), Vec::new()), 0);
    let mut counts = vec![0; (size as usize + 1).pow(plan.units() as u32)];
    for _ in 0..SAMPLES {
        (0..thin).for_each(|_| golden.sweep(beta));
        counts[number(golden.levels(), size)] += 1;
    }
    counts
}

/// `prod C(n, k_i) * exp(-n E(k / n) / T)` of every state.
fn enumerated(net: &Net, size: u32, temperature: f64) -> Vec<f64> {
    let base = u64::from(size) + 1;
    let units = net.singles.len() as u32;
    let n = f64::from(size);
    let weight = |number: u64| {
        let levels = (0..units).map(|unit| number / base.pow(unit) % base);
        let ways: f64 = levels.clone().map(|level| binomial(size.into(), level)).product();
        let shares: Vec<_> = levels.map(|level| level as f64 / n).collect();
        ways * (-n * net.energy(&shares) / temperature).exp()
    };
    (0..base.pow(units)).map(weight).collect()
}

fn frustrated_four() -> Net {
    let pairs = vec![(0, 1, 1.0), (1, 2, 0.5), (0, 2, 0.75), (2, 3, -1.0)];
    Net { pairs, singles: vec![0.25, -0.5, 0.0, 0.5] }
}

#[test]
fn the_count_of_a_lone_ensemble_is_binomial() {
    for (size, prob_bits) in [(1, 12), (2, 12), (5, 12), (16, 13), (100, 14), (1000, 16)] {
        for gap in [-2.0, 0.0, 0.7] {
            let lone = Net { pairs: Vec::new(), singles: vec![-gap / 2.0] };
            let counts = histogram(&lone, size, prob_bits, 1.0, 1);
            let fit = |chance| {
                let law = Binomial::new(chance, size.into()).unwrap();
                p_value(&counts, &(0..=size).map(|count| law.pmf(count.into())).collect::<Vec<_>>())
            };
            assert!(fit(logistic(gap)) > PLAUSIBLE, "{size} at {gap}: p = {:e}", fit(logistic(gap)));
            assert!(fit(logistic(gap + 0.2)) < ABSURD, "{size} at {gap}");
        }
    }
}

#[test]
fn counts_are_binomial_for_every_word_size() {
    // A chance of one quarter is exact in any width, which leaves only the random source to blame.
    let lone = Net { pairs: Vec::new(), singles: vec![3f64.ln() / 2.0] };
    let law = |size| {
        let law = Binomial::new(0.25, size).unwrap();
        (0..=size).map(|count| law.pmf(count)).collect::<Vec<_>>()
    };
    for prob_bits in 6..=16 {
        let p = p_value(&histogram(&lone, 32, prob_bits, 1.0, 1), &law(32));
        assert!(p > PLAUSIBLE, "{prob_bits} bits: p = {p:e}");
    }
    // The control has the right mean, but each of its draws serves two constituents.
    let halves = histogram(&lone, 16, 12, 1.0, 1);
    let doubled: Vec<_> = (0..=32).map(|count| if count % 2 == 0 { halves[count / 2] } else { 0 }).collect();
    assert!(p_value(&doubled, &law(32)) < ABSURD);
}

#[test]
fn coupled_units_sample_the_enumerated_distribution() {
    let net = frustrated_four();
    let temperature = 1.5;
    for size in [1, 3] {
        let counts = histogram(&net, size, 12, temperature, 12);
        let p = p_value(&counts, &enumerated(&net, size, temperature));
        assert!(p > PLAUSIBLE, "ensembles of {size}: p = {p:e}");
        assert!(p_value(&counts, &enumerated(&net, size, 1.1 * temperature)) < ABSURD);
    }
}

#[test]
fn the_ends_of_separate_runs_are_samples_too_given_a_clamp() {
    let net = frustrated_four();
    let temperature = 1.5;
    for size in [1, 3] {
        let plan = net.plan(UnitKind::Ensemble(size));
        let mut recipe = Recipe::new(7, vec![Step { beta: beta(&plan, temperature), sweeps: 12 }]);
        recipe.clamps.push((3, size));
        let mut counts = vec![0; (size as usize + 1).pow(3)];
        for run in 0..SAMPLES {
            let levels = Golden::finish(&plan, &recipe, run);
            assert_eq!(levels[3], size);
            counts[number(&levels[..3], size)] += 1;
        }
        let weights = enumerated(&net, size, temperature);
        let last_off = &weights[..counts.len()];
        let last_on = &weights[weights.len() - counts.len()..];
        assert!(p_value(&counts, last_on) > PLAUSIBLE, "ensembles of {size}");
        assert!(p_value(&counts, last_off) < ABSURD);
    }
}

#[test]
fn the_random_start_is_uniform() {
    for kind in [UnitKind::Hopfield, UnitKind::BOLTZMANN] {
        let plan = frustrated_four().plan(kind);
        let mut counts = [0; 16];
        for run in 0..SAMPLES {
            counts[number(Golden::start(&plan, &Recipe::default(), run).levels(), 1)] += 1;
        }
        assert!(p_value(&counts, &[1.0; 16]) > PLAUSIBLE, "{kind}: {counts:?}");
    }
}
