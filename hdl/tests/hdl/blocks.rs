//! rust-hdl's own simulator agrees with ours on each block.

use crate::batch::assert_scores;
use crate::golden::{CYCLES_PER_BIT, anneal, assert_matches, link_to, open_driver};
use crate::plans::{UNIT_KINDS, plan, plan_of_each_form, random_graph};
use crate::twin::{core_twin, twin};
use lehr_firmware_host::Bus;
use lehr_hdl::control::*;
use lehr_hdl::cores::spatial::{batch::*, fabric::*, *};
use lehr_hdl::parts::*;
use lehr_hdl::shell::BoardTop;
use lehr_hdl::shell::link::*;
use lehr_hdl::units::*;
use lehr_model::lfsr::Taps;
use lehr_model::plan::{Plan, PlanOptions, UnitKind};
use lehr_model::registers::{Packing, SCRATCH};
use lehr_model::sigmoid::Sigmoid as Curve;
use lehr_sim::PortBus;

/// Tiny, since rust-hdl's simulator is slow. They have every form and every kind of unit.
fn tiny_plans() -> impl Iterator<Item = Plan> {
    let graphs = [random_graph(2, 2, 1.0, 1..=1), random_graph(4, 3, 1.0, -100..=100)];
    let [edge, triangle] = graphs.map(|energy| UNIT_KINDS.map(|unit| plan(energy.clone(), unit, 8)));
    edge.into_iter().chain(triangle).chain([plan(random_graph(8, 8, 1.0, 1..=1), UnitKind::BOLTZMANN, 6)])
}

#[test]
fn the_random_source_and_the_sigmoid() {
    for bits in [6, 12, 16] {
        twin!(Lfsr::new(Taps::for_word_bits(bits).unwrap()) => clock, restart, origin, advance, mix, key)
            .shake();
        twin!(Sigmoid::new(&Curve::new(bits), 9) => clock, magnitude, beta).shake();
        twin!(Sigmoid::in_halves(&Curve::new(bits), 9) => clock, magnitude, beta).shake();
    }
}

#[test]
fn the_units() {
    twin!(HopfieldUnit::new(12, 7, 23) => clock, gap, beta, word).shake();
    twin!(BoltzmannUnit::new(12) => clock, positive, threshold, word).shake();
    twin!(EnsembleUnit::new(12, 3) => clock, draw, positive, threshold, word).shake();
    twin!(TankUnit::new(12) => clock, positive, threshold, word).shake();
    twin!(Lookahead::new(12, 3, true) => clock, word, threshold).shake();
    twin!(RankEncoder::new(12, 3) => clock, clear, word, threshold).shake();
    twin!(LookupUnit::new(6, 3) => neighbours, positive, size_bit, rank).shake();
    for (votes, late) in [(0, 0), (5, 2), (100, 20)] {
        twin!(CountingUnit::new(votes, late) => clock, late, early, outcomes).shake();
    }
}

#[test]
fn the_parts() {
    twin!(AdderTree::new(5, 13) => clock, terms).shake();
    twin!(OrTree::new(5, 13) => clock, terms).shake();
    twin!(PopCount::new(9, 1, 6) => clock, votes, earlier).shake();
    twin!(Delay::new(5, 3) => clock, source).shake();
    twin!(Delay::clearable(5, 3) => clock, clear, source).shake();
    twin!(Delay::in_ram(5, 3) => clock, clear, source).shake();
    twin!(SplitRam::new(3, 19) => clock, address, write, write_address, write_data).shake();
    twin!(Broadcast::new(7, 18, 2) => clock, source).shake();
    twin!(KeyedMux::new(3, 2, 9) => clock, key, labels, values).shake();
    twin!(Countdown::new(32) => clock, clear, load, value, step).shake();
    twin!(WrapCounter::new(5) => clock, clear, top_bit).shake();
    twin!(AddressDecoder::default() => clock, write, address, own_address).shake();
}

#[test]
fn the_parts_of_the_fabric() {
    let taps = Taps::for_word_bits(12).unwrap();
    twin!(StateWindow::new(40, Packing { value_bits: 5 }, 1) => clock, index, write_states, write_clamps, data, states).shake();
    twin!(SignMagnitude::new(9) => clock, gap).shake();
    twin!(ThresholdMux::new(&[1, 3, 4], 3, 12) => clock, magnitude, shared).shake();
    for (links, level_bits) in [(0, 1), (4, 1), (8, 3)] {
        twin!(Gap::new(links, level_bits, 11) => clock, offset, weight, level).shake();
    }
    twin!(StateRegister::new(3, 2) =>
        clock, clear, load, loaded, load_clamp, loaded_clamp, commit, colour, own_colour, probed)
    .shake();
    twin!(RandomStream::new(taps, 2, 2, false) => clock, restart, origin, stir, mix, key, draw, colour, own_colour)
        .shake();
}

#[test]
fn the_prober_of_every_form_and_unit() {
    for plan in tiny_plans() {
        let probe_pipeline = ProbePipeline::new(&Shape::of(&plan), &plan.sigmoid(), 2);
        twin!(probe_pipeline => clock, colour, own_colour, gap, temperature, word, draw).shake();
    }
}

