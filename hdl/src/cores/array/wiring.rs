//! How the parts of the array core are joined.

use super::ArrayCore;
use super::generation_sequencer::GenerationSequencer;
use super::shape::{ENDS_BITS, TEMPERATURE_BITS};
use super::steering::Field;
use crate::control::Feedback;
use crate::parts::Delay;
use lehr_model::array::BANKS;
use lehr_model::array::registers as own;
use lehr_model::registers as map;
use lehr_netlist::prelude::*;

impl Wired for ArrayCore {
    fn wire(&mut self, wiring: &mut Wiring) {
        self.wire_control(wiring);
        self.wire_generations(wiring);
        self.wire_access(wiring);
        self.wire_program(wiring);
        self.wire_issue(wiring);
        self.wire_groups(wiring);
    }
}

impl ArrayCore {
    /// An output of the generation sequencer, or zero in a core that has none.
    fn of_generations(&self, output: impl Fn(&GenerationSequencer) -> Tap) -> Tap {
        self.generations.0.as_ref().map_or(Tap::low(), output)
    }

    fn wire_control(&mut self, wiring: &mut Wiring) {
        let in_generations = self.of_generations(|it| Tap::from(&it.busy));
        let score = self.of_generations(|it| Tap::from(&it.score));
        let feedback = Feedback {
            restart: self.generations.0.as_ref().map(|it| Tap::from(&it.anneal)),
            ..Feedback::new(&self.seed_sequencer.occupied, &self.fetcher.fetching)
        };
        let port = &mut self.port;
        let registers = &mut self.registers;
        registers.serve(wiring, port);
        self.sequencer.wire(wiring, port, registers, feedback);
        for clear in self.waiting_slots.clear.iter_mut().chain(&mut self.register_word.clear) {
            wiring.drive(clear, &port.reset);
        }
        let clock = &port.clock;
        let halt = self.sequencer.seed();
        let (write, address, data) = registers.bus();
        connect!(wiring, self.seed_sequencer => {
            clock: clock, halt: halt, scoring: &self.scorer.scoring, in_generations: in_generations,
            seed_low: registers.value(map::SEED_LOW), seed_high: registers.value(map::SEED_HIGH),
            run: registers.value(own::RUN), draw_size: &self.fetcher.draw_size,
            draw_coins: &self.decoder.draws_coins, draw_for_crossing: &self.crossing_draw.delayed,
        });
        connect!(wiring, self.scorer => {
            clock: clock, halt: halt, start: score, write: write, address: address, data: data,
            last_instruction: registers.value(own::LAST_INSTRUCTION), last_plane: registers.value(own::LAST_PLANE),
            valid: &self.fetcher.valid, ends: &self.fetcher.ends,
        });
    }

    fn wire_generations(&mut self, wiring: &mut Wiring) {
        let Some(generations) = &mut self.generations.0 else { return };
        let registers = &self.registers;
        let (write, address, data) = registers.bus();
        connect!(wiring, generations => {
            clock: &self.port.clock, halt: self.sequencer.seed(), write: write, address: address, data: data,
            last_plane: registers.value(own::LAST_PLANE), last_unit: registers.value(own::LAST_UNIT),
            last_state: registers.value(own::LAST_STATE), reference: registers.value(own::REFERENCE),
            scoring: &self.scorer.scoring, running: &self.sequencer.sweep_counter.running,
        });
        let Some(breeding) = &mut self.breeding.0 else { return };
        connect!(wiring, breeding => {
            clock: &self.port.clock, align: &generations.align, keep: &generations.keep,
            crossing: &self.decoder.visiting, has_crossed: &self.access.draws_coins,
            of_parents: Tap::from(&generations.place).slice(self._shape.address_bits() - 1, 1),
        });
    }

    fn wire_access(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let (write, address, data) = self.registers.bus();
        connect!(wiring, self.host => {
            clock: clock, busy: self.sequencer.busy(), write: write, address: address,
            chosen_tile: self.registers.value(own::TILE),
        });
        connect!(wiring, self.host_tile => { clock: clock, source: &self.host.tile });
        let place = self.generations.0.as_ref().map_or(Tap::from(0), |it| Tap::from(&it.place));
        connect!(wiring, self.access => {
            clock: clock, host_reads: &self.host.reads, host_writes: &self.host.writes, host_place: &self.host.place,
            value: Tap::from(data).slice(0, 1),
            clear: &self.seed_sequencer.seeding, cleared_row: &self.seed_sequencer.row,
            wipe: &self.scorer.wipe, add: &self.scorer.add, plane: &self.scorer.plane,
            peek: &self.decoder.has_room, crossing: &self.decoder.visiting,
            unit: &self.decoder.unit, is_free: &self.decoder.is_free,
            compare: self.of_generations(|it| Tap::from(&it.compare)),
            judge: self.of_generations(|it| Tap::from(&it.judge)),
            recall: self.of_generations(|it| Tap::from(&it.recall)),
            align: self.of_generations(|it| Tap::from(&it.align)),
            keep: self.of_generations(|it| Tap::from(&it.keep)),
            generation_place: place,
        });
        connect!(wiring, self.crossing_draw => { clock: clock, source: &self.access.draws_coins });
    }

