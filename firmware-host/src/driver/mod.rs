//! Any annealing core as an engine.

mod batch;

pub use batch::RunningBatch;

use crate::bus::{Bus, BusError};
use crate::cores::{self, CoreDriver, STEPS_HELD};
use crate::host::{Host, LiveHost};
use crate::identity::Identity;
use lehr_engine::{Replicas, Result, Watcher, scores_one_by_one};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::registers as map;
use lehr_model::schedule::Step;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;
use std::time::{Duration, Instant};

/// The wall-clock time spent on each part of the runs so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub load: Duration,
    pub anneal: Duration,
    pub read_back: Duration,
}

/// A core that is known to be built for a plan, or loaded with it.
pub struct Driver<'a> {
    host: LiveHost<'a>,
    pub core: Box<dyn CoreDriver + 'a>,
    pub spent: Spent,
    /// The replicas that make the runs of this batch.
    runs: Range<u32>,
    /// 1 while the random start is still to come. It goes with the next sweeps, which saves a pause.
    start_due: u64,
    /// The steps that have not been loaded.
    pending: VecDeque<Step>,
    /// What the core's memory of steps holds, which outlasts a run.
    loaded: Vec<Step>,
    /// The sweeps of `loaded` that are still to come.
    left: u64,
    pause_after: Option<u32>,
    /// The pages of levels that were read since the core last worked.
    pages: HashMap<u32, Vec<u32>>,
    /// The core has scored this batch, so only the best state is likely to be wanted, and not all.
    scored: bool,
    /// The schedule of a generation, and how many this batch has had.
    round_steps: Vec<Step>,
    generations: u32,
}

impl<'a> Driver<'a> {
    /// Loads the plan into the core that gave this identity, unless that holds it already.
    pub fn open(
        bus: &'a mut dyn Bus,
        identity: &Identity,
        mut core: Box<dyn CoreDriver + 'a>,
    ) -> Result<Self> {
        let began = Instant::now();
        let mut host = LiveHost(bus);
        // An empty core reads 0, which a fingerprint may be too.
        if identity.word(map::PLAN) != core.fingerprint() || identity.word(map::PLAN) == 0 {
            core.load(&mut host)?;
        }
        Ok(Self {
            host,
            core,
            spent: Spent { load: began.elapsed(), ..Spent::default() },
            runs: 0..0,
            start_due: 0,
            pending: VecDeque::new(),
            loaded: Vec::new(),
            left: 0,
            pause_after: None,
            pages: HashMap::new(),
            scored: false,
            round_steps: Vec::new(),
            generations: 0,
        })
    }

    pub fn cycles_between_pauses(&self) -> u64 {
        self.host.0.cycles_between_pauses()
    }

    /// Moves as many pending steps into the core as it holds.
    fn load_steps(&mut self) -> Result<()> {
        let began = Instant::now();
        let steps: Vec<_> = self.pending.drain(..self.pending.len().min(STEPS_HELD)).collect();
        if steps != self.loaded {
            self.core.load_steps(&mut self.host, &steps)?;
            self.loaded = steps;
        }
        self.left = self.loaded.iter().map(|step| u64::from(step.sweeps)).sum();
        self.spent.load += began.elapsed();
        Ok(())
    }

    /// Reads the pages of these replicas in one go.
    fn fetch(&mut self, replicas: Range<u32>) -> Result<()> {
        let windows = replicas.map(|replica| self.core.window(replica));
        let wanted: BTreeMap<_, _> = windows.map(|window| (window.page(), window.to_read())).collect();
        let (numbers, pages): (Vec<_>, Vec<_>) = wanted.into_iter().unzip();
        self.pages.extend(numbers.into_iter().zip(self.host.0.read_pages(&pages)?));
        Ok(())
    }

    fn set_pause(&mut self, sweeps: u32) -> Result<()> {
        let changes = self.pause_after.replace(sweeps) != Some(sweeps);
        if changes { self.host.put(map::PAUSE_AFTER, &[sweeps]) } else { Ok(()) }
    }
}

