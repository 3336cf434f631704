//! The programmable core and its driver against the golden model.

use crate::golden::{CYCLES_PER_BIT, anneal, assert_matches, link_to, netlist, open_driver, port_of};
use crate::plans::{UNIT_KINDS, every_plan, plan, random_graph, torus};
use crate::twin::core_twin;
use lehr_engine::Replicas;
use lehr_firmware_host::{Bus, BusError, DriverError};
use lehr_hdl::cores::programmable::ProgrammableCore;
use lehr_hdl::shell::BoardTop;
use lehr_model::energy::Energy;
use lehr_model::golden::Golden;
use lehr_model::plan::{Plan, UnitKind};
use lehr_model::programmable::{Capacity, CapacityError, registers as own};
use lehr_model::recipe::Recipe;
use lehr_model::registers as map;
use lehr_model::schedule::Step;
use lehr_sim::{PortBus, Simulator};

/// With pages so short that most graphs cross from one to the next.
const SMALL: Capacity = Capacity {
    units: 256,
    entries: 192,
    pages: 3,
    banks: 3,
    lanes: 16,
    sources: 64,
    sum_bits: 18,
    gap_bits: 31,
    prob_bits: 12,
};

fn simulated(capacity: Capacity) -> PortBus {
    port_of(&ProgrammableCore::new(&capacity))
}

/// Makes a run in every replica at full speed, and returns how many there were.
fn assert_replicas_match(case: &str, bus: &mut dyn Bus, plan: &Plan, recipe: &Recipe, first_run: u32) -> u32 {
    let mut driver = open_driver(bus, plan).unwrap_or_else(|error| panic!("{case}: {error}"));
    driver.begin(recipe, first_run..first_run + driver.core.replicas()).unwrap();
    driver.sweep(u64::MAX).unwrap();
    for replica in 0..driver.core.replicas() {
        let expected = Golden::finish(plan, recipe, first_run + replica);
        assert_eq!(driver.levels(replica).unwrap(), expected, "{case}: replica {replica}");
    }
    let replicas = driver.core.replicas();
    drop(driver);
    assert_eq!(bus.read(map::REPLICAS.address, 1).unwrap(), [replicas], "{case}");
    replicas
}

/// So hot that a wrong draw or threshold is not forgotten by the end.
fn warm(plan: &Plan, sweeps: u32) -> Recipe {
    let cooling = anneal(plan, 3);
    Recipe::new(cooling.seed, vec![Step { sweeps, ..cooling.steps[0] }])
}

#[test]
fn one_core_matches_every_graph_and_unit_in_turn() {
    let mut bus = simulated(SMALL);
    for (case, plan) in every_plan(12) {
        // The replicas' run numbers carry through 31 bits.
        assert_replicas_match(&case, &mut bus, &plan, &warm(&plan, 3), 0x7FFF_FFFB);
        assert_matches(&case, &mut bus, &plan, &anneal(&plan, 6));
    }
}

#[test]
fn other_sizes_and_precisions_match() {
    for (prob_bits, lanes) in [(6, 8), (9, 24), (16, 32)] {
        let capacity = Capacity { prob_bits, lanes, banks: 1, pages: 1, entries: 256, gap_bits: 36, ..SMALL };
        let mut bus = simulated(capacity);
        for unit in UNIT_KINDS {
            let plan = plan(random_graph(9, 8, 0.6, -3000..=3000), unit, prob_bits as u32);
            let case = format!("{unit}, {prob_bits} bits");
            assert_replicas_match(&case, &mut bus, &plan, &warm(&plan, 4), 1);
            assert_matches(&case, &mut bus, &plan, &anneal(&plan, 10));
        }
    }
}

#[test]
fn larger_ensembles_trade_replicas() {
    let mut bus = simulated(SMALL);
    for (size, turns) in [(1, 16), (2, 8), (3, 8), (4, 5), (255, 2), (256, 1), (1000, 1)] {
        let plan = plan(random_graph(4, 4, 0.7, 1..=1), UnitKind::Ensemble(size), 12);
        let replicas = assert_replicas_match(&format!("size {size}"), &mut bus, &plan, &warm(&plan, 3), 0);
        assert_eq!(replicas, 3 * turns, "size {size}");
    }
}

