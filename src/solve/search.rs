//! Spends a time limit: a portfolio of methods makes ever longer runs on every thread, and the best is kept.

use super::Solution;
use super::portfolio::{Portfolio, Task};
use crate::error::{Error, OrBlame, Result};
use crate::options::{Job, Order, RunOptions, Schedule};
use crate::output::MOST_VALUES;
use crate::problem::{Annealer, Kind, Score};
use crate::progress::Progress;
use lehr_engine::threads;
use lehr_model::plan::{Encoding, Noise, UnitKind};
use lehr_model::shared::GROUP_RUNS;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

/// A run that is about to end may overstay the limit by this share of it.
const OVERRUN: f64 = 0.05;
/// A flip of tabu search looks at every unit, so on larger problems annealing is far ahead.
const MOST_TABU_UNITS: usize = 4096;
/// Planning cannot be interrupted. No second plan is made unless the limit allows this much for each link.
const SECONDS_TO_PLAN_A_LINK: f64 = 2e-6;

/// One way to make runs.
#[derive(Default)]
struct Method {
    /// It needs a plan of its own, with shared noise and the pairwise encoding.
    shared: bool,
    /// A task is one run, and not as many as the engine makes at once.
    single: bool,
    tabu: bool,
    /// None if the problem has no such plan.
    annealer: OnceLock<Option<Annealer>>,
}

/// What the threads share.
struct Findings {
    portfolio: Portfolio,
    next_run: u32,
    /// The result of the best task, and its score.
    best: Option<(Solution, Score)>,
    runs: Vec<super::Run>,
    probes: u64,
    failure: Option<Error>,
}

struct Search<'a> {
    annealer: &'a Annealer,
    options: RunOptions,
    progress: &'a dyn Progress,
    methods: Vec<Method>,
    began: Instant,
    limit: Duration,
    done: AtomicBool,
    findings: Mutex<Findings>,
}

impl Annealer {
    /// `options.sweeps` and `options.runs` are not used.
    pub(super) fn search(
        &self,
        options: &RunOptions,
        limit: Duration,
        progress: &dyn Progress,
    ) -> Result<Solution> {
        let mut options = RunOptions { runs: 1, time_limit: None, ..options.clone() };
        // Every task takes the one seed, and bad options are refused before any begins.
        options.seed = Some(Job::new(self, &options)?.recipe.seed);
        // Nothing beats an assignment that violates nothing.
        options.target = options.target.or(self.problem.kind().counts_violations().then_some(0.0));
        let (methods, threads) = (self.methods(&options, limit), threads::count(options.threads));
        let findings = Findings {
            portfolio: Portfolio::new(methods.len(), threads, limit.as_secs_f64()),
            next_run: options.first_run,
            best: None,
            runs: Vec::new(),
            probes: 0,
            failure: None,
        };
        let (began, done, findings) = (Instant::now(), false.into(), findings.into());
        let search = Search { annealer: self, options, progress, methods, began, limit, done, findings };
        progress.begin("searching", None);
        let work = |_| {
            search.work();
            Ok(())
        };
        threads::spread(0..threads, Some(threads), work).or_blame()?;
        search.finish()
    }

    /// The likeliest to win comes first.
    fn methods(&self, options: &RunOptions, limit: Duration) -> Vec<Method> {
        let (plan, tabu) = (&self.plan, || Method { tabu: true, single: true, ..Method::default() });
        if options.tabu {
            return vec![tabu()];
        }
        let pairs_alone = plan.encoding() == Encoding::Pairwise;
        let free = plan.options.unit == UnitKind::BOLTZMANN && options.order == Order::Fixed;
        let planning = (plan.network.link_count() + plan.units()) as f64 * SECONDS_TO_PLAN_A_LINK;
        let may_share = free && self.options.noise.is_none() && planning < limit.as_secs_f64();
        let mut methods = vec![Method { shared: may_share && pairs_alone, ..Method::default() }];
        // On some graphs hundreds of runs with penalties find a colouring sooner than one with rows.
        if may_share
            && !pairs_alone
            && self.options.encoding.is_none()
            && self.problem.kind() == Kind::Colouring
        {
            methods.push(Method { shared: true, ..Method::default() });
        }
        if plan.noise() == Noise::Private && !plan.has_rows() {
            methods.push(Method { single: true, ..Method::default() });
            let cools_as_usual = options.temp.is_none() && options.schedule == Schedule::Geometric;
            methods.extend(
                (free && pairs_alone && cools_as_usual && plan.units() <= MOST_TABU_UNITS).then(tabu),
            );
        }
        methods
    }
}

