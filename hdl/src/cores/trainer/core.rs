//! The trainer core.

use super::lanes::Lanes;
use super::{
    Energy, Metropolis, MoveSequencer, OutputWeight, Proposer, RandomStream, SweepCounter, WeightPointer,
    WeightRam,
};
use crate::control::{Commands, DATA_BITS, Port, Readback, Schedule, Seeder, Setting, has_native_port};

use lehr_learning::dice::{self, COMPANIONS, VERDICTS};
use lehr_learning::heat::HEAT_BITS;
use lehr_learning::lesson::PENALTY_BITS;
use lehr_learning::registers as map;
use lehr_learning::shape::Shape;
use lehr_model::registers::{ADDRESS_BITS, Access, INTERFACE_VERSION, MAGIC, Register};
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The trainer core: anneals the weights of a net with one hidden layer, on all patterns side by side.
Hold `reset` for 16 cycles. A request is taken in every cycle that `request` is high, and gets one
`ack` a fixed number of cycles later, with `read_data` if it was a read. Addresses count words.
`busy` is the busy bit of STATUS.";

/// Patterns, penalties, schedule and seed all arrive through the registers.
#[derive(LogicBlock)]
pub struct TrainerCore {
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
    setting: Vec<Setting>,
    commands: Commands,
    seeder: Seeder,
    stream: Vec<RandomStream>,
    schedule: Schedule,
    sweep_counter: SweepCounter,
    move_sequencer: MoveSequencer,
    weight_pointer: WeightPointer,
    values: WeightRam,
    proposer: Proposer,
    output_weight: OutputWeight,
    lanes: Lanes,
    energy: Energy,
    metropolis: Metropolis,
    readback: Readback,
    _fingerprint: u64,
    _sweep_cycles: u64,
    _wiring: Wiring,
}

impl TrainerCore {
    /// The paths of the signals that hold the temperature and the energy, for waveforms.
    pub const HEAT_PATH: &str = "schedule.beta";
    pub const ENERGY_PATH: &str = "metropolis.energy";

