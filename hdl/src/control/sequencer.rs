//! The sequencer: from the host's commands to seeding, steps and sweeps.

use super::{BatchSequencer, Commands, NativePort, RegisterFile, Schedule, SweepCounter, group};
use crate::parts::{Broadcast, Optional};
use lehr_model::registers as map;
use lehr_netlist::prelude::*;

/// What a datapath needs of its sequencer.
pub struct SequencerOptions {
    /// The width of an entry of STEP_BETA.
    pub beta_bits: usize,
    /// The bit of a word at which that entry starts.
    pub beta_at: usize,
    /// The cycles for which the datapath must see the next step's beta before that step begins.
    pub beta_lead: usize,
    /// The cycles after seeding or sweeping in which states may still change.
    pub drain_cycles: usize,
    /// Spends a cycle on each sweep and step, so that `launch` and `take` come straight from flip-flops.
    pub registered: bool,
    /// The replicas to score after each run, in a core that makes batches.
    pub scored_replicas: Option<usize>,
}

impl SequencerOptions {
    pub fn new(beta_bits: usize) -> Self {
        let drain_cycles = Broadcast::LATENCY;
        Self { beta_bits, beta_at: 0, beta_lead: 0, drain_cycles, registered: false, scored_replicas: None }
    }
}

/// What a datapath tells its sequencer.
pub struct Feedback {
    /// High from the cycle after [`Sequencer::seed`] until the random sources are ready.
    pub seeding: Tap,
    /// High from the cycle after `launch` until the datapath can take another.
    pub sweeping: Tap,
    /// Runs the schedule again, as a start command does.
    pub restart: Option<Tap>,
    /// Ends the run early.
    pub stop: Option<Tap>,
    /// The replica that the batch asked for has been scored.
    pub score_done: Option<Tap>,
}

impl Feedback {
    pub fn new(seeding: impl Into<Tap>, sweeping: impl Into<Tap>) -> Self {
        Self {
            seeding: seeding.into(),
            sweeping: sweeping.into(),
            restart: None,
            stop: None,
            score_done: None,
        }
    }
}

/// A datapath clears itself and seeds its random sources on [`Sequencer::seed`], and makes one sweep at
/// `schedule.beta` for each pulse of `sweep_counter.launch`.
pub struct Sequencer {
    commands: Commands,
    pub batch: Optional<BatchSequencer>,
    pub schedule: Schedule,
    pub sweep_counter: SweepCounter,
}
group!(Sequencer: commands, batch, schedule, sweep_counter);

impl Sequencer {
    pub fn new(options: SequencerOptions) -> Self {
        Self {
            commands: Commands::new(options.drain_cycles),
            batch: Optional(options.scored_replicas.map(BatchSequencer::new)),
            schedule: Schedule::new(options.beta_at, options.beta_bits, options.beta_lead),
            sweep_counter: SweepCounter::new(options.registered),
        }
    }

    /// A pulse for each seed command, from reset, the host or a batch.
    pub fn seed(&self) -> &Signal<Out, Bit> {
        self.batch.0.as_ref().map_or(&self.commands.seed, |batch| &batch.seed)
    }

    /// The busy bit of STATUS.
    pub fn busy(&self) -> &Signal<Out, Bit> {
        &self.commands.busy
    }

    /// Joins the sequencer's parts to each other, to its registers and to the port's `busy`.
    pub fn wire(
        &mut self,
        wiring: &mut Wiring,
        port: &mut NativePort,
        registers: &mut RegisterFile,
        feedback: Feedback,
    ) {
        let seed = Tap::from(self.seed());
        let clock = &port.clock;
        let Self { commands, batch, schedule, sweep_counter: counter } = self;
        let (write, address, data) = registers.bus();
        let mut start = Tap::from(&commands.start);
        let mut running = Tap::from(&counter.running);
        if let Some(batch) = &mut batch.0 {
            connect!(wiring, batch => {
                clock: clock, write: write, address: address, data: data,
                host_seed: &commands.seed, host_start: start, seeding: feedback.seeding.clone(), running: running,
                score_done: feedback.score_done.expect("a core that makes batches has a scorer"),
            });
            start = Tap::from(&batch.start);
            running = Tap::from(&batch.busy);
        }
        connect!(wiring, commands => {
            clock: clock, reset: &port.reset, write: write, address: address, data: data,
            seeding: feedback.seeding, running: running, restart: feedback.restart.unwrap_or(Tap::low()),
        });
        connect!(wiring, schedule => {
            clock: clock, write: write, address: address, data: data,
            steps: registers.value(map::STEPS), rewind: &counter.rewind, take: &counter.take,
        });
        let pause_after = registers.has(map::PAUSE_AFTER).then(|| registers.value(map::PAUSE_AFTER));
        connect!(wiring, counter => {
            clock: clock, clear: seed, start: start, resume: &commands.resume,
            pause_after: pause_after.unwrap_or(0.into()),
            ready: &schedule.ready, exhausted: &schedule.exhausted, next_sweeps: &schedule.next_sweeps,
            sweeping: feedback.sweeping, stop: feedback.stop.unwrap_or(Tap::low()),
        });

        wiring.drive(&mut port.busy, &commands.busy);
        registers.show(wiring, map::STATUS, &commands.busy);
        registers.show(wiring, map::CYCLES_LOW, &commands.cycles_low);
        registers.show(wiring, map::CYCLES_HIGH, &commands.cycles_high);
        if registers.has(map::BETA) {
            registers.show(wiring, map::BETA, &schedule.beta);
        }
        if let Some(batch) = &batch.0 {
            registers.show(wiring, map::SCORED, &batch.scored);
        }
    }
}
