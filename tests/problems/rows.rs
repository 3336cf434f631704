//! Generated models with constraints, against a search of every assignment.

use lehr::{Annealer, ConstrainedModel, Encoding, PlanOptions, Problem, RunOptions, Sense, Solution};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Terms = Vec<(f64, Vec<usize>)>;

/// A model that is kept apart from lehr's own, so that it can judge lehr's answers.
pub struct Case {
    domains: Vec<Vec<i32>>,
    objective: Terms,
    rows: Vec<(Terms, [f64; 2])>,
}

fn value(terms: &Terms, values: &[i32]) -> f64 {
    terms
        .iter()
        .map(|(weight, factors)| factors.iter().fold(*weight, |it, &i| it * f64::from(values[i])))
        .sum()
}

impl Case {
    /// Bits in a one-hot row or a permutation, a spin and two integers. One planted assignment fits every row.
    pub fn random(seed: u64, degree: usize, unit: f64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut domains = vec![vec![0, 1]; 9];
        domains.extend([vec![-1, 1], (-2..=3).collect(), (1..=5).collect()]);
        let planted = [1, 0, 0, 0, 0, 1, 0, 1, 0, 1, rng.random_range(-2..=3), rng.random_range(1..=5)];
        let mut terms = |count: usize, degree: usize| -> Terms {
            let mut term = |_| {
                let factors = (0..rng.random_range(1..=degree)).map(|_| rng.random_range(0..12)).collect();
                (unit * f64::from(rng.random_range(-9..=9)), factors)
            };
            (0..count).map(&mut term).collect()
        };
        let lines = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8]];
        let one_hot = |line: &[usize; 3]| (line.iter().map(|&i| (1.0, vec![i])).collect(), [1.0; 2]);
        let mut rows: Vec<(Terms, _)> = lines[..seed as usize % 7].iter().map(one_hot).collect();
        for [below, above] in [[f64::INFINITY, 2.0], [3.0, 4.0], [0.0, 0.0]] {
            let sum = terms(5, degree.min(1 + seed as usize % 2));
            let at = value(&sum, &planted);
            rows.push((sum, [at - below * unit, at + above * unit]));
        }
        Self { domains, objective: terms(25, degree), rows }
    }

    pub fn problem(&self) -> Problem {
        let mut model = ConstrainedModel::new(Sense::Min);
        for (index, domain) in self.domains.iter().enumerate() {
            match domain[..] {
                [-1, 1] => model.spin(format!("s{index}")),
                _ => model.integer(format!("x{index}"), domain[0]..=domain[domain.len() - 1]),
            };
        }
        model.add_objective(self.objective.clone());
        for (index, (sum, [least, most])) in self.rows.iter().enumerate() {
            model.constrain(format!("r{index}"), sum.clone(), least..=most);
        }
        model.build().unwrap()
    }

    fn holds(&self, values: &[i32]) -> bool {
        self.rows
            .iter()
            .all(|(sum, [least, most])| (least - 1e-9..=most + 1e-9).contains(&value(sum, values)))
    }

    pub fn optimum(&self, allowed: impl Fn(&[i32]) -> bool) -> f64 {
        let assignments = (0..self.domains.iter().map(Vec::len).product()).map(|mut number: usize| {
            let digit = |domain: &Vec<i32>| (domain[number % domain.len()], number /= domain.len()).0;
            self.domains.iter().map(digit).collect::<Vec<_>>()
        });
        let feasible = assignments.filter(|values| allowed(values) && self.holds(values));
        feasible.map(|values| value(&self.objective, &values)).fold(f64::INFINITY, f64::min)
    }

    #[track_caller]
    pub fn assert_solved(&self, solution: &Solution, optimum: f64, seed: u64) {
        assert!(solution.valid && self.holds(&solution.assignment), "model {seed}");
        for objective in [solution.objective.unwrap(), value(&self.objective, &solution.assignment)] {
            assert!((objective - optimum).abs() < 1e-9, "model {seed}: {objective}, not {optimum}");
        }
    }
}

fn solve(problem: Problem, encoding: Encoding, change: impl FnOnce(&mut RunOptions)) -> Solution {
    let mut plan = PlanOptions::default();
    let mut options = RunOptions::default();
    plan.encoding = Some(encoding);
    options.seed = Some(1);
    options.runs = 8;
    options.sweeps = 300;
    options.all_assignments = true;
    change(&mut options);
    Annealer::new(problem, plan).unwrap().solve(&options, &()).unwrap()
}

#[test]
fn random_models_reach_their_optima() {
    for seed in 0..42 {
        let case = Case::random(seed, 1 + seed as usize % 3, [1.0, 0.1, 1.0 / 3.0][seed as usize / 14]);
        case.assert_solved(&solve(case.problem(), Encoding::Native, |_| {}), case.optimum(|_| true), seed);
    }
}