#[test]
fn the_fabric() {
    let plan = tiny_plans().nth(1).unwrap();
    twin!(Fabric::new(&plan, &Shape::of(&plan), 1) =>
        clock, restart, stir, mix, key, draw, colour, commit, commit_colour, temperature, index, write_states, write_clamps, data)
    .shake();
}

#[test]
fn the_control_blocks() {
    // No random command is followed by 2^32 busy cycles.
    twin!(Commands::new(2) => clock, reset, write, address, data, restart, seeding, running)
        .shake_all_but(&["cycles_high"]);
    twin!(Port::new(4) => clock, reset, request, write, address, write_data).shake();
    twin!(Readback::new(vec![0, 1, 2, 5, 1 << 21]) => clock, address, word).shake();
    twin!(Schedule::new(8, 23, 9) => clock, write, address, data, steps, rewind, take).shake();
    twin!(Seeder::default() => clock, restart, seed_low, seed_high, run).shake();
    twin!(Setting::new(5, 9) => clock, clear, write, address, data).shake();
    for registered in [false, true] {
        twin!(SweepCounter::new(registered) =>
            clock, clear, start, resume, stop, pause_after, ready, exhausted, next_sweeps, sweeping)
        .shake();
    }
    twin!(Thresholds::new(&Curve::new(12), &[1, 2, 4], 3) => clock, reset, next_beta, take).shake();
    for plan in plan_of_each_form() {
        twin!(SweepSequencer::new(&Shape::of(&plan)) => clock, clear, launch).shake();
    }
}

#[test]
fn the_blocks_of_replicas_and_batches() {
    twin!(RunNumber::default() => clock, first, ahead).shake();
    twin!(ReplicaReader::new(3, 4) => clock, named, scoring, scored, words).shake();
    twin!(StateArbiter::new(3, Latencies { register: 4, states: 5, score: 3 }) =>
        clock, write, address, scoring, scorer_index, register, states, score)
    .shake();
    twin!(ScoreRam::new(9) => clock, store, place, score, address).shake();
    let plan = plan(random_graph(4, 3, 1.0, -100..=100), UnitKind::HopfieldTank, 12);
    twin!(Scorer::new(&plan, 2, 4) => clock, run, word).shake();
    // Chance does not start a batch, so the batch sequencer is checked in a core.
    let plan = tiny_plans().nth(1).unwrap();
    let core = SpatialCore::with(&plan, SpatialOptions { replicas: 2, scoring: true, lfsr_rams: 0 });
    let core = core_twin(core);
    assert_scores("in both simulators", &mut PortBus::new(Box::new(core)).unwrap(), &plan, 0..3);
}

#[test]
fn the_blocks_of_the_shell() {
    twin!(BaudTimer::new( 4.3, 1.0) => clock, run).shake();
    twin!(Crc32::default() => clock, clear, shift, value).shake();
    // No random frame has the right checksum. The whole machine, below, gets sound ones.
    twin!(Deframer::new(2) => clock, reset, boundary, shift, value, hold, index).shake_all_but(&["good"]);
    twin!(Executor::new(5) => clock, reset, frame, frame_length, frame_word, reply_done, ack, read_data)
        .shake();
    twin!(Framer::default() => clock, reset, open, send, close, word, byte_done).shake();
    twin!(StatusLed::default() => clock, reset, activity).shake();
    twin!(PowerOnReset::default() => clock, locked).shake();
    twin!(Stuffer::default() => clock, reset, send, delimit, data, uart_ready).shake();
    twin!(UartReceiver::new(4.3) => clock, reset, rx).shake();
    twin!(UartTransmitter::new(4.3) => clock, reset, start, data).shake();
    twin!(Unstuffer::default() => clock, reset, valid, data).shake();
}

#[test]
fn a_core_under_random_requests() {
    let plan = tiny_plans().nth(1).unwrap();
    core_twin(SpatialCore::new(&plan)).shake();
}

#[test]
fn cores_that_anneal() {
    let loadable = [2, 5].map(|weight_bits| {
        let mut options = PlanOptions::default();
        options.loadable = true;
        options.weight_bits = Some(weight_bits);
        options.prob_bits = Some(6);
        Plan::new(random_graph(3, 3, 1.0, -1..=1), options).unwrap()
    });
    for plan in tiny_plans().chain(loadable) {
        let core = core_twin(SpatialCore::new(&plan));
        assert_matches(
            "in both simulators",
            &mut PortBus::new(Box::new(core)).unwrap(),
            &plan,
            &anneal(&plan, 3),
        );
    }
}

#[test]
fn a_machine_that_is_spoken_to() {
    let plan = tiny_plans().nth(1).unwrap();
    let mut link =
        link_to(Box::new(twin!(BoardTop::new(SpatialCore::new(&plan), CYCLES_PER_BIT) => clock, locked, rx)));
    link.write(SCRATCH.address, &[0x7E7D_1234]).unwrap();
    assert_eq!(link.read(SCRATCH.address, 1).unwrap(), [0x7E7D_1234]);
    open_driver(&mut link, &plan).unwrap();
}

#[test]
#[should_panic = "the outputs of lehr_boltzmann_unit in cycle"]
fn a_difference_is_noticed() {
    // Only our simulator is told of `word`.
    twin!(BoltzmannUnit::new(12) => clock, positive, threshold).shake();
}
