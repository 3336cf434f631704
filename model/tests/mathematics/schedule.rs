//! Default schedules.

use crate::nets::{Net, rng, shares};
use lehr_model::energy::Energy;
use lehr_model::golden::Golden;
use lehr_model::plan::{Plan, PlanOptions, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, TempRange, cooling};

fn default_steps(plan: &Plan, sweeps: u32) -> Vec<Step> {
    cooling(plan, TempRange::default_for(plan), sweeps)
}

#[test]
fn cooling_takes_the_sweeps_asked_for_and_falls_from_hot_to_cold_and_then_to_zero() {
    let plan = Net::random(&mut rng(1), 20, 0.3, 10).plan(UnitKind::BOLTZMANN);
    let temperature = |step: &Step| plan.sigmoid().temperature(step.beta) * plan.gap_step();
    for sweeps in (1..300).chain([2000, 1_000_000, u32::MAX]) {
        let steps = cooling(&plan, TempRange { hot: 20.0, cold: 0.5 }, sweeps);
        assert_eq!(steps.iter().map(|step| step.sweeps).sum::<u32>(), sweeps);
        assert!(steps.len() <= 128 && steps.iter().all(|step| step.sweeps > 0));
        let temperatures: Vec<_> = steps.iter().map(temperature).collect();
        assert!(temperatures.is_sorted_by(|earlier, later| earlier > later));
        assert_eq!(temperatures.last(), Some(&0.0));
        if let [hot, .., cold, _] = temperatures[..] {
            assert!((hot - 20.0).abs() < 1e-3 && (cold - 0.5).abs() < 1e-4, "{hot} to {cold}");
        }
    }
}

#[test]
fn a_problem_anneals_alike_at_any_scale() {
    let anneal = |scale: f64| {
        let mut net = Net::random(&mut rng(2), 40, 0.3, 10);
        net.pairs.iter_mut().map(|pair| &mut pair.2).chain(&mut net.singles).for_each(|cost| *cost *= scale);
        let plan = net.plan(UnitKind::BOLTZMANN);
        Golden::finish(&plan, &Recipe::new(1, default_steps(&plan, 10)), 0)
    };
    for scale in [1e-100, 1e-9, 0.1, 7.0, 1e100] {
        assert_eq!(anneal(scale), anneal(1.0), "{scale}");
    }
}

#[test]
fn annealing_finds_the_enumerated_ground_state_more_often_than_descent() {
    let mut hits = [0; 2];
    for seed in 0..10 {
        let net = Net::random(&mut rng(seed), 14, 0.6, 5);
        let state = |number: u32| (0..14).map(|unit| f64::from(number >> unit & 1)).collect::<Vec<_>>();
        let ground = (0..1 << 14).map(|number| net.energy(&state(number))).fold(f64::INFINITY, f64::min);
        for (kind, hits) in [UnitKind::BOLTZMANN, UnitKind::Hopfield].into_iter().zip(&mut hits) {
            let plan = net.plan(kind);
            let recipe = Recipe::new(seed, default_steps(&plan, 1000));
            let end = |run| net.energy(&shares(&plan, &Golden::finish(&plan, &recipe, run)));
            *hits += (0..20).filter(|&run| end(run) == ground).count();
        }
    }
    let [annealing, descent] = hits;
    assert!(annealing >= 160 && descent < 120, "{hits:?} of 200");
}

#[test]
fn a_dense_cut_ends_warmer_unless_part_of_it_is_sparse() {
    // A complete graph of 97 units, and a chain of so many more.
    let cold = |chain: u32| {
        let mut energy = Energy::new(97 + chain as usize);
        let complete = (0..97).flat_map(|unit| (0..unit).map(move |other| (other, unit)));
        for (one, other) in complete.chain((96..96 + chain).map(|unit| (unit, unit + 1))) {
            energy.add_spin_pair(one, other, 1.0);
        }
        TempRange::default_for(&Plan::new(energy, PlanOptions::default()).unwrap()).cold
    };
    assert!((cold(0) - 0.8).abs() < 1e-12, "{}", cold(0));
    assert!((cold(10) - 0.4).abs() < 1e-12, "{}", cold(10));
}
