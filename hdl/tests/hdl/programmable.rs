//! The programmable core and its driver against the golden model.

use crate::golden::{CYCLES_PER_BIT, anneal, assert_matches, jumpy, link_to, netlist, open_driver, port_of};
use crate::twin::core_twin;
use lehr_engine::Replicas;
use lehr_firmware_host::Bus;
use lehr_hdl::cores::programmable::{ProgrammableCore, Shape};
use lehr_hdl::shell::BoardTop;
use lehr_model::energy::Energy;
use lehr_model::golden::Golden;
use lehr_model::plan::{Noise, Plan, PlanOptions, UnitKind};
use lehr_model::programmable::{Capacity, registers as own, words};
use lehr_model::recipe::Recipe;
use lehr_model::registers::{self as map, Register};
use lehr_model::rule::Rule;
use lehr_model::schedule::Step;
use lehr_sim::{PortBus, Simulator};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const KINDS: [(UnitKind, Rule); 5] = [
    (UnitKind::BOLTZMANN, Rule::Boltzmann),
    (UnitKind::BOLTZMANN, Rule::Metropolis),
    (UnitKind::Hopfield, Rule::Boltzmann),
    (UnitKind::Ensemble(3), Rule::Boltzmann),
    (UnitKind::Ensemble(64), Rule::Boltzmann),
];

pub fn shape(units: usize, replicas: usize, weight_bits: usize) -> Shape {
    Shape {
        capacity: Capacity::new(units, replicas, weight_bits, Capacity::MEMBER_BITS),
        hard_multiplier: true,
    }
}

fn simulated(shape: &Shape) -> PortBus {
    port_of(&ProgrammableCore::new(shape))
}

/// The plan with just these couplings and fields, in the core's own signs.
pub fn plan_of(
    units: u32,
    (unit, rule): (UnitKind, Rule),
    mut coupling: impl FnMut() -> i32,
    mut field: impl FnMut() -> i32,
) -> Plan {
    let mut energy = Energy::new(units as usize);
    for i in 0..units {
        // A field of 1 keeps a common factor from being divided out.
        energy.add_spin(i, if i == 0 { 1.0 } else { field().into() });
        (0..i).for_each(|j| energy.add_spin_pair(j, i, coupling().into()));
    }
    let mut options = PlanOptions::default();
    options.unit = unit;
    options.rule = Some(rule);
    options.noise = Some(Noise::Shared);
    options.dense = true;
    Plan::new(energy, options).unwrap()
}

pub fn random_plan(units: u32, kind: (UnitKind, Rule), largest: i32) -> Plan {
    let [mut couplings, mut fields] = [1, 2].map(|seed| ChaCha8Rng::seed_from_u64(seed + u64::from(units)));
    plan_of(
        units,
        kind,
        || couplings.random_range(-largest..=largest),
        || fields.random_range(-largest..=largest),
    )
}

/// So hot that a wrong draw or threshold is not forgotten by the end.
fn warm(plan: &Plan, sweeps: u32) -> Recipe {
    let cooling = anneal(plan, 3);
    Recipe::new(cooling.seed, vec![Step { sweeps, ..cooling.steps[0] }])
}

/// Makes a batch at full speed, and compares the states and the scores of all its runs.
fn assert_batch_matches(case: &str, bus: &mut dyn Bus, plan: &Plan, recipe: &Recipe, first_run: u32) {
    let mut driver = open_driver(bus, plan).unwrap_or_else(|error| panic!("{case}: {error}"));
    let runs = driver.next_batch(recipe, first_run..u32::MAX);
    driver.begin(recipe, runs.clone()).unwrap();
    driver.sweep(u64::MAX).unwrap();
    let scores = driver.scores(runs.len() as u32).unwrap_or_else(|error| panic!("{case}: {error}"));
    for (replica, run) in (0..).zip(runs) {
        let expected = Golden::finish(plan, recipe, run);
        assert_eq!(driver.levels(replica).unwrap(), expected, "{case}: replica {replica}");
        let score = lehr_model::score::score(&plan.network, &plan.round(&expected));
        assert_eq!(scores[replica as usize], score, "{case}: replica {replica}");
    }
}

fn read(bus: &mut dyn Bus, register: Register) -> u32 {
    bus.read(register.address, 1).unwrap()[0]
}

fn command(bus: &mut dyn Bus, code: u32) {
    bus.write(map::CONTROL.address, &[code]).unwrap();
    bus.wait(8).unwrap();
    while read(bus, map::STATUS) != 0 {}
}

