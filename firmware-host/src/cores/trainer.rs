//! The driver of a trainer core, which anneals the weights of a net.

use super::STEPS_HELD;
use crate::bus::{Bus, BusError};
use crate::error::DriverError;
use crate::host::{Busy, Host, LiveHost};
use crate::identity::Identity;
use crate::script::Script;
use lehr_engine::Result;
use lehr_learning::fast::FastTrainer;
use lehr_learning::learner::{Learner, Status};
use lehr_learning::plan::TrainingPlan;
use lehr_learning::registers as map;
use lehr_learning::schedule::Step;
use lehr_learning::shape::Shape;
use lehr_model::registers::{CONTROL_SEED, CONTROL_START};

/// Seeding, and each change of step, take fewer cycles than this.
const SLACK_CYCLES: u64 = 256;

/// A trainer core that holds a plan.
pub struct TrainerDriver<'a> {
    host: LiveHost<'a>,
    plan: &'a TrainingPlan,
    sweep_cycles: u64,
}

impl<'a> TrainerDriver<'a> {
    /// Checks that the core can hold the plan, and loads it.
    pub fn open(bus: &'a mut dyn Bus, plan: &'a TrainingPlan) -> std::result::Result<Self, DriverError> {
        let identity = Identity::read(bus)?;
        let mut host = LiveHost(bus);
        let found = identity.word(map::PLAN);
        let shape = Shape::of(plan);
        if ![shape, Shape { ties: true, ..shape }].iter().any(|shape| shape.fingerprint() == found) {
            return Err(DriverError::OtherPlan { found, expected: shape.fingerprint() });
        }
        load(&mut host, plan)?;
        Ok(Self { host, plan, sweep_cycles: identity.word(map::SWEEP_CYCLES).into() })
    }

    pub fn sweep_cycles(&self) -> u64 {
        self.sweep_cycles
    }

    /// Clears the net and seeds the random sources.
    pub fn begin(&mut self, seed: u64, run: u32) -> Result<()> {
        begin(&mut self.host, seed, run)
    }

    /// The cycles for which the core has been busy with this run, seeding included.
    pub fn cycles(&mut self) -> Result<u64> {
        self.host.counter(map::CYCLES_LOW)
    }
}

impl Learner for TrainerDriver<'_> {
    type Error = BusError;

    fn follow(&mut self, steps: &[Step]) -> Result<Status> {
        follow(&mut self.host, self.plan, steps, self.sweep_cycles)?;
        let energy = self.host.get(map::ENERGY)?.into();
        Ok(Status { energy, presentations: self.host.counter(map::PRESENTATIONS_LOW)? })
    }

    fn values(&mut self) -> Result<Vec<i32>> {
        let words = self.host.0.read(map::VALUES.address, self.plan.layout.values())?;
        Ok(words.into_iter().map(u32::cast_signed).collect())
    }
}

/// Loads the plan, makes one run, and checks the net.
pub fn script(plan: &TrainingPlan, steps: &[Step], seed: u64, run: u32, sweep_cycles: u64) -> Script {
    let fast = FastTrainer::new(plan);
    let mut model = fast.run(seed, run);
    let Ok(status) = model.follow(steps);
    let Ok(values) = model.values();
    Script::record(|script| {
        script.expect(map::PLAN, [Shape::of(plan).fingerprint()]);
        load(script, plan)?;
        begin(script, seed, run)?;
        follow(script, plan, steps, sweep_cycles)?;
        script.remark("The net and its energy are those of the software trainer.");
        script.expect(map::VALUES, values.into_iter().map(i32::cast_unsigned));
        script.expect(map::ENERGY, [status.energy as u32]);
        script.expect(map::PRESENTATIONS_LOW, [status.presentations as u32]);
        Ok(())
    })
}

fn load(host: &mut dyn Host, plan: &TrainingPlan) -> Result<()> {
    host.remark("Load the patterns and the rules.");
    map::loading(plan).into_iter().try_for_each(|(register, words)| host.put(register, &words))
}

fn begin(host: &mut dyn Host, seed: u64, run: u32) -> Result<()> {
    host.set_seed(seed, run)?;
    host.command(CONTROL_SEED, Busy { expected: SLACK_CYCLES / 2, most: SLACK_CYCLES, open_ended: true })
}

/// A sweep of moves that change one value each takes `sweep_cycles`.
fn follow(host: &mut dyn Host, plan: &TrainingPlan, steps: &[Step], sweep_cycles: u64) -> Result<()> {
    // Each further change of a move has to be offered, and perhaps undone.
    let slowest = sweep_cycles * u64::from(2 * plan.rules.move_size - 1);
    for steps in steps.chunks(STEPS_HELD) {
        host.load_steps(map::STEP_HEAT, &mut steps.iter().map(|step| (step.temp.0, step.sweeps)))?;
        let cycles = steps.iter().map(|step| slowest.saturating_mul(step.sweeps.into()));
        let most = cycles.fold(0, |sum, cycles| cycles.saturating_add(sum).saturating_add(SLACK_CYCLES));
        // A run ends as soon as its energy is zero.
        host.command(
            CONTROL_START,
            Busy { expected: (most / 64).max(sweep_cycles).max(1), most, open_ended: true },
        )?;
    }
    Ok(())
}