impl Search<'_> {
    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().expect("no task panicked")
    }

    /// One thread's part.
    fn work(&self) {
        while let Some(task) = self.next_task() {
            if let Err(error) = self.run(task) {
                self.findings().failure.get_or_insert(error);
                self.done.store(true, Relaxed);
            }
        }
    }

    /// The first task is handed out even with no time left, so that there is an answer.
    fn next_task(&self) -> Option<Task> {
        let over = self.cancelled();
        let portfolio = &mut self.findings().portfolio;
        portfolio
            .first_task()
            .or_else(|| portfolio.next_task(self.began.elapsed().as_secs_f64()).filter(|_| !over))
    }

    fn run(&self, task: Task) -> Result<()> {
        let method = &self.methods[task.method];
        let plan = || match method.shared {
            true => self.annealer.changed(|options| options.noise = Some(Noise::Shared)).ok(),
            false => Some(self.annealer.clone()),
        };
        let annealer = method.annealer.get_or_init(plan).as_ref().unwrap_or(self.annealer);
        let began = Instant::now();
        let mut options =
            RunOptions { sweeps: task.sweeps, tabu: method.tabu, threads: Some(1), ..self.options.clone() };
        if !method.single {
            let recipe = Job::new(annealer, &options)?.recipe;
            options.runs = annealer.software()?.batch_sizes(&recipe, 2 * GROUP_RUNS).most;
        }
        let Some(first_run) = self.take_run_numbers(options.runs, annealer.plan.noise()) else {
            return Ok(());
        };
        // With a target the engine would make its first run alone, so that is checked here.
        (options.first_run, options.target) = (first_run, None);
        let solution = annealer.solve_as_planned(&options, self)?;
        self.record(task, began.elapsed(), solution)
    }

    /// A batch with shared noise begins with a group. None once the result would be too large.
    fn take_run_numbers(&self, runs: u32, noise: Noise) -> Option<u32> {
        let findings = &mut *self.findings();
        let first =
            findings.next_run.checked_next_multiple_of(if noise == Noise::Shared { GROUP_RUNS } else { 1 });
        let listed = findings.runs.len() as u64 + u64::from(runs);
        let values =
            if self.options.all_assignments { self.annealer.problem.model().variables() as u64 } else { 1 };
        let fits = findings.runs.is_empty() || listed * values <= MOST_VALUES;
        let Some(end) = first.and_then(|first| first.checked_add(runs)).filter(|_| fits) else {
            self.done.store(true, Relaxed);
            return None;
        };
        findings.next_run = end;
        first
    }

    fn record(&self, task: Task, took: Duration, mut solution: Solution) -> Result<()> {
        let (problem, whole) = (&self.annealer.problem, !solution.runs.is_empty());
        let (score, sense) = (problem.evaluate(&solution.assignment)?, problem.sense());
        let findings = &mut *self.findings();
        // A run that was cut short cannot be made again, so it counts only where none is whole.
        let [wins, ties] = match &findings.best {
            Some((_, best)) if whole != findings.runs.is_empty() => {
                [sense.ranks_above(score, *best), !sense.ranks_above(*best, score)]
            }
            Some(_) => [whole; 2],
            None => [true; 2],
        };
        findings.portfolio.record(task, took.as_secs_f64(), wins, ties);
        findings.runs.append(&mut solution.runs);
        findings.probes = findings.probes.saturating_add(solution.probes);
        if wins {
            findings.best = Some((solution, score));
        }
        if whole
            && score
                .attained()
                .zip(self.options.target)
                .is_some_and(|(found, target)| sense.reaches(found, target))
        {
            self.done.store(true, Relaxed);
        }
        Ok(())
    }

    fn finish(self) -> Result<Solution> {
        let Findings { best, mut runs, probes, failure, .. } =
            self.findings.into_inner().expect("no task panicked");
        failure.map_or(Ok(()), Err)?;
        let (best, _) = best.ok_or_else(|| Error::input(format!("runs are numbered below {}", u32::MAX)))?;
        if runs.is_empty() {
            self.progress.note(super::results::NO_RUN_ENDED);
        }
        runs.sort_by_key(|run| run.run);
        let seconds = self.began.elapsed().as_secs_f64();
        let timing = super::Timing { anneal: seconds, ..best.timing };
        Ok(Solution { runs, probes, seconds, timing, interrupted: self.progress.cancelled(), ..best })
    }
}

/// What a task reports to.
impl Progress for Search<'_> {
    fn advance(&self, sweeps: u64) {
        self.progress.advance(sweeps);
    }

    fn cancelled(&self) -> bool {
        let late = self.began.elapsed().as_secs_f64() > self.limit.as_secs_f64() * (1.0 + OVERRUN);
        late || self.done.load(Relaxed) || self.progress.cancelled()
    }
}
