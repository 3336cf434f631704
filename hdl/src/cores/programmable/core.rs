//! The parts of the programmable core.

use super::*;
use crate::control::{HasNativePort, NativePort, RegisterFile, RegisterMap, Sequencer, SequencerOptions};
use lehr_model::programmable::registers as map;
use lehr_model::sigmoid::Sigmoid as Curve;
use lehr_netlist::prelude::*;

/// The programmable annealing core. Any problem that fits, its seed and its schedule all arrive through the
/// registers.
#[circuit(name = "core", wired)]
pub struct ProgrammableCore {
    pub(super) port: NativePort,
    pub(super) registers: RegisterFile,
    pub(super) sequencer: Sequencer,
    pub(super) rule: RuleDecoder,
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
    pub(super) _capacity: Capacity,
}

impl ProgrammableCore {
    /// The path of the signal that holds the inverse temperature, for waveforms.
    pub const BETA_PATH: &str = "schedule.beta";

    /// The capacity must be sound.
    pub fn new(capacity: &Capacity) -> Self {
        let taps = capacity.taps().expect("a sound capacity has taps");
        let curve = Curve::new(taps.word_bits);
        let beta_bits = curve.beta_bits() as usize;
        let banks = || 0..capacity.banks;
        let registers = register_map(*capacity);
        Self::from(ProgrammableCoreFields {
            port: NativePort::default(),
            level_reader: LevelReader::new(capacity, registers.latency()),
            registers: RegisterFile::new(registers, LevelReader::LATENCY),
            sequencer: Sequencer::new(SequencerOptions {
                registered: true,
                ..SequencerOptions::new(beta_bits)
            }),
            rule: RuleDecoder::new(beta_bits),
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
            _capacity: *capacity,
        })
    }

    /// What LATENCY reads as: the cycles of a colour's last probe, beside its planes and draws.
    pub fn latency(capacity: &Capacity) -> u32 {
        // One from the row sequencer, and two each into the configurable unit and back to the row sequencer.
        (GapSequencer::lead(capacity) + GapPipeline::LATENCY + 5) as u32
    }
}

fn register_map(mut capacity: Capacity) -> RegisterMap {
    let outputs = vec![
        (map::TOP_LEVEL, capacity.level_bits()),
        (map::RULE, RuleDecoder::RULE_BITS),
        (map::LAST_PLANE, PLANE_BITS),
        (map::LAST_DRAW, DRAW_BITS),
        (map::LAST_TICK, DRAW_BITS),
        (map::LAST_SLOT, slot_bits(&capacity)),
        (map::LAST_TURN, TURN_BITS),
        (map::BANK, bank_bits(&capacity)),
    ];
    let mut constants = vec![
        (map::LAYOUT, map::LAYOUT_VERSION.into()),
        (map::LATENCY, ProgrammableCore::latency(&capacity).into()),
    ];
    constants.extend(capacity.by_register().map(|(register, size)| (register, *size as u64)));
    RegisterMap { table: map::all(), constants, outputs, folded: None }
}

impl HasNativePort for ProgrammableCore {
    fn native_port(&mut self) -> &mut NativePort {
        &mut self.port
    }
}
