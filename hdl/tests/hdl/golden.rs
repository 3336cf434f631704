//! The core and the driver against the golden model.

use crate::plans::{every_plan, hubs, plan, plan_of_each_form, random_graph, torus};
use lehr_engine::{GoldenReplicas, Replicas};
use lehr_firmware_host::cores::CoreDriver;
use lehr_firmware_host::cores::programmable::ProgrammableDriver;
use lehr_firmware_host::cores::spatial::SpatialDriver;
use lehr_firmware_host::link::Link;
use lehr_firmware_host::{Bus, Driver, DriverError, Identity};
use lehr_hdl::cores::spatial::fabric::LfsrRamSlots;
use lehr_hdl::cores::spatial::{Form, Shape, SpatialCore, SpatialOptions};
use lehr_hdl::parts::WrapCounter;
use lehr_hdl::shell::BoardTop;
use lehr_model::golden::Golden;
use lehr_model::plan::{Plan, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::registers as map;
use lehr_model::schedule::{Step, TempRange, cooling};
use lehr_netlist::elaborate;
use lehr_netlist::ir::Netlist;
use lehr_netlist::prelude::Block;
use lehr_sim::{Device, PortBus, Simulator, Stimulus, UartLine};

pub const CYCLES_PER_BIT: f64 = 4.0;

pub fn netlist(block: &dyn Block) -> Netlist {
    elaborate(block, "lehr_").unwrap_or_else(|error| panic!("{error}"))
}

pub fn port_of(core: &dyn Block) -> PortBus {
    PortBus::new(Box::new(Simulator::new(&netlist(core)).unwrap())).unwrap()
}

pub fn simulated_core(plan: &Plan) -> PortBus {
    port_of(&SpatialCore::new(plan))
}

pub fn link_to(mut machine: Box<dyn Device>) -> Link<UartLine> {
    machine.run(&[Stimulus { inputs: vec![("locked", 1), ("rx", 1)], cycles: 16 }], &[]).unwrap();
    Link::open_with_tag(UartLine::new(machine, CYCLES_PER_BIT), 0).unwrap()
}

/// The driver of the spatial or programmable core on the bus.
pub fn open_driver<'a>(bus: &'a mut dyn Bus, plan: &'a Plan) -> Result<Driver<'a>, DriverError> {
    let identity = Identity::read(bus)?;
    let core: Box<dyn CoreDriver> = match identity.layout() {
        lehr_model::programmable::registers::LAYOUT_VERSION => {
            Box::new(ProgrammableDriver::open(plan, &identity)?)
        }
        _ => Box::new(SpatialDriver::open(plan, &identity)?),
    };
    core.check_built_in(&identity)?;
    Ok(Driver::open(bus, &identity, core)?)
}

pub fn anneal(plan: &Plan, sweeps: u32) -> Recipe {
    Recipe::new(0x9E37_79B9_0BAD_5EED, cooling(plan, TempRange::default_for(plan), sweeps))
}

/// Steps of 0, 1 and 2 sweeps, at temperatures that jump about and never freeze the states.
pub fn jumpy(plan: &Plan, steps: u32) -> Recipe {
    let hot = TempRange::default_for(plan).hot / plan.gap_step();
    let sigmoid = plan.sigmoid();
    let step = |index| Step { beta: sigmoid.beta(hot * f64::from(1 + index * 3 % 7)), sweeps: index % 3 };
    Recipe::new(u64::MAX, (0..steps).map(step).collect())
}

/// Compares after every sweep of one run, and at the end of another that goes at full speed.
pub fn assert_matches(case: &str, bus: &mut dyn Bus, plan: &Plan, recipe: &Recipe) {
    let compare = |bus| -> Result<(), DriverError> {
        let mut driver = open_driver(bus, plan)?;
        let mut golden = Golden::start(plan, recipe, 0);
        driver.begin(recipe, 0..1)?;
        assert_eq!(driver.levels(0)?, golden.levels(), "{case}: the start");
        for (sweep, beta) in (1..).zip(recipe.betas()) {
            golden.sweep(beta);
            assert_eq!(driver.sweep(1)?, 1);
            assert_eq!(driver.levels(0)?, golden.levels(), "{case}: sweep {sweep}");
        }
        let run = 0x8000_0005;
        driver.begin(recipe, run..run + 1)?;
        assert_eq!(driver.sweep(u64::MAX)?, recipe.sweeps());
        assert_eq!(driver.levels(0)?, Golden::finish(plan, recipe, run), "{case}: at full speed");
        Ok(())
    };
    compare(bus).unwrap_or_else(|error| panic!("{case}: {error}"));
}

#[test]
fn the_plans_reach_every_form() {
    let forms = plan_of_each_form().map(|plan| Shape::of(&plan).form);
    assert!(
        matches!(forms, [Form::Lookahead(_), Form::Counting(_), Form::SharedThresholds(_), Form::SharedBeta]),
        "{forms:?}"
    );
}

#[test]
fn every_graph_and_unit_matches_at_every_precision() {
    for (case, plan) in [6, 8, 12, 16].into_iter().flat_map(every_plan) {
        let mut bus = simulated_core(&plan);
        assert_matches(&case, &mut bus, &plan, &anneal(&plan, 12));
        assert_matches(&case, &mut bus, &plan, &jumpy(&plan, 12));
    }
}

#[test]
fn native_terms_match_with_shared_thresholds_and_with_a_sigmoid_a_slot() {
    let cases = [(9, 1, 3, 1.0), (12, 10, 4, 1.0), (10, 40, 6, 500.0), (70, 5, 70, 3.0)];
    let shares_thresholds = cases.map(|case @ (units, count, longest, largest)| {
        let plan = plan(crate::plans::with_terms(units, count, longest, largest), UnitKind::BOLTZMANN, 10);
        let mut bus = simulated_core(&plan);
        assert!(plan.has_terms());
        assert_matches(&format!("{case:?}"), &mut bus, &plan, &anneal(&plan, 12));
        assert_matches(&format!("{case:?}"), &mut bus, &plan, &jumpy(&plan, 12));
        matches!(Shape::of(&plan).form, Form::SharedThresholds(_))
    });
    assert_eq!(shares_thresholds[..3], [true, true, false]);
}

#[test]
fn weights_of_32_bits_match() {
    let mut energy = random_graph(5, 4, 1.0, -2_000_000_000..=2_000_000_000);
    energy.add_spin_pair(3, 4, 1.0);
    let plan = plan(energy, UnitKind::BOLTZMANN, 16);
    assert_eq!((plan.weight_bits(), plan.quantisation.error), (32, 0.0));
    assert_matches("32 bits", &mut simulated_core(&plan), &plan, &jumpy(&plan, 12));
}

#[test]
fn sources_that_are_kept_in_block_ram_match() {
    let graphs = [torus(6, 6), torus(3, 5), random_graph(12, 12, 0.4, -3..=3)];
    for (bits, energy) in (6..=11).flat_map(|bits| graphs.clone().map(|energy| (bits, energy))) {
        for (unit, lfsr_rams) in [(UnitKind::BOLTZMANN, 100), (UnitKind::Ensemble(3), 1)] {
            let plan = plan(energy.clone(), unit, bits);
            assert!(LfsrRamSlots::new(&plan, lfsr_rams).rams() > 0);
            let core =
                SpatialCore::with(&plan, SpatialOptions { lfsr_rams, ..SpatialOptions::default_for(&plan) });
            let mut bus = port_of(&core);
            assert_matches(
                &format!("{} {unit} units, {bits} bits", plan.units()),
                &mut bus,
                &plan,
                &jumpy(&plan, 12),
            );
        }
    }
}

#[test]
fn laps_count_each_wrap_since_a_clear() {
    let mut wraps = Simulator::new(&netlist(&WrapCounter::new(8))).unwrap();
    // The second clear comes while the top bit is high, and its fall is no wrap.
    for length in [22, 9] {
        wraps.set("clear", 1);
        wraps.step(1);
        wraps.set("clear", 0);
        for count in 0..=length {
            wraps.set("top_bit", count >> 2 & 1);
            wraps.step(1);
            assert_eq!(wraps.get("wraps"), count / 8);
        }
    }
}

#[test]
fn hubs_that_count_in_stages_match() {
    for leaves in [30, 70, 130] {
        let plan = plan(hubs(leaves), UnitKind::BOLTZMANN, 8);
        assert!(matches!(Shape::of(&plan).form, Form::Counting(_)));
        let mut bus = simulated_core(&plan);
        assert_matches(&format!("{leaves} leaves"), &mut bus, &plan, &anneal(&plan, 12));
        // So hot that even a hub goes against its gap, and with many sweeps at full speed.
        let steps = [400.0, 30.0, 4.0].map(|temp| Step { beta: plan.sigmoid().beta(temp), sweeps: 20 });
        let starts = vec![vec![1; plan.units()]];
        assert_matches(
            &format!("{leaves} hot leaves"),
            &mut bus,
            &plan,
            &Recipe { starts, ..Recipe::new(3, steps.into()) },
        );
    }
}

#[test]
fn states_and_clamps_reach_every_patch() {
    // These need no tier of relays in their broadcasts, one, and two.
    for (rows, unit) in [(14, UnitKind::Ensemble(5)), (20, UnitKind::BOLTZMANN), (28, UnitKind::BOLTZMANN)] {
        let plan = plan(torus(rows, 20), unit, 6);
        let level = |unit: usize| (unit * unit / 7) as u32 % (plan.top_level() + 1);
        let starts = vec![(0..plan.units()).map(level).collect()];
        let clamps = (0..plan.units()).step_by(9).map(|unit| (unit, level(unit + 1))).collect();
        assert_matches(
            &unit.to_string(),
            &mut simulated_core(&plan),
            &plan,
            &Recipe { starts, clamps, ..jumpy(&plan, 3) },
        );
    }
}

#[test]
fn clamps_and_warm_starts_match_and_do_not_outlast_their_run() {
    for (case, plan) in every_plan(12) {
        let units = plan.units();
        let top = plan.top_level();
        let starts = vec![(0..units as u32).map(|unit| (unit * 1237 + unit / 3) % (top + 1)).collect()];
        let clamps = vec![(0, top), (units / 2, top / 2), (units - 1, top)];
        let free = jumpy(&plan, 6);
        let mut bus = simulated_core(&plan);
        for (starts, clamps) in [(starts.clone(), clamps.clone()), (Vec::new(), clamps), (starts, Vec::new())]
        {
            assert_matches(&case, &mut bus, &plan, &Recipe { starts, clamps, ..free.clone() });
        }
        assert_matches(&case, &mut bus, &plan, &free);
    }
}

#[test]
fn schedules_of_any_length_match() {
    for plan in plan_of_each_form() {
        let mut bus = simulated_core(&plan);
        for steps in [0, 1, 255, 256, 257, 600] {
            assert_matches(&format!("{steps} steps"), &mut bus, &plan, &jumpy(&plan, steps));
        }
    }
}

#[test]
fn ensembles_of_any_size_match() {
    for size in [2, 3, 4, 16, 255, 256] {
        let plan = plan(random_graph(4, 4, 0.7, 1..=1), UnitKind::Ensemble(size), 12);
        assert_matches(&format!("size {size}"), &mut simulated_core(&plan), &plan, &anneal(&plan, 6));
    }
}

#[test]
fn a_sweep_takes_the_cycles_that_the_core_reports() {
    for plan in plan_of_each_form() {
        let mut bus = simulated_core(&plan);
        let mut driver = open_driver(&mut bus, &plan).unwrap();
        let [short, long] = [100, 1100].map(|sweeps| {
            driver
                .begin(&Recipe::new(1, vec![Step { beta: plan.sigmoid().frozen(), sweeps }]), 0..1)
                .unwrap();
            driver.sweep(u64::MAX).unwrap();
            driver.cycles().unwrap()
        });
        assert_eq!(long - short, 1000 * driver.core.sweep_cycles());
    }
}

#[test]
fn levels_can_be_replaced_between_sweeps() {
    for plan in plan_of_each_form() {
        let mut bus = simulated_core(&plan);
        let recipe = jumpy(&plan, 6);
        let given: Vec<_> = (0..plan.units() as u32).map(|unit| unit % 2 * plan.top_level()).collect();
        let interfere = |replicas: &mut dyn Replicas| {
            replicas.begin(&recipe, 3..4).unwrap();
            replicas.sweep(2).unwrap();
            replicas.set_levels(0, &given).unwrap();
            assert_eq!(replicas.levels(0).unwrap(), given);
            replicas.sweep(1).unwrap();
            (replicas.levels(0).unwrap(), replicas.scores(1).unwrap())
        };
        let expected = interfere(&mut GoldenReplicas::new(&plan));
        assert_eq!(interfere(&mut open_driver(&mut bus, &plan).unwrap()), expected);
    }
}

#[test]
fn a_run_that_is_abandoned_leaves_no_trace() {
    for plan in plan_of_each_form() {
        let mut bus = simulated_core(&plan);
        let mut driver = open_driver(&mut bus, &plan).unwrap();
        driver.begin(&anneal(&plan, 1000), 0..1).unwrap();
        driver.sweep(20).unwrap();
        drop(driver);
        // As a host that is killed would leave it: in the middle of a sweep.
        bus.write(map::PAUSE_AFTER.address, &[0]).unwrap();
        bus.write(map::CONTROL.address, &[map::CONTROL_RESUME]).unwrap();
        assert_matches("after an abandoned run", &mut bus, &plan, &jumpy(&plan, 6));
    }
}

#[test]
fn the_core_of_another_plan_is_refused() {
    let [built, wanted, ..] = plan_of_each_form();
    assert!(matches!(open_driver(&mut simulated_core(&built), &wanted), Err(DriverError::OtherPlan { .. })));
}

#[test]
fn the_whole_machine_matches_through_its_uart_pins() {
    for plan in plan_of_each_form() {
        let machine = netlist(&BoardTop::new(SpatialCore::new(&plan), CYCLES_PER_BIT));
        let mut link = link_to(Box::new(Simulator::new(&machine).unwrap()));
        let recipe = Recipe { clamps: vec![(1, 1)], ..anneal(&plan, 40) };
        assert_matches("the machine", &mut link, &plan, &recipe);
    }
}
