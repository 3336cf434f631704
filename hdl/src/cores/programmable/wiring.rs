//! How the parts of the programmable core are joined.

use super::ProgrammableCore;
use super::mark::Mark;
use crate::control::{DATA_BITS, Feedback};
use lehr_model::programmable::registers as own;
use lehr_model::registers as map;
use lehr_netlist::prelude::*;

impl Wired for ProgrammableCore {
    fn wire(&mut self, wiring: &mut Wiring) {
        self.wire_control(wiring);
        self.wire_loading(wiring);
        self.wire_noise(wiring);
        self.wire_runs(wiring);
        self.wire_results(wiring);
    }
}

impl ProgrammableCore {
    fn wire_control(&mut self, wiring: &mut Wiring) {
        let port = &mut self.port;
        let registers = &mut self.registers;
        let turns = &mut self.turn_sequencer;
        registers.serve(wiring, port);
        self.sequencer.wire(wiring, port, registers, Feedback::new(&turns.occupied, &turns.is_due));
        let clock = &port.clock;
        let sweep_counter = &self.sequencer.sweep_counter;
        connect!(wiring, turns => {
            clock: clock, halt: self.sequencer.seed(), stirring: &self.noise_sources.stirring,
            running: &sweep_counter.running, launch: &sweep_counter.launch, next_temperature: &self.sequencer.schedule.beta,
            last_unit: &self.loader.last_unit, last_member: registers.value(own::LAST_MEMBER), rule: registers.value(own::RULE),
        });
        connect!(wiring, self.late_seed => { clock: clock, source: self.sequencer.seed() });

        let marks = [
            &turns.begins_turn,
            &turns.begins_pass,
            &turns.wipes,
            &turns.clears,
            &turns.gathers,
            &turns.probes,
            &turns.draws_coins,
            &turns.has_own_coins,
            &turns.scores,
        ];
        let mut earlier = None;
        for slot in &mut self.slot {
            wiring.drive(&mut slot.clock, clock);
            match earlier.replace(Tap::from(&slot.q)) {
                Some(earlier) => wiring.drive(&mut slot.d, earlier),
                None => wiring.pack(&mut slot.d, marks.map(Tap::from)),
            }
        }
        wiring.drive(&mut self.unused_marks.bits, earlier.expect("there is a stage"));
    }

    fn wire_loading(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let (write, address, data) = self.registers.bus();
        connect!(wiring, self.loader => {
            clock: clock, reset: &self.port.reset, write: write, address: address, data: data,
            begins_work: &self.turn_sequencer.begins_work,
        });
        let loader = &self.loader;
        connect!(wiring, self.row_turner => {
            clock: clock, restarts: &loader.restarts, has_couplings: &loader.has_couplings, has_field: &loader.has_field,
            row: &loader.store_at,
        });
        wiring.pack(&mut self.row_turner.couplings, loader.coupling.iter().map(Tap::from));
        connect!(wiring, self.row_summer => {
            clock: clock, restarts: &loader.restarts, has_couplings: &loader.has_couplings, has_field: &loader.has_field,
            row: &loader.store_at, field: &loader.field, swaps: &loader.swaps,
        });
        wiring.drive_each(&mut self.row_summer.coupling, &loader.coupling);
        let turner = &self.row_turner;
        connect!(wiring, self.weight_ram => {
            clock: clock, store: &turner.store, store_at: &turner.store_at, place: &turner.place, word: &turner.word,
            page: &loader.page, rewind: Mark::BeginsTurn.at(&self.slot, self._shape.decision_stage() - 4),
        });
        let width = self._shape.capacity.weight_bits;
        let near = (1..).map(|place| Tap::from(&self.weight_ram.near).slice(place * width, width));
        wiring.drive(&mut self.unused_diagonal.bits, Tap::from(&self.weight_ram.near).slice(0, width));
        wiring.drive(&mut self.bypass.clock, clock);
        wiring.drive_each(&mut self.bypass.near, near);
    }