#[test]
fn one_core_matches_every_size_and_kind_of_unit_in_turn() {
    let mut bus = simulated(&shape(20, 3, 8));
    for (kind, units) in KINDS.into_iter().flat_map(|kind| [20, 1, 17, 2, 16, 5].map(|units| (kind, units))) {
        let case = format!("{kind:?}, {units} units");
        // Weights of 1 make many ties.
        let plan = random_plan(units, kind, if units % 2 == 0 { 127 } else { 1 });
        assert_batch_matches(&case, &mut bus, &plan, &warm(&plan, 3), 0x7FFF_FFFB);
        assert_matches(&case, &mut bus, &plan, &anneal(&plan, 4));
    }
}

#[test]
fn cores_of_other_sizes_and_widths_match() {
    for (units, replicas, weight_bits) in [(8, 1, 2), (8, 32, 5), (12, 16, 9), (36, 17, 16), (64, 2, 8)] {
        let shape = Shape { hard_multiplier: replicas % 2 == 0, ..shape(units, replicas, weight_bits) };
        let mut bus = simulated(&shape);
        for kind in &KINDS[..4] {
            let case = format!("{kind:?}, {shape:?}");
            let plan = random_plan(units as u32, *kind, (1 << (weight_bits - 1)) - 1);
            for first_run in [0, 13, 245] {
                assert_batch_matches(&case, &mut bus, &plan, &warm(&plan, 3), first_run);
            }
            assert_batch_matches(&case, &mut bus, &plan, &anneal(&plan, 20), 32);
        }
    }
}

#[test]
fn the_largest_couplings_and_fields_of_either_sign_match_and_overflow_nothing() {
    for (weight_bits, spare_bits, kinds) in [(8, 0, &KINDS[..3]), (8, 6, &KINDS[4..]), (14, 6, &KINDS[..])] {
        let capacity = Capacity::new(16, 2, weight_bits, spare_bits);
        let mut bus = simulated(&Shape { capacity, hard_multiplier: true });
        let ends = |bits: usize| [-1 << (bits - 1), (1 << (bits - 1)) - 1];
        let fields = ends(capacity.field_bits().min(16));
        for (&kind, coupling) in kinds.iter().flat_map(|kind| ends(weight_bits).map(|end| (kind, end))) {
            for field in [fields[0], fields[1], 0] {
                let plan = plan_of(16, kind, || coupling, || field);
                assert_eq!(plan.network.weight(0, 1), -coupling);
                let case = format!("{kind:?}, couplings of {coupling} and fields of {field}");
                assert_batch_matches(&case, &mut bus, &plan, &warm(&plan, 2), 0);
                assert_batch_matches(&case, &mut bus, &plan, &anneal(&plan, 3), 0);
            }
        }
    }
}

#[test]
fn every_temperature_matches_and_so_do_steps_of_no_sweeps() {
    let mut bus = simulated(&shape(8, 4, 8));
    for kind in [KINDS[0], KINDS[1], KINDS[3]] {
        let plan = random_plan(8, kind, 127);
        assert_matches("jumps", &mut bus, &plan, &jumpy(&plan, 300));
        for power in (-8..80).step_by(3) {
            let beta = plan.sigmoid().beta(1.3 * 2_f64.powi(power));
            let recipe = Recipe::new(5, vec![Step { beta, sweeps: 4 }]);
            assert_batch_matches(&format!("{kind:?} at 2^{power}"), &mut bus, &plan, &recipe, 0);
        }
    }
}

#[test]
fn clamps_and_warm_starts_reach_every_replica_and_do_not_outlast_their_run() {
    let mut bus = simulated(&shape(12, 3, 8));
    for kind in KINDS {
        let plan = random_plan(10, kind, 100);
        let top = plan.top_level();
        let start = vec![(0..10).map(|unit| (unit * 1237 + unit / 3) % (top + 1)).collect()];
        let clamps = vec![(0, top), (5, top / 2), (9, top)];
        let cases = [
            (start.clone(), clamps.clone()),
            (Vec::new(), clamps),
            (start, Vec::new()),
            (Vec::new(), Vec::new()),
        ];
        for (starts, clamps) in cases {
            let recipe = Recipe { starts, clamps, ..warm(&plan, 2) };
            assert_batch_matches(&format!("{recipe:?}"), &mut bus, &plan, &recipe, 0);
        }
    }
}