    fn wire_program(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let registers = &self.registers;
        let scorer = &self.scorer;
        let (write, address, data) = registers.bus();
        let step = Tap::from(&self.sequencer.schedule.beta);
        connect!(wiring, self.own_coins => { clock: clock, source: step.clone().slice(own::OWN_COINS_AT, 1) });
        connect!(wiring, self.fetcher => {
            clock: clock, launch: &self.sequencer.sweep_counter.launch, step_temperature: step.slice(0, TEMPERATURE_BITS),
            jump: &scorer.jump, target: &scorer.target, flush: &scorer.flush, scoring: &scorer.scoring,
            last_instruction: registers.value(own::LAST_INSTRUCTION), early_ends: &self.program_ram.ends,
        });
        connect!(wiring, self.program_ram => {
            clock: clock, write: write, address: address, counter: &self.fetcher.counter,
            pair_ends: Tap::from(data).slice(own::ENDS_AT, ENDS_BITS),
        });
        let slots = [0, own::SLOT_BITS].map(|at| Tap::from(data).slice(at, self._shape.slot_bits()));
        wiring.pack(&mut self.program_ram.pair, slots);
        connect!(wiring, self.waiting_slots => { clock: clock, source: &self.program_ram.slots });
        connect!(wiring, self.decoded_slots => { clock: clock, source: &self.waiting_slots.delayed });
        connect!(wiring, self.decoder => {
            clock: clock, write: write, address: address, data: Tap::from(data).slice(0, self.decoder.data.width()),
            first_row: registers.value(own::FIRST_ROW), scoring: &scorer.scoring,
            reads_own_states: registers.value(own::RULE), own_coins: &self.own_coins.delayed,
            valid: &self.fetcher.valid, ends: &self.fetcher.ends, visit: self.of_generations(|it| Tap::from(&it.crossing)),
        });
        wiring.drive_each(&mut self.decoder.rows, of_slots(&self.waiting_slots, 1, self._shape.row_bits()));
    }

    fn wire_issue(&mut self, wiring: &mut Wiring) {
        let distance = self.of_generations(|it| Tap::from(&it.distance));
        let clock = &self.port.clock;
        let decoder = &self.decoder;
        let access = &self.access;
        let breeding = self.breeding.0.as_ref();
        let issuer = &mut self.issuer;
        connect!(wiring, issuer => {
            clock: clock, slot_live: &decoder.live, has_own_coins: &decoder.has_own_coins, captures: &decoder.captures,
            bank: &decoder.captured_bank, stores: &decoder.stores, unit: &decoder.probed_unit,
            access: &access.active, access_place: &access.place, access_adds: &access.adds,
            access_inverts: &access.inverts, access_captures: &access.captures, access_starts: &access.starts,
            access_carries: &access.carries, access_passes: &access.passes,
            access_store: &access.store, access_store_row: &access.store_row,
        });
        wiring.drive_each(&mut issuer.slot_rows, of_slots(&self.decoded_slots, 1, self._shape.row_bits()));
        wiring.pack(&mut issuer.slot_negative, of_slots(&self.decoded_slots, 0, 1));
        let flags = [&decoder.first, &decoder.halve, &decoder.annealing, &decoder.last];
        wiring.pack(&mut issuer.sum_flags, flags.map(Tap::from));

        wiring.drive(&mut self.probe_bypass.clock, clock);
        wiring
            .pack(&mut self.probe_bypass.source, [Tap::from(&decoder.total_bit), Tap::from(&decoder.total)]);
        wiring.drive(&mut self.probe.clock, clock);
        wiring.pack(&mut self.probe.source, [&issuer.flags, &self.probe_bypass.delayed].map(Tap::from));
        for (field, skew) in Field::all(&self._shape).zip(&mut self.skew) {
            let source = match field {
                Field::Random => Tap::from(&self.seed_sequencer.coin_control),
                Field::CoinChange => Tap::from(&issuer.coin_change),
                Field::CoinSource => Tap::from(&issuer.coin_source),
                Field::Negative => Tap::from(&issuer.negative),
                Field::Live => Tap::from(&issuer.live),
                Field::CapturedBank => Tap::from(&issuer.captured_bank),
                Field::Save => Tap::from(&access.saves),
                Field::Emit => Tap::from(&issuer.emit),
                Field::Show => Tap::from(&access.show),
                Field::Tile => Tap::from(&self.host_tile.delayed),
                Field::Store => Tap::from(&issuer.store),
                Field::StoreRow => Tap::from(&issuer.store_row),
                Field::Cross => breeding.map_or(Tap::low(), |it| Tap::from(&it.crosses)),
                Field::Keep => breeding.map_or(Tap::low(), |it| Tap::from(&it.keeps)),
                Field::Distance => distance.clone(),
            };
            connect!(wiring, skew => { clock: clock, source: source });
        }
    }

    fn wire_groups(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        for (number, group) in (0..).zip(&mut self.group) {
            connect!(wiring, group => {
                clock: clock, number: number, size_control: &self.seed_sequencer.size_control,
                probe: &self.probe.delayed,
            });
            wiring.pack(
                &mut group.temperature,
                [Tap::from(&self.fetcher.temperature), self.registers.value(own::RULE)],
            );
            wiring.pack(&mut group.rows, self.issuer.rows.iter().map(Tap::from));
            wiring.pack(&mut group.steering, self.skew.iter().map(|skew| Tap::from(&skew.delayed)));
        }
        connect!(wiring, self.register_word => { clock: clock, source: &self.registers.read_data });
        let words = self.group.iter().map(|group| &group.shown).chain([&self.register_word.delayed]);
        wiring.drive(&mut self.any_word.clock, clock);
        wiring.drive_each(&mut self.any_word.terms, words);
        wiring.drive(&mut self.port.read_data, &self.any_word.total);
    }
}

/// The same bits of each bank's slot.
fn of_slots(slots: &Delay, offset: usize, width: usize) -> impl Iterator<Item = Tap> {
    let slot_bits = slots.delayed.width() / BANKS;
    (0..BANKS).map(move |bank| Tap::from(&slots.delayed).slice(bank * slot_bits + offset, width))
}
