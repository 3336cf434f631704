//! A search: workers make ever longer attempts with the strategies that pay, and the best run is kept.

mod attempt;
mod findings;
mod portfolio;
mod strategies;

use super::{Solution, Timing, quench};
use crate::error::{Error, OrError, Result};
use crate::options::{Budget, Job, RunOptions};
use crate::problem::{Annealer, Score};
use crate::progress::Progress;
use attempt::{Outcome, Prepared};
use findings::Findings;
use lehr_engine::methods::{SearchMethod, Strategy};
use lehr_engine::threads;
use lehr_model::plan::Noise;
use lehr_model::shared::GROUP_RUNS;
use portfolio::{Portfolio, Task};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Instant;

/// An attempt that is about to end may overstay a time limit by this share of it.
const OVERRUN: f64 = 0.05;

/// The work of a search with no time limit, in nominal seconds. Beyond so many units, it grows with their number.
const WORK: f64 = 0.7;
const UNITS_FOR_WORK: f64 = 25_000.0;
/// A target is worth so many times as much work.
const WORK_FOR_A_TARGET: f64 = 10.0;
/// Without a target, such a search ends early once so many attempts have reached its best objective, and it has done
/// this much work, and so many times the work that first reached it.
const CONFIRMATIONS: u32 = 12;
const LEAST_WORK: f64 = 0.02;
const PATIENCE: f64 = 64.0;

/// What the workers change.
struct Shared {
    portfolio: Portfolio,
    findings: Findings,
    next_run: u32,
    /// The nominal seconds of the attempts that have ended.
    work: f64,
    /// The first attempt that was abandoned: its strategy, its job and its best levels.
    cut_short: Option<(usize, Job, Vec<u32>)>,
    failure: Option<Error>,
}

struct Search<'a> {
    annealer: &'a Annealer,
    options: &'a RunOptions,
    budget: Budget,
    /// Whether a start reaches the target already.
    starts_at_target: bool,
    progress: &'a dyn Progress,
    strategies: Vec<(SearchMethod, Strategy)>,
    /// The plan of each strategy and its tables, which the first attempt makes.
    plans: &'a [OnceLock<Annealer>],
    prepared: Vec<OnceLock<Result<Prepared<'a>>>>,
    began: Instant,
    done: AtomicBool,
    shared: Mutex<Shared>,
}

/// `options` are checked and hold the seed. `start` is the score of the best assignment that runs start from.
pub(super) fn search(
    annealer: &Annealer,
    options: &RunOptions,
    budget: Budget,
    start: Option<Score>,
    progress: &dyn Progress,
) -> Result<Solution> {
    let began = Instant::now();
    let sense = annealer.problem.sense();
    let strategies = strategies::open_to(annealer, options);
    // The order in which attempts end steers a search, so only one worker gives the same answer every time.
    let (limit, workers) = match budget {
        Budget::Time(limit) => (limit.as_secs_f64(), threads::count(options.threads)),
        _ => (work(annealer, options), 1),
    };
    let shared = Shared {
        portfolio: Portfolio::new(strategies.iter().map(|it| it.1), sense, limit),
        findings: Findings::new(sense, options),
        next_run: options.first_run,
        work: 0.0,
        cut_short: None,
        failure: None,
    };
    let plans: Vec<_> = strategies.iter().map(|_| OnceLock::new()).collect();
    let search = Search {
        annealer,
        options,
        budget,
        starts_at_target: start.is_some_and(|start| reaches_target(annealer, options, start)),
        progress,
        prepared: strategies.iter().map(|_| OnceLock::new()).collect(),
        strategies,
        plans: &plans,
        began,
        done: false.into(),
        shared: shared.into(),
    };
    progress.begin("searching", None);
    let worker = |_| {
        search.work();
        Ok(())
    };
    threads::spread(0..workers, Some(workers), worker).or_error()?;
    search.finish()
}

/// The nominal seconds of a search with no time limit.
fn work(annealer: &Annealer, options: &RunOptions) -> f64 {
    let for_size = (annealer.plan.units() as f64 / UNITS_FOR_WORK).max(1.0);
    WORK * for_size * if options.target.is_some() { WORK_FOR_A_TARGET } else { 1.0 }
}

fn reaches_target(annealer: &Annealer, options: &RunOptions, score: Score) -> bool {
    let both = score.attained().zip(options.target);
    both.is_some_and(|(objective, target)| annealer.problem.sense().reaches(objective, target))
}

