//! `valid` against exact arithmetic, with coefficients from 1e-6 to 1e12.

use crate::support::Desk;
use lehr::{Annealer, ConstrainedModel, PlanOptions, Problem, RunOptions, Sense};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

/// Every number of a case is a whole number of millionths.
const MILLION: i128 = 1_000_000;
const RANGES: [(i32, i32); 5] = [(0, 1), (0, 1), (0, 1), (0, 3), (-2, 2)];

/// One row in millionths, and the gains of its variables.
struct Case {
    coefficients: [i128; 5],
    bounds: [Option<i128>; 2],
    gains: [i32; 5],
}

fn assignments() -> impl Iterator<Item = [i32; 5]> {
    (0..160).map(|mut number| {
        RANGES.map(|(least, most)| {
            let value = least + number % (most - least + 1);
            number /= most - least + 1;
            value
        })
    })
}

fn real(millionths: i128) -> f64 {
    format!("{millionths}e-6").parse().unwrap()
}

impl Case {
    /// Each bound is the sum at some assignment, or just beside it, cut to the 14 digits that a float keeps.
    fn random(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut coefficients =
            RANGES.map(|_| rng.random_range(-999..=999) * 10i128.pow(rng.random_range(0..=15)));
        if rng.random() {
            coefficients[0] = 10i128.pow(18);
            coefficients[1] = -coefficients[0];
        }
        let gains = RANGES.map(|_| rng.random_range(-9..=9));
        let case = Self { coefficients, bounds: [None; 2], gains };
        let values = assignments().nth(rng.random_range(0..160)).unwrap();
        let near = case.sum(&values) + rng.random_range(-1..=1);
        let last_place = 10i128.pow(near.abs().max(1).ilog10().saturating_sub(13));
        let bound = Some(near / last_place * last_place);
        Self { bounds: [[None, bound], [bound, None], [bound, bound]][seed as usize % 3], ..case }
    }

    fn sum(&self, values: &[i32]) -> i128 {
        self.coefficients
            .iter()
            .zip(values)
            .map(|(coefficient, &value)| coefficient * i128::from(value))
            .sum()
    }

    fn holds(&self, values: &[i32]) -> bool {
        let [least, most] = self.bounds;
        (least.unwrap_or(i128::MIN)..=most.unwrap_or(i128::MAX)).contains(&self.sum(values))
    }

    fn problem(&self) -> Problem {
        let mut model = ConstrainedModel::new(Sense::Max);
        for (index, (least, most)) in RANGES.into_iter().enumerate() {
            model.integer(format!("x{index}"), least..=most);
        }
        model.add_objective((0..5).map(|index| (f64::from(self.gains[index]), [index])));
        let bounds =
            self.bounds[0].map_or(f64::NEG_INFINITY, real)..=self.bounds[1].map_or(f64::INFINITY, real);
        model.constrain("row", (0..5).map(|index| (real(self.coefficients[index]), [index])), bounds);
        model.build().unwrap()
    }
}

#[test]
fn an_assignment_is_valid_just_when_exact_arithmetic_says_so() {
    let mut near_misses = 0;
    for seed in 0..3000 {
        let case = Case::random(seed);
        let problem = case.problem();
        for values in assignments() {
            assert_eq!(problem.evaluate(&values).unwrap().valid, case.holds(&values), "{seed}: {values:?}");
            let is_near = |bound: &i128| (case.sum(&values) - bound).abs() < MILLION / 1000;
            near_misses += usize::from(!case.holds(&values) && case.bounds.iter().flatten().any(is_near));
        }
    }
    assert!(near_misses > 500, "{near_misses}");
}

#[test]
fn the_search_finds_the_exact_optimum_of_an_inequality() {
    for seed in (0..600).filter(|seed| seed % 3 != 2) {
        let case = Case::random(seed);
        let gain =
            |values: [i32; 5]| values.iter().zip(case.gains).map(|(value, gain)| value * gain).sum::<i32>();
        let optimum = assignments().filter(|values| case.holds(values)).map(gain).max();
        let mut options = RunOptions::default();
        options.seed = Some(1);
        options.runs = 16;
        options.sweeps = 200;
        let annealer = Annealer::new(case.problem(), PlanOptions::default()).unwrap();
        let solution = annealer.solve(&options, &()).unwrap();
        assert_eq!(solution.objective.filter(|_| solution.valid), optimum.map(f64::from), "{seed}");
    }
}

#[test]
fn a_rounded_fraction_has_a_tolerance_and_a_large_coefficient_adds_none() {
    for (row, optimum) in [
        ("0.5 x - 1000000000 open <= 0", 0.0),
        ("0.000001 x - 1e12 open <= 0", 0.0),
        ("0.3333333333333333 x - 333333333333.3333 open <= 0", 0.0),
        ("0.3333333333333333 x + 1e12 on <= 1e12", 0.0),
        ("0.000001 x + 1e12 on - 1e12 open <= 0", -100.0),
        ("0.1 x + 0.2 on = 0.3", 3.0),
        ("0.1 x + 0.2 on = 0.30000000000000004", 3.0),
        ("0.333333333333333 x + 0.666666666666666 on >= 1", 3.0),
        ("0.333333333333334 x + 0.666666666666667 on <= 1", 3.0),
    ] {
        let text =
            format!("Maximize\n 3 x - 100 open\nSubject To\n {row}\n on = 1\nBinary\n x open on\nEnd\n");
        let result = Desk::with("m.lp", text).json("solve m.lp --runs 32");
        assert_eq!([&result["objective"], &result["valid"]], [&json!(optimum), &json!(true)], "{row}");
    }
}

#[test]
fn a_big_m_row_binds_in_the_pairwise_form_too() {
    let text = "Maximize\n 3 x - 100 open\nSubject To\n 0.5 x - 1e9 open <= 0\nBounds\n x <= 5\n\
                Binary\n open\nGeneral\n x\nEnd\n";
    let result = Desk::with("m.lp", text).json("solve m.lp --runs 32 --encoding pairwise");
    assert_eq!([&result["assignment"], &result["valid"]], [&json!([0, 0]), &json!(true)]);
}

#[test]
fn an_invalid_answer_says_so_first_and_names_its_broken_hard_clauses() {
    for (text, clamps, broken) in [
        ("h 1 0\nh -1 2 0\nh -2 0\n3 3 0\n", "1=1,2=0", json!(["line 2"])),
        ("c old\np wcnf 2 3 9\n1 1 0\n9 1\n2 0\n9 2 0\n", "1=0,2=0", json!(["line 4", "line 6"])),
    ] {
        let desk = Desk::with("f.wcnf", text);
        assert_eq!(desk.json(&format!("solve f.wcnf --clamp {clamps}"))["broken"], broken);
        let out = desk.lehr(&format!("solve f.wcnf --clamp {clamps}")).out;
        assert!(out.starts_with("not valid") && out.contains(broken[0].as_str().unwrap()), "{out}");
    }
    let clash = Desk::with("f.wcnf", "h 1 0\nh -1 2 0\nh -2 0\n3 3 0\n").json("solve f.wcnf --runs 32");
    assert!(clash["valid"] == false && clash["broken"].as_array().unwrap().len() == 1, "{clash}");
    assert!(Desk::with("f.wcnf", "h 1 0\n2 -1 0\n").lehr("solve f.wcnf").out.starts_with("unsatisfied"));
}
