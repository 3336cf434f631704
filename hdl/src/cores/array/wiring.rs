//! How the parts of the array core are joined.

use super::ArrayCore;
use super::shape::ENDS_BITS;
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
        self.wire_program(wiring);
        self.wire_issue(wiring);
        self.wire_groups(wiring);
    }
}

impl ArrayCore {
    fn wire_control(&mut self, wiring: &mut Wiring) {
        let port = &mut self.port;
        let registers = &mut self.registers;
        registers.serve(wiring, port);
        let feedback = Feedback::new(&self.seed_sequencer.occupied, &self.fetcher.fetching);
        self.sequencer.wire(wiring, port, registers, feedback);
        let clock = &port.clock;
        let halt = self.sequencer.seed();
        let (write, address, data) = registers.bus();
        connect!(wiring, self.seed_sequencer => {
            clock: clock, halt: halt, scoring: &self.scorer.scoring,
            seed_low: registers.value(map::SEED_LOW), seed_high: registers.value(map::SEED_HIGH),
            run: registers.value(own::RUN), draw_coins: &self.decoder.last, draw_size: &self.fetcher.draw_size,
        });
        connect!(wiring, self.scorer => {
            clock: clock, halt: halt, write: write, address: address, data: data,
            last_instruction: registers.value(own::LAST_INSTRUCTION), last_plane: registers.value(own::LAST_PLANE),
            valid: &self.fetcher.valid, ends: &self.fetcher.ends,
        });
        connect!(wiring, self.access => {
            clock: clock, busy: self.sequencer.busy(), write: write, address: address,
            value: Tap::from(data).slice(0, 1), chosen_tile: registers.value(own::TILE),
            clear: &self.seed_sequencer.seeding, cleared_row: &self.seed_sequencer.row,
            peek: &self.scorer.peek, unit: &self.decoder.unit,
            add: &self.scorer.add, add_halves: &self.scorer.add_halves, plane: &self.scorer.plane,
        });
    }

    fn wire_program(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let registers = &self.registers;
        let scorer = &self.scorer;
        let (write, address, data) = registers.bus();
        connect!(wiring, self.fetcher => {
            clock: clock, launch: &self.sequencer.sweep_counter.launch, step_temperature: &self.sequencer.schedule.beta,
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
            valid: &self.fetcher.valid, ends: &self.fetcher.ends,
        });
        wiring.drive_each(&mut self.decoder.rows, of_slots(&self.waiting_slots, 1, self._shape.row_bits()));
    }

    fn wire_issue(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let decoder = &self.decoder;
        let access = &self.access;
        let issuer = &mut self.issuer;
        connect!(wiring, issuer => {
            clock: clock, slot_live: &decoder.live, annealing: &decoder.annealing, stores: &decoder.stores,
            unit: &decoder.unit, access: &access.active, access_row: &access.row, access_live: &access.live,
            access_store: &access.store, access_sets: &access.sets,
        });
        wiring.drive_each(&mut issuer.slot_rows, of_slots(&self.decoded_slots, 1, self._shape.row_bits()));
        wiring.pack(&mut issuer.slot_negative, of_slots(&self.decoded_slots, 0, 1));
        wiring.pack(&mut issuer.sum_flags, [&decoder.first, &decoder.halve].map(Tap::from));
        wiring.pack(&mut issuer.access_sum_flags, [&access.first, &access.halve].map(Tap::from));

        let flags = [&decoder.annealing, &decoder.last, &decoder.total_bit].map(Tap::from);
        wiring.drive(&mut self.probe_bypass.clock, clock);
        wiring.pack(&mut self.probe_bypass.source, flags.into_iter().chain([Tap::from(&decoder.total)]));
        wiring.drive(&mut self.probe.clock, clock);
        wiring.pack(&mut self.probe.source, [&issuer.flags, &self.probe_bypass.delayed].map(Tap::from));
        for (field, skew) in Field::ALL.into_iter().zip(&mut self.skew) {
            let source = match field {
                Field::Source => Tap::from(&self.seed_sequencer.coin_control),
                Field::Coin => Tap::from(&issuer.coin),
                Field::Negative => Tap::from(&issuer.negative),
                Field::Live => Tap::from(&issuer.live),
                Field::Capture => Tap::from(&access.capture),
                Field::Emit => Tap::from(&issuer.emit),
                Field::Show => Tap::from(&access.show),
                Field::Tile => Tap::from(&access.tile),
                Field::Store => Tap::from(&issuer.store),
                Field::StoreRow => Tap::from(&issuer.store_row),
            };
            connect!(wiring, skew => { clock: clock, source: source });
        }
    }

    fn wire_groups(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        for (number, group) in (0..).zip(&mut self.group) {
            connect!(wiring, group => {
                clock: clock, number: number, size_control: &self.seed_sequencer.size_control,
                temperature: &self.fetcher.temperature, probe: &self.probe.delayed,
            });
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
