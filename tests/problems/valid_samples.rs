//! Samples follow the model that was given, whatever its encoding and however far apart its weights are.

use crate::models::read;
use crate::statistics::{errors_off, summaries};
use crate::support::Desk;
use lehr::internal::Chains;
use lehr::{Annealer, ConstrainedModel, PlanOptions, Problem, SampleOptions, Sense, Vartype};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeInclusive;

/// So many more variables that play no part make too many assignments to list, so chains have to walk them.
const IDLE: usize = 18;

/// Every assignment of some variables.
fn assignments(domains: &[RangeInclusive<i32>]) -> Vec<Vec<i32>> {
    domains.iter().fold(vec![Vec::new()], |heads, domain| {
        heads
            .iter()
            .flat_map(|head| domain.clone().map(move |value| [&head[..], &[value]].concat()))
            .collect()
    })
}

/// The exact means of the first variables and then of the objective, over the valid ones of these assignments.
/// Any further variables are 0. None if no assignment is valid.
fn exact_means(problem: &Problem, assignments: &[Vec<i32>], temp: f64) -> Option<Vec<f64>> {
    let mut sums = vec![0.0; assignments[0].len() + 1];
    let mut total = 0.0;
    for values in assignments {
        let mut padded = values.clone();
        padded.resize(problem.variables().len(), 0);
        let Some(objective) = problem.evaluate(&padded).unwrap().attained() else { continue };
        let weight = (-problem.sense().sign() * objective / temp).exp();
        let quantities = values.iter().map(|&value| f64::from(value)).chain([objective]);
        sums.iter_mut().zip(quantities).for_each(|(sum, quantity)| *sum += weight * quantity);
        total += weight;
    }
    (total > 0.0).then(|| sums.iter().map(|sum| sum / total).collect())
}

/// Holds the rows and the summary to enumeration, and returns by how many error bars the mean objective is off.
/// None if the problem is refused, or its objective is constant.
fn check(problem: &Problem, assignments: &[Vec<i32>], options: &SampleOptions, case: &str) -> Option<f64> {
    let outcome = Annealer::new(problem.clone(), PlanOptions::default()).unwrap().sample(options, &());
    let Some(exact) = exact_means(problem, assignments, options.temp) else {
        assert!(outcome.unwrap_err().to_string().contains("valid"), "{case}");
        return None;
    };
    let samples = match outcome {
        Ok(samples) => samples,
        Err(error) => {
            assert!(error.to_string().contains("too rare"), "{case}: {error}");
            println!("{case}: {error}");
            return None;
        }
    };
    for row in samples.samples.iter().step_by(7) {
        let values: Vec<_> = row.iter().map(|&value| value as i32).collect();
        assert!(problem.evaluate(&values).unwrap().attained().is_some(), "{case}: {row:?}");
    }
    let (energy, means) = exact.split_last().unwrap();
    for (variable, exact) in means.iter().enumerate() {
        let of_chain =
            |rows: &[Vec<f64>]| rows.iter().map(|row| row[variable]).sum::<f64>() / rows.len() as f64;
        let mean = samples.mean[variable];
        let chains = samples.samples.chunks(options.samples as usize);
        let error = chains.map(|rows| (of_chain(rows) - mean).powi(2)).sum::<f64>().sqrt()
            / f64::from(options.chains);
        assert!(
            (mean - exact).abs() < 5.0 * error + 0.002,
            "{case}: variable {variable} has {mean}, not {exact}"
        );
    }
    let at = &samples.summary[0];
    let miss = at.energy.unwrap() - energy;
    let error = at.energy_error.unwrap();
    assert!(miss.abs() < 4.5 * error + 1e-9 && error < 0.1 * options.temp, "{case}: {at:?}, not {energy}");
    (error > 1e-9).then(|| miss / error)
}

fn options(temp: f64, seed: u64) -> SampleOptions {
    let mut options = SampleOptions::new(temp, 150);
    options.chains = 32;
    options.burn_in = 100;
    options.thin = 2;
    options.run.seed = Some(seed);
    options
}

