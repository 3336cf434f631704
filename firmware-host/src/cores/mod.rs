//! What differs from one core to another: a small driver for each.

pub mod array;
pub mod programmable;
pub mod spatial;
pub mod trainer;

use crate::bus::Page;
use crate::error::DriverError;
use crate::host::{Busy, Host, LiveHost};
use crate::identity::Identity;
use crate::script::Script;
use lehr_engine::Result;
use lehr_model::golden::Golden;
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::registers::{self as map, Register};
use lehr_model::schedule::Step;
use std::collections::HashSet;
use std::ops::Range;

/// No core takes longer to move to a new step.
pub const STEP_CYCLES: u64 = 320;
/// The steps that a core holds at a time.
pub(crate) const STEPS_HELD: usize = map::STEP_BETA.words as usize;

/// Where the levels of a replica are read.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// A register to write first, and the word for it.
    pub select: Option<(Register, u32)>,
    pub register: Register,
    pub words: usize,
}

impl Window {
    /// Replicas with the same page are read together.
    pub(crate) fn page(&self) -> u32 {
        self.select.map_or(0, |(_, page)| page)
    }

    pub(crate) fn to_read(self) -> Page {
        let select = self.select.map(|(register, page)| (register.address, page));
        Page { select, address: self.register.address, count: self.words }
    }

    pub(crate) fn open(&self, host: &mut dyn Host) -> Result<()> {
        self.select.map_or(Ok(()), |(register, page)| host.put(register, &[page]))
    }
}

/// Windows with a word for each member of each unit, in which each replica has a bit.
#[derive(Clone, Debug)]
pub struct Lanes {
    /// The word of its first member.
    pub word_of_unit: Vec<usize>,
    pub bit_of_replica: Vec<usize>,
    /// The words from one member of a unit to the next.
    pub member_stride: usize,
}

/// What it takes a core to score all its replicas at once.
#[derive(Clone, Copy, Debug)]
pub struct Scoring {
    pub cycles: u64,
    /// What the host then reads.
    pub words: usize,
}

/// The driver of one kind of annealing core, with one plan.
pub trait CoreDriver {
    fn plan(&self) -> &Plan;

    /// The registers that tell this core from one of another kind or size, and what each reads as.
    fn identity(&self) -> Vec<(Register, u32)>;

    /// What PLAN reads as while the core holds this plan.
    fn fingerprint(&self) -> u32 {
        self.plan().fingerprint()
    }

    /// Refuses a core that has another plan built in.
    fn check_built_in(&self, _: &Identity) -> std::result::Result<(), DriverError> {
        Ok(())
    }

    /// The runs that it makes side by side.
    fn replicas(&self) -> u32;

    /// The replica that makes the first run of a batch. Those before it make runs that nobody asked for.
    fn replica_of(&self, _first_run: u32) -> u32 {
        0
    }

    /// The most runs in a batch that begins with this one.
    fn runs_from(&self, first_run: u32) -> u32 {
        self.replicas() - self.replica_of(first_run)
    }

    fn sweep_cycles(&self) -> u64;

    /// The cycles that a start or a resume takes beside its sweeps and steps.
    fn cycles_a_command(&self) -> u64 {
        0
    }

    fn seeding(&self) -> Busy;

    /// Loads the plan, unless it is built in.
    fn load(&mut self, _: &mut dyn Host) -> Result<()> {
        Ok(())
    }

    /// Writes what has to precede a seed command.
    fn prepare(&mut self, _: &mut dyn Host, _: &Recipe) -> Result<()> {
        Ok(())
    }

    /// Writes what has to follow a seed command and the levels, if the recipe has clamps.
    fn clamp(&self, _: &mut dyn Host, _: &Recipe) -> Result<()> {
        Ok(())
    }

    /// Loads up to as many steps as the core holds.
    fn load_steps(&self, host: &mut dyn Host, steps: &[Step]) -> Result<()> {
        host.load_steps(map::STEP_BETA, &mut steps.iter().map(|step| (step.beta.0, step.sweeps)))
    }

    /// A write to any replica's window reaches every replica.
    fn window(&self, replica: u32) -> Window;

    /// The words of a window in which every replica has these levels.
    fn pack(&self, levels: &[u32]) -> Vec<u32>;

    /// The levels of a replica, given the words of its window.
    fn unpack(&self, words: &[u32], replica: u32) -> Vec<u32>;

    /// None if a window is one replica's alone, with its levels [packed](map::Packing).
    fn lanes(&self) -> Option<Lanes> {
        None
    }

    /// Windows for a test bench to check after a batch, each with what the golden model says that it holds.
    fn final_words(&self, recipe: &Recipe, first_run: u32) -> Vec<(Window, Vec<u32>)> {
        let finish = |replica| Golden::finish(self.plan(), recipe, first_run.wrapping_add(replica));
        let replicas = if starts_alike(recipe) { self.replicas() } else { 1 };
        (0..replicas).map(|replica| (self.window(replica), self.pack(&finish(replica)))).collect()
    }