impl Replicas for Driver<'_> {
    fn plan(&self) -> &Plan {
        self.core.plan()
    }

    fn batch_size(&self, recipe: &Recipe, runs: u32) -> u32 {
        runs.min(self.core.batch_size(recipe))
    }

    fn next_batch(&self, recipe: &Recipe, runs: Range<u32>) -> Range<u32> {
        let room = self.core.runs_from(runs.start);
        runs.start..runs.start + self.batch_size(recipe, runs.len() as u32).min(room)
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        let began = Instant::now();
        self.pages.clear();
        self.scored = false;
        self.round_steps = recipe.round_steps.clone();
        self.generations = 0;
        self.core.begin(&mut self.host, recipe, runs.start)?;
        let first = self.core.replica_of(runs.start);
        self.runs = first..first + runs.len() as u32;
        self.start_due = recipe.random_start().is_some().into();
        self.pending = cores::all_steps(recipe).into();
        self.left = 0;
        self.spent.load += began.elapsed();
        Ok(())
    }

    fn set_schedule(&mut self, steps: &[Step]) {
        // A random start that is still due is the first pending step.
        self.pending.truncate(self.start_due as usize);
        self.pending.extend(steps);
        self.left = 0;
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        let start = std::mem::take(&mut self.start_due);
        let mut done = 0;
        let wanted = sweeps.saturating_add(start);
        while done < wanted && (self.left > 0 || !self.pending.is_empty()) {
            self.pages.clear();
            let command = match self.left {
                0 => self.load_steps().map(|()| map::CONTROL_START)?,
                _ => map::CONTROL_RESUME,
            };
            let began = Instant::now();
            let sweeps = self.left.min(wanted - done).min(u32::MAX.into());
            self.set_pause(if sweeps == self.left { 0 } else { sweeps as u32 })?;
            self.host.command(command, self.core.sweeping(sweeps, self.loaded.len()))?;
            self.left -= sweeps;
            done += sweeps;
            self.spent.anneal += began.elapsed();
        }
        Ok(done - start)
    }

    /// It makes as many generations as fit between two pauses.
    fn round(&mut self, most: u32, watcher: Watcher) -> Result<Option<u32>> {
        self.sweep(u64::MAX)?;
        self.pending = self.round_steps.clone().into();
        self.load_steps()?;
        let began = Instant::now();
        let sweeps = std::mem::take(&mut self.left);
        let annealing = self.core.sweeping(sweeps, self.loaded.len());
        let each = annealing.expected + self.core.generation_cycles().map_err(BusError::Circuit)?;
        let count = (self.cycles_between_pauses() / each).clamp(1, most.min(u16::MAX.into()).into());
        self.set_pause(0)?;
        self.pages.clear();
        self.core.make_generations(&mut self.host, count as u16, annealing)?;
        self.generations += count as u32;
        self.spent.anneal += began.elapsed();
        let goes_on = watcher(count * sweeps * self.runs.len() as u64);
        Ok((goes_on || count == u64::from(most)).then_some(self.generations))
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        let replica = self.runs.start + replica;
        assert!(replica < self.core.replicas(), "the core has no replica {replica}");
        self.sweep(0)?;
        let began = Instant::now();
        let window = self.core.window(replica);
        if !self.pages.contains_key(&window.page()) {
            let all = !self.scored && self.runs.contains(&replica);
            self.fetch(if all { self.runs.clone() } else { replica..replica + 1 })?;
        }
        self.spent.read_back += began.elapsed();
        Ok(self.core.unpack(&self.pages[&window.page()], replica))
    }

    fn set_levels(&mut self, _: u32, levels: &[u32]) -> Result<()> {
        if self.runs.len() > 1 {
            return Err(BusError::Circuit("this core cannot set the states of one replica alone".into()));
        }
        self.sweep(0)?;
        self.pages.clear();
        self.core.set_levels(&mut self.host, levels)
    }

    fn scores(&mut self, replicas: u32) -> Result<Vec<u64>> {
        self.sweep(0)?;
        let began = Instant::now();
        let scores = self.core.scores(&mut self.host, self.runs.start..self.runs.start + replicas)?;
        self.spent.read_back += began.elapsed();
        self.scored = scores.is_some();
        scores.map_or_else(|| scores_one_by_one(self, replicas), Ok)
    }

    fn stride(&self) -> u64 {
        (self.cycles_between_pauses() / self.core.sweep_cycles().max(1)).max(1) - self.start_due
    }

    fn cycles(&mut self) -> Result<u64> {
        self.host.counter(map::CYCLES_LOW)
    }
}