/// Integers, products and rows of every sense, all of which hold at one hidden assignment.
fn random_model(seed: u64, idle: usize) -> (Problem, Vec<RangeInclusive<i32>>) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut model = ConstrainedModel::new(if rng.random() { Sense::Min } else { Sense::Max });
    let domains: Vec<_> =
        (0..6).map(|_| [0..=1, 0..=1, 0..=4, -2..=3][rng.random_range(0..4)].clone()).collect();
    let hidden: Vec<_> = domains.iter().map(|domain| f64::from(rng.random_range(domain.clone()))).collect();
    for (variable, domain) in domains.iter().enumerate() {
        model.integer(format!("x{variable}"), domain.clone());
        model.add_objective([(rng.random_range(-1.0..1.0), vec![variable])]);
    }
    for variable in 0..idle {
        model.binary(format!("idle{variable}"));
    }
    let product =
        |rng: &mut ChaCha8Rng, degree| Vec::from_iter((0..degree).map(|_| rng.random_range(0..6usize)));
    model.add_objective([(0.2, product(rng, 2)), (-0.05, product(rng, 3))]);
    for row in 0..rng.random_range(1..=3) {
        let scale = if rng.random() { 1.0 } else { 0.1 };
        let term = |place| {
            let weight = scale * [-2.0, -1.0, 1.0, 1.0, 3.0][rng.random_range(0..5)];
            (weight, product(rng, if place == 0 && row == 1 { 2 } else { 1 }))
        };
        let terms: Vec<_> = (0..4).map(term).collect();
        let at_hidden = |(weight, factors): &(f64, Vec<usize>)| {
            weight * factors.iter().map(|&it| hidden[it]).product::<f64>()
        };
        let sum = (terms.iter().map(at_hidden).sum::<f64>() * 10.0).round() / 10.0;
        match rng.random_range(0..3) {
            0 => model.constrain(format!("r{row}"), terms, sum..=sum),
            1 => model.constrain(format!("r{row}"), terms, ..=sum),
            _ => model.constrain(format!("r{row}"), terms, sum..=sum + 2.0 * scale),
        };
    }
    (model.build().unwrap(), domains)
}

fn random_formula(seed: u64, idle: usize) -> (Problem, Vec<RangeInclusive<i32>>) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut text = format!("p wcnf {} 16 100\n", 7 + idle);
    for clause in 0..16 {
        text += &if clause < 8 { 100 } else { rng.random_range(1..=2) }.to_string();
        for _ in 0..rng.random_range(2..=3) {
            text += &format!(" {}", rng.random_range(1..=7) * if rng.random() { 1 } else { -1 });
        }
        text += " 0\n";
    }
    (Problem::read(Desk::with("f.wcnf", text).path("f.wcnf"), None).unwrap(), vec![0..=1; 7])
}

#[test]
fn random_models_match_enumeration_both_listed_and_walked_with_honest_error_bars() {
    for idle in [0, IDLE] {
        let mut offs = Vec::new();
        for seed in 0..90 {
            let (problem, mut domains) =
                if seed % 3 == 0 { random_formula(seed, idle) } else { random_model(seed, idle) };
            let mut options = options(1.5, seed);
            if seed % 4 == 0 {
                options.run.clamps = vec![(2, 1)];
                domains[2] = 1..=1;
            }
            if seed % 5 == 0 {
                options.tempering = true;
                options.temps = if seed % 2 == 0 { vec![1.5, 3.0] } else { vec![] };
            }
            offs.extend(check(
                &problem,
                &assignments(&domains),
                &options,
                &format!("seed {seed}, {idle} idle"),
            ));
        }
        let spread = (offs.iter().map(|off| off * off).sum::<f64>() / offs.len() as f64).sqrt();
        println!(
            "{idle} idle: {} models are off by {spread:.2} error bars, as a root mean square",
            offs.len()
        );
        assert!(offs.len() > 80 && (0.75..1.3).contains(&spread));
    }
}

#[test]
fn codes_slack_and_broken_rows_have_no_weight() {
    let five_values: f64 = (0..5).map(|k| f64::from(k) * f64::from(-k).exp()).sum::<f64>()
        / (0..5).map(|k| f64::from(-k).exp()).sum::<f64>();
    for (model, exact) in [
        ("k\nSubject To\n k <= 4\nBounds\n 0 <= k <= 4\nGeneral\n k", vec![five_values]),
        ("- 5 x - 5 y\nSubject To\n x + y <= 1\nBinary\n x y", vec![0.4983; 2]),
        (
            "0 a + 0 b + 0 c\nSubject To\n 2 a + 3 b + 4 c <= 6\nBinary\n a b c",
            vec![0.5, 1.0 / 3.0, 1.0 / 3.0],
        ),
        ("900 x + 901 y\nSubject To\n x + y = 1\nBinary\n x y", vec![0.7311, 0.2689]),
    ] {
        let desk = Desk::with("m.lp", format!("Minimize\n cost: {model}\nEnd\n"));
        let result = desk.json("sample m.lp --temp 1 --runs 256 --samples 2000 --summary");
        let means: Vec<f64> = read(&result["mean"]);
        assert!(
            means.iter().zip(&exact).all(|(mean, exact)| (mean - exact).abs() < 0.004),
            "{model}: {means:?}"
        );
        assert_eq!(result["warnings"], serde_json::json!([]));
    }
}

