//! The Gset on the array core of the largest board.

use crate::desk_with;
use lehr_engine::Replicas;
use lehr_firmware_host::cores::array::ArrayDriver;
use lehr_firmware_host::{Bus, BusError, Driver};
use lehr_hdl::cores::array::{ArrayCore, Shape};
use lehr_model::array::Capacity;
use lehr_model::plan::{Noise, Plan, PlanOptions};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{TempRange, cooling};
use lehr_problems::formats::{ReadOptions, read};
use lehr_sim::{PortBus, Simulator};

#[test]
fn the_largest_graphs_that_fit_match_in_every_lane() {
    for graph in ["G1", "G14", "G22", "G32"] {
        let job = "--core array --board ulx3s-85f --runs 1024 --sweeps 1";
        let verdict = desk_with(&format!("gset/{graph}")).json(&format!("verify {graph} {job}"));
        assert_eq!(verdict["sweeps_compared"], 1024, "{graph}");
    }
}

/// Counts the bytes that a serial link would take for the same accesses.
struct Metered(PortBus, usize);

impl Metered {
    fn count(&mut self, words: usize) {
        // A frame and its reply add 28 bytes, and one byte in 128 is escaped.
        self.1 += (4 * words + 28 * words.div_ceil(253)) * 129 / 128;
    }
}

impl Bus for Metered {
    fn write(&mut self, address: u32, words: &[u32]) -> Result<(), BusError> {
        self.count(words.len());
        self.0.write(address, words)
    }

    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>, BusError> {
        self.count(count);
        self.0.read(address, count)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), BusError> {
        self.0.wait(cycles)
    }
}

#[test]
fn the_link_adds_under_a_quarter_to_ten_seconds_of_g22() {
    // Ten seconds at 150 MHz have so many pauses, at the longest stretch of a board.
    const PAUSES: u32 = 45;
    let problem = read(&desk_with("gset/G22").path("G22"), &ReadOptions::default()).unwrap().problem;
    let mut options = PlanOptions::default();
    options.noise = Some(Noise::Shared);
    let plan = Plan::new(problem.energy(), options).unwrap();
    let recipe = Recipe::new(1, cooling(&plan, TempRange::default_for(&plan), PAUSES));
    let capacity = Capacity {
        replicas: 1024,
        rows: 512,
        instructions: 16_384,
        pages: 8,
        sum_bits: 10,
        gap_bits: 44,
        copies: 1,
    };
    let netlist = lehr_netlist::elaborate(
        &ArrayCore::new(&Shape { capacity, hard_multiplier: false, delays_in_ram: false }),
        "lehr_",
    );
    let mut bus = Metered(PortBus::new(Box::new(Simulator::new(&netlist.unwrap()).unwrap())).unwrap(), 0);

    // What `solve` does, with a pause after every sweep.
    let identity = lehr_firmware_host::Identity::read(&mut bus).unwrap();
    let core = Box::new(ArrayDriver::open(&plan, &identity).unwrap());
    let mut driver = Driver::open(&mut bus, &identity, core).unwrap();
    driver.begin(&recipe, 0..1024).unwrap();
    for _ in 0..recipe.sweeps() {
        assert_eq!(driver.sweep(1).unwrap(), 1);
    }
    let (best, replica) = driver.scores(1024).unwrap().into_iter().zip(0..).max().unwrap();
    let state = plan.round(&driver.levels(replica).unwrap());
    assert_eq!(lehr_model::score::score(&plan.network, &state), best);
    drop(driver);
    // A wait overshoots by at most a thirty-second.
    let seconds = 10.0 * 33.0 / 32.0 + bus.1 as f64 * 10.0 / 3e6;
    println!("{} bytes, {seconds:.2} s in all", bus.1);
    assert!(seconds <= 12.5, "{seconds}");
}