#[test]
fn clamps_and_warm_starts_reach_every_replica_and_do_not_outlast_their_run() {
    let mut bus = simulated(SMALL);
    for unit in UNIT_KINDS {
        let plan = plan(random_graph(10, 9, 0.6, -200..=200), unit, 12);
        let top = plan.top_level();
        let start = vec![(0..10).map(|unit| (unit * 1237 + unit / 3) % (top + 1)).collect()];
        let clamps = vec![(0, top), (5, top / 2), (9, top)];
        let mut driver = open_driver(&mut bus, &plan).unwrap();
        let cases = [
            (start.clone(), clamps.clone()),
            (Vec::new(), clamps),
            (start, Vec::new()),
            (Vec::new(), Vec::new()),
        ];
        for (starts, clamps) in cases {
            let recipe = Recipe { starts, clamps, ..warm(&plan, 1) };
            driver.begin(&recipe, 0..driver.core.replicas()).unwrap();
            driver.sweep(u64::MAX).unwrap();
            for replica in 0..driver.core.replicas() {
                assert_eq!(
                    driver.levels(replica).unwrap(),
                    Golden::finish(&plan, &recipe, replica),
                    "{recipe:?}"
                );
            }
        }
    }
}

fn star(weights: &[f64], field: f64) -> Energy {
    let mut energy = Energy::new(weights.len() + 1);
    (1..).zip(weights).for_each(|(leaf, &weight)| energy.add_spin_pair(0, leaf, -weight));
    energy.add_spin(0, -field);
    energy
}

#[test]
fn plans_at_each_limit_match() {
    let capacity = Capacity { entries: 1024, pages: 2, sources: 256, banks: 1, sum_bits: 17, ..SMALL };
    let mut bus = simulated(capacity);
    for (case, energy) in [
        ("every unit and entry", torus(16, 16)),
        ("every source", Energy::new(256)),
        ("the longest row", star(&[[200.0, -201.0]; 128].concat()[1..], 0.0)),
        ("the highest sum", star(&[32767.0, 32767.0, 1.0], 0.0)),
        ("the lowest sum", star(&[-32767.0, -32767.0, -2.0], 0.0)),
        ("the lowest bias", star(&[32767.0, 32767.0, 1.0], -65537.0)),
        ("weights near an escape", star(&[127.0, 128.0, -127.0, -128.0, -129.0, 384.0, -32640.0], 0.0)),
    ] {
        let plan = plan(energy, UnitKind::BOLTZMANN, 12);
        let all_on = Recipe { starts: vec![vec![1; plan.units()]], ..warm(&plan, 1) };
        for recipe in [all_on, warm(&plan, 3)] {
            assert_replicas_match(case, &mut bus, &plan, &recipe, 0);
        }
    }
}

/// Counts the words that are written.
struct Counting(PortBus, usize);

impl Bus for Counting {
    fn write(&mut self, address: u32, words: &[u32]) -> Result<(), BusError> {
        self.1 += words.len();
        self.0.write(address, words)
    }

    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>, BusError> {
        self.0.read(address, count)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), BusError> {
        self.0.wait(cycles)
    }
}

#[test]
fn a_plan_beyond_a_limit_is_refused_before_anything_is_written() {
    let mut bus = Counting(simulated(Capacity { lanes: 8, sum_bits: 17, gap_bits: 20, ..SMALL }), 0);
    let boltzmann = |energy| plan(energy, UnitKind::BOLTZMANN, 12);
    let wide = || star(&[32767.0, 1.0], 0.0);
    for (plan, expected) in [
        (boltzmann(Energy::new(257)), CapacityError::Units { needed: 257, limit: 256 }),
        (boltzmann(torus(7, 7)), CapacityError::Links { needed: 98, limit: 96 }),
        (
            boltzmann(star(&[[128.0, 129.0]; 25].concat(), 0.0)),
            CapacityError::WideLinks { needed: 100, limit: 96 },
        ),
        (boltzmann(Energy::new(65)), CapacityError::Slots { needed: 65, limit: 64 }),
        (plan(wide(), UnitKind::BOLTZMANN, 8), CapacityError::ProbBits { needed: 8, built: 12 }),
        (plan(wide(), UnitKind::Ensemble(256), 12), CapacityError::LevelBits { needed: 9, limit: 8 }),
        (boltzmann(star(&[32767.0, 32767.0, 2.0], 0.0)), CapacityError::SumBits { needed: 18, limit: 17 }),
        (
            boltzmann(star(&[32767.0, 32767.0, 1.0], -65538.0)),
            CapacityError::SumBits { needed: 18, limit: 17 },
        ),
        (plan(wide(), UnitKind::Ensemble(32), 12), CapacityError::GapBits { needed: 21, limit: 20 }),
    ] {
        match open_driver(&mut bus, &plan).err() {
            Some(DriverError::TooLarge(error)) => assert_eq!(error, expected.to_string()),
            other => panic!("{other:?} in place of {expected:?}"),
        }
    }
    assert_eq!(bus.1, 0);
}

