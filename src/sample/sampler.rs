//! Makes a job's chains on any engine, a batch at a time.

use super::SampleOptions;
use super::quantities::Quantities;
use super::record::{Record, Recorder};
use super::records::Records;
use crate::connect;
use crate::error::{OrError, Result};
use crate::options::{Job, RunOptions};
use crate::progress::{Progress, watcher};
use lehr_engine::sample::{ROUND_SWEEPS, Swaps, seed_of_set, temper};
use lehr_engine::{Replicas, threads};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, listed};
use std::ops::Range;

/// Temperatures whose chains are made together: all of them with tempering, and otherwise one.
struct Set {
    /// Among all temperatures, from the coldest up.
    places: Range<usize>,
    recipe: Recipe,
}

/// One call of [`Annealer::sample`](crate::Annealer::sample).
pub(super) struct Sampler<'a> {
    quantities: &'a Quantities<'a>,
    options: &'a SampleOptions,
    job: &'a Job,
    temps: &'a [f64],
    progress: &'a dyn Progress,
    sets: Vec<Set>,
    records: Records,
}

impl<'a> Sampler<'a> {
    pub fn new(
        quantities: &'a Quantities,
        options: &'a SampleOptions,
        job: &'a Job,
        temps: &'a [f64],
        progress: &'a dyn Progress,
    ) -> Self {
        let (size, sweeps) = match options.tempering {
            true => (temps.len(), ROUND_SWEEPS),
            false => (1, job.recipe.sweeps() as u32),
        };
        let set = |(index, temps): (usize, &[f64])| {
            let steps =
                listed(&quantities.annealer.plan, temps).into_iter().map(|step| Step { sweeps, ..step });
            let seed = seed_of_set(job.recipe.seed, index as u64);
            Set {
                places: index..index + size,
                recipe: Recipe { seed, steps: steps.collect(), ..job.recipe.clone() },
            }
        };
        let sets = temps.chunks(size).enumerate().map(set).collect();
        let records = Records::new(temps.len(), options, job.runs.clone());
        Self { quantities, options, job, temps, progress, sets, records }
    }

    pub fn in_software(&self, threads: Option<usize>, dithered: bool) -> Result<()> {
        let software = &connect::software(self.quantities.annealer)?.dithered(dithered);
        let threads = threads::count(threads);
        self.announce();
        let batches = self.sets.iter().flat_map(|set| {
            let sizes = move |share| software.batch_sizes(&set.recipe, share);
            let batches = threads::batches(self.job.runs.clone(), threads.div_ceil(self.sets.len()), sizes);
            batches.map(move |runs| (set, runs))
        });
        let make =
            |(set, runs): (&Set, _)| self.make_all(&mut *software.replicas(&set.recipe), set, runs, u32::MAX);
        threads::spread(batches.take_while(|_| !self.progress.cancelled()), Some(threads), make).or_error()
    }

    pub fn in_hardware(&self, run: &RunOptions) -> Result<()> {
        // A write of levels reaches every replica of a core, so it tempers one chain at a time.
        let most = if self.options.tempering { 1 } else { self.options.chains };
        let runs = &self.job.runs;
        let batch = Job { runs: runs.start..runs.start + most, ..self.job.clone() };
        connect::with_driver(self.quantities.annealer, run, &batch, self.progress, |driver| {
            self.announce();
            self.sets.iter().try_for_each(|set| self.make_all(driver, set, runs.clone(), most)).or_error()
        })
    }

    fn announce(&self) {
        self.progress.begin("sampling", Some(self.job.sweeps() * self.temps.len() as u64));
    }

    /// Makes these runs in batches of up to `most`, until the work is cancelled.
    fn make_all(
        &self,
        replicas: &mut dyn Replicas,
        set: &Set,
        mut left: Range<u32>,
        most: u32,
    ) -> lehr_engine::Result<()> {
        while !left.is_empty() && !self.progress.cancelled() {
            let runs =
                replicas.next_batch(&set.recipe, left.start..left.end.min(left.start.saturating_add(most)));
            left.start = runs.end;
            self.make(replicas, set, runs)?;
        }
        Ok(())
    }

    /// Keeps the samples so far even if the engine fails.
    fn make(&self, replicas: &mut dyn Replicas, set: &Set, runs: Range<u32>) -> lehr_engine::Result<()> {
        let Set { places, recipe } = set;
        let first = self.job.runs.start;
        let sampling = self.options.sampling();
        let temps = &self.temps[places.clone()];
        let chains = runs.start - first..runs.end - first;
        let mut recorder = Recorder::new(self.quantities, self.options, temps, places.start == 0, chains);
        let mut swaps = vec![Swaps::default(); temps.len() - 1];
        let watcher = &mut watcher(self.progress);
        let outcome = if self.options.tempering {
            let mut sink = |place, sample, replicas: &mut dyn Replicas| recorder.add(place, sample, replicas);
            temper(replicas, recipe, runs.clone(), sampling, &mut swaps, watcher, &mut sink)
        } else {
            let mut sink = |sample, replicas: &mut dyn Replicas| recorder.add(0, sample, replicas);
            replicas.begin(recipe, runs.clone()).and_then(|()| {
                sampling.record(replicas, runs.len(), 0..sampling.sweeps(), watcher, &mut sink).map(drop)
            })
        };
        self.records.add(places.start, runs, recorder.finish(swaps));
        outcome
    }

    pub fn finish(self) -> Record {
        self.records.finish()
    }
}
