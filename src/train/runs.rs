//! The runs of one lesson, on any engine.

use super::Trainer;
use super::options::{Method, TrainOptions};
use super::trained::TrainingRun;
use crate::connect::Connection;
use crate::connect::SimTarget;
use crate::design::cores::TrainerCore;
use crate::error::{Error, OrBlame, Result};
use crate::options::Engine;
use crate::options::job;
use crate::progress::Progress;
use lehr_firmware_host::cores::trainer::TrainerDriver;
use lehr_learning::defaults;
use lehr_learning::fast::Fast;
use lehr_learning::heat::{self, Cooling, Step};
use lehr_learning::learner::Learner;
use lehr_learning::lesson::{Lesson, in_units};
use lehr_learning::mean_field::{self, Response};
use lehr_learning::registers::STEP_HEAT;
use lehr_learning::search::{self, Finish, Watcher};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Options that have been checked, with every default filled in.
pub(super) struct Course<'a> {
    pub lesson: &'a Lesson,
    options: &'a TrainOptions,
    seed: u64,
    runs: Range<u32>,
    pub cooling: Cooling,
    steps: Vec<Step>,
}

/// How each run ended, and all of the best alone.
#[derive(Default)]
pub(super) struct Tally {
    pub runs: Vec<TrainingRun>,
    pub best: Option<(u32, Finish)>,
    pub cycles: Option<u64>,
    /// Of making the simulation or opening the board.
    pub start: Duration,
}

impl Tally {
    fn add(&mut self, run: u32, finish: Finish) {
        let energy = finish.standing.energy;
        self.runs.push(TrainingRun {
            run,
            energy: in_units(energy),
            presentations: finish.standing.presentations,
            starts: finish.starts,
            converged: finish.unsettled.map(|unsettled| unsettled == 0),
        });
        if self.best.as_ref().is_none_or(|(best_run, best)| (energy, run) < (best.standing.energy, *best_run))
        {
            self.best = Some((run, finish));
        }
    }
}

impl Trainer {
    pub(super) fn course<'a>(
        &self,
        lesson: &'a Lesson,
        options: &'a TrainOptions,
        seed: u64,
    ) -> Result<Course<'a>> {
        options.hardware.suit(options.engine)?;
        refuse_conflicts(lesson, options).map_err(Error::input)?;
        let usual = match options.method {
            Method::MeanField => defaults::mean_field_cooling(lesson),
            _ => defaults::cooling(self.data.built_in(), lesson),
        };
        let (cooling, steps) =
            self.options.schedule(usual, options.temp, options.sweeps).map_err(Error::input)?;
        Ok(Course {
            lesson,
            options,
            seed,
            runs: job::run_numbers(options.first_run, options.runs)?,
            cooling,
            steps,
        })
    }
}

fn refuse_conflicts(lesson: &Lesson, options: &TrainOptions) -> std::result::Result<(), &'static str> {
    let (mean_field, software) = (options.method == Method::MeanField, options.engine == Engine::Software);
    let conflicts = [
        (mean_field && !software, "the mean field exists in software alone; leave --engine out"),
        (mean_field && lesson.rules.move_size > 1, "the mean field makes no moves; leave --move-size out"),
        (mean_field && lesson.rules.tie_penalty > 0, "means do not tie; leave --tie-penalty out"),
        (!mean_field && options.sigmoid.is_some(), "only --method mean-field has sigmoid units"),
        (
            options.sigmoid.is_some_and(|slope| !(slope > 0.0 && slope <= 1e6)),
            "the slope of a sigmoid is above 0, up to a million",
        ),
    ];
    conflicts.into_iter().find(|&(found, _)| found).map_or(Ok(()), |(_, cause)| Err(cause))
}

