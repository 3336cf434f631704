//! The spatial core.

pub mod batch;
pub mod fabric;
mod graph_rom;
mod replica_reader;
mod run_number;
mod shape;
mod state_arbiter;
mod sweep_sequencer;
mod table_writer;
mod thresholds;
mod timing;
mod votes;
mod wiring;

pub use graph_rom::GraphRom;
pub use replica_reader::ReplicaReader;
pub use run_number::RunNumber;
pub use shape::{Form, Shape};
pub use state_arbiter::{Latencies, StateArbiter};
pub use sweep_sequencer::SweepSequencer;
pub use table_writer::TableWriter;
pub use thresholds::Thresholds;

use crate::control::{
    DATA_BITS, HasNativePort, NativePort, RegisterFile, RegisterMap, Seeder, Sequencer, SequencerOptions,
};
use crate::parts::{AddressDecoder, Delay, Optional, Replicated};
use batch::{ScoreRam, Scorer};
use fabric::Fabric;
use lehr_model::loadable::{Capacity, registers as loadable};
use lehr_model::plan::Plan;
use lehr_model::registers as map;
use lehr_netlist::prelude::*;

/// What a core holds beside one fabric. None of it changes a bit of a run.
#[derive(Clone, Copy, Debug)]
pub struct SpatialOptions {
    /// The copies of the fabric.
    pub replicas: usize,
    /// Whether it makes and scores batches of runs. The plan must not be loadable or have native terms,
    /// and its highest score has to fit a register.
    pub scoring: bool,
    /// The block RAMs in which each fabric may keep words of its random sources, to spare flip-flops.
    pub lfsr_rams: usize,
}

impl SpatialOptions {
    /// One replica, with scoring if the plan allows it.
    pub fn default_for(plan: &Plan) -> Self {
        Self {
            replicas: 1,
            scoring: plan.graph.is_none()
                && !plan.has_terms()
                && lehr_model::score::highest(&plan.network) <= u64::from(u32::MAX),
            lfsr_rams: 0,
        }
    }
}

/// The spatial annealing core: one circuit for each unit of one problem. Seed, schedule and sweep count all
/// arrive through the registers.
#[circuit(name = "core", wired)]
pub struct SpatialCore {
    port: NativePort,
    registers: RegisterFile,
    sequencer: Sequencer,
    scorer: Optional<Scorer>,
    scores: Optional<ScoreRam>,
    /// The run of the first replica, within a batch.
    batch_run: Optional<RunNumber>,
    /// The run of a replica after the first.
    later_run: Vec<RunNumber>,
    seeder: Replicated<Seeder>,
    /// Makes a new temperature reach the slots together with the first sweep of its step.
    step_delay: Delay,
    thresholds: Optional<Thresholds>,
    table_writer: Optional<TableWriter>,
    weight_writes: Optional<AddressDecoder>,
    graph: Optional<GraphRom>,
    sweeper: SweepSequencer,
    fabric: Replicated<Fabric>,
    replica_reader: Optional<ReplicaReader>,
    state_arbiter: StateArbiter,
}

impl SpatialCore {
    /// The path of the signal that holds the inverse temperature, for waveforms.
    pub const BETA_PATH: &str = "schedule.beta";

    pub fn new(plan: &Plan) -> Self {
        Self::with(plan, SpatialOptions::default_for(plan))
    }

    pub fn with(plan: &Plan, SpatialOptions { replicas, scoring, lfsr_rams }: SpatialOptions) -> Self {
        let shape = Shape::of(plan);
        let fabric = Replicated::new(replicas, || Fabric::new(plan, &shape, lfsr_rams));
        let index_bits = fabric.0[0].index.width();
        let window_latency = fabric.0[0].read_latency();
        let thresholds = Optional::when(!shape.magnitudes().is_empty(), || {
            Thresholds::new(&plan.sigmoid(), shape.magnitudes(), shape.magnitude_bits)
        });
        let registers = register_map(plan, &shape, replicas, scoring);
        let replica_reader = Optional::when(replicas > 1, || ReplicaReader::new(replicas, window_latency));
        let latencies = Latencies {
            register: registers.latency(),
            states: window_latency + replica_reader.0.as_ref().map_or(0, ReplicaReader::latency),
            score: ScoreRam::LATENCY,
        };
        let scorer = Optional::when(scoring, || Scorer::new(plan, index_bits, latencies.states));
        Self::from(SpatialCoreFields {
            port: NativePort::default(),
            registers: RegisterFile::new(registers, latencies.answer()),
            sequencer: Sequencer::new(SequencerOptions {
                beta_lead: thresholds.0.as_ref().map_or(0, Thresholds::lead),
                drain_cycles: fabric.0[0].control_latency(),
                scored_replicas: scoring.then_some(replicas),
                ..SequencerOptions::new(shape.beta_bits)
            }),
            scores: Optional(scorer.0.as_ref().map(|scorer| ScoreRam::new(scorer.score.width()))),
            scorer,
            batch_run: Optional::when(scoring, RunNumber::default),
            later_run: (1..replicas).map(|_| RunNumber::default()).collect(),
            seeder: Replicated::new(replicas, Seeder::default),
            step_delay: Delay::new(if thresholds.0.is_some() { 1 } else { shape.beta_bits }, 1),
            thresholds,
            table_writer: Optional(match shape.form {
                Form::ThresholdRam(largest) => Some(TableWriter::new(&plan.sigmoid(), largest)),
                _ => None,
            }),
            weight_writes: Optional::when(plan.graph.is_some(), AddressDecoder::default),
            graph: Optional(plan.graph.as_ref().map(GraphRom::new)),
            sweeper: SweepSequencer::new(&shape),
            fabric,
            replica_reader,
            state_arbiter: StateArbiter::new(index_bits, latencies),
        })
    }
}

fn register_map(plan: &Plan, shape: &Shape, replicas: usize, scoring: bool) -> RegisterMap {
    let mut constants = vec![(map::SWEEP_CYCLES, shape.cycles_per_sweep()), (map::REPLICAS, replicas as u64)];
    let outputs = Vec::from_iter((replicas > 1).then_some((map::REPLICA, DATA_BITS)));
    if let Some(capacity) = Capacity::of(plan) {
        constants.extend(capacity.registers(plan));
        return RegisterMap { table: loadable::all(), constants, outputs, folded: None };
    }
    constants.push((map::PLAN, plan.fingerprint().into()));
    constants.push((map::CHOICES, map::encode_choices(plan.options).into()));
    constants.push((map::BATCH_LIMIT, if scoring { map::SCORE.words.into() } else { 0 }));
    constants.extend((!scoring).then_some((map::SCORED, 0)));
    RegisterMap { table: map::TABLE.into(), constants, outputs, folded: None }
}

impl HasNativePort for SpatialCore {
    fn native_port(&mut self) -> &mut NativePort {
        &mut self.port
    }
}