impl<'a> Search<'a> {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().expect("no worker panicked")
    }

    /// One worker's part.
    fn work(&self) {
        while let Some((task, first_run)) = self.next_task() {
            if let Err(error) = self.attempt(task, first_run) {
                self.shared().failure.get_or_insert(error);
                self.done.store(true, Relaxed);
            }
        }
    }

    /// The time on the search's own clock, which without a time limit counts work.
    fn now(&self, shared: &Shared) -> f64 {
        if self.budget == Budget::Work { shared.work } else { self.began.elapsed().as_secs_f64() }
    }

    fn is_over(&self) -> bool {
        let is_late = matches!(self.budget, Budget::Time(limit)
            if self.began.elapsed().as_secs_f64() > limit.as_secs_f64() * (1.0 + OVERRUN));
        is_late || self.done.load(Relaxed) || self.progress.cancelled()
    }

    /// The next attempt, with the number of its first run.
    fn next_task(&self) -> Option<(Task, u32)> {
        let shared = &mut *self.shared();
        if shared.next_run > self.options.first_run && self.is_over() {
            return None;
        }
        let now = self.now(shared);
        let task = shared.portfolio.next_task(now)?;
        let strategy = self.strategies[task.strategy].1;
        let alignment = if strategy.noise == Noise::Shared { GROUP_RUNS } else { 1 };
        let first_run = shared.next_run.checked_next_multiple_of(alignment)?;
        shared.next_run = first_run.checked_add(strategy.runs)?;
        Some((task, first_run))
    }

    fn prepared(&self, index: usize) -> Result<&Prepared<'a>> {
        let Strategy { noise, encoding, .. } = self.strategies[index].1;
        let plan = || {
            let is_own = (noise, encoding) == (self.annealer.plan.noise(), self.annealer.plan.encoding());
            let changed = (!is_own).then(|| self.annealer.changed(|options| options.noise = Some(noise)));
            // A pairwise encoding may be past the limits. The strategy then makes its runs with the problem's own plan.
            changed.and_then(Result::ok).unwrap_or_else(|| self.annealer.clone())
        };
        let prepared =
            self.prepared[index].get_or_init(|| Prepared::new(self.plans[index].get_or_init(plan)));
        prepared.as_ref().map_err(Error::clone)
    }

    fn attempt(&self, task: Task, first_run: u32) -> Result<()> {
        let began = Instant::now();
        let prepared = self.prepared(task.strategy)?;
        let (method, strategy) = self.strategies[task.strategy];
        let runs = if prepared.annealer.plan.has_rows() { 1 } else { strategy.runs };
        let options =
            RunOptions { method: Some(method), sweeps: task.sweeps, first_run, runs, ..self.options.clone() };
        let job = Job::new(prepared.annealer, &options)?;
        let mut watcher = |sweeps| {
            self.progress.advance(sweeps);
            !self.is_over()
        };
        let outcome = prepared.attempt(&job, self.options.keep_best.unwrap_or(1).max(1), &mut watcher)?;

        let shared = &mut *self.shared();
        let work = match outcome {
            Outcome::Ended { nominal_seconds: Some(counted), .. } => counted + task.setup,
            _ => task.nominal,
        };
        shared.work += work;
        let took = if self.budget == Budget::Work { work } else { began.elapsed().as_secs_f64() };
        match outcome {
            Outcome::CutShort(levels) => {
                shared.portfolio.record(task, took, None);
                shared.cut_short.get_or_insert((task.strategy, job, levels));
            }
            Outcome::Ended { finds, is_optimal, .. } => {
                let score = finds[0].score;
                shared.portfolio.record(task, took, Some(score));
                shared.findings.probes += job.sweeps() * prepared.annealer.plan.units() as u64;
                let now = self.now(shared);
                shared.findings.add(finds, task.strategy, job, now);
                let has_target = self.starts_at_target || reaches_target(self.annealer, self.options, score);
                self.done.fetch_or(is_optimal || has_target || self.is_confirmed(shared), Relaxed);
            }
        }
        Ok(())
    }

    /// Whether the problem is so easy that a search with no time limit can leave the rest of its work.
    fn is_confirmed(&self, shared: &Shared) -> bool {
        let may_end = self.budget == Budget::Work && self.options.target.is_none();
        shared.findings.best.as_ref().filter(|_| may_end).is_some_and(|best| {
            best.find.score.attained().is_some()
                && best.found_times >= CONFIRMATIONS
                && shared.work >= LEAST_WORK.max(PATIENCE * best.found_after)
        })
    }

    fn finish(&self) -> Result<Solution> {
        let shared = &mut *self.shared();
        shared.failure.take().map_or(Ok(()), Err)?;
        let solution = match (shared.findings.best.take(), shared.cut_short.take()) {
            (Some(best), _) => {
                let annealer = self.prepared(best.strategy)?.annealer;
                Solution::of_run(
                    annealer,
                    self.options,
                    &best.job,
                    Some(best.find.run),
                    best.find.assignment,
                )?
            }
            (None, Some((strategy, job, levels))) => {
                let annealer = self.prepared(strategy)?.annealer;
                let (assignment, _) = quench::best_so_far(annealer, &job, Some(levels), self.progress)?;
                Solution::of_run(annealer, self.options, &job, None, assignment)?
            }
            (None, None) => return Err(Error::input(format!("runs are numbered below {}", u32::MAX))),
        };
        let seconds = self.began.elapsed().as_secs_f64();
        Ok(Solution {
            runs: shared.findings.take_runs(),
            probes: shared.findings.probes,
            seconds,
            timing: Timing { anneal: seconds, ..Timing::default() },
            interrupted: self.progress.cancelled(),
            ..solution
        })
    }
}
