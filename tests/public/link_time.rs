//! The time that many runs take on a board, counted in simulated cycles.

use crate::desk_with;
use lehr_engine::Replicas;
use lehr_firmware_host::cores::spatial::SpatialDriver;
use lehr_firmware_host::link::Link;
use lehr_firmware_host::{Driver, Identity};
use lehr_hdl::cores::spatial::SpatialCore;
use lehr_hdl::shell::BoardTop;
use lehr_model::plan::{Plan, PlanOptions};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{TempRange, cooling};
use lehr_model::score::score;
use lehr_problems::formats::{ReadOptions, read};
use lehr_sim::{Device, Simulator, Stimulus, UartLine};

const RUNS: u32 = 1000;
const SAMPLE: u32 = 40;
const SWEEPS: u32 = 10_000;
/// 1 Mbaud at 150 MHz. The faster the clock, the more the link counts.
const CYCLES_PER_BIT: f64 = 150.0;

#[test]
fn a_thousand_runs_of_g11_take_little_more_than_their_sweeps() {
    let problem = read(&desk_with("gset/G11").path("G11"), &ReadOptions::default()).unwrap().problem;
    let plan = Plan::new(problem.energy(), PlanOptions::default()).unwrap();
    let recipe = Recipe::new(1, cooling(&plan, TempRange::default_for(&plan), SWEEPS));
    let netlist =
        lehr_netlist::elaborate(&BoardTop::new(SpatialCore::new(&plan), CYCLES_PER_BIT), "lehr_").unwrap();
    let mut machine = Simulator::new(&netlist).unwrap();
    machine.run(&[Stimulus { inputs: vec![("locked", 1), ("rx", 1)], cycles: 16 }], &[]).unwrap();
    let mut link = Link::open_with_tag(UartLine::new(Box::new(machine), CYCLES_PER_BIT), 0).unwrap();

    // What `solve` does, with a board's patience.
    let identity = Identity::read(&mut link).unwrap();
    let core = Box::new(SpatialDriver::open(&plan, &identity).unwrap());
    let mut driver = Driver::open(&mut link, &identity, core).unwrap();
    assert!(driver.batch_limit(&recipe).unwrap() >= RUNS);
    let mut batch = driver.begin_batch(&recipe, 0..SAMPLE).unwrap();
    let mut scores = Vec::new();
    while !batch.is_done() {
        scores.extend(driver.collect(&mut batch, 1 << 25).unwrap());
    }
    let busy = driver.cycles().unwrap();
    let (best, run) = scores.into_iter().zip(0..).max().unwrap();
    driver.begin(&recipe, run..run + 1).unwrap();
    driver.sweep(u64::MAX).unwrap();
    driver.cycles().unwrap();
    assert_eq!(score(&plan.network, &plan.round(&driver.levels(0).unwrap())), u64::from(best));

    // Scores cross the link while the core works, so each further run adds its busy cycles alone.
    let sweeps = f64::from(RUNS) * f64::from(SWEEPS) * driver.core.sweep_cycles() as f64;
    drop(driver);
    let each = busy as f64 / f64::from(SAMPLE);
    let sampled = link.line().cycles() as f64;
    assert!(each > 2.0 * 40.0 * CYCLES_PER_BIT, "the link has to keep up with four bytes a run");
    let ratio = (sampled + f64::from(RUNS - SAMPLE) * each) / sweeps;
    println!("{each:.0} cycles a run and {sampled} for the sample: {ratio:.2} times the sweeps");
    assert!(ratio <= 1.5, "{ratio}");
}
