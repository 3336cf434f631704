//! The trainer core.

use super::lanes::Lanes;
use super::{
    Energy, Metropolis, MoveSequencer, OutputWeight, Proposer, RandomStream, WeightPointer, WeightRam,
};
use crate::control::{
    DATA_BITS, Feedback, HasNativePort, NativePort, RegisterFile, RegisterMap, Seeder, Sequencer,
    SequencerOptions,
};
use lehr_learning::plan::PENALTY_BITS;
use lehr_learning::registers as map;
use lehr_learning::schedule::TEMP_BITS;
use lehr_learning::shape::Shape;
use lehr_learning::streams::{self, ACCEPTANCE, EXTENSION};
use lehr_netlist::prelude::*;

/// The trainer core: anneals the weights of a net with one hidden layer, on all patterns side by side.
/// Patterns, penalties, schedule and seed all arrive through the registers.
#[circuit(name = "core", wired)]
pub struct TrainerCore {
    port: NativePort,
    registers: RegisterFile,
    sequencer: Sequencer,
    seeder: Seeder,
    stream: Vec<RandomStream>,
    move_sequencer: MoveSequencer,
    weight_pointer: WeightPointer,
    values: WeightRam,
    proposer: Proposer,
    output_weight: OutputWeight,
    lanes: Lanes,
    energy: Energy,
    metropolis: Metropolis,
}

impl TrainerCore {
    /// The paths of the signals that hold the temperature and the energy, for waveforms.
    pub const TEMP_PATH: &str = "schedule.beta";
    pub const ENERGY_PATH: &str = "metropolis.energy";

    pub fn new(shape: &Shape) -> Self {
        let weight_pointer = WeightPointer::new(shape);
        let mut outputs = vec![
            (map::WEIGHT_COST, PENALTY_BITS),
            (map::MOVE_SIZE, weight_pointer.move_size.width()),
            (map::STOP_AT_ZERO, 1),
        ];
        outputs.extend(shape.ties.then_some((map::TIE_PENALTY, PENALTY_BITS)));
        let constants =
            vec![(map::PLAN, shape.fingerprint().into()), (map::SWEEP_CYCLES, Self::cycles_per_sweep(shape))];
        let registers =
            RegisterMap { table: map::TABLE.into(), constants, outputs, folded: Some(map::VALUES) };
        let read_latency = registers.latency();
        Self::from(TrainerCoreFields {
            port: NativePort::default(),
            registers: RegisterFile::new(registers, read_latency),
            sequencer: Sequencer::new(SequencerOptions::new(TEMP_BITS + 1)),
            seeder: Seeder::default(),
            stream: [streams::VALUES, ACCEPTANCE, EXTENSION].map(RandomStream::new).into(),
            move_sequencer: MoveSequencer::new(decision_latency(shape)),
            weight_pointer,
            values: WeightRam::new(shape),
            proposer: Proposer::new(shape),
            output_weight: OutputWeight::new(shape),
            lanes: Lanes::new(shape),
            energy: Energy::new(shape),
            metropolis: Metropolis::new(shape),
        })
    }

    /// The cycles of a sweep whose moves change one value. Each row ends with a cycle in which the rings rotate.
    pub fn cycles_per_sweep(shape: &Shape) -> u64 {
        (shape.layout.values() * (decision_latency(shape) + 1) + shape.layout.hidden + 1) as u64
    }

    fn wire_control(&mut self, wiring: &mut Wiring) {
        let port = &mut self.port;
        let registers = &mut self.registers;
        let moves = &self.move_sequencer;
        let stop = Some(Tap::from(&moves.stopped));
        let feedback = Feedback { stop, ..Feedback::new(&self.seeder.stir, &moves.sweeping) };
        registers.serve(wiring, port);
        self.sequencer.wire(wiring, port, registers, feedback);

        let (write, address, data) = registers.bus();
        let patterns = Tap::from(data).slice(0, self.lanes.data.width());
        connect!(wiring, self.lanes => { clock: &port.clock, write: write, address: address, data: patterns });
        connect!(wiring, self.values => { address: address });
        wiring.drive_each(&mut registers.folded_address.0, [&self.values.folded_address]);
        let presentations = Tap::from(&moves.presentations);
        registers.show(wiring, map::VALUES, &self.values.host_value);
        registers.show(wiring, map::ENERGY, &self.metropolis.energy);
        registers.show(wiring, map::PRESENTATIONS_LOW, presentations.clone());
        registers.show(wiring, map::PRESENTATIONS_HIGH, presentations.slice(DATA_BITS, DATA_BITS));
        wiring.drive(&mut port.read_data, &registers.read_data);
    }

