//! A search: workers make ever longer attempts with the strategies that pay, and the best run is kept.

mod attempt;
mod boards;
mod findings;
mod portfolio;
mod strategies;

use super::{Solution, Timing, quench};
use crate::connect::PlannedBoard;
use crate::error::{Error, OrError, Result};
use crate::options::{Budget, Engine, HardwareOptions, Job, RunOptions};
use crate::problem::{Annealer, Score};
use crate::progress::Progress;
use attempt::{Attempt, Find, Maker, Prepared};
use findings::Findings;
use lehr_engine::methods::{SearchMethod, Strategy};
use lehr_engine::software::Instructions;
use lehr_engine::threads;
use lehr_firmware_host::link::Cancel;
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
struct Shared<'a> {
    portfolio: Portfolio,
    findings: Findings,
    /// For each strategy, the attempts that wait for their next round.
    waiting: Vec<Vec<Attempt<'a>>>,
    next_run: u32,
    /// Whether a thread has had a task, which makes sure of an answer.
    has_begun: bool,
    /// The nominal seconds of the tasks that have ended, and of those up to the best answer.
    work: f64,
    work_to_best: f64,
    /// The first attempt that was abandoned before any had ended.
    cut_short: Option<Attempt<'a>>,
    failure: Option<Error>,
}

impl Shared<'_> {
    /// The first of the run numbers of a new attempt. None if they have run out.
    fn take_runs(&mut self, strategy: Strategy) -> Option<u32> {
        let alignment = if strategy.noise == Noise::Shared { GROUP_RUNS } else { 1 };
        let first_run = self.next_run.checked_next_multiple_of(alignment)?;
        self.next_run = first_run.checked_add(strategy.runs)?;
        Some(first_run)
    }
}

/// What came of an anneal or a round.
struct Outcome {
    /// The attempt's best runs, the best first, if they are better than before.
    finds: Vec<Find>,
    probes: u64,
}

impl Outcome {
    fn best(&self) -> Option<Score> {
        self.finds.first().map(|find| find.score)
    }
}

struct Search<'a> {
    annealer: &'a Annealer,
    options: &'a RunOptions,
    budget: Budget,
    /// The seconds that it may take, on its own clock.
    limit: f64,
    workers: usize,
    /// Whether a start reaches the target already.
    starts_at_target: bool,
    progress: &'a dyn Progress,
    strategies: Vec<(SearchMethod, Strategy)>,
    /// The plan of each strategy and its tables, which the first attempt that needs them makes.
    plans: &'a [OnceLock<Annealer>],
    prepared: &'a [OnceLock<Result<Prepared<'a>>>],
    began: Instant,
    done: AtomicBool,
    shared: Mutex<Shared<'a>>,
}

/// How a task begins: with a new attempt from this run on, or with one that has rounds to make.
enum Work<'a> {
    New(u32),
    Round(Attempt<'a>),
}

