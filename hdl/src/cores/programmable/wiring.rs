//! How the parts of the programmable core are joined.

use super::{ProgrammableCore, RowSequencer, slot_bits};
use crate::control::Feedback;
use lehr_model::programmable::registers as own;
use lehr_model::registers as map;
use lehr_netlist::prelude::*;

impl Wired for ProgrammableCore {
    fn wire(&mut self, wiring: &mut Wiring) {
        self.wire_control(wiring);
        self.wire_memories(wiring);
        self.wire_steering(wiring);
        for bank in 0..self._capacity.banks {
            self.wire_bank(wiring, bank);
        }
    }
}

impl ProgrammableCore {
    fn wire_control(&mut self, wiring: &mut Wiring) {
        let port = &mut self.port;
        let registers = &mut self.registers;
        let reader = &mut self.level_reader;
        let feedback = Feedback::new(&self.seed_sequencer.seeding, &self.row_sequencer.sweeping);
        registers.serve(wiring, port);
        self.sequencer.wire(wiring, port, registers, feedback);
        registers.show(wiring, map::REPLICAS, &self.seed_sequencer.replicas);
        connect!(wiring, self.rule => {
            clock: &port.clock, rule: registers.value(own::RULE), beta: &self.sequencer.schedule.beta,
        });
        connect!(wiring, reader => {
            clock: &port.clock, address: &registers.bus_address, register: &registers.read_data,
        });
        wiring.drive_each(&mut reader.shown, self.levels.iter().map(|levels| &levels.shown));
        wiring.drive(&mut port.read_data, &reader.read_data);
    }

    /// Each memory takes its own bits of the host's word.
    fn wire_memories(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let (write, address, data) = self.registers.bus();
        let field = |offset, width| Tap::from(data).slice(offset, width);
        connect!(wiring, self.row_sequencer => { clock: clock, write: write, address: address });
        let count = field(0, RowSequencer::count_bits(&self._capacity));
        let ends = [own::ROW_ENDS_COLOUR_AT, own::ROW_ENDS_SWEEP_AT].map(|at| field(at, 1));
        wiring.pack(&mut self.row_sequencer.data, [count].into_iter().chain(ends));
        connect!(wiring, self.lfsr_scheduler => { clock: clock, write: write, address: address });
        let slot = field(own::ROW_SLOT_AT, slot_bits(&self._capacity));
        wiring.pack(&mut self.lfsr_scheduler.data, [field(own::ROW_CLAMPED_AT, 1), slot]);
        connect!(wiring, self.links => {
            clock: clock, write: write, address: address, data: field(0, self.links.data.width()),
        });
        connect!(wiring, self.gap_sequencer => {
            clock: clock, write: write, address: address, data: field(0, self.gap_sequencer.data.width()),
        });
        connect!(wiring, self.level_writer => {
            clock: clock, write: write, address: address, data: field(0, self.level_writer.data.width()),
        });
    }

    fn wire_steering(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let halt = self.sequencer.seed();
        let registers = &self.registers;
        connect!(wiring, self.seed_sequencer => {
            clock: clock, halt: halt,
            last_slot: registers.value(own::LAST_SLOT), last_turn: registers.value(own::LAST_TURN),
            seed_low: registers.value(map::SEED_LOW), seed_high: registers.value(map::SEED_HIGH),
            run: registers.value(map::RUN), clearing: &self.level_writer.clearing,
        });
        connect!(wiring, self.row_sequencer => {
            halt: halt, go: &self.sequencer.sweep_counter.launch,
            probing: &self.turns.probing, settled: &self.level_writer.settled,
        });
        let sweeping = &self.row_sequencer.sweeping;
        let fetch = &self.row_sequencer.fetch;
        let capture = &self.row_sequencer.capture;
        connect!(wiring, self.links => { sweeping: sweeping, fetch: fetch });
        connect!(wiring, self.link_decoder => {
            clock: clock, halt: halt, sweeping: sweeping, fetch: fetch, capture: capture, entry: &self.links.entry,
            asked: Tap::from(&registers.bus_address).slice(0, self._capacity.row_bits()),
        });
        connect!(wiring, self.turns => {
            clock: clock, halt: halt, capture: capture, draining: &self.row_sequencer.draining,
            last_tick: registers.value(own::LAST_TICK), last_turn: registers.value(own::LAST_TURN),
        });
        connect!(wiring, self.gap_sequencer => {
            halt: halt, sweeping: sweeping, token: &self.turns.token,
            last_plane: registers.value(own::LAST_PLANE), top_level: registers.value(own::TOP_LEVEL),
        });
        connect!(wiring, self.lfsr_scheduler => {
            halt: halt, sweeping: sweeping, token: &self.gap_sequencer.passed, seeded: &self.seed_sequencer.seeded,
            last_slot: registers.value(own::LAST_SLOT), last_draw: registers.value(own::LAST_DRAW),
        });
        connect!(wiring, self.level_writer => {
            halt: halt, sweeping: sweeping, token: &self.lfsr_scheduler.passed,
            last_plane: registers.value(own::LAST_PLANE),
        });
    }

    fn wire_bank(&mut self, wiring: &mut Wiring, bank: usize) {
        let clock = &self.port.clock;
        let registers = &self.registers;
        let seed_sequencer = &self.seed_sequencer;
        let link_decoder = &self.link_decoder;
        let gap_sequencer = &self.gap_sequencer;
        let lfsr_scheduler = &self.lfsr_scheduler;
        let level_writer = &self.level_writer;
        let levels = &mut self.levels[bank];
        let lanes = &mut self.lanes[bank];
        let gaps = &mut self.gaps[bank];
        let sources = &mut self.sources[bank];
        let configurable_unit = &mut self.configurable_unit[bank];
        connect!(wiring, levels => {
            clock: clock, neighbour: &link_decoder.neighbour, bank: registers.value(own::BANK), number: bank as u64,
            placed: &configurable_unit.placed, mask: &level_writer.mask, complete: &level_writer.complete,
            store: &level_writer.store, row: &level_writer.row,
        });
        connect!(wiring, lanes => {
            clock: clock, word: &levels.word, weight: &link_decoder.weight,
            hand_over: &link_decoder.hand_over, shift: &gap_sequencer.shift,
        });
        connect!(wiring, gaps => {
            clock: clock, head: &lanes.head, addend: &gap_sequencer.addend, more: &gap_sequencer.more,
            beta: &self.sequencer.schedule.beta,
        });
        connect!(wiring, sources => {
            clock: clock, number: bank as u64,
            fetch_from: &lfsr_scheduler.fetch_from, store_to: &lfsr_scheduler.store_to,
            take: &lfsr_scheduler.take, store: &lfsr_scheduler.store,
            fill: &seed_sequencer.fill, origin_word: &seed_sequencer.origin_word, mix: &seed_sequencer.mix, key: &seed_sequencer.key,
            in_run: &seed_sequencer.in_run, first_replica: &seed_sequencer.first_replica,
        });
        connect!(wiring, configurable_unit => {
            clock: clock, greedy: &self.rule.greedy, tank: &self.rule.tank,
            positive: &gaps.positive, threshold: &gaps.threshold, word: &sources.word,
            take: &lfsr_scheduler.take, draw: &lfsr_scheduler.store,
            last_draw: Tap::from(&lfsr_scheduler.passed).slice(0, 1),
            placing: &level_writer.placing, plane: &level_writer.plane, forced: &level_writer.forced,
        });
    }
}
