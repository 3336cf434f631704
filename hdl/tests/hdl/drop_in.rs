//! The bus wrappers and the lone unit, in both simulators.

use crate::golden::{anneal, assert_matches, netlist};
use crate::plans::{plan, random_graph};
use crate::twin::twin;
use lehr_firmware_host::Bus;
use lehr_hdl::cores::StandaloneUnit;
use lehr_hdl::cores::spatial::SpatialCore;
use lehr_hdl::shell::bus::{AxiLite, Interrupt, Transfer, Wishbone};
use lehr_model::lfsr::{Lfsr, Taps};
use lehr_model::plan::{Plan, UnitKind};
use lehr_model::registers::{self as map, CONTROL, INTERRUPT, Register};
use lehr_model::sigmoid::Sigmoid;
use lehr_sim::{Device, Protocol, Simulator, Stimulus, WrapperBus};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::VecDeque;

fn edge() -> Plan {
    plan(random_graph(2, 2, 1.0, 1..=1), UnitKind::BOLTZMANN, 8)
}

#[test]
fn the_blocks() {
    twin!(Transfer::default() => clock, reset, start, write, address, write_data, ack).shake();
    // No random access starts a run. The wrappers, below, get ones that do.
    twin!(Interrupt::default() => clock, reset, done, write, address, write_data, core_data, busy)
        .shake_all_but(&["irq"]);
    twin!(StandaloneUnit::new(3, 5, Taps::for_word_bits(8).unwrap()) => clock, reset, seed, stream, beta, probe, gap).shake();
}

#[test]
fn wrappers_that_anneal() {
    let plan = edge();
    let wishbone = twin!(Wishbone::new(SpatialCore::new(&plan)) =>
        clock, reset, wb_cyc_i, wb_stb_i, wb_we_i, wb_adr_i, wb_sel_i, wb_dat_i);
    let axi_lite = twin!(AxiLite::new(SpatialCore::new(&plan)) =>
        clock, aresetn, s_axi_awaddr, s_axi_awvalid, s_axi_wdata, s_axi_wstrb, s_axi_wvalid, s_axi_bready,
        s_axi_araddr, s_axi_arvalid, s_axi_rready);
    let devices: [(Box<dyn Device>, _); 2] =
        [(Box::new(wishbone), Protocol::Wishbone), (Box::new(axi_lite), Protocol::AxiLite)];
    for (device, protocol) in devices {
        let mut bus = WrapperBus::new(device, protocol).unwrap();
        assert_matches("behind a wrapper", &mut bus, &plan, &anneal(&plan, 3));
    }
}

#[test]
fn the_interrupt_marks_the_end_of_a_run_and_nothing_else() {
    let simulator = Simulator::new(&netlist(&Wishbone::new(SpatialCore::new(&edge())))).unwrap();
    let mut bus = WrapperBus::new(Box::new(simulator), Protocol::Wishbone).unwrap();
    let mut pending_after = |register: Register, word, cycles| {
        bus.write(register.address, &[word]).unwrap();
        bus.wait(cycles).unwrap();
        bus.read(INTERRUPT.address, 1).unwrap() == [1]
    };
    for (register, word) in
        [(map::STEP_BETA, 0), (map::STEP_SWEEPS, 300), (map::STEPS, 1), (map::PAUSE_AFTER, 200)]
    {
        assert!(!pending_after(register, word, 300), "reset is no run");
    }
    assert!(!pending_after(CONTROL, map::CONTROL_START, 100), "the run is under way");
    assert!(pending_after(map::SCRATCH, 1, 5000), "it has paused");
    assert!(pending_after(INTERRUPT, 0, 0), "only a 1 clears it");
    assert!(!pending_after(CONTROL, map::CONTROL_RESUME, 0), "a command clears it");
    assert!(pending_after(map::SCRATCH, 1, 5000), "it has ended");
    assert!(!pending_after(INTERRUPT, 1, 1000), "it stays cleared");
    assert!(!pending_after(CONTROL, map::CONTROL_START, 0));
    assert!(!pending_after(CONTROL, map::CONTROL_SEED, 5000), "a run that is abandoned does not end");
}

#[test]
fn a_lone_unit_follows_the_arithmetic_however_its_probes_overlap() {
    const SEED: u64 = 0x0123_4567_89ab_cdef;
    const TEMPERATURE: f64 = 9.0;
    let taps = Taps::for_word_bits(12).unwrap();
    let sigmoid = Sigmoid::new(12);
    let beta = sigmoid.beta(TEMPERATURE);
    for constituents in [1, 2, 7] {
        let mut unit = Simulator::new(&netlist(&StandaloneUnit::new(constituents, 6, taps))).unwrap();
        let inputs = vec![("seed", SEED), ("stream", 5), ("beta", beta.0.into()), ("reset", 1)];
        unit.run(&[Stimulus { inputs, cycles: 1 }], &[]).unwrap();
        let mut source = Lfsr::seeded(taps, SEED, 5, 0);
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut due = VecDeque::new();
        let mut draws = 0;
        let mut excess = 0.0;
        let mut variance = 0.0;
        for cycle in 0..20_000 {
            let gap = random.random_range(-32..32i64);
            let probe = random.random_bool(0.9);
            let inputs = vec![("reset", 0), ("gap", gap as u64), ("probe", probe.into())];
            let seen = unit.run(&[Stimulus { inputs, cycles: 1 }], &["ready", "valid", "level"]).unwrap();
            let [ready, valid, level] = [0, 1, 2].map(|at| seen[0].values[at].unwrap());
            if probe && ready == 1 {
                let threshold = sigmoid.threshold(gap.unsigned_abs(), beta);
                let on = (0..constituents).filter(|_| (gap >= 0) != (source.draw() < threshold)).count();
                due.push_back((cycle + StandaloneUnit::latency(constituents), on as u64, gap));
            }
            assert_eq!(valid == 1, due.front().is_some_and(|front| front.0 == cycle), "cycle {cycle}");
            if valid == 1 {
                let (_, expected, gap) = due.pop_front().unwrap();
                assert_eq!(level, expected, "cycle {cycle}");
                let size = f64::from(constituents);
                let chance = 1.0 / (1.0 + (-gap as f64 / TEMPERATURE).exp());
                excess += (level as f64 - size * chance) * gap.signum() as f64;
                variance += size * chance * (1.0 - chance);
                draws += constituents;
            }
        }
        assert!(draws > 17_000, "it draws in nearly every cycle");
        assert!(excess.abs() < 4.0 * variance.sqrt(), "it samples the sigmoid: {excess}");
    }
}
