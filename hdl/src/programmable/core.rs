//! The parts of the programmable core.

use super::*;
use crate::control::{Commands, DATA_BITS, Port, Readback, Schedule, Setting};
use crate::native_port::has_native_port;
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
    pub(super) pacer: Pacer,
    pub(super) sower: Sower,
    pub(super) streamer: Streamer,
    pub(super) links: Links,
    pub(super) feeder: Feeder,
    pub(super) turns: Turns,
    pub(super) summer: Summer,
    pub(super) drawer: Drawer,
    pub(super) writer: Writer,
    pub(super) levels: Vec<Levels>,
    pub(super) lanes: Vec<Lanes>,
    pub(super) gaps: Vec<Gaps>,
    pub(super) sources: Vec<Sources>,
    pub(super) tally: Vec<Tally>,
    pub(super) viewer: Viewer,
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
            port: Port::new(1 + Viewer::LATENCY),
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
            pacer: Pacer::default(),
            sower: Sower::new(capacity, taps),
            streamer: Streamer::new(capacity),
            links: Links::new(capacity),
            feeder: Feeder::new(capacity),
            turns: Turns::default(),
            summer: Summer::new(capacity),
            drawer: Drawer::new(capacity),
            writer: Writer::new(capacity),
            levels: banks().map(|_| Levels::new(capacity)).collect(),
            lanes: banks().map(|_| Lanes::new(capacity)).collect(),
            gaps: banks().map(|_| Gaps::new(capacity, &curve)).collect(),
            sources: banks().map(|_| Sources::new(capacity, taps)).collect(),
            tally: banks().map(|_| Tally::new(capacity)).collect(),
            viewer: Viewer::new(capacity, readback.latency()),
            readback,
            _capacity: *capacity,
            _wiring: Wiring::default(),
        };
        core._wiring = core.record();
        core
    }

    /// What LATENCY reads as: the cycles of a colour's last probe, beside its planes and draws.
    pub fn latency(capacity: &Capacity) -> u32 {
        // One from the streamer, and two each into the tally and back to the streamer.
        (Summer::lead(capacity) + Gaps::LATENCY + 5) as u32
    }
}

/// The single registers that can be read.
pub(super) fn readable() -> impl Iterator<Item = Place> {
    registers::all().into_iter().filter(|register| register.words == 1 && register.access != Access::Write)
}

wired_logic!(ProgrammableCore);
has_native_port!(ProgrammableCore);
