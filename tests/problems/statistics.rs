//! Many chains at many temperatures: their summary against exact values, and its warnings.

use crate::exact::{kaufman, torus};
use crate::models::{Model, read};
use crate::support::Desk;
use lehr::{Annealer, PlanOptions, Problem, SampleOptions};
use serde_json::Value;

/// How many of its error bars a summary's mean is above a value.
pub fn errors_off(summary: &Value, key: &str, exact: f64) -> f64 {
    (read::<f64>(&summary[key]) - exact) / read::<f64>(&summary[format!("{key}_error")])
}

pub fn summaries(result: &Value) -> impl Iterator<Item = (f64, &Value)> {
    result["summary"].as_array().unwrap().iter().map(|at| (read(&at["temp"]), at))
}

#[test]
fn the_ising_torus_has_kaufmans_energy_below_at_and_above_its_critical_temperature() {
    let desk = Desk::with("torus", torus(32).bqm());
    let result =
        desk.json("sample torus --temps 2,2.269185,3 --runs 256 --burn-in 12000 --samples 2000 --summary");
    assert_eq!(summaries(&result).count(), 3);
    for (temp, at) in summaries(&result) {
        let exact = kaufman(32, temp);
        let off = errors_off(at, "energy", exact);
        let share = read::<f64>(&at["energy_error"]) / -exact;
        println!("T = {temp}: {off:.2} error bars of {:.4}% from {exact}", 100.0 * share);
        assert!(off.abs() < 3.0 && share < 0.001, "{at}");
    }
}

/// A standard error covers the exact value 68% of the time, and two of them 95%.
#[test]
fn error_bars_cover_the_exact_value_as_often_as_they_should() {
    const SEEDS: u64 = 400;
    let model = Model::random(5, 8, true);
    let temp = 1.2;
    let problem = Problem::read(Desk::with("model", model.bqm()).path("model"), None).unwrap();
    let annealer = Annealer::new(problem, PlanOptions::default()).unwrap();
    let exact = [model.mean_energy(temp), model.mean(temp, |_| true, Model::magnetisation)];
    for (chains, samples, tempering) in [(1, 8000, false), (4, 2000, false), (64, 100, false), (4, 600, true)]
    {
        let mut options = SampleOptions::new(temp, samples);
        options.chains = chains;
        options.thin = 1;
        options.burn_in = 200;
        options.summary_only = true;
        options.tempering = tempering;
        options.temps = if tempering { vec![temp, 2.0] } else { vec![] };
        options.run.threads = Some(1);
        let mut offs = [Vec::new(), Vec::new()];
        let mut effective = 0.0;
        for seed in 0..SEEDS {
            options.run.seed = Some(seed);
            let at = &annealer.sample(&options, &()).unwrap().summary[0];
            offs[0].push((at.energy.unwrap() - exact[0]) / at.energy_error.unwrap());
            offs[1].push((at.magnetisation.unwrap() - exact[1]) / at.magnetisation_error.unwrap());
            effective += at.effective_samples.unwrap() / f64::from(chains * samples) / SEEDS as f64;
        }
        for offs in offs {
            let [one, two] = [1.0, 2.0]
                .map(|bars| offs.iter().filter(|off| off.abs() < bars).count() as f64 / SEEDS as f64);
            println!(
                "{chains} chains, tempering {tempering}: {one} and {two}, with {effective:.2} of the samples effective"
            );
            assert!((0.61..0.76).contains(&one) && (0.91..0.99).contains(&two));
        }
        assert!(effective < 0.6, "the samples are correlated enough to test the allowance for it");
    }
}

#[test]
fn chains_are_the_runs_from_the_first_on_and_the_rows_are_those_of_the_coldest() {
    let desk = Desk::with("model", Model::random(1, 8, false).bqm());
    let rows = |options: &str| -> Vec<Vec<f64>> {
        read(&desk.json(&format!("sample model --samples 7 {options}"))["samples"])
    };
    let alone: Vec<_> = (5..8).flat_map(|run| rows(&format!("--temp 1 --first-run {run}"))).collect();
    assert_eq!(rows("--temps 2,1,3 --runs 3 --first-run 5"), alone);
    let result = desk.json("sample model --samples 7 --temps 2,1,3");
    assert_eq!(summaries(&result).map(|at| at.0).collect::<Vec<_>>(), [2.0, 1.0, 3.0]);
    assert!(result["temp"] == 1.0 && result["summary"][0].get("swap_rate").is_none());
}

