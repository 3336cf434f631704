//! The parts of the array core.

use super::breeding_flags::BreedingFlags;
use super::fetcher::Fetcher;
use super::generation_sequencer::GenerationSequencer;
use super::group::Group;
use super::host_access::HostAccess;
use super::instruction_decoder::InstructionDecoder;
use super::issuer::{Issuer, SUM_FLAGS};
use super::program_ram::ProgramRam;
use super::row_access::RowAccess;
use super::scorer::Scorer;
use super::seed_sequencer::SeedSequencer;
use super::shape::{PLANE_BITS, STEP_BITS, Shape};
use super::steering::Field;
use crate::control::{
    DATA_BITS, HasNativePort, NativePort, RegisterFile, RegisterMap, Sequencer, SequencerOptions,
};
use crate::parts::{Delay, Optional, OrTree};
use lehr_model::array::BANKS;
use lehr_model::array::registers as map;
use lehr_netlist::prelude::*;

/// A crossing takes its random bits so many stages later than a probe does.
const CROSSING_DRAW_LAG: usize = 3;

/// The array annealing core. Any sparse problem that fits, its seed and its schedule all arrive through the
/// registers, and every lane makes a run of its own.
#[circuit(name = "core", wired)]
pub struct ArrayCore {
    pub(super) port: NativePort,
    pub(super) registers: RegisterFile,
    pub(super) sequencer: Sequencer,
    pub(super) seed_sequencer: SeedSequencer,
    pub(super) scorer: Scorer,
    pub(super) generations: Optional<GenerationSequencer>,
    pub(super) fetcher: Fetcher,
    /// Whether a sweep takes the units' own states for coins, on its way to the decoder.
    pub(super) own_coins: Delay,
    pub(super) program_ram: ProgramRam,
    /// An instruction's slots wait for the decoder, and then for the issuer.
    pub(super) waiting_slots: Delay,
    pub(super) decoded_slots: Delay,
    pub(super) decoder: InstructionDecoder,
    pub(super) host: HostAccess,
    /// The tile that the host reads passes the access by.
    pub(super) host_tile: Delay,
    pub(super) access: RowAccess,
    pub(super) breeding: Optional<BreedingFlags>,
    pub(super) crossing_draw: Delay<1, CROSSING_DRAW_LAG>,
    pub(super) issuer: Issuer,
    /// What the decoder alone knows of a probe passes the issuer by.
    pub(super) probe_bypass: Delay,
    /// The groups need it a cycle after the rows.
    pub(super) probe: Delay,
    /// Each field of the steering bus waits for its stage.
    pub(super) skew: Vec<Delay>,
    pub(super) group: Vec<Group>,
    /// A register's word waits as long as a row takes.
    pub(super) register_word: Delay,
    pub(super) any_word: OrTree,
    pub(super) _shape: Shape,
}

impl ArrayCore {
    /// The path of the signal that holds the temperature, for waveforms.
    pub const TEMPERATURE_PATH: &str = "schedule.beta";

    /// The capacity must be sound.
    pub fn new(shape: &Shape) -> Self {
        let registers = register_map(shape);
        let groups = shape.capacity.groups();
        let slots_bits = BANKS * shape.slot_bits();
        let large_delay = if shape.delays_in_ram { Delay::in_ram } else { Delay::new };
        Self::from(ArrayCoreFields {
            port: NativePort::default(),
            register_word: large_delay(DATA_BITS, shape.row_latency() - registers.latency()),
            registers: RegisterFile::new(registers, shape.row_latency() + OrTree::latency(groups + 1)),
            sequencer: Sequencer::new(SequencerOptions {
                registered: true,
                drain_cycles: shape.drain_cycles(),
                ..SequencerOptions::new(STEP_BITS)
            }),
            seed_sequencer: SeedSequencer::new(shape),
            scorer: Scorer::new(shape),
            generations: Optional::when(shape.capacity.has_generations(), || GenerationSequencer::new(shape)),
            fetcher: Fetcher::new(shape),
            own_coins: Delay::new(
                1,
                shape.fetch_latency() + shape.decode_wait() + InstructionDecoder::LATENCY - 1,
            ),
            host: HostAccess::new(shape),
            host_tile: Delay::new(shape.tile_bits(), 1),
            program_ram: ProgramRam::new(shape),
            waiting_slots: large_delay(slots_bits, shape.decode_wait() + InstructionDecoder::LATENCY - 1),
            decoded_slots: Delay::new(slots_bits, 1),
            decoder: InstructionDecoder::new(shape),
            access: RowAccess::new(shape),
            breeding: Optional::when(shape.capacity.has_generations(), BreedingFlags::default),
            issuer: Issuer::new(shape),
            probe_bypass: Delay::new(Group::probe_bits(shape) - SUM_FLAGS, 1),
            probe: Delay::new(Group::probe_bits(shape), 1),
            skew: Field::all(shape).map(|field| field.delay(shape)).collect(),
            group: (0..groups).map(|_| Group::new(shape)).collect(),
            any_word: OrTree::new(groups + 1, DATA_BITS),
            _shape: *shape,
        })
    }
}

fn register_map(shape: &Shape) -> RegisterMap {
    let mut outputs = vec![
        (map::RULE, 1),
        (map::LAST_INSTRUCTION, shape.counter_bits()),
        (map::FIRST_ROW, shape.row_bits()),
        (map::LAST_PLANE, PLANE_BITS),
        (map::TILE, shape.tile_bits()),
    ];
    if shape.capacity.has_generations() {
        let address_bits = shape.address_bits();
        outputs.extend([
            (map::LAST_UNIT, address_bits - 1),
            (map::LAST_STATE, address_bits - 1),
            (map::REFERENCE, address_bits),
        ]);
    }
    let mut constants = vec![(map::LAYOUT, map::LAYOUT_VERSION.into())];
    let mut capacity = shape.capacity;
    constants.extend(capacity.by_register().map(|(register, size)| (register, *size as u64)));
    RegisterMap { table: map::all(), constants, outputs, folded: None }
}

impl HasNativePort for ArrayCore {
    fn native_port(&mut self) -> &mut NativePort {
        &mut self.port
    }
}
