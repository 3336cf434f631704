//! Samples against the enumerated distribution.

use crate::exact::torus;
use crate::models::{Model, read};
use crate::support::Desk;
use std::collections::HashMap;

const TEMP: f64 = 0.8;

/// The total variation between samples of ensembles of `size` and `prod C(n, k) * exp(-n E / T)`.
fn distance(model: &Model, size: u32, temp: f64, clamped: bool, samples: &[Vec<f64>]) -> f64 {
    let key = |values: &[f64]| values.iter().map(|value| (value * 1e6).round() as i64).collect::<Vec<_>>();
    let choices =
        |on: &u32| (0..*on).map(|taken| f64::from(size - taken) / f64::from(taken + 1)).product::<f64>();
    let weights: Vec<_> = (model.states(size).filter(|(on, _)| !clamped || on[1] == size))
        .map(|(on, values)| {
            let chance = (-f64::from(size) * model.value(&values) / temp).exp();
            (key(&values), on.iter().map(choices).product::<f64>() * chance)
        })
        .collect();
    let total: f64 = weights.iter().map(|state| state.1).sum();
    let mut excess: HashMap<_, _> = weights.into_iter().map(|(key, weight)| (key, -weight / total)).collect();
    samples.iter().for_each(|sample| *excess.entry(key(sample)).or_default() += 1.0 / samples.len() as f64);
    excess.values().map(|excess| excess.abs()).sum::<f64>() / 2.0
}

fn follow_the_distribution(size: u32, variables: usize, spins: bool) {
    let model = Model::random(3, variables, spins);
    let desk = Desk::with("model", model.bqm());
    for clamp in ["", "--clamp v1=1"] {
        let arguments =
            format!("sample model --temp {TEMP} --samples 60000 --ensemble {size} --seed 1 {clamp}");
        for options in ["--engine software", "--engine sim --thin 2", "--order random"] {
            let result = desk.json(&format!("{arguments} {options}"));
            let samples: Vec<Vec<f64>> = read(&result["samples"]);
            let off_at = |temp| distance(&model, size, temp, !clamp.is_empty(), &samples);
            println!("n = {size} {clamp} {options}: {:.4}", off_at(TEMP));
            assert!(samples.len() == 60_000 && off_at(TEMP) < 0.02 && off_at(1.5 * TEMP) > 0.02);
            let mean = samples.iter().map(|sample| sample[2]).sum::<f64>() / 60_000.0;
            assert!((read::<f64>(&result["mean"][2]) - mean).abs() < 1e-12);
        }
    }
}

#[test]
fn boltzmann_units_follow_the_distribution_in_software_and_in_the_simulator() {
    follow_the_distribution(1, 4, true);
}

#[test]
fn ensembles_follow_the_distribution_in_software_and_in_the_simulator() {
    follow_the_distribution(3, 3, false);
}

#[test]
fn burn_in_and_thinning_pick_sweeps_of_one_run_on_every_engine() {
    let desk = Desk::with("model", Model::random(1, 8, true).bqm());
    let rows = |options: &str| -> Vec<Vec<f64>> {
        read(&desk.json(&format!("sample model --temp 2 --seed 1 --prob-bits 12 {options}"))["samples"])
    };
    for core in ["", "--core programmable"] {
        let every = rows(&format!("--samples 40 --burn-in 0 --thin 1 {core}"));
        let picked: Vec<_> = every.iter().skip(12).step_by(3).cloned().collect();
        for engine in ["software", "sim"] {
            let found = rows(&format!("--samples 10 --burn-in 10 --thin 3 --engine {engine} {core}"));
            assert_eq!(found, picked, "{engine} {core}");
        }
        assert_ne!(rows(&format!("--samples 40 --burn-in 0 --thin 1 --first-run 1 {core}")), every);
    }
}

#[test]
fn a_cold_ferromagnet_is_magnetised_and_has_a_mean_of_zero_unless_something_tells_up_from_down() {
    let spins = torus(4);
    let desk = Desk::with("spins", spins.bqm());
    let pairs = spins.pairs.iter().map(|&(i, j, weight)| (i, j, 4.0 * weight)).collect();
    desk.write("bits", Model { spins: false, linear: vec![8.0; 16], pairs, offset: 0.0 }.bqm());
    desk.write("field", Model { linear: vec![-3.0; 16], ..spins }.bqm());
    let sample = |options: &str| desk.json(&format!("sample {options} --temp 0.7 --samples 50 --seed 1"));
    for (file, midpoint) in [("spins", 0.0), ("bits", 0.5)] {
        for options in ["", "--runs 3 --summary", "--order random", "--engine sim"] {
            let result = sample(&format!("{file} {options}"));
            assert_eq!(read::<Vec<f64>>(&result["mean"]), [midpoint; 16], "{file} {options}");
            assert!(read::<f64>(&result["summary"][0]["magnetisation"]) > 0.9, "{file} {options}");
        }
    }
    for options in ["spins --clamp v0=1", "field"] {
        let mean: Vec<f64> = read(&sample(options)["mean"]);
        assert!(mean.iter().all(|mean| mean.abs() > 0.8), "{options}: {mean:?}");
    }
}

#[test]
fn a_gate_runs_backwards_from_a_clamped_output() {
    let desk = Desk::with("gate", include_str!("../../examples/and-gate.json"));
    let printed = desk.lehr("sample gate --temp 0.05 --samples 2 --clamp out=1 --seed 4").exits(0).out;
    assert_eq!(printed, "1 1 1\n1 1 1\n# mean 1 1 1\n# seed 4\n");
    for (options, cause) in [
        ("--samples 0 --temp 1", "samples"),
        ("--samples 1 --temp -1", "0 or more"),
        ("--samples 1 --temp 1 --thin 0", "--thin"),
        ("--samples 9 --temp 1 --thin 4000000000", "sweeps"),
    ] {
        desk.lehr(&format!("sample gate {options}")).fails(2, &[cause]);
    }
}
