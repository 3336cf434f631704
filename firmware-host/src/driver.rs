//! Runs on a core, through its registers.

mod batch;

pub use batch::RunningBatch;

use crate::bus::{Bus, BusError};
use crate::programmable::Loaded;
use lehr_model::plan::Plan;
use lehr_model::programmable::{Misfit, registers as programmable};
use lehr_model::recipe::Recipe;
use lehr_model::registers::{self as map, Packing, Register};
use lehr_model::schedule::Step;
use std::time::{Duration, Instant};

/// No spatial core takes longer to seed.
const SEEDING_CYCLES: u64 = 256;
/// No core takes longer to move to a new step.
const STEP_CYCLES: u64 = 320;
/// The cycles between two looks at a core that should be about to finish.
const POLL_CYCLES: u64 = 32;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DriverError {
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error("this is not a lehr core: its ID register reads {0:#010x}")]
    NotLehr(u32),
    #[error("the core has interface version {0}, and this lehr speaks version {ours}", ours = map::INTERFACE_VERSION)]
    Version(u32),
    #[error("the core was built for another problem or other options (plan {found:08x}, not {expected:08x})")]
    OtherPlan { found: u32, expected: u32 },
    #[error("the core is still busy long after the {0} cycles that its work should take")]
    Stuck(u64),
    #[error("the programmable core has layout version {0}, and this lehr loads version {ours}; build it again", ours = programmable::LAYOUT_VERSION)]
    Layout(u32),
    #[error("the programmable core reports a capacity that no core can have")]
    Capacity,
    #[error(transparent)]
    TooLarge(#[from] Misfit),
}

/// The wall-clock time spent on each part of the runs so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub load: Duration,
    pub anneal: Duration,
    pub read_back: Duration,
}

/// A core that is known to be built for a plan, or loaded with it.
pub struct Driver<'a> {
    bus: &'a mut dyn Bus,
    plan: &'a Plan,
    sweep_cycles: u64,
    replicas: u32,
    programmable: Option<Loaded<'a>>,
    /// The steps of the run that the core has not begun, last first.
    pending: Vec<Step>,
    /// What the core's memory of steps holds, which outlasts a run.
    loaded: Vec<Step>,
    /// The sweeps of `loaded` that are still to come.
    left: u64,
    pause_after: Option<u32>,
    spent: Spent,
}

impl<'a> Driver<'a> {
    pub fn open(bus: &'a mut dyn Bus, plan: &'a Plan) -> Result<Self, DriverError> {
        let began = Instant::now();
        let words = bus.read(map::ID.address, (programmable::LATENCY.address + 1) as usize)?;
        let word = |register: Register| words[register.address as usize];
        match (word(map::ID), word(map::VERSION), word(map::PLAN), plan.fingerprint()) {
            (id, ..) if id != map::MAGIC => return Err(DriverError::NotLehr(id)),
            (_, version, ..) if version != map::INTERFACE_VERSION => {
                return Err(DriverError::Version(version));
            }
            (.., found, expected) if found != expected && word(programmable::LAYOUT) == 0 => {
                return Err(DriverError::OtherPlan { found, expected });
            }
            _ => {}
        }
        let sweep_cycles = word(map::SWEEP_CYCLES).into();
        let replicas = word(map::REPLICAS).max(1);
        let programmable = Loaded::open(bus, plan, word)?;
        let (pending, loaded) = Default::default();
        let spent = Spent { load: began.elapsed(), ..Spent::default() };
        Ok(Self {
            bus,
            plan,
            sweep_cycles,
            replicas,
            programmable,
            pending,
            loaded,
            left: 0,
            pause_after: None,
            spent,
        })
    }

    pub fn sweep_cycles(&self) -> u64 {
        self.programmable.as_ref().map_or(self.sweep_cycles, Loaded::sweep_cycles)
    }

    /// The runs that the core makes side by side. Replica `k` makes the run `k` after the one that was begun.
    pub fn replicas(&self) -> u32 {
        self.programmable.as_ref().map_or(self.replicas, |core| core.image.replicas())
    }

    /// Says that no more replicas are wanted, before the first run. A programmable core is faster with fewer.
    pub fn trim_to(&mut self, replicas: u32) {
        if let Some(core) = &mut self.programmable {
            core.image.trim_to(replicas as usize);
        }
    }

    pub fn cycles_between_pauses(&self) -> u64 {
        self.bus.cycles_between_pauses()
    }

    pub fn spent(&self) -> Spent {
        self.spent
    }