#[test]
fn a_run_takes_the_cycles_of_the_data_sheet() {
    for (units, replicas, hard_multiplier) in [(8, 1, true), (20, 5, false), (200, 1, true)] {
        let shape = Shape { hard_multiplier, ..shape(units, replicas, 8) };
        let mut bus = simulated(&shape);
        let plan = random_plan(7, KINDS[0], 9);
        let mut driver = open_driver(&mut bus, &plan).unwrap();
        for sweeps in [1, 9, 10] {
            driver.begin(&anneal(&plan, sweeps), 0..1).unwrap();
            assert_eq!(driver.cycles().unwrap(), shape.seeding_cycles() as u64, "{shape:?}");
            driver.sweep(u64::MAX).unwrap();
            let cycles = units * (sweeps as usize + 4) + shape.seeding_cycles() + shape.start_cycles();
            assert_eq!(driver.cycles().unwrap(), cycles as u64, "{shape:?}");
        }
    }
}

#[test]
fn a_seed_command_abandons_a_run_at_any_cycle() {
    let mut bus = simulated(&shape(8, 2, 8));
    let plan = random_plan(8, KINDS[0], 50);
    for cycles in 0..90 {
        assert_batch_matches(&format!("after {cycles} cycles"), &mut bus, &plan, &warm(&plan, 2), 0);
        bus.write(map::CONTROL.address, &[map::CONTROL_START]).unwrap();
        bus.wait(cycles).unwrap();
    }
}

#[test]
fn an_ensemble_that_overflows_is_refused_by_the_driver_and_noticed_by_the_core() {
    let capacity = Capacity::new(8, 2, 8, 1);
    let mut bus = simulated(&Shape { capacity, hard_multiplier: true });
    for (coupling, field) in [(-128, -30_000), (127, -30_000)] {
        for size in 1..=40 {
            // The fields turn seven units fully on, which takes the sums of unit 0 to their limit.
            let plan = plan_of(8, (UnitKind::Ensemble(size), Rule::Boltzmann), || coupling, || field);
            bus.write(own::PROBLEM.address, &words::problem(&plan, &capacity)).unwrap();
            bus.write(own::RULE.address, &words::settings(&plan)).unwrap();
            for (register, word) in [(own::STEP_TEMPERATURE, 0), (map::STEP_SWEEPS, 1), (map::STEPS, 1)] {
                bus.write(register.address, &[word]).unwrap();
            }
            command(&mut bus, map::CONTROL_SEED);
            command(&mut bus, map::CONTROL_START);
            let fits = size <= 2;
            assert_eq!(capacity.check(&plan).is_ok(), fits, "{size}");
            assert_eq!(read(&mut bus, own::FAULTS), if fits { 0 } else { own::FAULT_OVERFLOW }, "{size}");
        }
    }
}

#[test]
fn a_problem_that_is_unfinished_or_too_wide_is_a_fault_and_the_diagonal_is_ignored() {
    let mut bus = simulated(&shape(8, 2, 4));
    // With no steps every unit stays off, at an energy of the coupling less both fields.
    let good = [2, 0x0300, 5, 0x0003, 7];
    let changed = |place: usize, word: u32| [&good[..place], &[word], &good[place + 1..]].concat();
    for (words, is_faulty) in [
        (Vec::new(), true),
        (good.into(), false),
        (good[..4].into(), true),
        (changed(1, 0x7F7F_037F), false),
        (changed(0, 0), true),
        (changed(0, 10), true),
        (changed(1, 0x0800), true),
        (changed(2, 0x8000), true),
        ([&good[..], &[9, 9]].concat(), false),
    ] {
        bus.write(own::PROBLEM.address, &words).unwrap();
        command(&mut bus, map::CONTROL_START);
        assert_eq!(read(&mut bus, own::FAULTS) & own::FAULT_PROBLEM != 0, is_faulty, "{words:x?}");
        assert!(is_faulty || read(&mut bus, own::ENERGY).cast_signed() == 3 - 5 - 7, "{words:x?}");
    }
}

#[test]
fn a_board_loads_and_anneals_over_its_serial_link() {
    let top = BoardTop::with_long_frames(ProgrammableCore::new(&shape(36, 2, 8)), CYCLES_PER_BIT);
    let mut link = link_to(Box::new(Simulator::new(&netlist(&top)).unwrap()));
    let plan = random_plan(35, KINDS[1], 127);
    assert_batch_matches("on a board", &mut link, &plan, &anneal(&plan, 5), 0);
}

#[test]
fn the_simulator_of_rust_hdl_agrees() {
    let plan = random_plan(6, KINDS[3], 100);
    let mut bus = PortBus::new(Box::new(core_twin(ProgrammableCore::new(&shape(8, 2, 8))))).unwrap();
    assert_batch_matches("rust-hdl", &mut bus, &plan, &warm(&plan, 2), 0);
}
