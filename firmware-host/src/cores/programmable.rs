//! The driver of a programmable core, which takes the matrix as it is.

use super::{CoreDriver, Lanes, Scoring, Window};
use crate::error::DriverError;
use crate::host::{Busy, Host, LiveHost};
use crate::identity::Identity;
use lehr_engine::{EngineError, Result};
use lehr_model::golden::Golden;
use lehr_model::plan::Plan;
use lehr_model::programmable::registers::{self as map, CLAMPED_AT, LAYOUT_VERSION};
use lehr_model::programmable::{Capacity, words};
use lehr_model::recipe::Recipe;
use lehr_model::registers::Register;
use lehr_model::schedule::Step;
use lehr_model::score;
use lehr_model::shared::Temperature;
use std::ops::Range;

/// The hash that seeds the random sources takes so many cycles.
const SEEDING_CYCLES: u64 = 161;
/// No command takes longer to pass through the pipeline.
const PIPELINE_CYCLES: u64 = 96;

/// The sizes that a core reports.
pub fn capacity(identity: &Identity) -> std::result::Result<Capacity, DriverError> {
    Capacity::read(|register| identity.word(register)).ok_or(DriverError::Capacity)
}

pub struct ProgrammableDriver<'a> {
    plan: &'a Plan,
    capacity: Capacity,
    /// Whether each unit is clamped, which is written with its states.
    clamped: Vec<bool>,
}

impl<'a> ProgrammableDriver<'a> {
    /// The core has to hold the plan.
    pub fn new(plan: &'a Plan, capacity: Capacity) -> Self {
        Self { plan, capacity, clamped: vec![false; plan.units()] }
    }

    pub fn open(plan: &'a Plan, identity: &Identity) -> std::result::Result<Self, DriverError> {
        let capacity = capacity(identity)?;
        capacity.check(plan).map_err(|error| DriverError::TooLarge(error.to_string()))?;
        Ok(Self::new(plan, capacity))
    }

    fn members(&self) -> usize {
        self.plan.top_level() as usize
    }

    /// The words of STATES, given that of each member of each unit.
    fn state_words(&self, word: impl Fn(usize, usize) -> u32) -> Vec<u32> {
        let places =
            (0..self.window(0).words).map(|place| (place / self.capacity.units, place % self.capacity.units));
        places.map(|(member, unit)| if unit < self.plan.units() { word(member, unit) } else { 0 }).collect()
    }
}