    fn wire_noise(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let registers = &self.registers;
        let slots = &self.slot;
        let reach_stage = self._shape.reach_stage();
        connect!(wiring, self.noise_sources => {
            clock: clock, restart: &self.late_seed.delayed, seed_low: registers.value(map::SEED_LOW),
            seed_high: registers.value(map::SEED_HIGH), run: registers.value(own::RUN),
            draw_size: &self.turn_sequencer.probes, draw_coins: Mark::DrawsCoins.at(slots, self._shape.decision_stage() - 5),
        });
        let rule = |bit: u32| registers.value(own::RULE).slice(bit.ilog2() as usize, 1);
        connect!(wiring, self.temperature_decoder => {
            clock: clock, float: &self.turn_sequencer.temperature, is_hopfield: rule(own::RULE_HOPFIELD),
            take: Mark::BeginsTurn.at(slots, 2),
        });
        connect!(wiring, self.reach_pipeline => {
            clock: clock, word: &self.noise_sources.size_word, metropolis: rule(own::RULE_METROPOLIS),
            temperature: &self.temperature_decoder.temperature,
        });
        let summer = &self.row_summer;
        connect!(wiring, self.thresholds => {
            clock: clock, store: &summer.store, store_at: &summer.store_at, bias: &summer.bias, page: &self.loader.page,
            last_member: registers.value(own::LAST_MEMBER), rewind: Mark::BeginsTurn.at(slots, reach_stage - 5),
            reach: &self.reach_pipeline.reach, refuses_ties: &self.reach_pipeline.refuses_ties,
            scores: Mark::Scores.at(slots, reach_stage),
        });
    }

    fn wire_runs(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let before = |mark: Mark, cycles: usize| mark.at(&self.slot, self._shape.decision_stage() - cycles);
        let (write, address, data) = self.registers.bus();
        connect!(wiring, self.state_ram => {
            clock: clock, busy: self.sequencer.busy(), write: write, address: address, data: Tap::from(data).slice(0, 2),
            rewind_reading: before(Mark::BeginsPass, 7), rewind_writing: before(Mark::BeginsPass, 0),
            probes: before(Mark::Probes, 0), wipes: before(Mark::Wipes, 0),
        });
        wiring.pack(&mut self.state_ram.new_states, self.decider.iter().map(|it| Tap::from(&it.new_state)));

        let mut next_cost = Tap::from(0);
        for (run, (ring, decider)) in self.ring.iter_mut().zip(&mut self.decider).enumerate().rev() {
            connect!(wiring, ring => { clock: clock, entry: &decider.kept_sum, rose: &decider.rose, fell: &decider.fell });
            wiring.drive_each(&mut ring.couplings, &self.weight_ram.couplings);
            connect!(wiring, decider => {
                clock: clock, state: Tap::from(&self.state_ram.states).slice(run, 1),
                random: Tap::from(&self.noise_sources.coins).slice(run, 1),
                draws_coin: before(Mark::DrawsCoins, 4), has_own_coin: before(Mark::HasOwnCoins, 4),
                sum: &ring.exit, clears: before(Mark::Clears, 1), gathers: before(Mark::Gathers, 1),
                probes: before(Mark::Probes, 1), is_clamped: &self.state_ram.is_clamped, scores: before(Mark::Scores, 1),
                shift: &self.ranker.shift, next_cost: next_cost,
            });
            wiring.drive_each(&mut decider.threshold, &self.thresholds.threshold);
            wiring.drive_each(&mut decider.plus, &self.bypass.plus);
            wiring.drive_each(&mut decider.minus, &self.bypass.minus);
            next_cost = Tap::from(&decider.cost);
        }
    }

    fn wire_results(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let ranker = &mut self.ranker;
        connect!(wiring, ranker => {
            clock: clock, restart: &self.late_seed.delayed, address: &self.registers.bus_address,
            scores: Mark::Scores.at(&self.slot, self._shape.decision_stage() + 1),
            cost: &self.decider[0].cost, offset: &self.row_summer.offset,
        });
        wiring.pack(&mut ranker.overflows, self.decider.iter().map(|it| Tap::from(&it.overflows)));
        wiring.drive(&mut self.faults.clock, clock);
        wiring.pack(&mut self.faults.d, [&ranker.has_overflowed, &self.loader.is_faulty].map(Tap::from));
        self.registers.show(wiring, own::FAULTS, &self.faults.q);
        self.registers.show(wiring, own::BEST, &ranker.best);
        self.registers.show(wiring, own::ENERGY, &ranker.best_energy);

        connect!(wiring, self.register_word => { clock: clock, source: &self.registers.read_data });
        let answers = [&self.register_word.delayed, &self.state_ram.read_data, &ranker.read_data];
        wiring.drive(&mut self.any_word.clock, clock);
        wiring.drive_each(
            &mut self.any_word.terms,
            answers.map(|answer| Tap::from(answer).slice(0, DATA_BITS)),
        );
        wiring.drive(&mut self.port.read_data, &self.any_word.total);
    }
}
