//! The trainer core against the golden trainer, and its blocks in both simulators.

use crate::golden::port_of;
use crate::twin::{core_twin, twin};
use lehr_firmware_host::cores::trainer::TrainerDriver;
use lehr_firmware_host::{Bus, DriverError};
use lehr_hdl::cores::trainer::*;
use lehr_learning::golden::GoldenTrainer;
use lehr_learning::layout::{Layout, Span};
use lehr_learning::learner::Learner;
use lehr_learning::patterns::Patterns;
use lehr_learning::plan::{Rules, TrainingPlan};
use lehr_learning::registers as map;
use lehr_learning::schedule::{Cooling, Step, Temperature};
use lehr_learning::shape::Shape;
use lehr_model::registers::CONTROL_START;
use lehr_sim::PortBus;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const ALL_RULES: Rules = Rules { tie_penalty: 7, weight_cost: 20, move_size: 8, stop_at_zero: true };

/// Random patterns with missing values, for a net of so many inputs and hidden units.
fn plan(
    count: usize,
    [inputs, hidden]: [usize; 2],
    [weights, thresholds]: [(i32, i32); 2],
    rules: Rules,
) -> TrainingPlan {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut patterns = Patterns::new(inputs);
    for _ in 0..count {
        patterns.push(
            &(0..inputs).map(|_| random.random_range(-1..=1)).collect::<Vec<_>>(),
            random.random::<bool>().into(),
        );
    }
    let span = |(low, high)| Span { low, high };
    TrainingPlan {
        patterns,
        layout: Layout { inputs, hidden, weights: span(weights), thresholds: span(thresholds) },
        rules,
    }
}

fn small(rules: Rules) -> TrainingPlan {
    plan(5, [3, 2], [(-1, 1), (-2, 2)], rules)
}

fn core_for(plan: &TrainingPlan) -> PortBus {
    port_of(&TrainerCore::new(&Shape::of(plan)))
}

#[track_caller]
fn assert_matches(bus: &mut dyn Bus, plan: &TrainingPlan, run: u32, steps: &[Step], stride: usize) {
    let seed = 0x1234_5678_9ABC_DEF0;
    let mut driver = TrainerDriver::open(bus, plan).unwrap();
    let mut golden = GoldenTrainer::new(plan, seed, run);
    driver.begin(seed, run).unwrap();
    for steps in steps.chunks(stride) {
        let found = (driver.follow(steps).unwrap(), driver.values().unwrap());
        assert_eq!(found, (golden.follow(steps).unwrap(), golden.values().unwrap()), "{:?}", Shape::of(plan));
    }
}

fn steps(factor: f64, sweeps_per_step: u32) -> Vec<Step> {
    [vec![Step::RANDOM_START], Cooling { hot: 12.0, cold: 0.5, factor, sweeps_per_step }.steps()].concat()
}

#[test]
fn cores_of_every_shape_match_step_by_step_and_at_full_speed() {
    let restarted = [steps(0.5, 3), steps(0.3, 2)].concat();
    for plan in [
        plan(1, [1, 1], [(-1, 1), (0, 0)], Rules::PAPER),
        plan(4, [2, 2], [(-1, 1), (-1, 1)], Rules::PAPER),
        plan(16, [6, 1], [(1, 3), (-7, -2)], Rules { move_size: 2, ..Rules::PAPER }),
        plan(17, [7, 3], [(-1, 1), (-8, 8)], ALL_RULES),
        plan(70, [4, 7], [(-2, 2), (-1, 5)], Rules { tie_penalty: 0, ..ALL_RULES }),
        plan(
            9,
            [3, 2],
            [(-127, 127), (-4095, 4095)],
            Rules { tie_penalty: 4095, weight_cost: 4095, ..ALL_RULES },
        ),
    ] {
        let mut bus = core_for(&plan);
        assert_matches(&mut bus, &plan, 0, &restarted, 1);
        assert_matches(&mut bus, &plan, u32::MAX, &restarted, restarted.len());
    }
}

#[test]
fn one_core_takes_other_patterns_other_rules_and_more_steps_than_it_holds() {
    let mut bus = core_for(&small(ALL_RULES));
    let mut other = small(Rules { stop_at_zero: false, ..Rules::PAPER });
    other.patterns = plan(6, [3, 2], [(0, 0); 2], Rules::PAPER).patterns.only(|pattern| pattern > 0);
    let long = steps(0.99, 1);
    assert!(long.len() > map::STEP_HEAT.words as usize);
    assert_matches(&mut bus, &other, 0, &long, long.len());
    let larger = plan(6, [3, 2], [(-1, 1), (-2, 2)], ALL_RULES);
    assert!(matches!(TrainerDriver::open(&mut bus, &larger), Err(DriverError::OtherPlan { .. })));
}