impl CoreDriver for ProgrammableDriver<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    fn identity(&self) -> Vec<(Register, u32)> {
        let mut capacity = self.capacity;
        let sizes = capacity.by_register().map(|(register, size)| (register, *size as u32));
        [(map::LAYOUT, LAYOUT_VERSION)].into_iter().chain(sizes).collect()
    }

    fn replicas(&self) -> u32 {
        self.capacity.replicas as u32
    }

    fn runs_from(&self, first_run: u32) -> u32 {
        let block = self.capacity.block_runs() as u32;
        self.replicas().min(block - first_run % block)
    }

    fn sweep_cycles(&self) -> u64 {
        (self.capacity.units * self.members()) as u64
    }

    /// The rings are cleared, filled from the states, and at the end scored.
    fn cycles_a_command(&self) -> u64 {
        self.sweep_cycles() + 2 * self.capacity.units as u64
    }

    fn seeding(&self) -> Busy {
        let cycles = SEEDING_CYCLES.max(self.sweep_cycles());
        Busy::between(cycles, cycles + PIPELINE_CYCLES)
    }

    fn load(&mut self, host: &mut dyn Host) -> Result<()> {
        host.remark("Load the problem.");
        // So a load that is cut short is never taken for a whole one.
        host.put(map::PLAN, &[0])?;
        host.put(map::PROBLEM, &words::problem(self.plan, &self.capacity))?;
        host.put(map::PLAN, &[self.fingerprint()])
    }

    fn prepare(&mut self, host: &mut dyn Host, recipe: &Recipe) -> Result<()> {
        self.clamped = recipe.clamped(self.plan.units());
        host.put_each(&map::SETTINGS, &words::settings(self.plan))
    }

    fn load_steps(&self, host: &mut dyn Host, steps: &[Step]) -> Result<()> {
        let sigmoid = self.plan.sigmoid();
        let word = |step: &Step| words::temperature(Temperature::of(&sigmoid, step.beta));
        host.load_steps(map::STEP_TEMPERATURE, &mut steps.iter().map(|step| (word(step), step.sweeps)))
    }

    fn window(&self, _: u32) -> Window {
        let words = (self.members() - 1) * self.capacity.units + self.plan.units();
        Window { select: None, register: map::STATES, words }
    }

    fn pack(&self, levels: &[u32]) -> Vec<u32> {
        self.state_words(|member, unit| {
            u32::from(member < levels[unit] as usize) | u32::from(self.clamped[unit]) << CLAMPED_AT
        })
    }

    fn unpack(&self, words: &[u32], replica: u32) -> Vec<u32> {
        let level =
            |unit| words[unit..].iter().step_by(self.capacity.units).map(|word| word >> replica & 1).sum();
        (0..self.plan.units()).map(level).collect()
    }

    fn lanes(&self) -> Option<Lanes> {
        Some(Lanes {
            word_of_unit: (0..self.plan.units()).collect(),
            bit_of_replica: (0..self.capacity.replicas).collect(),
            member_stride: self.capacity.units,
        })
    }

    /// Every replica has the start of the first run.
    fn final_words(&self, recipe: &Recipe, first_run: u32) -> Vec<(Window, Vec<u32>)> {
        let recipe = recipe.with_start_of(self.plan.units(), first_run);
        let finish = |replica| {
            let mut run = Golden::start(self.plan, &recipe, self.capacity.run_of(first_run, replica));
            run.anneal(&recipe.steps);
            run
        };
        let runs: Vec<_> = (0..self.replicas()).map(finish).collect();
        let states = self.state_words(|member, unit| {
            runs.iter().rev().fold(0, |word, run| word << 1 | u32::from(run.member(member)[unit]))
        });
        let one = |register, word: u32| (Window { select: None, register, words: 1 }, vec![word]);
        let mut windows = vec![(self.window(0), states), one(map::FAULTS, 0)];
        let energies = runs.iter().map(|run| words::energy(self.plan, run.levels())).zip(0..);
        if let Some((energy, best)) = energies.min().filter(|_| self.members() == 1) {
            windows.extend([one(map::BEST, best), one(map::ENERGY, energy.cast_unsigned())]);
        }
        windows
    }

    /// The core scores after every command, so that takes no more cycles.
    fn scoring(&self) -> Option<Scoring> {
        (self.members() == 1).then_some(Scoring { cycles: 0, words: self.capacity.replicas })
    }

    fn scores(&self, host: &mut LiveHost, replicas: Range<u32>) -> Result<Option<Vec<u64>>> {
        let &[faults, best, best_energy] = &host.0.read(map::FAULTS.address, 3)?[..] else {
            unreachable!("three words were read")
        };
        if faults != 0 {
            return Err(EngineError::Circuit(format!("the core's FAULTS register reads {faults}")));
        }
        if self.scoring().is_none() {
            return Ok(None);
        }
        let energies: Vec<_> = host
            .0
            .read(map::ENERGIES.address, self.capacity.replicas)?
            .into_iter()
            .map(u32::cast_signed)
            .collect();
        if energies.iter().copied().zip(0..).min() != Some((best_energy.cast_signed(), best)) {
            return Err(EngineError::Circuit(format!(
                "the core names replica {best} as the best, which it is not"
            )));
        }
        let highest = score::highest(&self.plan.network) as i64;
        Ok(Some(
            replicas.map(|replica| ((highest - i64::from(energies[replica as usize])) / 2) as u64).collect(),
        ))
    }
}