/// Each kind takes its own way from states to objectives.
#[test]
fn the_summary_is_that_of_the_rows_for_every_kind_of_problem() {
    let desk = Desk::with("real", Model::random(2, 9, true).bqm());
    desk.write("qubo", Model::random(3, 9, false).bqm());
    desk.write("cut", include_str!("../../examples/petersen.txt"));
    desk.write("clauses.cnf", "p cnf 4 4\n1 -2 3 0\n-1 2 4 0\n-3 -4 2 0\n1 4 0\n");
    desk.write("real.wcnf", "p wcnf 4 3\n1000003 1 -2 3 0\n777777 -1 2 4 0\n1234567 -3 -4 2 0\n");
    desk.write("knapsack.lp", include_str!("../../examples/knapsack.lp"));
    for (file, temp) in [
        ("real", 1.0),
        ("qubo", 1.0),
        ("cut", 1.0),
        ("clauses.cnf", 1.0),
        ("real.wcnf", 1e6),
        ("knapsack.lp", 50.0),
    ] {
        let problem = Problem::read(desk.path(file), None).unwrap();
        for runs in [1, 37, 300] {
            let arguments = format!("sample {file} --temp {temp} --runs {runs} --samples 20 --burn-in 10");
            let result = desk.json(&arguments);
            let short = desk.json(&format!("{arguments} --summary"));
            assert_eq!(
                [&short["summary"], &short["mean"]],
                [&result["summary"], &result["mean"]],
                "{arguments}"
            );
            assert_eq!(short["samples"], serde_json::json!([]));
            let rows: Vec<Vec<f64>> = read(&result["samples"]);
            let is_mean = |key: &str, of: &dyn Fn(&[f64]) -> f64| {
                let mean = rows.iter().map(|row| of(row)).sum::<f64>() / rows.len() as f64;
                (read::<f64>(&result["summary"][0][key]) - mean).abs() <= 1e-12 * temp
            };
            let whole = |row: &[f64]| row.iter().map(|&value| value as i32).collect::<Vec<_>>();
            assert!(
                is_mean("energy", &|row| problem.evaluate(&whole(row)).unwrap().objective.unwrap()),
                "{arguments}"
            );
            assert!(file == "knapsack.lp" || is_mean("magnetisation", &Model::magnetisation), "{arguments}");
        }
    }
}

#[test]
fn engines_and_threads_give_the_same_result() {
    let desk = Desk::with("model", Model::random(4, 6, true).bqm());
    for mode in
        ["--temps 0.5,1,2", "--temps 0.5,1,2 --tempering --clamp v2=-1", "--temp 0.5 --tempering --summary"]
    {
        let result = |options: &str| {
            let mut result = desk.json(&format!(
                "sample model {mode} --samples 9 --burn-in 7 --thin 3 --prob-bits 12 {options}"
            ));
            result["engine"].take();
            result
        };
        for circuit in ["--replicas 2", "--core programmable"] {
            let software = result(&format!("--runs 3 {circuit}"));
            assert_eq!(result(&format!("--runs 3 --engine sim {circuit}")), software, "{mode} {circuit}");
        }
        assert_eq!(result("--runs 70 --threads 1"), result("--runs 70 --threads 5"), "{mode}");
    }
}

#[test]
fn a_table_that_is_too_coarse_gets_a_warning_and_an_estimate_of_its_bias() {
    let desk = Desk::with("torus", torus(8).bqm());
    let sample = |options: &str| {
        desk.lehr(&format!("sample torus --temp 2 --runs 64 --samples 2000 --summary --json {options}"))
    };
    let coarse = sample("--prob-bits 8")
        .fails(0, &["warning: probabilities with a precision of 8 bits", "--prob-bits"]);
    let at = &coarse.json()["summary"][0];
    let bias = read::<f64>(&at["energy"]) - kaufman(8, 2.0);
    assert!(errors_off(at, "energy", kaufman(8, 2.0)).abs() > 5.0, "{at}");
    assert!((0.5..2.0).contains(&(read::<f64>(&at["energy_bias"]) / bias)), "{bias}: {at}");
    assert_eq!(sample("--prob-bits 16").exits(0).err, "");
    desk.write("real", Model::random(5, 8, true).bqm());
    desk.lehr("sample real --temp 1 --runs 64 --samples 2000 --summary --weight-bits 3")
        .fails(0, &["rounded to 3 bits"]);
}

#[test]
fn chains_that_cannot_be_judged_say_so() {
    let desk = Desk::with("torus", torus(16).bqm());
    for (options, warning) in [
        ("--temp 2 --samples 8", "effective samples"),
        ("--temp 0.1 --samples 1000", "never changed"),
        ("--temp 3 --runs 2000 --burn-in 0 --thin 1 --samples 40", "--burn-in"),
        ("--temps 2,20 --tempering --samples 1000", "swaps with the next hotter temperature are rare"),
    ] {
        desk.lehr(&format!("sample torus --summary {options}")).fails(0, &["warning: ", warning]);
    }
    let one = &desk.json("sample torus --temp 3 --samples 1")["summary"][0];
    assert!(one["energy"].is_number() && one["energy_error"].is_null() && one["r_hat"].is_null());
}

#[test]
fn bad_options_are_refused_with_their_cause() {
    let desk = Desk::with("torus", torus(3).bqm());
    for (options, cause) in [
        ("--temps 1,2,1", "twice"),
        ("--temps 1,-2", "0 or more"),
        ("--temps 1,2 --temp 1", "cannot be used with"),
        ("--temps 0,1 --tempering", "above 0"),
        ("--temp 1 --tempering --ensemble 2", "Boltzmann units"),
        ("--temp 1 --runs 0", "runs"),
        ("--temp 1 --runs 1000000", "--summary"),
        ("--temps 1,2 --runs 1000000 --summary", "chains in all"),
        ("--temp 1 --engine sim --core array --board ulx3s-25f", "private noise"),
    ] {
        desk.lehr(&format!("sample torus --samples 100 {options}")).fails(2, &[cause]);
    }
}