    /// The cycles of a generation beside those of its anneal, or why the core cannot make generations of its plan.
    fn generation_cycles(&self) -> std::result::Result<u64, String> {
        Err("this core makes no generations; ‹core=array› does".into())
    }

    /// Makes so many generations with the steps that are loaded, each of whose anneals takes `annealing`. Windows and
    /// scores then show the runs that were kept.
    fn make_generations(&mut self, _: &mut dyn Host, _count: u16, _annealing: Busy) -> Result<()> {
        unreachable!("only a core with generations is asked for them")
    }

    /// None unless [`Self::scores`] gives them.
    fn scoring(&self) -> Option<Scoring> {
        None
    }

    /// The scores of some replicas, if the core can work them out between sweeps.
    fn scores(&self, _: &mut LiveHost, _replicas: Range<u32>) -> Result<Option<Vec<u64>>> {
        Ok(None)
    }
}

/// All replicas start alike, so runs with starts of their own go alone.
fn starts_alike(recipe: &Recipe) -> bool {
    recipe.starts.len() <= 1
}

impl dyn CoreDriver + '_ {
    /// The most runs in one batch.
    pub fn batch_size(&self, recipe: &Recipe) -> u32 {
        if starts_alike(recipe) { self.replicas() } else { 1 }
    }

    /// Seeds the core and sets its levels and clamps.
    pub(crate) fn begin(&mut self, host: &mut dyn Host, recipe: &Recipe, run: u32) -> Result<()> {
        host.set_seed(recipe.seed, run - self.replica_of(run))?;
        self.prepare(host, recipe)?;
        host.command(map::CONTROL_SEED, self.seeding())?;
        if recipe.sets_levels() {
            self.set_levels(host, &recipe.initial_levels(self.plan().units(), run))?;
        }
        if recipe.clamps.is_empty() { Ok(()) } else { self.clamp(host, recipe) }
    }

    pub(crate) fn set_levels(&self, host: &mut dyn Host, levels: &[u32]) -> Result<()> {
        host.put(self.window(0).register, &self.pack(levels))
    }

    /// The time of so many sweeps, spread over at most so many steps.
    pub(crate) fn sweeping(&self, sweeps: u64, steps: usize) -> Busy {
        let least = sweeps * self.sweep_cycles() + self.cycles_a_command();
        Busy::between(least, least + (steps as u64 + 1) * STEP_CYCLES)
    }

    /// Checks the core, loads the plan, and makes one batch.
    pub fn batch_script(&mut self, recipe: &Recipe, first_run: u32) -> Script {
        Script::record(|script| self.record_batch(script, recipe, first_run))
    }

    /// The same, and then checks every run of the batch.
    pub fn script(&mut self, recipe: &Recipe, first_run: u32) -> Script {
        Script::record(|script| {
            self.record_batch(script, recipe, first_run)?;
            script.remark("The final states are those of the golden model.");
            for (window, words) in self.final_words(recipe, first_run) {
                window.open(script)?;
                script.expect(window.register, words);
            }
            Ok(())
        })
    }

    fn record_batch(&mut self, script: &mut Script, recipe: &Recipe, first_run: u32) -> Result<()> {
        for (register, word) in self.identity() {
            script.expect(register, [word]);
        }
        self.load(script)?;
        self.begin(script, recipe, first_run)?;
        for steps in all_steps(recipe).chunks(STEPS_HELD) {
            self.load_steps(script, steps)?;
            let sweeps = steps.iter().map(|step| u64::from(step.sweeps)).sum();
            script.command(map::CONTROL_START, self.sweeping(sweeps, steps.len()))?;
        }
        Ok(())
    }

    /// Says why the core cannot make the generations of a recipe, if it cannot.
    pub fn check_generations(&self, recipe: &Recipe) -> std::result::Result<(), String> {
        if !starts_alike(recipe) {
            return Err("the runs of a core share one start, so it makes no generations from several".into());
        }
        self.generation_cycles().map(drop)
    }

    /// The words that load the plan, and those that hold the levels of all replicas.
    pub fn traffic(&mut self) -> [usize; 2] {
        let mut loading = Script::default();
        self.load(&mut loading)
            .and(self.prepare(&mut loading, &Recipe::default()))
            .expect("a script takes every access");
        let mut pages = HashSet::new();
        let windows = (0..self.replicas()).map(|replica| self.window(replica));
        [
            loading.words(),
            windows.filter(|window| pages.insert(window.page())).map(|window| window.words).sum(),
        ]
    }
}

/// To a core, the random start is one more step.
pub(crate) fn all_steps(recipe: &Recipe) -> Vec<Step> {
    recipe.random_start().into_iter().chain(recipe.steps.iter().copied()).collect()
}
