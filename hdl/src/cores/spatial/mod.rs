//! The spatial core.

pub mod batch;
pub mod fabric;
mod registers;
mod replica_reader;
mod run_number;
mod sequencing;
mod shape;
mod state_arbiter;
mod sweep_sequencer;
mod thresholds;

pub use replica_reader::ReplicaReader;
pub use run_number::RunNumber;
pub use shape::{Form, Shape};
pub use state_arbiter::{Latencies, StateArbiter};
pub use sweep_sequencer::SweepSequencer;
pub use thresholds::Thresholds;

use crate::control::{Commands, DATA_BITS, Port, Readback, Schedule, Seeder, Setting, has_native_port};
use crate::parts::{Delay, Optional, Replicated, WrapCounter};
use batch::{BatchSequencer, ScoreRam, Scorer};
use fabric::Fabric;
use lehr_model::plan::Plan;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The spatial annealing core: one circuit for each unit of one problem, behind a register port.
Hold `reset` for 16 cycles. A request is taken in every cycle that `request` is high, and gets one
`ack` a fixed number of cycles later, with `read_data` if it was a read. Addresses count words.
`busy` is the busy bit of STATUS.";

/// What a core holds beside one fabric. None of it changes a bit of a run.
#[derive(Clone, Copy, Debug)]
pub struct SpatialOptions {
    /// The copies of the fabric.
    pub replicas: usize,
    /// Whether it makes and scores batches of runs. The highest score has to fit a register.
    pub scoring: bool,
    /// The block RAMs in which each fabric may keep words of its random sources, to spare flip-flops.
    pub spool_rams: usize,
}

impl SpatialOptions {
    /// One replica, with scoring if the plan allows it.
    pub fn default_for(plan: &Plan) -> Self {
        Self {
            replicas: 1,
            scoring: lehr_model::score::highest(&plan.network) <= u64::from(u32::MAX),
            spool_rams: 0,
        }
    }
}

/// Seed, schedule and sweep count all arrive through the registers.
#[derive(LogicBlock)]
pub struct SpatialCore {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub write_data: Wire<In>,
    pub ack: Signal<Out, Bit>,
    pub read_data: Wire<Out>,
    pub busy: Signal<Out, Bit>,
    port: Port,
    scratch: Setting,
    seed_low: Setting,
    seed_high: Setting,
    run: Setting,
    steps: Setting,
    pause_after: Setting,
    commands: Commands,
    cycles_high: WrapCounter,
    batch_sequencer: Optional<BatchSequencer>,
    scorer: Optional<Scorer>,
    scores: Optional<ScoreRam>,
    batch_run: Optional<RunNumber>,
    /// For each replica but the first.
    later_run: Vec<RunNumber>,
    seeder: Replicated<Seeder>,
    schedule: Schedule,
    /// With a register before it, the heat reaches the slots together with the sweep sequencer's signals.
    new_heat: Delay,
    thresholds: Optional<Thresholds>,
    sweep_sequencer: SweepSequencer,
    fabric: Replicated<Fabric>,
    replica_reader: Optional<ReplicaReader>,
    readback: Readback,
    state_arbiter: StateArbiter,
    _fingerprint: u64,
    _sweep_cycles: u64,
    _wiring: Wiring,
}

impl SpatialCore {
    /// The path of the signal that holds the inverse temperature, for waveforms.
    pub const BETA_PATH: &str = "schedule.beta";

    pub fn new(plan: &Plan) -> Self {
        Self::with(plan, SpatialOptions::default_for(plan))
    }

    pub fn with(plan: &Plan, SpatialOptions { replicas, scoring, spool_rams }: SpatialOptions) -> Self {
        let shape = Shape::of(plan);
        let fabric = Replicated::new(replicas, || Fabric::new(plan, &shape, spool_rams));
        let (index_bits, window_latency) = (fabric.0[0].index.width(), fabric.0[0].read_latency());
        let thresholds = Optional::when(shape.form != Form::SharedBeta, || {
            Thresholds::new(&plan.sigmoid(), shape.magnitudes(), shape.magnitude_bits)
        });
        let readback = Readback::new(registers::readable().map(|register| register.address).collect());
        let replica_reader = Optional::when(replicas > 1, || ReplicaReader::new(replicas, window_latency));
        let latencies = Latencies {
            register: readback.latency(),
            states: window_latency + replica_reader.0.as_ref().map_or(0, ReplicaReader::latency),
            score: ScoreRam::LATENCY,
        };
        let scorer = Optional::when(scoring, || Scorer::new(plan, index_bits, latencies.states));
        let mut core = Self {
            header: Header::new("core", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            request: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            write_data: Wire::new(DATA_BITS),
            ack: Signal::default(),
            read_data: Wire::new(DATA_BITS),
            busy: Signal::default(),
            port: Port::new(1 + latencies.answer()),
            scratch: Setting::default(),
            seed_low: Setting::default(),
            seed_high: Setting::default(),
            run: Setting::default(),
            steps: Setting::default(),
            pause_after: Setting::default(),
            commands: Commands::new(DATA_BITS, fabric.0[0].control_latency()),
            cycles_high: WrapCounter::new(DATA_BITS),
            batch_sequencer: Optional::when(scoring, || BatchSequencer::new(replicas)),
            scores: Optional(scorer.0.as_ref().map(|scorer| ScoreRam::new(scorer.score.width()))),
            scorer,
            batch_run: Optional::when(scoring, RunNumber::default),
            later_run: (1..replicas).map(|_| RunNumber::default()).collect(),
            seeder: Replicated::new(replicas, Seeder::default),
            schedule: Schedule::new(shape.beta_bits, thresholds.0.as_ref().map_or(0, Thresholds::lead)),
            new_heat: Delay::new(if thresholds.0.is_some() { 1 } else { shape.beta_bits }, 1),
            thresholds,
            sweep_sequencer: SweepSequencer::new(&shape),
            fabric,
            replica_reader,
            readback,
            state_arbiter: StateArbiter::new(index_bits, latencies),
            _fingerprint: plan.fingerprint().into(),
            _sweep_cycles: shape.cycles_per_sweep(),
            _wiring: Wiring::default(),
        };
        core._wiring = core.record();
        core
    }
}

impl Wired for SpatialCore {
    fn wire(&mut self, wiring: &mut Wiring) {
        self.wire_registers(wiring);
        self.wire_windows(wiring);
        self.wire_sequencing(wiring);
    }
}
wired_logic!(SpatialCore);
has_native_port!(SpatialCore);
