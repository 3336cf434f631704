//! The statistics of the programmable core's plan, whose bits software shares with the core.

use crate::models::read;
use crate::support::{Desk, objectives};
use std::collections::HashMap;

const FIELDS: [f64; 3] = [1.0, -2.0, 0.0];
const COUPLINGS: [(usize, usize, f64); 3] = [(0, 1, 3.0), (0, 2, -2.0), (1, 2, 1.0)];
const TEMPERATURE: f64 = 4.0;

fn model() -> Desk {
    let fields = FIELDS.iter().enumerate().map(|(unit, field)| format!("{unit} {unit} {field}\n"));
    let couplings = COUPLINGS.iter().map(|(i, j, weight)| format!("{i} {j} {weight}\n"));
    Desk::with("model", format!("# vartype=SPIN\n{}", fields.chain(couplings).collect::<String>()))
}

fn energy(spins: [f64; 3]) -> f64 {
    let of_fields: f64 = FIELDS.iter().zip(spins).map(|(field, spin)| field * spin).sum();
    of_fields + COUPLINGS.iter().map(|&(i, j, weight)| weight * spins[i] * spins[j]).sum::<f64>()
}

/// The chance of each triple of levels, from every state of all members. A member has a share of each coupling.
fn exact(size: u32) -> HashMap<[u32; 3], f64> {
    let mut weights = HashMap::new();
    for members in 0_u32..1 << (3 * size) {
        let levels = [0, 1, 2].map(|unit| (members >> (unit * size) & ((1 << size) - 1)).count_ones());
        let means = levels.map(|level| 2.0 * f64::from(level) / f64::from(size) - 1.0);
        *weights.entry(levels).or_default() += (-f64::from(size) * energy(means) / TEMPERATURE).exp();
    }
    let total: f64 = weights.values().sum();
    weights.into_iter().map(|(levels, weight)| (levels, weight / total)).collect()
}

#[test]
fn boltzmann_units_and_ensembles_match_exact_enumeration() {
    let desk = model();
    for (size, options) in [(1, "--engine sim"), (1, "--rule metropolis"), (2, "--engine sim"), (4, "")] {
        let sample = format!(
            "sample model --core programmable --temp {TEMPERATURE} --ensemble {size} --runs 8 --samples 6000 --thin 2 \
             --burn-in 20 --seed 1 {options}"
        );
        let rows: Vec<[f64; 3]> = read(&desk.json(&sample)["samples"]);
        let mut differences = exact(size);
        for row in &rows {
            let levels = row.map(|mean| ((mean + 1.0) * f64::from(size) / 2.0).round() as u32);
            *differences.get_mut(&levels).unwrap() -= 1.0 / rows.len() as f64;
        }
        let variation = differences.values().map(|difference| difference.abs()).sum::<f64>() / 2.0;
        assert!(variation < 0.02, "{size} {options}: {variation}");
    }
}

/// Chains that share their noise err together, so error bars that took them for independent would be far too short.
#[test]
fn error_bars_cover_the_exact_energy_as_often_as_they_should() {
    let desk = model();
    let spins = |levels: &[u32; 3]| levels.map(|level| 2.0 * f64::from(level) - 1.0);
    let exact: f64 = exact(1).iter().map(|(levels, chance)| chance * energy(spins(levels))).sum();
    let squared_score = |seed: u32| {
        let sample = format!(
            "sample model --core programmable --temp {TEMPERATURE} --runs 200 --samples 400 --summary"
        );
        let summary = &desk.json(&format!("{sample} --burn-in 20 --seed {seed}"))["summary"][0];
        ((read::<f64>(&summary["energy"]) - exact) / read::<f64>(&summary["energy_error"])).powi(2)
    };
    let mean_square = (0..24).map(squared_score).sum::<f64>() / 24.0;
    assert!((0.3..2.0).contains(&mean_square), "{mean_square}");
}

#[test]
fn tours_of_ten_cities_get_shorter_as_ensembles_grow() {
    let desk = Desk::with("cities.tsp", include_str!("../../examples/ten-cities.tsp"));
    let solve = |size: u32, options: &str| {
        desk.json(&format!("solve cities.tsp --core programmable --ensemble {size} --seed 1 {options}"))
    };
    let lengths = [1, 8, 64].map(|size| {
        let runs = solve(size, "--runs 64 --sweeps 200")["runs"].clone();
        let valid: Vec<_> =
            runs.as_array().unwrap().iter().filter_map(|run| run["objective"].as_f64()).collect();
        assert!(valid.len() >= 48, "{size}: {}", valid.len());
        valid.iter().sum::<f64>() / valid.len() as f64
    });
    assert!(
        lengths[0] > lengths[1] && lengths[1] > lengths[2] && lengths[2] < 0.92 * lengths[0],
        "{lengths:?}"
    );
    let short = "--runs 2 --sweeps 40";
    assert_eq!(
        objectives(&solve(64, &format!("{short} --engine sim --replicas 2"))),
        objectives(&solve(64, short))
    );
}