#[test]
fn a_run_is_valid_just_when_every_row_holds() {
    let mut seen = [false; 2];
    for (seed, encoding) in (0..14).zip([Encoding::Native, Encoding::Pairwise].into_iter().cycle()) {
        let case = Case::random(seed, 2, 1.0);
        let solution = solve(case.problem(), encoding, |options| (options.runs, options.sweeps) = (64, 5));
        for run in &solution.runs {
            assert_eq!(run.valid, case.holds(run.assignment.as_ref().unwrap()));
            seen[usize::from(run.valid)] = true;
        }
        assert_eq!(solution.valid, solution.runs.iter().any(|run| run.valid));
        assert_eq!(solution.valid, solution.broken.is_empty());
    }
    assert_eq!(seen, [true; 2]);
}

#[test]
fn clamps_hold_and_the_rest_is_optimal() {
    for seed in 0..14 {
        let case = Case::random(seed, 2, 1.0);
        let free = solve(case.problem(), Encoding::Native, |options| options.sweeps = 20).assignment;
        let clamps = [seed as usize % 9, 10].map(|variable| (variable, free[variable]));
        let held = |values: &[i32]| clamps.iter().all(|&(variable, value)| values[variable] == value);
        let solution = solve(case.problem(), Encoding::Native, |options| options.clamps = clamps.into());
        assert!(solution.runs.iter().all(|run| held(run.assignment.as_ref().unwrap())));
        case.assert_solved(&solution, case.optimum(held), seed);
    }
}

#[test]
fn a_warm_start_is_never_lost() {
    for seed in 0..7 {
        let case = Case::random(seed, 3, 1.0);
        let best = solve(case.problem(), Encoding::Native, |_| {});
        let warm = solve(case.problem(), Encoding::Native, |options| {
            options.starts = vec![best.assignment];
            options.sweeps = 2;
            options.temp = Some([1e6; 2]);
        });
        assert!(warm.runs.iter().all(|run| run.valid && run.objective <= best.objective));
    }
}

#[test]
fn a_run_depends_on_the_seed_and_its_number_alone() {
    let states = |first_run, runs, threads| {
        let solution = solve(knapsack(3, 60).0, Encoding::Native, |options| {
            options.first_run = first_run;
            options.runs = runs;
            options.threads = Some(threads);
            options.sweeps = 5;
        });
        solution.runs.into_iter().map(|run| run.assignment).collect::<Vec<_>>()
    };
    let all = states(0, 6, 1);
    assert_eq!((&all[..], &all[4..]), (&states(0, 6, 3)[..], &states(4, 2, 2)[..]));
    assert_ne!(all[0], all[1]);
}

/// Profits follow weights closely, which is the hard kind. Its optimum comes from dynamic programming.
fn knapsack(seed: u64, items: usize) -> (Problem, f64) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut model = ConstrainedModel::new(Sense::Max);
    let capacity = 200 * items;
    let mut best = vec![0; capacity + 1];
    let mut weights = Vec::new();
    for item in 0..items {
        let variable = model.binary(format!("x{item}"));
        let weight = rng.random_range(1..=1000);
        let profit = weight + rng.random_range(0..200);
        model.add_objective([(profit as f64, [variable])]);
        weights.push((weight as f64, [variable]));
        (weight..=capacity).rev().for_each(|room| best[room] = best[room].max(best[room - weight] + profit));
    }
    model.constrain("capacity", weights, ..=capacity as f64);
    (model.build().unwrap(), best[capacity] as f64)
}

#[test]
fn knapsacks_come_close_to_their_optima_and_are_valid_after_one_sweep() {
    for seed in 0..4 {
        let (problem, optimum) = knapsack(seed, 150);
        let found = solve(problem.clone(), Encoding::Native, |options| options.runs = 2);
        assert!(found.valid && (0.995 * optimum..=optimum).contains(&found.objective.unwrap()));
        let hasty = solve(problem, Encoding::Native, |options| options.sweeps = 1);
        assert!(hasty.runs.iter().all(|run| run.valid));
    }
}

/// A seed must not change its bits by accident, and this engine has no golden model to hold it.
#[test]
fn a_seed_keeps_its_runs() {
    let problems = (0..7).map(|seed| Case::random(seed, 3, 1.0).problem()).chain([knapsack(0, 150).0]);
    let runs =
        problems.flat_map(|problem| solve(problem, Encoding::Native, |options| options.sweeps = 4).runs);
    let states: Vec<_> = runs.map(|run| run.assignment).collect();
    assert_eq!(crc32fast::hash(serde_json::json!(states).to_string().as_bytes()), 3_232_228_382);
}

#[test]
fn a_mistake_in_building_a_model_is_named() {
    let refusal = |describe: fn(&mut ConstrainedModel)| {
        let mut model = ConstrainedModel::new(Sense::Min);
        model.binary("x");
        describe(&mut model);
        model.build().unwrap_err().to_string()
    };
    assert!(refusal(|model| model.constrain("c", [(1.0, [1])], ..=1.0)).contains("`c` names variable 1"));
    assert!(refusal(|model| model.constrain("c", [(1.0, [0])], ..1.0)).contains("..="));
    assert!(refusal(|model| model.constrain("c", [(1e16, [0])], ..=1.0)).contains("2^53"));
    assert!(refusal(|model| model.add_objective([(f64::NAN, [0])])).contains("NaN"));
}