impl Course<'_> {
    /// The best is the run of lowest energy, and of equals the first.
    pub fn run(&self, stage: &str, progress: &dyn Progress) -> Result<Tally> {
        let mut tally = match self.options.engine {
            Engine::Software => self.in_software(stage, progress)?,
            _ => self.in_hardware(stage, progress)?,
        };
        tally.runs.sort_by_key(|run| run.run);
        Ok(tally)
    }

    fn begin(&self, stage: &str, progress: &dyn Progress) {
        progress.begin(stage, heat::sweeps(&self.steps).checked_mul(self.runs.len() as u64));
    }

    /// Reports the sweeps of a run as they are made, and those that it did not need at its end.
    fn watched<T>(&self, progress: &dyn Progress, run: impl FnOnce(Watcher) -> T) -> T {
        let mut left = heat::sweeps(&self.steps);
        let outcome = run(&mut |sweeps| {
            progress.advance(sweeps.min(left));
            left = left.saturating_sub(sweeps);
            !progress.cancelled()
        });
        progress.advance(left);
        outcome
    }

    fn search<L: Learner + ?Sized>(
        &self,
        learner: &mut L,
        stride: usize,
        watcher: Watcher,
    ) -> std::result::Result<Finish, L::Error> {
        match self.options.method {
            Method::Greedy => search::greedy(learner, heat::sweeps(&self.steps), watcher),
            _ => search::anneal(learner, &self.steps, stride, watcher),
        }
    }

    fn software_run(&self, fast: &Fast, run: u32, watcher: Watcher) -> Finish {
        if self.options.method == Method::MeanField {
            let response = self.options.sigmoid.map_or(Response::Step, Response::Sigmoid);
            return mean_field::settle(self.lesson, response, &self.steps, self.seed, run, watcher);
        }
        let Ok(finish) = self.search(&mut *fast.run(self.seed, run), 1, watcher);
        finish
    }

    fn in_software(&self, stage: &str, progress: &dyn Progress) -> Result<Tally> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.options.threads.unwrap_or(cores).clamp(1, self.runs.len());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::tool)?;
        let (fast, tally) = (Fast::new(self.lesson), Mutex::new(Tally::default()));
        self.begin(stage, progress);
        let wanted = self.runs.clone().take_while(|&run| run == self.runs.start || !progress.cancelled());
        let run = |run| {
            let finish = self.watched(progress, |watcher| self.software_run(&fast, run, watcher));
            tally.lock().expect("no run panicked").add(run, finish);
        };
        pool.install(|| wanted.par_bridge().for_each(run));
        Ok(tally.into_inner().expect("no run panicked"))
    }

    fn in_hardware(&self, stage: &str, progress: &dyn Progress) -> Result<Tally> {
        let TrainOptions { engine, ref hardware, .. } = *self.options;
        let began = Instant::now();
        let core = TrainerCore::for_lesson(self.lesson, hardware)?;
        let mut connection =
            Connection::open(|| Ok(SimTarget::new(core, false)), engine, hardware, progress)?;
        let mut driver =
            TrainerDriver::open(connection.bus(), self.lesson).map_err(|error| engine.blame(error))?;
        // A board makes many steps in the time of one exchange over its link.
        let stride = if engine == Engine::Board { STEP_HEAT.words as usize } else { 1 };
        let mut tally = Tally { start: began.elapsed(), ..Tally::default() };
        self.begin(stage, progress);
        for run in self.runs.clone().take_while(|&run| run == self.runs.start || !progress.cancelled()) {
            driver.begin(self.seed, run).or_blame()?;
            tally.add(
                run,
                self.watched(progress, |watcher| self.search(&mut driver, stride, watcher)).or_blame()?,
            );
            *tally.cycles.get_or_insert(0) += driver.cycles().or_blame()?;
        }
        connection.finish()?;
        // Software has the same bits, so it can fill in the steps that went by unseen.
        if let Some((run, best)) = tally.best.as_mut().filter(|_| stride > 1 && !progress.cancelled()) {
            best.trace =
                self.software_run(&Fast::new(self.lesson), *run, &mut |_| !progress.cancelled()).trace;
        }
        Ok(tally)
    }
}
