//! How the parts of the spatial core are joined.

use super::SpatialCore;
use crate::control::{DATA_BITS, Feedback};
use lehr_model::loadable::registers::WEIGHTS;
use lehr_model::registers as map;
use lehr_netlist::prelude::*;

impl Wired for SpatialCore {
    fn wire(&mut self, wiring: &mut Wiring) {
        let sweeping = self.table_writer.0.as_ref().map_or(&self.sweeper.sweeping, |writer| &writer.busy);
        let feedback = Feedback {
            score_done: self.scorer.0.as_ref().map(|scorer| Tap::from(&scorer.done)),
            ..Feedback::new(&self.seeder.0[0].stir, sweeping)
        };
        self.registers.serve(wiring, &mut self.port);
        self.sequencer.wire(wiring, &mut self.port, &mut self.registers, feedback);
        self.wire_seeders(wiring);
        self.wire_sweeps(wiring);
        self.wire_temperature(wiring);
        self.wire_windows(wiring);
        self.wire_weights(wiring);
        wiring.drive(&mut self.port.read_data, &self.state_arbiter.read_data);
    }
}

impl SpatialCore {
    fn wire_seeders(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let registers = &self.registers;
        let mut run = registers.value(map::RUN);
        if let (Some(number), Some(batch)) = (&mut self.batch_run.0, &self.sequencer.batch.0) {
            let ahead = Tap::from(&batch.scored).slice(0, DATA_BITS);
            connect!(wiring, number => { clock: clock, first: run, ahead: ahead });
            run = Tap::from(&number.run);
        }
        for (number, ahead) in self.later_run.iter_mut().zip(1u64..) {
            connect!(wiring, number => { clock: clock, first: run.clone(), ahead: ahead });
        }
        let runs = [run].into_iter().chain(self.later_run.iter().map(|number| Tap::from(&number.run)));
        for (seeder, run) in self.seeder.0.iter_mut().zip(runs) {
            connect!(wiring, seeder => {
                clock: clock, restart: self.sequencer.seed(), run: run,
                seed_low: registers.value(map::SEED_LOW), seed_high: registers.value(map::SEED_HIGH),
            });
        }
    }

    fn wire_sweeps(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let seed = self.sequencer.seed();
        let sweeper = &mut self.sweeper;
        connect!(wiring, sweeper => { clock: clock, clear: seed, launch: &self.sequencer.sweep_counter.launch });
        for (fabric, seeder) in self.fabric.0.iter_mut().zip(&self.seeder.0) {
            connect!(wiring, fabric => {
                clock: clock, restart: seed, stir: &seeder.stir, mix: &seeder.mix, key: &seeder.key,
                draw: &sweeper.draw, colour: &sweeper.colour,
                commit: &sweeper.commit, commit_colour: &sweeper.commit_colour,
            });
        }
    }

    fn wire_temperature(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let schedule = &self.sequencer.schedule;
        let delay = &mut self.step_delay;
        let temperature = if let Some(thresholds) = &mut self.thresholds.0 {
            connect!(wiring, delay => { clock: clock, source: &self.sequencer.sweep_counter.take });
            connect!(wiring, thresholds => {
                clock: clock, reset: &self.port.reset, next_beta: &schedule.next_beta[0], take: &delay.delayed,
            });
            &thresholds.threshold[..]
        } else {
            connect!(wiring, delay => { clock: clock, source: &schedule.beta });
            std::slice::from_ref(&delay.delayed)
        };
        let Some(writer) = &mut self.table_writer.0 else {
            self.fabric
                .0
                .iter_mut()
                .for_each(|fabric| wiring.drive_each(&mut fabric.temperature, temperature));
            return;
        };
        connect!(wiring, writer => {
            clock: clock, clear: self.sequencer.seed(), take: &self.sequencer.sweep_counter.take,
            beta: &temperature[0], sweeping: &self.sweeper.sweeping,
        });
        for fabric in &mut self.fabric.0 {
            let entry =
                [Tap::from(&writer.threshold), Tap::from(&writer.magnitude), Tap::from(&writer.write)];
            wiring.pack(&mut fabric.temperature[0], entry);
        }
    }

    fn wire_weights(&mut self, wiring: &mut Wiring) {
        let Some(writes) = &mut self.weight_writes.0 else { return };
        let (write, address, data) = self.registers.bus();
        let page_at = WEIGHTS.words.ilog2() as usize;
        connect!(wiring, writes => {
            clock: &self.port.clock, write: write, own_address: u64::from(WEIGHTS.address >> page_at),
            address: Tap::from(address).slice(page_at, map::ADDRESS_BITS),
        });
        for scan in self.fabric.0.iter_mut().flat_map(|fabric| &mut fabric.scan.0) {
            let word = Tap::from(data).slice(0, scan.scan_word.width());
            connect!(wiring, scan => { shift: &writes.selected, scan_word: word });
        }
    }

    /// STATE, CLAMP, SCORE and GRAPH, and the scorer, which reads states as the host does.
    fn wire_windows(&mut self, wiring: &mut Wiring) {
        let clock = &self.port.clock;
        let (write, address, data) = self.registers.bus();
        let batch = self.sequencer.batch.0.as_ref();
        let arbiter = &mut self.state_arbiter;
        let scoring = batch.map_or(0.into(), |batch| Tap::from(&batch.scoring));
        for fabric in &mut self.fabric.0 {
            connect!(wiring, fabric => {
                index: &arbiter.index, data: Tap::from(data).slice(0, fabric.data.width()),
                write_states: &arbiter.write_states, write_clamps: &arbiter.write_clamps,
            });
        }
        let mut states = Tap::from(&self.fabric.0[0].word);
        if let Some(reader) = &mut self.replica_reader.0 {
            connect!(wiring, reader => {
                clock: clock, named: self.registers.value(map::REPLICA),
                scoring: scoring.clone(), scored: batch.map_or(0.into(), |batch| Tap::from(&batch.replica[0])),
            });
            wiring.drive_each(&mut reader.words, self.fabric.0.iter().map(|fabric| &fabric.word));
            states = Tap::from(&reader.word);
        }
        let mut scorer_index = Tap::from(0);
        let mut score = Tap::from(0);
        if let (Some(batch), Some(scorer), Some(scores)) = (batch, &mut self.scorer.0, &mut self.scores.0) {
            connect!(wiring, scorer => { clock: clock, run: &batch.scoring, word: states.clone() });
            connect!(wiring, scores => {
                clock: clock, address: address, store: &scorer.done, score: &scorer.score,
                place: Tap::from(&batch.scored).slice(0, scores.place.width()),
            });
            scorer_index = Tap::from(&scorer.index);
            score = Tap::from(&scores.data);
        }
        if let Some(graph) = &mut self.graph.0 {
            connect!(wiring, graph => { clock: clock, address: address });
            score = Tap::from(&graph.data);
        }
        connect!(wiring, arbiter => {
            clock: clock, write: write, address: address, scoring: scoring, scorer_index: scorer_index,
            register: &self.registers.read_data, states: states, score: score,
        });
    }
}