#[test]
fn links_that_the_core_already_holds_are_not_sent_again() {
    let mut bus = Counting(simulated(SMALL), 0);
    let plan = plan(torus(6, 6), UnitKind::BOLTZMANN, 12);
    let written = [(); 2].map(|()| {
        assert_replicas_match("a torus", &mut bus, &plan, &warm(&plan, 2), 0);
        std::mem::take(&mut bus.1)
    });
    assert!(written[0] - written[1] >= 2 * plan.network.link_count(), "{written:?}");
    assert_eq!(bus.read(own::PLAN.address, 1).unwrap(), [plan.fingerprint()]);
}

#[test]
fn a_sweep_takes_the_cycles_that_the_driver_expects() {
    let mut bus = simulated(SMALL);
    for ((case, plan), replicas) in every_plan(12).zip([1, 4, 100].into_iter().cycle()) {
        let mut driver = open_driver(&mut bus, &plan).unwrap();
        driver.core.trim_to(replicas);
        let [short, long] = [1, 4].map(|sweeps| {
            driver.begin(&warm(&plan, sweeps), 0..1).unwrap();
            driver.sweep(u64::MAX).unwrap();
            driver.cycles().unwrap()
        });
        assert_eq!(long - short, 3 * driver.core.sweep_cycles(), "{case}");
    }
}

#[test]
fn work_that_is_abandoned_in_any_cycle_leaves_no_trace() {
    let mut bus = simulated(Capacity { banks: 1, lanes: 8, ..SMALL });
    let plan = plan(random_graph(3, 3, 1.0, -300..=300), UnitKind::Ensemble(5), 12);
    let recipe = warm(&plan, 1);
    for (cycles, command) in
        (0..200).flat_map(|cycles| [(cycles, map::CONTROL_START), (cycles, map::CONTROL_SEED)])
    {
        assert_replicas_match(
            &format!("{cycles} cycles after command {command}"),
            &mut bus,
            &plan,
            &recipe,
            0,
        );
        bus.write(map::STEP_SWEEPS.address, &[1000]).unwrap();
        bus.write(map::CONTROL.address, &[command]).unwrap();
        bus.wait(cycles).unwrap();
    }
}

#[test]
fn the_whole_machine_matches_through_its_uart_pins() {
    let machine = netlist(&BoardTop::with_long_frames(ProgrammableCore::new(&SMALL), CYCLES_PER_BIT));
    let mut link = link_to(Box::new(Simulator::new(&machine).unwrap()));
    for plan in [plan(torus(4, 4), UnitKind::BOLTZMANN, 12), plan(torus(3, 3), UnitKind::HopfieldTank, 12)] {
        assert_replicas_match(
            "the machine",
            &mut link,
            &plan,
            &Recipe { clamps: vec![(1, 1)], ..warm(&plan, 3) },
            0,
        );
    }
}

#[test]
fn the_simulator_of_rust_hdl_agrees_in_every_cycle_of_a_run() {
    let core = ProgrammableCore::new(&Capacity { banks: 2, lanes: 8, prob_bits: 6, ..SMALL });
    let twin = core_twin(core);
    let mut bus = PortBus::new(Box::new(twin)).unwrap();
    for unit in [UnitKind::Ensemble(9), UnitKind::HopfieldTank] {
        let plan = plan(random_graph(3, 3, 1.0, -300..=300), unit, 6);
        assert_replicas_match(
            "the twins",
            &mut bus,
            &plan,
            &Recipe { clamps: vec![(1, 1)], ..warm(&plan, 2) },
            0,
        );
    }
}