/// A chain alone has to get about, where no single change keeps the rows.
#[test]
fn one_chain_crosses_the_one_hot_rows_of_a_large_assignment() {
    const SIZE: usize = 10;
    let mut model = ConstrainedModel::new(Sense::Min);
    for cell in 0..SIZE * SIZE {
        model.binary(format!("x{cell}"));
        model.add_objective([(if cell % (SIZE + 1) == 0 { 999.0 } else { 1000.0 }, [cell])]);
    }
    for line in 0..SIZE {
        model.constrain(format!("row{line}"), (0..SIZE).map(|at| (1.0, [line * SIZE + at])), 1.0..=1.0);
        model.constrain(format!("column{line}"), (0..SIZE).map(|at| (1.0, [at * SIZE + line])), 1.0..=1.0);
    }
    let mut options = SampleOptions::new(1.0, 3000);
    options.run.seed = Some(1);
    let samples =
        Annealer::new(model.build().unwrap(), PlanOptions::default()).unwrap().sample(&options, &());
    let at = &samples.unwrap().summary[0];
    // The fixed points of a random permutation are nearly Poisson with a mean of 1, which these weights make e.
    let miss = at.energy.unwrap() - (1000.0 * SIZE as f64 - std::f64::consts::E);
    assert!(miss.abs() < 4.0 * at.energy_error.unwrap() && at.energy_error.unwrap() < 0.06, "{at:?}");
}

#[test]
fn tours_colourings_and_independent_sets_have_their_own_distributions() {
    let desk = Desk::with("cities.tsp", include_str!("../../examples/ten-cities.tsp"));

    let problem = Problem::read(desk.path("cities.tsp"), None).unwrap();
    let tours = |fixed: i32| {
        let mut tours = vec![Vec::from_iter(0..fixed)];
        for _ in fixed..10 {
            let longer = |tour: &Vec<i32>| {
                Vec::from_iter(
                    (0..10).filter(|city| !tour.contains(city)).map(|city| [&tour[..], &[city]].concat()),
                )
            };
            tours = tours.iter().flat_map(longer).collect();
        }
        tours
    };
    let temp = problem.evaluate(&Vec::from_iter(0..10)).unwrap().objective.unwrap() / 20.0;
    let mut clamped = options(temp, 1);
    clamped.run.clamps = (0..4).map(|city| (city, city as i32)).collect();
    check(&problem, &tours(4), &clamped, "a clamped tour").unwrap();
    // Every tour is a rotation of one that begins at the first city.
    let exact = exact_means(&problem, &tours(1), temp).unwrap()[10];
    let result = desk.json(&format!("sample cities.tsp --temp {temp} --runs 16 --samples 300 --summary"));
    assert!(errors_off(&result["summary"][0], "energy", exact).abs() < 4.0, "{exact}: {result}");

    // A ring's partition function is the sum of the 40th powers of its transfer matrix's eigenvalues.
    let edges: String =
        (0..40).map(|vertex| format!("e {} {}\n", vertex + 1, (vertex + 1) % 40 + 1)).collect();
    desk.write("ring.col", format!("p edge 40 40\n{edges}"));
    let conflicts = |odds: f64| 40.0 / (1.0 + 2.0 * odds);
    let members = |odds: f64| 20.0 * (1.0 - 1.0 / (1.0 + 4.0 * odds).sqrt());
    for (problem, mean) in
        [("--colors 3", &conflicts as &dyn Fn(f64) -> f64), ("--problem independent-set", &members)]
    {
        let result =
            desk.json(&format!("sample ring.col {problem} --temps 1,2 --runs 8 --samples 500 --summary"));
        for (temp, at) in summaries(&result) {
            assert!(errors_off(at, "energy", mean((1.0 / temp).exp())).abs() < 4.0, "{problem}: {at}");
        }
    }
}

