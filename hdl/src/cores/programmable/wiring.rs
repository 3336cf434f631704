//! How the parts of the programmable core are joined.

use super::core::readable;
use super::{ProgrammableCore, RowSequencer, slot_bits};
use crate::control::DATA_BITS;
use lehr_model::programmable::registers as own;
use lehr_model::registers::{self as map, Register as Place};
use lehr_netlist::prelude::*;

impl Wired for ProgrammableCore {
    fn wire(&mut self, wiring: &mut Wiring) {
        self.wire_registers(wiring);
        self.wire_memories(wiring);
        self.wire_steering(wiring);
        for bank in 0..self._capacity.banks {
            self.wire_bank(wiring, bank);
        }
    }
}

impl ProgrammableCore {
    fn wire_registers(&mut self, wiring: &mut Wiring) {
        let (clock, reset) = (&self.clock, &self.reset);
        connect!(wiring, self.port => {
            clock: clock, reset: reset,
            request: &self.request, write: &self.write, address: &self.address, write_data: &self.write_data,
        });
        let (write, address, data) = (&self.port.writing, &self.port.place, &self.port.data);
        for (setting, register) in [
            (&mut self.plan, own::PLAN),
            (&mut self.scratch, map::SCRATCH),
            (&mut self.seed_low, map::SEED_LOW),
            (&mut self.seed_high, map::SEED_HIGH),
            (&mut self.run, map::RUN),
            (&mut self.steps, map::STEPS),
            (&mut self.pause_after, map::PAUSE_AFTER),
        ] {
            connect!(wiring, setting => { clock: clock, reset: reset, write: write, address: address, data: data });
            wiring.drive(&mut setting.own_address, u64::from(register.address));
        }
        connect!(wiring, self.commands => { clock: clock, reset: reset, write: write, address: address, data: data });
        connect!(wiring, self.schedule => { clock: clock, write: write, address: address, data: data });
        connect!(wiring, self.settings => {
            clock: clock, reset: reset, write: write, address: address,
            data: Tap::from(data).slice(0, self.settings.data.width()), beta: &self.schedule.beta,
        });

        connect!(wiring, self.readback => { clock: clock, address: address });
        connect!(wiring, self.level_reader => { clock: clock, address: address, register: &self.readback.data });
        wiring.drive_each(&mut self.level_reader.shown, self.levels.iter().map(|levels| &levels.shown));
        let words: Vec<_> = readable().map(|register| self.value_of(register)).collect();
        wiring.drive_each(&mut self.readback.word, words);
        connect!(wiring, self => { ack: &self.port.ack, read_data: &self.level_reader.data, busy: &self.commands.busy });
    }

    fn value_of(&self, register: Place) -> Tap {
        let word = |tap: Tap| tap.slice(0, DATA_BITS);
        match register {
            map::ID => u64::from(map::MAGIC).into(),
            map::VERSION => u64::from(map::INTERFACE_VERSION).into(),
            own::PLAN => Tap::from(&self.plan.value),
            map::SCRATCH => Tap::from(&self.scratch.value),
            map::STATUS => word(Tap::from(&self.commands.busy)),
            map::SEED_LOW => Tap::from(&self.seed_low.value),
            map::SEED_HIGH => Tap::from(&self.seed_high.value),
            map::RUN => Tap::from(&self.run.value),
            map::STEPS => Tap::from(&self.steps.value),
            map::PAUSE_AFTER => Tap::from(&self.pause_after.value),
            map::BETA => word(Tap::from(&self.schedule.beta)),
            map::CYCLES_LOW => word(Tap::from(&self.commands.cycles)),
            map::CYCLES_HIGH => Tap::from(&self.commands.cycles).slice(DATA_BITS, DATA_BITS),
            map::REPLICAS => word(Tap::from(&self.seed_sequencer.replicas)),
            own::LAYOUT => u64::from(own::LAYOUT_VERSION).into(),
            own::LATENCY => u64::from(Self::latency(&self._capacity)).into(),
            _ => {
                let mut capacity = self._capacity;
                let size = capacity.by_register().into_iter().find(|size| size.0 == register);
                (*size.expect("the other registers report the capacity").1 as u64).into()
            }
        }
    }