    fn wire_sequencing(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let clear = self.sequencer.seed();
        let registers = &self.registers;
        let counter = &self.sequencer.sweep_counter;
        let pointer = &self.weight_pointer;
        connect!(wiring, self.seeder => {
            clock: clock, restart: clear, run: registers.value(map::RUN),
            seed_low: registers.value(map::SEED_LOW), seed_high: registers.value(map::SEED_HIGH),
        });
        let draws = [&self.move_sequencer.apply, &self.move_sequencer.decide, &pointer.draw];
        for (stream, draw) in self.stream.iter_mut().zip(draws) {
            connect!(wiring, stream => {
                clock: clock, restart: clear, draw: draw,
                stir: &self.seeder.stir, mix: &self.seeder.mix, key: &self.seeder.key,
            });
        }
        connect!(wiring, self.move_sequencer => {
            clock: clock, clear: clear, launch: &counter.launch, new_step: &counter.take,
            undoing: &self.values.undoing, random_start: self.random_start(),
            stop_at_zero: registers.value(map::STOP_AT_ZERO), at_zero: &self.metropolis.at_zero,
            continues: &pointer.continues, ends_row: &pointer.ends_row, ends_sweep: &pointer.last_row,
        });
    }

    /// The top bit of a step's temperature makes the step a random start.
    fn random_start(&self) -> Tap {
        Tap::from(&self.sequencer.schedule.beta).slice(TEMP_BITS, 1)
    }

    fn wire_moves(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let clear = self.sequencer.seed();
        let apply = &self.move_sequencer.apply;
        connect!(wiring, self.metropolis => {
            clock: clock, clear: clear, random_start: self.random_start(),
            temp: Tap::from(&self.sequencer.schedule.beta).slice(0, TEMP_BITS),
            word: &self.stream[ACCEPTANCE].word, trial: &self.energy.trial, decide: &self.move_sequencer.decide,
        });
        let keep = &self.metropolis.keep;
        let reject = &self.metropolis.reject;
        connect!(wiring, self.weight_pointer => {
            clock: clock, clear: clear, apply: apply, random_start: self.random_start(), word: &self.stream[EXTENSION].word,
            move_size: self.registers.value(map::MOVE_SIZE),
        });
        connect!(wiring, self.proposer => {
            clock: clock, random_start: self.random_start(), at_weight: &self.weight_pointer.at_weight,
            word: &self.stream[streams::VALUES].word, stored: &self.values.stored,
        });
        let pointer = &self.weight_pointer;
        let proposer = &self.proposer;
        let moves = &self.move_sequencer;
        connect!(wiring, self.values => {
            clock: clock, clear: clear, apply: apply, keep: keep, reject: reject,
            last_row: &pointer.last_row, index: &pointer.index, old: &proposer.old, proposed: &proposer.proposed,
        });
        connect!(wiring, self.output_weight => {
            clock: clock, clear: clear, apply: apply, first_change: &pointer.first_change, keep: keep, next_row: &moves.next_row,
            chosen: &pointer.at_output, change: &proposer.change,
        });
        let controls = [clear, apply, &pointer.first_change, keep, &moves.next_unit, &moves.last_row];
        let amounts =
            [&proposer.change, &proposer.minus_change, &self.output_weight.stay, &self.output_weight.flip];
        wiring.pack(&mut self.lanes.controls, controls.map(Tap::from));
        wiring.drive_each(&mut self.lanes.amounts, amounts);
        wiring.drive(&mut self.lanes.place, &pointer.place);
        connect!(wiring, self.energy => {
            clock: clock, clear: clear, apply: apply, keep: keep, reject: reject,
            adds_weight: &proposer.adds_weight, drops_weight: &proposer.drops_weight,
            weight_cost: self.registers.value(map::WEIGHT_COST), wrong: &self.lanes.wrong,
        });
        for input in &mut self.energy.tie_penalty {
            wiring.drive(input, self.registers.value(map::TIE_PENALTY));
        }
        let width = self.energy.trial.width();
        wiring.drive_each(
            &mut self.energy.ties,
            self.lanes.ties.iter().map(|ties| Tap::from(ties).slice(0, width)),
        );
    }
}

/// Ties are counted a cycle after wrong answers, and take another to be multiplied.
fn decision_latency(shape: &Shape) -> usize {
    Lanes::latency(shape) + 2 * usize::from(shape.ties) + 1
}

impl Wired for TrainerCore {
    fn wire(&mut self, wiring: &mut Wiring) {
        self.wire_control(wiring);
        self.wire_sequencing(wiring);
        self.wire_moves(wiring);
    }
}

impl HasNativePort for TrainerCore {
    fn native_port(&mut self) -> &mut NativePort {
        &mut self.port
    }
}