#[test]
fn what_cannot_be_sampled_right_is_refused() {
    let desk = Desk::with("m.lp", "Minimize\n x\nSubject To\n x + y = 1\nBinary\n x y\nEnd\n");
    for (options, cause) in [
        ("--engine sim", "software engine"),
        ("--ensemble 3", "Boltzmann units"),
        ("--clamp x=1 --clamp y=1", "no assignment is valid with these clamps"),
    ] {
        desk.lehr(&format!("sample m.lp --temp 1 --samples 5 {options}")).fails(2, &[cause]);
    }
    // The count of twelve variables, times that count less twelve, is 0: all are off or all on, and no repair leads across.
    let mut model = ConstrainedModel::new(Sense::Min);
    for variable in 0..12 + IDLE {
        model.binary(format!("x{variable}"));
    }
    let square = (0..12).flat_map(|one| (0..one).map(move |other| (2.0, vec![one, other])));
    model.constrain("all or none", square.chain((0..12).map(|one| (-11.0, vec![one]))), 0.0..=0.0);
    let annealer = Annealer::new(model.build().unwrap(), PlanOptions::default()).unwrap();
    let refusal = annealer.sample(&options(1.0, 1), &()).unwrap_err().to_string();
    assert!(
        refusal.contains("too rare to sample, so there are no averages") && refusal.contains("disagree"),
        "{refusal}"
    );
}

#[test]
fn a_state_rarer_than_the_last_bit_of_a_probability_has_its_weight() {
    let fields: String = (0..100).map(|variable| format!("{variable} {variable} 12\n")).collect();
    let desk = Desk::with("rare.coo", format!("# vartype=BINARY\n{fields}"));
    for (temp, runs, samples) in [(1.0, 256, 2000), (1.0, 1, 200_000), (1.0, 20, 10_000), (1.2, 256, 2000)] {
        let result =
            desk.json(&format!("sample rare.coo --temp {temp} --runs {runs} --samples {samples} --summary"));
        let exact = 1200.0 / (1.0 + f64::exp(12.0 / temp));
        let at = &result["summary"][0];
        assert!(
            errors_off(at, "energy", exact).abs() < 3.5 && read::<f64>(&at["energy_error"]) < exact / 8.0,
            "{at}"
        );
    }
}

#[test]
fn a_huge_weight_leaves_the_others_their_effect() {
    for (field, coupling) in [(1e5, 0.3), (1e13, 0.3), (0.0, 1e12)] {
        let linear = [0.0, 0.0, field, 0.0, 1e-9];
        let mut chains =
            Chains::new(Vartype::Spin, 5, vec![(0, 1), (2, 3)], 20_000, PlanOptions::default(), Some(1))
                .unwrap();
        chains.set_weights(&linear, &[-1.0, coupling]).unwrap();
        chains.sweep(30, 1.0, None, &()).unwrap();
        let of_chains: Vec<_> = chains.states().iter().map(|&value| f64::from(value)).collect();
        let problem =
            Problem::quadratic(Vartype::Spin, &linear, [(0, 1, -1.0), (2, 3, coupling)], 0.0).unwrap();
        let mut options = options(1.0, 1);
        options.samples = 700;
        let samples = Annealer::new(problem, PlanOptions::default()).unwrap().sample(&options, &()).unwrap();
        for values in [of_chains, samples.samples.concat()] {
            let mean =
                |of: fn(&[f64]) -> f64| values.chunks(5).map(of).sum::<f64>() / (values.len() / 5) as f64;
            let correlation = mean(|row| row[0] * row[1]);
            assert!((correlation - 1f64.tanh()).abs() < 0.02, "{field} and {coupling}: {correlation}");
            assert!(mean(|row| row[4]).abs() < 0.03, "{field} and {coupling}");
        }
    }
}

/// Threads change the sizes of the batches, and with those the method that makes them.
#[test]
fn threads_change_no_bit_of_dithered_or_walked_samples() {
    let edges: String = (1..=40).map(|vertex| format!("e {vertex} {}\n", vertex % 40 + 1)).collect();
    let desk = Desk::with("ring.col", format!("p edge 40 40\n{edges}"));
    for (problem, runs) in [("maxcut", 300), ("independent-set", 6)] {
        let [one, more, most] = [1, 10, 300].map(|threads| {
            let options = format!("--problem {problem} --runs {runs} --threads {threads}");
            desk.json(&format!("sample ring.col --temps 0.4,1 --samples 50 --summary {options}"))
        });
        assert!(one == more && one == most, "{problem}");
    }
}
