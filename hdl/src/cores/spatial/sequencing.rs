//! The wiring that turns commands into seeding and sweeps.

use super::SpatialCore;
use crate::control::DATA_BITS;
use lehr_netlist::prelude::*;

/// The commands and the run number, from the host or from a batch.
struct Orders {
    seed: Tap,
    start: Tap,
    run: Tap,
}

impl SpatialCore {
    pub(super) fn wire_sequencing(&mut self, wiring: &mut Wiring) {
        let Orders { seed, start, run } = self.wire_batch(wiring);
        self.wire_seeders(wiring, &seed, run);
        let (clock, sweep_sequencer) = (&self.clock, &mut self.sweep_sequencer);
        let steps = Tap::from(&self.steps.value).slice(0, self.schedule.steps.width());
        connect!(wiring, self.schedule => { steps: steps, rewind: &sweep_sequencer.rewind, take: &sweep_sequencer.take });
        connect!(wiring, sweep_sequencer => {
            clock: clock, halt: seed.clone(), start: start, resume: &self.commands.resume,
            pause_after: &self.pause_after.value,
            ready: &self.schedule.ready, exhausted: &self.schedule.exhausted, next_sweeps: &self.schedule.next_sweeps,
        });
        for (fabric, seeder) in self.fabric.0.iter_mut().zip(&self.seeder.0) {
            connect!(wiring, fabric => {
                clock: clock, restart: seed.clone(), stir: &seeder.stir, mix: &seeder.mix, key: &seeder.key,
                draw: &sweep_sequencer.draw, colour: &sweep_sequencer.colour,
                commit: &sweep_sequencer.commit, commit_colour: &sweep_sequencer.commit_colour,
            });
        }
        self.wire_heat(wiring);
    }

    fn wire_batch(&mut self, wiring: &mut Wiring) -> Orders {
        let (clock, commands, seeding) = (&self.clock, &mut self.commands, &self.seeder.0[0].stir);
        let (Some(batch_sequencer), Some(scorer), Some(number)) =
            (&mut self.batch_sequencer.0, &self.scorer.0, &mut self.batch_run.0)
        else {
            connect!(wiring, commands => { seeding: seeding, sweeping: &self.sweep_sequencer.running });
            let (seed, start) = (Tap::from(&commands.seed), Tap::from(&commands.start));
            return Orders { seed, start, run: Tap::from(&self.run.value) };
        };
        connect!(wiring, batch_sequencer => {
            clock: clock, write: &self.port.writing, address: &self.port.place, data: &self.port.data,
            host_seed: &commands.seed, host_start: &commands.start,
            seeding: seeding, sweeping: &self.sweep_sequencer.running, score_done: &scorer.done,
        });
        connect!(wiring, commands => { seeding: seeding, sweeping: &batch_sequencer.busy });
        connect!(wiring, number => {
            clock: clock, first: &self.run.value, ahead: Tap::from(&batch_sequencer.scored).slice(0, DATA_BITS),
        });
        Orders {
            seed: Tap::from(&batch_sequencer.seed),
            start: Tap::from(&batch_sequencer.start),
            run: Tap::from(&number.run),
        }
    }

    fn wire_seeders(&mut self, wiring: &mut Wiring, restart: &Tap, run: Tap) {
        for (number, ahead) in self.later_run.iter_mut().zip(1u64..) {
            connect!(wiring, number => { clock: &self.clock, first: run.clone(), ahead: ahead });
        }
        let runs = [run].into_iter().chain(self.later_run.iter().map(|number| Tap::from(&number.run)));
        for (seeder, run) in self.seeder.0.iter_mut().zip(runs) {
            connect!(wiring, seeder => {
                clock: &self.clock, restart: restart.clone(),
                seed_low: &self.seed_low.value, seed_high: &self.seed_high.value, run: run,
            });
        }
    }

    fn wire_heat(&mut self, wiring: &mut Wiring) {
        let heat = if let Some(thresholds) = &mut self.thresholds.0 {
            connect!(wiring, self.new_heat => { clock: &self.clock, source: &self.sweep_sequencer.take });
            connect!(wiring, thresholds => {
                clock: &self.clock, reset: &self.reset,
                next_beta: &self.schedule.next_beta[0], take: &self.new_heat.delayed,
            });
            &thresholds.threshold[..]
        } else {
            connect!(wiring, self.new_heat => { clock: &self.clock, source: &self.schedule.beta });
            std::slice::from_ref(&self.new_heat.delayed)
        };
        self.fabric.0.iter_mut().for_each(|fabric| wiring.drive_each(&mut fabric.heat, heat));
    }
}