#[test]
fn seeding_ends_a_run_in_whichever_cycle_it_comes() {
    let plan = small(ALL_RULES);
    let mut bus = core_for(&plan);
    for cycles in 100..140 {
        assert_matches(&mut bus, &plan, cycles, &steps(0.2, 1), 9);
        bus.write(map::STEP_SWEEPS.address, &[1, u32::MAX]).unwrap();
        bus.write(map::CONTROL.address, &[CONTROL_START]).unwrap();
        bus.wait(cycles.into()).unwrap();
    }
}

#[test]
fn a_sweep_takes_the_cycles_that_the_core_states() {
    for (patterns, tie_penalty) in [(5, 0), (40, 0), (70, 1)] {
        let plan =
            plan(patterns, [3, 2], [(-1, 1); 2], Rules { tie_penalty, stop_at_zero: false, ..Rules::PAPER });
        let mut bus = core_for(&plan);
        let mut driver = TrainerDriver::open(&mut bus, &plan).unwrap();
        let [short, long] = [1, 11].map(|sweeps| {
            driver.begin(1, 0).unwrap();
            driver.follow(&[Step::RANDOM_START, Step { temp: Temperature::of(2.0), sweeps }]).unwrap();
            driver.cycles().unwrap()
        });
        assert_eq!(long - short, 10 * driver.sweep_cycles());
    }
}

#[test]
fn values_read_as_zero_before_the_random_start_and_past_the_net() {
    let plan = plan(5, [3, 2], [(-3, -1), (-3, -1)], Rules::PAPER);
    let mut bus = core_for(&plan);
    let mut driver = TrainerDriver::open(&mut bus, &plan).unwrap();
    driver.begin(1, 0).unwrap();
    assert_eq!(driver.values().unwrap(), [0; 11]);
    driver.follow(&[Step::RANDOM_START]).unwrap();
    let words = bus.read(map::VALUES.address, 40).unwrap();
    assert!(words[..11].iter().all(|word| word.cast_signed() < 0) && words[11..] == [0; 29]);
}

#[test]
fn the_blocks_agree_in_both_simulators() {
    let shape = Shape::of(&small(ALL_RULES));
    twin!(TrialRing::new(3, 4, true) => clock, clear, apply, first_change, keep, next_row, change).shake();
    twin!(RandomIndex::new(15, 3) => clock, word, choices, avoid, skips).shake();
    twin!(RandomStream::new(1) => clock, restart, stir, mix, key, draw).shake();
    twin!(LaneSum::new(5, 2, 6) => clock, terms).shake();
    twin!(UndoLog::new(9) => clock, push, pushed, forget, unwind).shake();
    twin!(PatternRam::new(&shape, 5) => clock, write, address, data, own_page, place).shake();
    twin!(WeightPointer::new(&shape) => clock, clear, apply, random_start, move_size, word).shake();
    twin!(Proposer::new(&shape) => clock, random_start, at_weight, word, stored).shake();
    twin!(OutputWeight::new(&shape) => clock, clear, apply, first_change, keep, next_row, chosen, change)
        .shake();
    twin!(WeightRam::new(&shape) => clock, clear, apply, keep, reject, last_row, index, old, proposed, address)
        .shake();
    twin!(Metropolis::new(&shape) => clock, clear, random_start, temp, word, trial, decide).shake();
    twin!(ThresholdUnit::new("unit", 3, 9) => input, weight, threshold).shake();
    twin!(Energy::new(&shape) => clock, clear, apply, keep, reject, adds_weight, drops_weight, weight_cost, wrong, tie_penalty, ties).shake();
    twin!(Lane::new(&shape) =>
        clock, clear, apply, first_change, keep, next_row, input_value, change, minus_change, stay, flip, last_row, target)
    .shake();
    twin!(MoveSequencer::new(6) =>
        clock, clear, launch, new_step, undoing, random_start, stop_at_zero, at_zero, continues, ends_row, ends_sweep)
    .shake();
}

#[test]
fn the_whole_core_agrees_in_both_simulators() {
    let plan = plan(2, [1, 2], [(-1, 1); 2], ALL_RULES);
    let twin = core_twin(TrainerCore::new(&Shape::of(&plan)));
    assert_matches(&mut PortBus::new(Box::new(twin)).unwrap(), &plan, 0, &steps(0.1, 2), 9);
}
