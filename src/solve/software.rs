//! Hands batches of runs to the threads of the software engine.

use super::tally::Batch;
use super::{Solving, Timing};
use crate::error::{Error, Result};
use lehr_model::software::{Instructions, Software};
use lehr_model::walk::Walk;
use std::cell::Cell;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Instant;

/// Where work may stop early, batches grow from one run by this factor, so that some runs end soon.
const GROWTH: u32 = 16;

impl Solving<'_> {
    pub(super) fn in_software(&self) -> Result<Timing> {
        let Self { annealer, job, tally, .. } = *self;
        let one_by_one = job.shuffled || self.settles();
        let instructions = Instructions::chosen().map_err(Error::input)?;
        self.progress.begin("annealing", (!tally.may_stop_early()).then(|| job.sweeps()));
        let began = Instant::now();
        let software =
            Software::new(&annealer.plan, &job.recipe).using(instructions).starting_from(&job.starts);
        let size = if one_by_one { 1 } else { software.method(job.runs.len()).width() as u32 };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.batches(size).take(self.options.threads.unwrap_or(cores)).count().max(1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::tool)?;
        // Batches begin in order, so that little is wasted on runs past a target or a time limit.
        let batches = Mutex::new(self.batches(size));
        let next = || batches.lock().expect("no run panicked").next().filter(|runs| tally.wants(runs.start));
        pool.broadcast(|_| {
            while let Some(runs) = next() {
                if one_by_one { self.walk(runs.start) } else { self.side_by_side(&software, runs) }
            }
        });
        Ok(Timing { anneal: began.elapsed().as_secs_f64(), ..Timing::default() })
    }

    fn batches(&self, largest: u32) -> impl Iterator<Item = Range<u32>> + Send + use<> {
        let mut left = self.job.runs.clone();
        let mut size = if self.tally.may_stop_early() { 1 } else { largest };
        std::iter::from_fn(move || {
            let runs = left.start..left.end.min(left.start.saturating_add(size));
            (left.start, size) = (runs.end, largest.min(size * GROWTH));
            (!runs.is_empty()).then_some(runs)
        })
    }

    fn side_by_side(&self, software: &Software, runs: Range<u32>) {
        let (first, sweeps) = (runs.start, self.job.recipe.sweeps());
        let wanted = Cell::new(true);
        let mut watcher = |sweeps| {
            self.progress.advance(sweeps);
            wanted.set(wanted.get() && self.tally.wants(first));
            wanted.get()
        };
        let mut batch = Batch::default();
        software.anneal(runs, &mut watcher, |run, levels| match wanted.get() {
            true => self.tally.score(&mut batch, run, sweeps, levels),
            false => self.tally.add_unfinished(levels),
        });
        self.tally.add(batch);
    }

    fn walk(&self, run: u32) {
        let recipe = self.job.recipe_of(run);
        let mut walk = Walk::start(&self.annealer.plan, &recipe, run, self.job.shuffled);
        let mut sweeps = 0;
        for beta in recipe.betas() {
            if !self.tally.wants(run) {
                return self.tally.add_unfinished(walk.levels());
            }
            sweeps += 1;
            self.progress.advance(1);
            if !walk.sweep(beta) && self.settles() {
                break;
            }
        }
        self.progress.advance(recipe.sweeps() - sweeps);
        let mut batch = Batch::default();
        self.tally.score(&mut batch, run, sweeps, walk.levels());
        self.tally.add(batch);
    }
}
