//! The parts of the programmable core.

use super::bypass::Bypass;
use super::decider::Decider;
use super::loader::Loader;
use super::mark::Mark;
use super::noise_sources::NoiseSources;
use super::ranker::Ranker;
use super::ring::Ring;
use super::row_summer::RowSummer;
use super::row_turner::RowTurner;
use super::shape::{FLOAT_BITS, IGNORED_BITS, MEMBER_BITS, RULE_BITS, Shape};
use super::state_ram::StateRam;
use super::temperature_decoder::TemperatureDecoder;
use super::thresholds::Thresholds;
use super::turn_sequencer::TurnSequencer;
use super::weight_ram::WeightRam;
use crate::control::{
    DATA_BITS, HasNativePort, NativePort, RegisterFile, RegisterMap, Sequencer, SequencerOptions,
};
use crate::parts::{Delay, OrTree, Unused};
use crate::units::ReachPipeline;
use lehr_model::programmable::registers as map;
use lehr_netlist::prelude::*;

/// The registers, the states and the energies each answer a read.
const ANSWERS: usize = 3;

/// The programmable annealing core. It takes a full matrix of couplings as it is, probes one unit a cycle in each of
/// its runs, and names the best run.
#[circuit(name = "core", wired)]
pub struct ProgrammableCore {
    pub(super) port: NativePort,
    pub(super) registers: RegisterFile,
    pub(super) sequencer: Sequencer,
    pub(super) loader: Loader,
    pub(super) row_turner: RowTurner,
    pub(super) row_summer: RowSummer,
    pub(super) turn_sequencer: TurnSequencer,
    /// What the turn sequencer has said of a slot, at each stage from 1 on.
    pub(super) slot: Vec<Register>,
    /// The seed command waits until no slot of an abandoned run is on its way.
    pub(super) late_seed: Delay,
    pub(super) noise_sources: NoiseSources,
    pub(super) temperature_decoder: TemperatureDecoder,
    pub(super) reach_pipeline: ReachPipeline,
    pub(super) thresholds: Thresholds,
    pub(super) weight_ram: WeightRam,
    pub(super) bypass: Bypass,
    pub(super) state_ram: StateRam,
    pub(super) ring: Vec<Ring>,
    pub(super) decider: Vec<Decider>,
    pub(super) ranker: Ranker,
    /// The bits of FAULTS.
    pub(super) faults: Register<2>,
    /// A register's word waits as long as a state takes.
    pub(super) register_word: Delay,
    pub(super) any_word: OrTree,
    pub(super) unused_marks: Unused<{ Mark::COUNT }>,
    pub(super) unused_diagonal: Unused,
    pub(super) _shape: Shape,
}

impl ProgrammableCore {
    /// The path of the signal that holds the temperature, for waveforms. It has bits 30 to 8 of a float.
    pub const TEMPERATURE_PATH: &str = "turn_sequencer.temperature";

    /// The capacity must be sound.
    pub fn new(shape: &Shape) -> Self {
        let registers = register_map(shape);
        let replicas = shape.capacity.replicas;
        Self::from(ProgrammableCoreFields {
            port: NativePort::default(),
            register_word: Delay::new(DATA_BITS, StateRam::READ_LATENCY - registers.latency()),
            registers: RegisterFile::new(registers, Self::port_latency() - 1),
            sequencer: Sequencer::new(SequencerOptions {
                beta_at: IGNORED_BITS,
                registered: true,
                drain_cycles: shape.drain_cycles(),
                ..SequencerOptions::new(FLOAT_BITS)
            }),
            loader: Loader::new(shape),
            row_turner: RowTurner::new(shape),
            row_summer: RowSummer::new(shape),
            turn_sequencer: TurnSequencer::new(shape),
            slot: Register::several(shape.decision_stage() + 1, Mark::COUNT),
            late_seed: Delay::new(1, shape.flush_cycles()),
            noise_sources: NoiseSources::new(shape),
            temperature_decoder: TemperatureDecoder::new(shape),
            reach_pipeline: ReachPipeline::new(shape.product_shift(), shape.multiplier_digits()),
            thresholds: Thresholds::new(shape),
            weight_ram: WeightRam::new(shape),
            bypass: Bypass::new(shape),
            state_ram: StateRam::new(shape),
            ring: (0..replicas).map(|_| Ring::new(shape)).collect(),
            decider: (0..replicas).map(|_| Decider::new(shape)).collect(),
            ranker: Ranker::new(shape),
            any_word: OrTree::new(ANSWERS, DATA_BITS),
            unused_diagonal: Unused::new(shape.capacity.weight_bits),
            _shape: *shape,
        })
    }

    /// The cycles from a request to its `ack`.
    pub fn port_latency() -> usize {
        1 + StateRam::READ_LATENCY + OrTree::latency(ANSWERS)
    }
}

fn register_map(shape: &Shape) -> RegisterMap {
    let mut constants = vec![(map::LAYOUT, map::LAYOUT_VERSION.into())];
    let mut capacity = shape.capacity;
    constants.extend(capacity.by_register().map(|(register, size)| (register, *size as u64)));
    let outputs = vec![(map::RULE, RULE_BITS), (map::LAST_MEMBER, MEMBER_BITS)];
    RegisterMap { table: map::all(), constants, outputs, folded: None }
}

impl HasNativePort for ProgrammableCore {
    fn native_port(&mut self) -> &mut NativePort {
        &mut self.port
    }
}
