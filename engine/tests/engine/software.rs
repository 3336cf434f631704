//! The fast engine against the golden model, bit for bit.

use crate::nets::{Net, beta, rng};
use lehr_engine::anneal::anneal;
use lehr_engine::software::{Instructions, Kernel, Software};
use lehr_engine::{GoldenReplicas, Replicas};
use lehr_model::golden::Golden;
use lehr_model::plan::{MAX_ENSEMBLE, Plan, PlanOptions, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::rule::Rule;
use lehr_model::schedule::Step;
use lehr_model::score::score;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;
use std::ops::Range;

/// Those that serve any net of Boltzmann units with small weights.
const KERNELS: [Kernel; 3] = [Kernel::Solo, Kernel::Lanes, Kernel::Sliced];

pub fn final_levels(software: &Software, recipe: &Recipe, mut runs: Range<u32>) -> Vec<Vec<u32>> {
    let mut replicas = software.replicas(recipe);
    let mut levels = Vec::new();
    while !runs.is_empty() {
        let size = replicas.batch_size(recipe, runs.len() as u32);
        assert!(size > 0);
        replicas.begin(recipe, runs.start..runs.start + size).unwrap();
        assert_eq!(replicas.sweep(u64::MAX).unwrap(), recipe.sweeps());
        levels.extend((0..size).map(|replica| replicas.levels(replica).unwrap()));
        runs.start += size;
    }
    levels
}

/// Checks each kernel that suits the plan on each set of instructions, and returns those kernels.
fn assert_same_bits(plan: &Plan, recipe: &Recipe, runs: Range<u32>) -> Vec<Kernel> {
    let golden: Vec<_> = runs.clone().map(|run| Golden::finish(plan, recipe, run)).collect();
    let suits = |&kernel: &Kernel| {
        Instructions::available().into_iter().all(|set| {
            let Some(software) = Software::new(plan, set).by(kernel, recipe) else { return false };
            let same = final_levels(&software, recipe, runs.clone()) == golden;
            assert!(same, "{kernel:?} with {set} differs: {:?}, {recipe:?}", plan.options);
            true
        })
    };
    Kernel::ALL.into_iter().filter(suits).collect()
}

/// Temperatures in no order, from zero to infinite, in units of `scale`.
pub fn random_recipe(rng: &mut ChaCha8Rng, plan: &Plan, scale: f64) -> Recipe {
    let mut recipe = Recipe::new(rng.random(), Vec::new());
    for _ in 0..rng.random_range(0..5) {
        let temperature = scale * [0.0, 0.01, 0.3, 1.0, 3.0, 100.0, f64::INFINITY].choose(rng).unwrap();
        recipe.steps.push(Step { beta: beta(plan, temperature), sweeps: rng.random_range(0..4) });
    }
    let level = |rng: &mut ChaCha8Rng| rng.random_range(0..=plan.top_level());
    if rng.random() {
        recipe.starts = vec![(0..plan.units()).map(|_| level(rng)).collect()];
    }
    for _ in 0..rng.random_range(0..3) {
        recipe.clamps.push((rng.random_range(0..plan.units()), level(rng)));
    }
    recipe
}

#[test]
fn random_problems_give_the_golden_bits() {
    let mut rng = rng(1);
    let ensembles = [1, 2, 5, 100].map(UnitKind::Ensemble);
    let mut lane_widths = HashSet::new();
    for kind in ensembles.into_iter().chain([UnitKind::Hopfield, UnitKind::HopfieldTank]) {
        for prob_bits in 6..=16 {
            for largest in [1, 100, 32_767, 1_000_000] {
                for runs in [3, 33] {
                    let units = rng.random_range(1..24);
                    let density = rng.random();
                    let plan = Net::random(&mut rng, units, density, largest).plan_with(kind, prob_bits);
                    let first = *[0, 250, u32::MAX - runs].choose(&mut rng).unwrap();
                    assert_same_bits(
                        &plan,
                        &random_recipe(&mut rng, &plan, largest.into()),
                        first..first + runs,
                    );
                    lane_widths.insert([15, 31].map(|bits| plan.largest_gap() >> bits == 0));
                }
            }
        }
    }
    assert_eq!(lane_widths.len(), 3, "gaps of 16, 32 and 64 bits were all tried");
}

/// Such nets have more probes than are sorted by colour at once.
#[test]
fn large_sparse_nets_give_the_golden_bits_in_the_order_that_suits_the_cache() {
    let mut rng = rng(4);
    for links_a_unit in [2.0, 9.0] {
        let plan = Net::random(&mut rng, 1500, links_a_unit / 1500.0, 3).plan(UnitKind::BOLTZMANN);
        let recipe = Recipe::new(6, vec![Step { beta: beta(&plan, 4.0), sweeps: 3 }]);
        assert!(assert_same_bits(&plan, &recipe, 0..3).contains(&Kernel::Lanes));
    }
}

#[test]
fn the_metropolis_rule_gives_the_golden_bits() {
    let mut rng = rng(3);
    let mut served = HashSet::new();
    for prob_bits in 6..=16 {
        for (largest, units) in [(1, 8), (1, 70), (5, 40), (30_000, 12), (1 << 30, 33)] {
            let mut options = PlanOptions::default();
            options.rule = Some(Rule::Metropolis);
            options.prob_bits = Some(prob_bits);
            let density = rng.random();
            let plan = Plan::new(Net::random(&mut rng, units, density, largest).terms(), options).unwrap();
            let mut recipe = random_recipe(&mut rng, &plan, largest.into());
            recipe.steps.push(Step { beta: beta(&plan, 4.0 * f64::from(largest)), sweeps: 10 });
            served.extend(assert_same_bits(&plan, &recipe, 5..9));
        }
    }
    assert_eq!(served, [Kernel::Solo, Kernel::Dense, Kernel::Lanes].into());
}

#[test]
fn small_weights_are_sliced_and_give_the_golden_bits() {
    let mut rng = rng(5);
    let mut largest_gaps = HashSet::new();
    for kind in [UnitKind::BOLTZMANN, UnitKind::BOLTZMANN, UnitKind::Hopfield] {
        for prob_bits in 6..=16 {
            for (largest, units) in [(1, 6), (1, 40), (3, 12), (7, 30), (100, 12), (500, 6)] {
                let density = rng.random();
                let plan = Net::random(&mut rng, units, density, largest).plan_with(kind, prob_bits);
                // Up to the hottest temperature that slicing serves.
                let hottest = 127.0 / (f64::from(prob_bits + 1) * 2f64.ln()) * plan.gap_step();
                let mut recipe = random_recipe(&mut rng, &plan, hottest / 100.0);
                recipe
                    .steps
                    .push(Step { beta: beta(&plan, hottest * rng.random_range(0.0..0.9)), sweeps: 2 });
                recipe.steps.retain(|step| step.beta != beta(&plan, hottest));
                let runs = *[1, 65, 256, 300].choose(&mut rng).unwrap();
                let first = *[0, 1000, u32::MAX - runs].choose(&mut rng).unwrap();
                let served = assert_same_bits(&plan, &recipe, first..first + runs);
                assert!(KERNELS.iter().all(|kernel| served.contains(kernel)));
                largest_gaps.insert([14, 62, 254].map(|edge| plan.largest_gap() > edge));
            }
        }
    }
    assert_eq!(largest_gaps.len(), 4, "sums of every width were tried");
}

/// Nets of several vectors of units, with so many probes that some words come close to their thresholds.
#[test]
fn dense_nets_give_the_golden_bits() {
    let mut rng = rng(8);
    for (largest, prob_bits) in [(1, 12), (40, 12), (127, 6), (128, 9), (30_000, 12), (1 << 30, 16)] {
        for (units, density) in [(32, 1.0), (101, 0.5), (140, 0.12)] {
            let plan =
                Net::random(&mut rng, units, density, largest).plan_with(UnitKind::BOLTZMANN, prob_bits);
            let mut recipe = random_recipe(&mut rng, &plan, largest.into());
            recipe.steps.push(Step { beta: beta(&plan, 8.0 * f64::from(largest)), sweeps: 20 });
            if largest == 128 {
                // A whole block of gaps then never has its turn.
                recipe.clamps = plan.probe_order().take(128).map(|unit| (unit, 1)).collect();
            }
            assert!(assert_same_bits(&plan, &recipe, 7..10).contains(&Kernel::Dense));
        }
    }
}

/// Each leaf is clamped, so the centre's gap is the largest that the plan allows, one way or the other.
#[test]
fn sliced_sums_and_tables_hold_to_their_edges() {
    let mut sliced = HashSet::new();
    for swing in [14, 15, 62, 63, 126, 127, 128, 129, 254, 255, 4094, 4095] {
        let net = Net { pairs: vec![(0, 1, f64::from(swing - 1)), (0, 2, 1.0)], singles: vec![0.0; 3] };
        let plan = net.plan_with(UnitKind::BOLTZMANN, 6);
        for (level, temperature) in
            [0, 1].into_iter().flat_map(|level| [1.0, 26.0, 27.0, 500.0].map(|t| (level, t)))
        {
            let mut recipe =
                Recipe::new(7, vec![Step { beta: beta(&plan, temperature * plan.gap_step()), sweeps: 1 }]);
            recipe.clamps = vec![(1, level), (2, level)];
            if assert_same_bits(&plan, &recipe, 0..256).contains(&Kernel::Sliced) {
                sliced.insert((swing, temperature as u32));
            }
        }
    }
    assert!([(4094, 1), (128, 26), (127, 500)].iter().all(|edge| sliced.contains(edge)), "{sliced:?}");
    assert!([(4095, 1), (128, 27)].iter().all(|past| !sliced.contains(past)), "{sliced:?}");
}

#[test]
fn each_run_can_have_a_start_of_its_own() {
    let mut rng = rng(6);
    let plan = Net::random(&mut rng, 20, 0.3, 2).plan(UnitKind::BOLTZMANN);
    let starts: Vec<Vec<u32>> = (0..7).map(|_| (0..20).map(|_| rng.random_range(0..2)).collect()).collect();
    let mut recipe = Recipe::new(8, vec![Step { beta: beta(&plan, 1.0), sweeps: 1 }]);
    recipe.clamps = vec![(3, 1), (4, 0)];
    recipe.starts = starts.clone();
    let golden = |run: u32| {
        Golden::finish(
            &plan,
            &Recipe { starts: vec![starts[run as usize % 7].clone()], ..recipe.clone() },
            run,
        )
    };
    // Left to choose, the engine takes 256 runs in one way and the rest in another.
    for (kernel, runs) in
        KERNELS.map(|kernel| (Some(kernel), 5..300)).into_iter().chain([(None, 0..258), (None, 0..270)])
    {
        let mut software = Software::new(&plan, Instructions::best());
        if let Some(kernel) = kernel {
            software = software.by(kernel, &recipe).unwrap();
        }
        assert_eq!(final_levels(&software, &recipe, runs.clone()), runs.map(golden).collect::<Vec<_>>());
    }
}

#[test]
fn gaps_and_counts_at_the_edge_of_a_lane_do_not_overflow() {
    let star = |costs: &[f64]| Net {
        pairs: (1..).zip(costs).map(|(leaf, &cost)| (0, leaf, cost)).collect(),
        singles: vec![0.0; costs.len() + 1],
    };
    for (costs, kind, prob_bits) in [
        (&[32_766.0, 1.0][..], UnitKind::BOLTZMANN, 12),
        (&[32_767.0, 1.0], UnitKind::BOLTZMANN, 12),
        (&[32_766.0, 1.0], UnitKind::HopfieldTank, 16),
        (&[32_767.0, 1.0], UnitKind::HopfieldTank, 16),
        (&[1.0], UnitKind::Ensemble(32_767), 12),
        (&[1.0], UnitKind::Ensemble(MAX_ENSEMBLE), 12),
        (&[], UnitKind::Ensemble(MAX_ENSEMBLE), 12),
        (&[], UnitKind::HopfieldTank, 15),
    ] {
        let plan = star(costs).plan_with(kind, prob_bits);
        let steps =
            [0.0, 30_000.0, 0.0].map(|temperature| Step { beta: beta(&plan, temperature), sweeps: 2 });
        assert_same_bits(&plan, &Recipe::new(3, steps.into()), 0..8);
    }
}

#[test]
fn a_long_step_is_reported_in_parts_and_can_be_abandoned() {
    let plan = Net::random(&mut rng(2), 40, 0.1, 5).plan(UnitKind::BOLTZMANN);
    let recipe = Recipe::new(4, vec![Step { beta: beta(&plan, 8.0), sweeps: 5000 }]);
    assert_same_bits(&plan, &recipe, 0..4);
    let mut reported = 0;
    let mut stop = |sweeps| {
        reported += sweeps;
        false
    };
    let software = Software::new(&plan, Instructions::best()).by(Kernel::Lanes, &recipe).unwrap();
    let mut replicas = software.replicas(&recipe);
    assert!(anneal(&mut *replicas, &recipe, 0..4, &mut stop).unwrap().is_none());
    let unfinished: Vec<_> = (0..4).map(|replica| replicas.levels(replica).unwrap()).collect();
    assert!((1..4 * 5000).contains(&reported));
    let so_far = Recipe::new(4, vec![Step { sweeps: reported as u32 / 4, ..recipe.steps[0] }]);
    assert_eq!(unfinished, (0..4).map(|run| Golden::finish(&plan, &so_far, run)).collect::<Vec<_>>());
}

#[test]
fn levels_can_be_replaced_between_sweeps_and_are_scored() {
    let plan = Net::random(&mut rng(7), 30, 0.2, 3).plan(UnitKind::BOLTZMANN);
    let recipe = Recipe::new(9, vec![Step { beta: beta(&plan, 2.0), sweeps: 3 }]);
    let given: Vec<_> = (0..30).map(|unit| unit % 3 % 2).collect();
    let interfere = |replicas: &mut dyn Replicas, runs: u32| {
        replicas.begin(&recipe, 0..runs).unwrap();
        assert_eq!(replicas.sweep(2).unwrap(), 2);
        replicas.set_levels(runs - 1, &given).unwrap();
        assert_eq!(replicas.levels(runs - 1).unwrap(), given);
        assert_eq!(replicas.scores(runs).unwrap().pop(), Some(score(&plan.network, &plan.round(&given))));
        assert_eq!(replicas.sweep(2).unwrap(), 1);
        (0..runs).map(|replica| replicas.levels(replica).unwrap()).collect::<Vec<_>>()
    };
    for (kernel, runs) in Kernel::ALL.into_iter().zip([1, 1, 20, 70]) {
        let software = Software::new(&plan, Instructions::best()).by(kernel, &recipe).unwrap();
        let expected = interfere(&mut GoldenReplicas::new(&plan), runs);
        assert_ne!(expected[runs as usize - 1], Golden::finish(&plan, &recipe, runs - 1));
        assert_eq!(interfere(&mut *software.replicas(&recipe), runs), expected, "{kernel:?}");
    }
}