    /// Seeds the core and sets its states and clamps. The random start, if any, is the first sweep to come.
    pub fn begin(&mut self, recipe: &Recipe, run: u32) -> Result<(), DriverError> {
        let began = Instant::now();
        self.bus.write(map::SEED_LOW.address, &[recipe.seed as u32, (recipe.seed >> 32) as u32, run])?;
        let mut seeding = SEEDING_CYCLES * 3 / 4;
        if let Some(core) = &mut self.programmable {
            core.prepare(self.bus, recipe)?;
            seeding = core.image.seeding_cycles();
        }
        self.bus.write(map::CONTROL.address, &[map::CONTROL_SEED])?;
        self.wait_until_idle(seeding, seeding.max(SEEDING_CYCLES))?;
        match &self.programmable {
            Some(core) => core.set_levels(self.bus, recipe)?,
            None => self.set_states(recipe)?,
        }
        self.pending = recipe.steps.iter().copied().rev().chain(recipe.scramble()).collect();
        self.left = 0;
        self.spent.load += began.elapsed();
        Ok(())
    }

    fn set_states(&mut self, recipe: &Recipe) -> Result<(), BusError> {
        let units = self.plan.units();
        if recipe.start.is_some() || !recipe.clamps.is_empty() {
            self.bus
                .write(map::STATE.address, &Packing::states(self.plan).pack(&recipe.initial_levels(units)))?;
        }
        if !recipe.clamps.is_empty() {
            let clamped: Vec<_> = recipe.clamped(units).into_iter().map(u32::from).collect();
            self.bus.write(map::CLAMP.address, &Packing::CLAMPS.pack(&clamped))?;
        }
        Ok(())
    }

    /// Makes the next so many sweeps of the run, or as many as it has left, and returns how many those were.
    pub fn sweep(&mut self, wanted: u64) -> Result<u64, DriverError> {
        self.programmable.iter_mut().for_each(Loaded::forget_levels);
        let (mut done, sweep_cycles) = (0, self.sweep_cycles());
        while done < wanted && (self.left > 0 || !self.pending.is_empty()) {
            let command = if self.left == 0 {
                self.load_steps().map(|()| map::CONTROL_START)?
            } else {
                map::CONTROL_RESUME
            };
            let began = Instant::now();
            let sweeps = self.left.min(wanted - done).min(u32::MAX.into());
            let pause_after = if sweeps == self.left { 0 } else { sweeps as u32 };
            if self.pause_after.replace(pause_after) != Some(pause_after) {
                self.bus.write(map::PAUSE_AFTER.address, &[pause_after])?;
            }
            self.bus.write(map::CONTROL.address, &[command])?;
            let least = sweeps * sweep_cycles;
            self.wait_until_idle(least, least + (self.loaded.len() as u64 + 1) * STEP_CYCLES)?;
            self.left -= sweeps;
            done += sweeps;
            self.spent.anneal += began.elapsed();
        }
        Ok(done)
    }

    pub fn levels(&mut self, replica: u32) -> Result<Vec<u32>, DriverError> {
        assert!(replica < self.replicas(), "the core has no replica {replica}");
        let began = Instant::now();
        if let Some(core) = &mut self.programmable {
            let levels = core.levels(self.bus, replica)?;
            self.spent.read_back += began.elapsed();
            return Ok(levels);
        }
        if self.replicas > 1 {
            self.bus.write(map::REPLICA.address, &[replica])?;
        }
        let (packing, units) = (Packing::states(self.plan), self.plan.units());
        let levels = packing.unpack(&self.bus.read(map::STATE.address, packing.words(units))?, units);
        self.spent.read_back += began.elapsed();
        Ok(levels)
    }

    /// The cycles for which the core has been busy with this run, seeding included.
    pub fn cycles(&mut self) -> Result<u64, DriverError> {
        let halves = self.bus.read(map::CYCLES_LOW.address, 2)?;
        Ok(u64::from(halves[1]) << 32 | u64::from(halves[0]))
    }

    /// Moves as many pending steps into the core as it holds.
    fn load_steps(&mut self) -> Result<(), DriverError> {
        let began = Instant::now();
        let kept = self.pending.len().saturating_sub(map::STEP_BETA.words as usize);
        let steps: Vec<_> = self.pending.drain(kept..).rev().collect();
        if steps != self.loaded {
            let (betas, sweeps): (Vec<_>, Vec<_>) =
                steps.iter().map(|step| (step.beta.0, step.sweeps)).unzip();
            self.bus.write(map::STEP_BETA.address, &betas)?;
            self.bus.write(map::STEP_SWEEPS.address, &sweeps)?;
            self.bus.write(map::STEPS.address, &[steps.len() as u32])?;
            self.loaded = steps;
        }
        self.left = self.loaded.iter().map(|step| u64::from(step.sweeps)).sum();
        self.spent.load += began.elapsed();
        Ok(())
    }

    /// Waits out work that takes from `least` to `most` cycles.
    fn wait_until_idle(&mut self, least: u64, most: u64) -> Result<(), DriverError> {
        self.bus.wait(least)?;
        let mut waited = least;
        while self.bus.read(map::STATUS.address, 1)?[0] & map::STATUS_BUSY != 0 {
            if waited > 2 * most {
                return Err(DriverError::Stuck(most));
            }
            let pause = POLL_CYCLES.max((waited - least) / 2);
            self.bus.wait(pause)?;
            waited += pause;
        }
        Ok(())
    }
}
