//! The parts of the programmable core.

use super::*;
use crate::control::{Commands, DATA_BITS, Port, Readback, Schedule, Setting, has_native_port};
use lehr_model::programmable::registers;
use lehr_model::registers::{ADDRESS_BITS, Access, Register as Place};
use lehr_model::sigmoid::Sigmoid as Curve;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The programmable annealing core: any problem that fits is loaded through the register port.
Hold `reset` for 16 cycles. A request is taken in every cycle that `request` is high, and gets one
`ack` a fixed number of cycles later, with `read_data` if it was a read. Addresses count words.
`busy` is the busy bit of STATUS.";

/// Problem, seed and schedule all arrive through the registers.
#[derive(LogicBlock)]
pub struct ProgrammableCore {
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
    pub(super) port: Port,
    pub(super) plan: Setting,
    pub(super) scratch: Setting,
    pub(super) seed_low: Setting,
    pub(super) seed_high: Setting,
    pub(super) run: Setting,
    pub(super) steps: Setting,
    pub(super) pause_after: Setting,
    pub(super) settings: Settings,
    pub(super) commands: Commands,
    pub(super) schedule: Schedule,
    pub(super) sweep_counter: SweepCounter,
    pub(super) seed_sequencer: SeedSequencer,
    pub(super) row_sequencer: RowSequencer,
    pub(super) links: LinkRam,
    pub(super) link_decoder: LinkDecoder,
    pub(super) turns: ReplicaScheduler,
    pub(super) gap_sequencer: GapSequencer,
    pub(super) lfsr_scheduler: LfsrScheduler,
    pub(super) level_writer: LevelWriter,
    pub(super) levels: Vec<LevelRam>,
    pub(super) lanes: Vec<Lanes>,
    pub(super) gaps: Vec<GapPipeline>,
    pub(super) sources: Vec<LfsrBank>,
    pub(super) configurable_unit: Vec<ConfigurableUnit>,
    pub(super) level_reader: LevelReader,
    pub(super) readback: Readback,
    pub(super) _capacity: Capacity,
    _wiring: Wiring,
}

impl ProgrammableCore {
    /// The path of the signal that holds the inverse temperature, for waveforms.
    pub const BETA_PATH: &str = "schedule.beta";

    /// The capacity must be sound.
    pub fn new(capacity: &Capacity) -> Self {
        let taps = capacity.taps().expect("a sound capacity has taps");
        let curve = Curve::new(taps.word_bits);
        let (beta_bits, banks) = (curve.beta_bits() as usize, || 0..capacity.banks);
        let readback = Readback::new(readable().map(|register| register.address).collect());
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
            port: Port::new(1 + LevelReader::LATENCY),
            plan: Setting::default(),
            scratch: Setting::default(),
            seed_low: Setting::default(),
            seed_high: Setting::default(),
            run: Setting::default(),
            steps: Setting::default(),
            pause_after: Setting::default(),
            settings: Settings::new(capacity, beta_bits),
            commands: Commands::default(),
            schedule: Schedule::new(beta_bits, 0),
            sweep_counter: SweepCounter::default(),
            seed_sequencer: SeedSequencer::new(capacity, taps),
            row_sequencer: RowSequencer::new(capacity),
            links: LinkRam::new(capacity),
            link_decoder: LinkDecoder::new(capacity),
            turns: ReplicaScheduler::default(),
            gap_sequencer: GapSequencer::new(capacity),
            lfsr_scheduler: LfsrScheduler::new(capacity),
            level_writer: LevelWriter::new(capacity),
            levels: banks().map(|_| LevelRam::new(capacity)).collect(),
            lanes: banks().map(|_| Lanes::new(capacity)).collect(),
            gaps: banks().map(|_| GapPipeline::new(capacity, &curve)).collect(),
            sources: banks().map(|_| LfsrBank::new(capacity, taps)).collect(),
            configurable_unit: banks().map(|_| ConfigurableUnit::new(capacity)).collect(),
            level_reader: LevelReader::new(capacity, readback.latency()),
            readback,
            _capacity: *capacity,
            _wiring: Wiring::default(),
        };
        core._wiring = core.record();
        core
    }

    /// What LATENCY reads as: the cycles of a colour's last probe, beside its planes and draws.
    pub fn latency(capacity: &Capacity) -> u32 {
        // One from the row sequencer, and two each into the configurable unit and back to the row sequencer.
        (GapSequencer::lead(capacity) + GapPipeline::LATENCY + 5) as u32
    }
}

/// The single registers that can be read.
pub(super) fn readable() -> impl Iterator<Item = Place> {
    registers::all().into_iter().filter(|register| register.words == 1 && register.access != Access::Write)
}

wired_logic!(ProgrammableCore);
has_native_port!(ProgrammableCore);