    pub fn new(shape: &Shape) -> Self {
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
            port: Port::new(1 + readback.latency()),
            setting: settings().map(|_| Setting::default()).collect(),
            commands: Commands::default(),
            seeder: Seeder::default(),
            stream: [dice::VALUES, VERDICTS, COMPANIONS].map(RandomStream::new).into(),
            schedule: Schedule::new(HEAT_BITS + 1, 0),
            sweep_counter: SweepCounter::default(),
            move_sequencer: MoveSequencer::new(verdict_latency(shape)),
            weight_pointer: WeightPointer::new(shape),
            values: WeightRam::new(shape),
            proposer: Proposer::new(shape),
            output_weight: OutputWeight::new(shape),
            lanes: Lanes::new(shape),
            energy: Energy::new(shape),
            metropolis: Metropolis::new(shape),
            readback,
            _fingerprint: shape.fingerprint().into(),
            _sweep_cycles: Self::cycles_per_sweep(shape),
            _wiring: Wiring::default(),
        };
        core._wiring = core.record();
        core
    }

    /// With moves of one value. Each row ends with a cycle in which the rings turn.
    pub fn cycles_per_sweep(shape: &Shape) -> u64 {
        (shape.layout.values() * (verdict_latency(shape) + 1) + shape.layout.hidden + 1) as u64
    }

    /// The low bits of a register that the host writes.
    fn setting(&self, register: Register, width: usize) -> Tap {
        let index = settings().position(|&setting| setting == register).expect("the register can be written");
        Tap::from(&self.setting[index].value).slice(0, width)
    }

    fn value_of(&self, register: &Register) -> Tap {
        let half = |counter: &Wire<Out>, half: usize| Tap::from(counter).slice(half * DATA_BITS, DATA_BITS);
        match *register {
            map::ID => u64::from(MAGIC).into(),
            map::VERSION => u64::from(INTERFACE_VERSION).into(),
            map::PLAN => self._fingerprint.into(),
            map::SWEEP_CYCLES => self._sweep_cycles.into(),
            map::STATUS => Tap::from(&self.commands.busy).slice(0, DATA_BITS),
            map::CYCLES_LOW => half(&self.commands.cycles, 0),
            map::CYCLES_HIGH => half(&self.commands.cycles, 1),
            map::ENERGY => half(&self.metropolis.energy, 0),
            map::PRESENTATIONS_LOW => half(&self.move_sequencer.presentations, 0),
            map::PRESENTATIONS_HIGH => half(&self.move_sequencer.presentations, 1),
            map::VALUES => Tap::from(&self.values.shown),
            setting => self.setting(setting, DATA_BITS),
        }
    }

    fn wire_registers(&mut self, wiring: &mut Wiring) {
        let (clock, reset) = (&self.clock, &self.reset);
        connect!(wiring, self.port => {
            clock: clock, reset: reset,
            request: &self.request, write: &self.write, address: &self.address, write_data: &self.write_data,
        });
        let (write, address, data) = (&self.port.writing, &self.port.place, &self.port.data);
        for (setting, register) in self.setting.iter_mut().zip(settings()) {
            connect!(wiring, setting => {
                clock: clock, reset: reset, write: write, address: address, data: data,
                own_address: u64::from(register.address),
            });
        }
        connect!(wiring, self.commands => { clock: clock, reset: reset, write: write, address: address, data: data });
        connect!(wiring, self.schedule => { clock: clock, write: write, address: address, data: data });
        let patterns = Tap::from(data).slice(0, self.lanes.data.width());
        connect!(wiring, self.lanes => { clock: clock, write: write, address: address, data: patterns });
        connect!(wiring, self.values => { address: address });
        connect!(wiring, self.readback => { clock: clock, address: &self.values.folded_address });
        let words: Vec<_> = readable().map(|register| self.value_of(register)).collect();
        wiring.drive_each(&mut self.readback.word, words);
        connect!(wiring, self => { ack: &self.port.ack, read_data: &self.readback.data, busy: &self.commands.busy });
    }

    fn wire_sequencing(&mut self, wiring: &mut Wiring) {
        let (clock, clear) = (&self.clock, &self.commands.seed);
        connect!(wiring, self.seeder => {
            clock: clock, restart: clear, run: self.setting(map::RUN, DATA_BITS),
            seed_low: self.setting(map::SEED_LOW, DATA_BITS), seed_high: self.setting(map::SEED_HIGH, DATA_BITS),
        });
        for (stream, draw) in self.stream.iter_mut().zip([
            &self.move_sequencer.apply,
            &self.move_sequencer.verdict,
            &self.weight_pointer.draw,
        ]) {
            connect!(wiring, stream => {
                clock: clock, restart: clear, draw: draw,
                stir: &self.seeder.stir, mix: &self.seeder.mix, key: &self.seeder.key,
            });
        }
        connect!(wiring, self.schedule => {
            steps: self.setting(map::STEPS, self.schedule.steps.width()), rewind: &self.sweep_counter.rewind, take: &self.sweep_counter.take,
        });
        connect!(wiring, self.sweep_counter => {
            clock: clock, clear: clear, start: &self.commands.start, resume: &self.commands.resume,
            ready: &self.schedule.ready, exhausted: &self.schedule.exhausted, next_sweeps: &self.schedule.next_sweeps,
            sweeping: &self.move_sequencer.sweeping, stopped: &self.move_sequencer.stopped,
        });
        connect!(wiring, self.move_sequencer => {
            clock: clock, clear: clear, launch: &self.sweep_counter.launch, new_step: &self.sweep_counter.take,
            disturbed: &self.values.disturbed, scatter: self.scatter(),
            stop_at_zero: self.setting(map::STOP_AT_ZERO, 1), at_zero: &self.metropolis.at_zero,
            continues: &self.weight_pointer.continues, ends_row: &self.weight_pointer.ends_row, offers_last_row: &self.weight_pointer.last_row,
        });
        connect!(wiring, self.commands => { seeding: &self.seeder.stir, sweeping: &self.sweep_counter.running });
    }

    fn scatter(&self) -> Tap {
        Tap::from(&self.schedule.beta).slice(HEAT_BITS, 1)
    }

    fn wire_moves(&mut self, wiring: &mut Wiring) {
        let (clock, clear, apply) = (&self.clock, &self.commands.seed, &self.move_sequencer.apply);
        connect!(wiring, self.metropolis => {
            clock: clock, clear: clear, scatter: self.scatter(), heat: Tap::from(&self.schedule.beta).slice(0, HEAT_BITS),
            word: &self.stream[VERDICTS].word, trial: &self.energy.trial, verdict: &self.move_sequencer.verdict,
        });
        let (keep, reject) = (&self.metropolis.keep, &self.metropolis.reject);
        connect!(wiring, self.weight_pointer => {
            clock: clock, clear: clear, apply: apply, scatter: self.scatter(), word: &self.stream[COMPANIONS].word,
            move_size: self.setting(map::MOVE_SIZE, self.weight_pointer.move_size.width()),
        });
        connect!(wiring, self.proposer => {
            clock: clock, scatter: self.scatter(), at_weight: &self.weight_pointer.at_weight,
            word: &self.stream[dice::VALUES].word, stored: &self.values.stored,
        });
        let (weight_pointer, proposer) = (&self.weight_pointer, &self.proposer);
        connect!(wiring, self.values => {
            clock: clock, clear: clear, apply: apply, keep: keep, reject: reject,
            last_row: &weight_pointer.last_row, index: &weight_pointer.index, old: &proposer.old, fresh: &proposer.fresh,
        });
        connect!(wiring, self.output_weight => {
            clock: clock, clear: clear, apply: apply, afresh: &weight_pointer.afresh, keep: keep, turn: &self.move_sequencer.turn,
            chosen: &weight_pointer.at_output, change: &proposer.change,
        });
        let orders = [
            clear,
            apply,
            &weight_pointer.afresh,
            keep,
            &self.move_sequencer.turn_hidden,
            &self.move_sequencer.last_row,
        ];
        let amounts =
            [&proposer.change, &proposer.minus_change, &self.output_weight.stay, &self.output_weight.flip];
        wiring.pack(&mut self.lanes.orders, orders.map(Tap::from));
        wiring.drive_each(&mut self.lanes.amounts, amounts);
        wiring.drive(&mut self.lanes.place, &weight_pointer.place);
        connect!(wiring, self.energy => {
            clock: clock, clear: clear, apply: apply, keep: keep, reject: reject, gains: &proposer.gains, loses: &proposer.loses,
            weight_cost: self.setting(map::WEIGHT_COST, PENALTY_BITS), wrong: &self.lanes.wrong,
        });
        let tie_penalty = self.setting(map::TIE_PENALTY, PENALTY_BITS);
        wiring.drive_each(&mut self.energy.tie_penalty, [tie_penalty]);
        let width = self.energy.trial.width();
        wiring.drive_each(
            &mut self.energy.ties,
            self.lanes.ties.iter().map(|ties| Tap::from(ties).slice(0, width)),
        );
    }
}

/// Ties are counted a cycle after wrong answers, and take another to be multiplied.
fn verdict_latency(shape: &Shape) -> usize {
    Lanes::latency(shape) + 2 * usize::from(shape.ties) + 1
}

fn readable() -> impl Iterator<Item = &'static Register> {
    map::TABLE.iter().filter(|register| register.access != Access::Write)
}

fn settings() -> impl Iterator<Item = &'static Register> {
    map::TABLE.iter().filter(|register| register.access == Access::ReadWrite)
}

impl Wired for TrainerCore {
    fn wire(&mut self, wiring: &mut Wiring) {
        self.wire_registers(wiring);
        self.wire_sequencing(wiring);
        self.wire_moves(wiring);
    }
}
wired_logic!(TrainerCore);
has_native_port!(TrainerCore);