/// `options` are checked and hold the seed. `start` is the score of the best assignment that runs start from. The
/// `boards` work beside the threads.
pub(super) fn search(
    annealer: &Annealer,
    options: &RunOptions,
    budget: Budget,
    start: Option<Score>,
    boards: &[PlannedBoard],
    progress: &dyn Progress,
) -> Result<Solution> {
    let began = Instant::now();
    let sense = annealer.problem.sense();
    let has_wide_vectors =
        budget != Budget::Work && Instructions::chosen().is_ok_and(Instructions::has_512_bits);
    let strategies = strategies::open_to(annealer, options, has_wide_vectors);
    // The order in which attempts end steers a search, so only one worker gives the same answer every time.
    let (limit, workers) = match budget {
        Budget::Time(limit) => (limit.as_secs_f64(), threads::count(options.threads)),
        _ => (work(annealer, options), 1),
    };
    let plans: Vec<_> = strategies.iter().map(|_| OnceLock::new()).collect();
    let prepared: Vec<_> = strategies.iter().map(|_| OnceLock::new()).collect();
    let shared = Shared {
        portfolio: Portfolio::new(strategies.iter().map(|it| it.1), sense, limit),
        findings: Findings::new(sense, options),
        next_run: options.first_run,
        has_begun: false,
        waiting: strategies.iter().map(|_| Vec::new()).collect(),
        work: 0.0,
        work_to_best: 0.0,
        cut_short: None,
        failure: None,
    };
    let search = Search {
        annealer,
        options,
        budget,
        limit,
        workers,
        starts_at_target: start.is_some_and(|start| reaches_target(annealer, options, start)),
        progress,
        prepared: &prepared,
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
    let cancel = Cancel::default();
    let (outcome, boards) = std::thread::scope(|scope| {
        let working: Vec<_> =
            boards.iter().map(|board| scope.spawn(|| search.work_on(board, &cancel))).collect();
        let outcome = threads::spread(0..workers, Some(workers), worker);
        cancel.store(true, Relaxed);
        let boards = working.into_iter().map(|thread| thread.join().expect("no worker panicked"));
        (outcome, boards.collect::<Vec<_>>())
    });
    outcome.or_error()?;
    let cycles = boards.iter().map(|board| board.cycles).reduce(u64::saturating_add);
    Ok(Solution { engine: options.engine, cycles, boards, ..search.finish()? })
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
    fn shared(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().expect("no worker panicked")
    }

    /// One worker's part.
    fn work(&self) {
        while let Some((task, work)) = self.next_task() {
            if let Err(error) = self.carry_out(task, work) {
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

    fn next_task(&self) -> Option<(Task, Work<'a>)> {
        let shared = &mut *self.shared();
        if std::mem::replace(&mut shared.has_begun, true) && self.is_over() {
            return None;
        }
        let now = self.now(shared);
        let task = shared.portfolio.next_task(now, |strategy| !shared.waiting[strategy].is_empty())?;
        let waiting = &mut shared.waiting[task.strategy];
        if let Some(best) = (0..waiting.len()).max_by_key(|&index| waiting[index].best) {
            let attempt = waiting.swap_remove(best);
            waiting.extend((self.workers > 1).then(|| attempt.partner()).flatten());
            return Some((task, Work::Round(attempt)));
        }
        Some((task, Work::New(shared.take_runs(self.strategies[task.strategy].1)?)))
    }

    /// The plan and the tables of a strategy, which it shares with those that make the same choices.
    fn prepared(&self, strategy: Strategy) -> Result<&'a Prepared<'a>> {
        let choices = |it: Strategy| (it.noise, it.rule, it.encoding);
        let index = self.strategies.iter().position(|it| choices(it.1) == choices(strategy)).unwrap_or(0);
        let plan = || {
            let changed = self.annealer.changed(|options| {
                options.noise = Some(strategy.noise);
                options.rule = Some(strategy.rule);
            });
            // A pairwise encoding may be past the limits. The strategy then makes its runs with the problem's own plan.
            changed.unwrap_or_else(|_| self.annealer.clone())
        };
        let prepared =
            self.prepared[index].get_or_init(|| Prepared::new(self.plans[index].get_or_init(plan)));
        prepared.as_ref().map_err(Error::clone)
    }

    fn new_attempt(&self, task: Task, first_run: u32) -> Result<Attempt<'a>> {
        let (method, strategy) = self.strategies[task.strategy];
        let prepared = self.prepared(strategy)?;
        let runs = if prepared.annealer.plan.has_rows() { 1 } else { strategy.runs };
        let options = RunOptions {
            engine: Engine::Software,
            hardware: HardwareOptions::default(),
            method: Some(method),
            sweeps: task.sweeps,
            first_run,
            runs,
            ..self.options.clone()
        };
        Attempt::in_software(prepared, options)
    }

    /// Makes an anneal or a round, and tells the others what came of it.
    fn carry_out(&self, task: Task, work: Work<'a>) -> Result<()> {
        let began = Instant::now();
        let mut attempt = match work {
            Work::New(first_run) => self.new_attempt(task, first_run)?,
            Work::Round(attempt) => attempt,
        };
        let Some(outcome) = self.advance(&mut attempt)? else {
            let shared = &mut *self.shared();
            if shared.findings.best.is_none() {
                shared.cut_short.get_or_insert(attempt);
            }
            return Ok(());
        };
        let is_futile = self.options.method.is_none() && attempt.is_futile();
        let work = attempt.counted_seconds().map_or(task.nominal, |counted| counted + task.setup);

        let shared = &mut *self.shared();
        let took = if self.budget == Budget::Work { work } else { began.elapsed().as_secs_f64() };
        shared.work += work;
        shared.portfolio.record(task, took, outcome.best());
        self.share(shared, outcome);
        if is_futile {
            shared.portfolio.retire(task.strategy);
        } else if attempt.rounds_worth_making() > 0 {
            shared.waiting[task.strategy].push(attempt);
        }
        Ok(())
    }

    /// Takes an attempt one step further. None if the search was over first.
    fn advance(&self, attempt: &mut Attempt<impl Maker>) -> Result<Option<Outcome>> {
        let mut watcher = |sweeps| {
            self.progress.advance(sweeps);
            !self.is_over()
        };
        let Some(sweeps) = attempt.advance(&mut watcher)? else { return Ok(None) };
        let finds = attempt.news(self.options.keep_best.unwrap_or(1).max(1), &mut watcher)?;
        Ok(Some(Outcome { finds, probes: sweeps * attempt.order.annealer.plan.units() as u64 }))
    }

    /// Adds an outcome to the findings, and ends the search if that is enough.
    fn share(&self, shared: &mut Shared, outcome: Outcome) {
        let objective = outcome.best().and_then(|best| best.attained());
        let is_enough =
            |find: &Find| find.is_optimal || reaches_target(self.annealer, self.options, find.score);
        let is_enough = outcome.finds.first().is_some_and(is_enough);
        shared.findings.probes += outcome.probes;
        if shared.findings.add(outcome.finds, self.began.elapsed().as_secs_f64()) {
            shared.work_to_best = shared.work;
            objective.inspect(|&objective| self.progress.improved(objective));
        }
        self.done.fetch_or(self.starts_at_target || is_enough || self.is_confirmed(shared), Relaxed);
    }

    /// Whether the problem is so easy that a search with no time limit can leave the rest of its work.
    fn is_confirmed(&self, shared: &Shared) -> bool {
        self.budget == Budget::Work
            && self.options.target.is_none()
            && shared.findings.best.as_ref().is_some_and(|best| best.score.attained().is_some())
            && shared.findings.found_times() >= CONFIRMATIONS
            && shared.work >= LEAST_WORK.max(PATIENCE * shared.work_to_best)
    }

    fn finish(&self) -> Result<Solution> {
        let Shared { findings, cut_short, failure, .. } = &mut *self.shared();
        failure.take().map_or(Ok(()), Err)?;
        let solution = match (findings.best.take(), cut_short) {
            (Some(best), _) => {
                let mut job = Job::clone(&best.order.job);
                job.recipe.rounds = best.rounds;
                Solution::of_run(
                    &best.order.annealer,
                    &best.order.options,
                    &job,
                    Some(best.run),
                    best.assignment,
                )?
            }
            (None, Some(attempt)) => {
                let levels = attempt.best_levels()?;
                let order = &attempt.order;
                let (assignment, _) =
                    quench::best_so_far(&order.annealer, &order.job, Some(levels), self.progress)?;
                Solution::of_run(&order.annealer, &order.options, &order.job, None, assignment)?
            }
            (None, None) => return Err(Error::input(format!("runs are numbered below {}", u32::MAX))),
        };
        let seconds = self.began.elapsed().as_secs_f64();
        Ok(Solution {
            runs: findings.take_runs(),
            probes: findings.probes,
            found_after: findings.improvements.last().map_or(seconds, |best| best.seconds),
            found_times: findings.found_times(),
            improvements: std::mem::take(&mut findings.improvements),
            seconds,
            timing: Timing { anneal: seconds, ..Timing::default() },
            interrupted: self.progress.cancelled(),
            ..solution
        })
    }
}
