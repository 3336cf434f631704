//! One run as a list of register accesses, with the golden model's answer written into it.

use super::Core;
use lehr_model::golden::Golden;
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::registers::{self as map, Packing, Register};
use lehr_model::schedule::Step;

/// Seeding and each change of step take fewer cycles than this.
const SLACK_CYCLES: u64 = 512;

/// What a test bench or an example program does to a core.
#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    pub accesses: Vec<Access>,
    /// The core is busy for fewer cycles than this, in all.
    pub busy_cycles: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Access {
    /// Says what the next accesses are for.
    Remark(&'static str),
    /// Writes words from a register's address up.
    Write(Register, Vec<u32>),
    /// Reads words from a register's address up, and fails unless they are these.
    Expect(Register, Vec<u32>),
    /// Reads STATUS until the core is idle.
    AwaitIdle,
}

impl Script {
    pub fn annealing(core: &Core, plan: &Plan, recipe: &Recipe, run: u32) -> Self {
        let mut script = Self::default();
        script.expect(map::ID, [map::MAGIC]);
        script.expect(map::PLAN, [plan.fingerprint()]);
        script.seed(recipe, run, 0);
        let states = Packing::states(plan);
        if recipe.start.is_some() || !recipe.clamps.is_empty() {
            let clamped: Vec<_> = recipe.clamped(plan.units()).into_iter().map(u32::from).collect();
            script.write(map::STATE, states.pack(&recipe.initial_levels(plan.units())));
            script.write(map::CLAMP, Packing::CLAMPS.pack(&clamped));
        }
        script.schedule(recipe, core.blueprint().pace().cycles_per_sweep);
        script.remark("The final states are those of the golden model.");
        script.expect(map::STATE, states.pack(&Golden::finish(plan, recipe, run)));
        script
    }

    /// On a core that takes so many cycles longer to seed than a spatial one.
    pub fn seed(&mut self, recipe: &Recipe, run: u32, cycles: u64) {
        self.remark("Seed the random sources.");
        self.write(map::SEED_LOW, [recipe.seed as u32]);
        self.write(map::SEED_HIGH, [(recipe.seed >> 32) as u32]);
        self.write(map::RUN, [run]);
        self.command(map::CONTROL_SEED, cycles + SLACK_CYCLES);
    }

    pub fn schedule(&mut self, recipe: &Recipe, cycles_per_sweep: u64) {
        self.remark("Run the schedule. A first step at infinite temperature is the random start.");
        let steps: Vec<_> = recipe.scramble().into_iter().chain(recipe.steps.iter().copied()).collect();
        for steps in steps.chunks(map::STEP_BETA.words as usize) {
            self.write(map::STEP_BETA, steps.iter().map(|step| step.beta.0));
            self.write(map::STEP_SWEEPS, steps.iter().map(|step| step.sweeps));
            self.write(map::STEPS, [steps.len() as u32]);
            let cycles = |step: &Step| u64::from(step.sweeps) * cycles_per_sweep + SLACK_CYCLES;
            self.command(map::CONTROL_START, steps.iter().map(cycles).sum());
        }
    }

    pub fn remark(&mut self, remark: &'static str) {
        self.accesses.push(Access::Remark(remark));
    }

    pub fn write(&mut self, register: Register, words: impl IntoIterator<Item = u32>) {
        self.accesses.push(Access::Write(register, words.into_iter().collect()));
    }

    pub fn expect(&mut self, register: Register, words: impl IntoIterator<Item = u32>) {
        self.accesses.push(Access::Expect(register, words.into_iter().collect()));
    }

    /// Gives a command that takes fewer than so many cycles, and waits for it to end.
    pub fn command(&mut self, code: u32, cycles: u64) {
        self.write(map::CONTROL, [code]);
        self.accesses.push(Access::AwaitIdle);
        self.busy_cycles += cycles;
    }
}