    /// Each memory takes its own bits of the host's word.
    fn wire_memories(&mut self, wiring: &mut Wiring) {
        let (clock, write, address) = (&self.clock, &self.port.writing, &self.port.place);
        let field = |offset, width| Tap::from(&self.port.data).slice(offset, width);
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
        let (clock, settings) = (&self.clock, &self.settings);
        connect!(wiring, self.commands => { seeding: &self.seed_sequencer.sowing, sweeping: &self.sweep_counter.running });
        let halt = &self.commands.seed;
        connect!(wiring, self.seed_sequencer => {
            clock: clock, halt: halt, last_slot: &settings.last_slot, last_turn: &settings.last_turn,
            seed_low: &self.seed_low.value, seed_high: &self.seed_high.value, run: &self.run.value,
            wiping: &self.level_writer.wiping,
        });
        let steps = Tap::from(&self.steps.value).slice(0, self.schedule.steps.width());
        connect!(wiring, self.schedule => { steps: steps, rewind: &self.sweep_counter.rewind, take: &self.sweep_counter.take });
        connect!(wiring, self.row_sequencer => {
            halt: halt, go: &self.sweep_counter.go, probing: &self.turns.probing, settled: &self.level_writer.settled,
        });
        let (sweeping, fetch, capture) =
            (&self.row_sequencer.sweeping, &self.row_sequencer.fetch, &self.row_sequencer.capture);
        connect!(wiring, self.sweep_counter => {
            clock: clock, halt: halt, start: &self.commands.start, resume: &self.commands.resume,
            pause_after: &self.pause_after.value, sweeping: sweeping,
            ready: &self.schedule.ready, exhausted: &self.schedule.exhausted, next_sweeps: &self.schedule.next_sweeps,
        });
        connect!(wiring, self.links => { sweeping: sweeping, fetch: fetch });
        connect!(wiring, self.link_decoder => {
            clock: clock, halt: halt, sweeping: sweeping, fetch: fetch, capture: capture, entry: &self.links.entry,
            asked: Tap::from(&self.port.place).slice(0, self._capacity.row_bits()),
        });
        connect!(wiring, self.turns => {
            clock: clock, halt: halt, capture: capture, draining: &self.row_sequencer.draining,
            last_tick: &settings.last_tick, last_turn: &settings.last_turn,
        });
        connect!(wiring, self.gap_sequencer => {
            halt: halt, sweeping: sweeping, token: &self.turns.token,
            last_plane: &settings.last_plane, top_level: &settings.top_level,
        });
        connect!(wiring, self.lfsr_scheduler => {
            halt: halt, sweeping: sweeping, token: &self.gap_sequencer.passed, sown: &self.seed_sequencer.sown,
            last_slot: &settings.last_slot, last_draw: &settings.last_draw,
        });
        connect!(wiring, self.level_writer => {
            halt: halt, sweeping: sweeping, token: &self.lfsr_scheduler.passed, last_plane: &settings.last_plane,
        });
    }

    fn wire_bank(&mut self, wiring: &mut Wiring, bank: usize) {
        let (clock, settings, seed_sequencer, link_decoder) =
            (&self.clock, &self.settings, &self.seed_sequencer, &self.link_decoder);
        let (gap_sequencer, lfsr_scheduler, level_writer) =
            (&self.gap_sequencer, &self.lfsr_scheduler, &self.level_writer);
        let (levels, lanes, gaps) = (&mut self.levels[bank], &mut self.lanes[bank], &mut self.gaps[bank]);
        let (sources, configurable_unit) = (&mut self.sources[bank], &mut self.configurable_unit[bank]);
        connect!(wiring, levels => {
            clock: clock, neighbour: &link_decoder.neighbour, bank: &settings.bank, number: bank as u64,
            placed: &configurable_unit.placed, mask: &level_writer.mask, complete: &level_writer.complete, store: &level_writer.store, row: &level_writer.row,
        });
        connect!(wiring, lanes => {
            clock: clock, word: &levels.word, weight: &link_decoder.weight, hand_over: &link_decoder.hand_over, shift: &gap_sequencer.shift,
        });
        connect!(wiring, gaps => {
            clock: clock, head: &lanes.head, addend: &gap_sequencer.addend, more: &gap_sequencer.more, beta: &self.schedule.beta,
        });
        connect!(wiring, sources => {
            clock: clock, number: bank as u64,
            fetch_from: &lfsr_scheduler.fetch_from, store_to: &lfsr_scheduler.store_to, take: &lfsr_scheduler.take, store: &lfsr_scheduler.store,
            fill: &seed_sequencer.fill, origin_word: &seed_sequencer.origin_word, mix: &seed_sequencer.mix, key: &seed_sequencer.key,
            in_run: &seed_sequencer.in_run, first_replica: &seed_sequencer.first_replica,
        });
        connect!(wiring, configurable_unit => {
            clock: clock, greedy: &settings.greedy, tank: &settings.tank,
            positive: &gaps.positive, threshold: &gaps.threshold, word: &sources.word,
            take: &lfsr_scheduler.take, draw: &lfsr_scheduler.store, last_draw: Tap::from(&lfsr_scheduler.passed).slice(0, 1),
            placing: &level_writer.placing, plane: &level_writer.plane, forced: &level_writer.forced,
        });
    }
}
