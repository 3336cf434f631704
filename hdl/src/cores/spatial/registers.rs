//! The wiring between the port and all that it reaches.

use super::SpatialCore;
use crate::control::DATA_BITS;
use lehr_model::registers::{self as map, Access};
use lehr_netlist::prelude::*;

/// The single registers that can be read.
pub(super) fn readable() -> impl Iterator<Item = &'static map::Register> {
    map::TABLE.iter().filter(|register| register.words == 1 && register.access != Access::Write)
}

impl SpatialCore {
    pub(super) fn wire_registers(&mut self, wiring: &mut Wiring) {
        let (clock, reset) = (&self.clock, &self.reset);
        connect!(wiring, self.port => {
            clock: clock, reset: reset,
            request: &self.request, write: &self.write, address: &self.address, write_data: &self.write_data,
        });
        let (write, address, data) = (&self.port.writing, &self.port.place, &self.port.data);
        for (setting, register) in [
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
        connect!(wiring, self.cycles_high => {
            clock: clock, clear: &self.commands.seed, top_bit: Tap::from(&self.commands.cycles).slice(DATA_BITS - 1, 1),
        });
        connect!(wiring, self.schedule => { clock: clock, write: write, address: address, data: data });
        connect!(wiring, self.readback => { clock: clock, address: address });
        let words: Vec<_> = readable().map(|register| self.value_of(register)).collect();
        wiring.drive_each(&mut self.readback.word, words);
        wiring.drive(&mut self.ack, &self.port.ack);
        wiring.drive(&mut self.read_data, &self.state_arbiter.answer);
        wiring.drive(&mut self.busy, &self.commands.busy);
    }

    fn value_of(&self, register: &map::Register) -> Tap {
        let batch_sequencer = self.batch_sequencer.0.as_ref();
        match *register {
            map::ID => u64::from(map::MAGIC).into(),
            map::VERSION => u64::from(map::INTERFACE_VERSION).into(),
            map::PLAN => self._fingerprint.into(),
            map::SWEEP_CYCLES => self._sweep_cycles.into(),
            map::SCRATCH => Tap::from(&self.scratch.value),
            map::STATUS => Tap::from(&self.commands.busy).slice(0, DATA_BITS),
            map::SEED_LOW => Tap::from(&self.seed_low.value),
            map::SEED_HIGH => Tap::from(&self.seed_high.value),
            map::RUN => Tap::from(&self.run.value),
            map::STEPS => Tap::from(&self.steps.value),
            map::PAUSE_AFTER => Tap::from(&self.pause_after.value),
            map::BETA => Tap::from(&self.schedule.beta).slice(0, DATA_BITS),
            map::CYCLES_LOW => Tap::from(&self.commands.cycles),
            map::CYCLES_HIGH => Tap::from(&self.cycles_high.laps),
            map::REPLICAS => (self.fabric.0.len() as u64).into(),
            map::BATCH_LIMIT => batch_sequencer.map_or(0, |_| u64::from(map::SCORE.words)).into(),
            map::SCORED => batch_sequencer
                .map_or(0.into(), |batch_sequencer| Tap::from(&batch_sequencer.scored).slice(0, DATA_BITS)),
            _ => unreachable!("the core has no source for {}", register.name),
        }
    }

    /// STATE, CLAMP and SCORE, and the scorer, which reads states as the host does.
    pub(super) fn wire_windows(&mut self, wiring: &mut Wiring) {
        let (clock, write, address, data) =
            (&self.clock, &self.port.writing, &self.port.place, &self.port.data);
        let batch_sequencer = self.batch_sequencer.0.as_ref();
        let scoring = batch_sequencer.map_or(0.into(), |batch_sequencer| Tap::from(&batch_sequencer.scoring));
        for fabric in &mut self.fabric.0 {
            connect!(wiring, fabric => {
                index: &self.state_arbiter.index, data: Tap::from(data).slice(0, fabric.data.width()),
                write_states: &self.state_arbiter.write_states, write_clamps: &self.state_arbiter.write_clamps,
            });
        }
        let mut states = Tap::from(&self.fabric.0[0].word);
        if let Some(reader) = &mut self.replica_reader.0 {
            connect!(wiring, reader => {
                clock: clock, reset: &self.reset, write: write, address: address, data: data,
                scoring: scoring.clone(), scored: batch_sequencer.map_or(0.into(), |batch_sequencer| Tap::from(&batch_sequencer.replica[0])),
            });
            wiring.drive_each(&mut reader.words, self.fabric.0.iter().map(|fabric| &fabric.word));
            states = Tap::from(&reader.word);
        }
        let (mut scorer_index, mut score) = (Tap::from(0), Tap::from(0));
        if let (Some(batch_sequencer), Some(scorer), Some(scores)) =
            (batch_sequencer, &mut self.scorer.0, &mut self.scores.0)
        {
            connect!(wiring, scorer => { clock: clock, run: &batch_sequencer.scoring, word: states.clone() });
            connect!(wiring, scores => {
                clock: clock, address: address, store: &scorer.done, score: &scorer.score,
                place: Tap::from(&batch_sequencer.scored).slice(0, scores.place.width()),
            });
            (scorer_index, score) = (Tap::from(&scorer.index), Tap::from(&scores.data));
        }
        connect!(wiring, self.state_arbiter => {
            clock: clock, write: write, address: address, scoring: scoring, scorer_index: scorer_index,
            register: &self.readback.data, states: states, score: score,
        });
    }
}
