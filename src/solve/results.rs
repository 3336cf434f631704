//! Puts batches of runs in order, in whatever order they end, and says when to stop.

use super::solution::{Improvement, Run};
use crate::error::{Error, Result};
use crate::options::{Job, RunOptions};
use crate::output::MOST_VALUES;
use crate::problem::Annealer;
use crate::problem::Score;
use crate::progress::Progress;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// The first run may overstay a time limit by this much, since one whole run is worth more than none.
const GRACE: Duration = Duration::from_millis(100);

type Scored = (Vec<i32>, Score);

/// Runs with consecutive numbers: the score of each, and the state of the best alone.
#[derive(Default)]
pub(super) struct Batch {
    runs: Vec<Run>,
    best: Option<Scored>,
}

#[derive(Default)]
struct Collected {
    /// The runs from the first on, without a gap.
    done: Batch,
    /// Batches that ended before an earlier one did, by their first run.
    early: BTreeMap<u32, Batch>,
    /// The best state of the runs that were cut short.
    unfinished: Option<(Vec<u32>, Score)>,
    improvements: Vec<Improvement>,
}

pub(super) struct Results<'a> {
    annealer: &'a Annealer,
    job: &'a Job,
    options: &'a RunOptions,
    progress: &'a dyn Progress,
    /// When a run was first asked about, which leaves the making of a circuit out of a time limit.
    began: OnceLock<Instant>,
    /// No run with a higher number is wanted.
    last_wanted: AtomicU32,
    interrupted: AtomicBool,
    collected: Mutex<Collected>,
}

impl<'a> Results<'a> {
    pub fn new(
        annealer: &'a Annealer,
        job: &'a Job,
        options: &'a RunOptions,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let mut last_wanted = job.runs.end - 1;
        let room = (MOST_VALUES / annealer.problem.model().variables().max(1) as u64) as u32;
        if options.all_assignments && options.runs > room {
            if options.time_limit.is_none() {
                return Err(Error::input(format!(
                    "one result holds the assignments of up to {room} runs of this problem; split them with ‹first_run›"
                )));
            }
            last_wanted = job.runs.start + room - 1;
        }
        Ok(Self {
            annealer,
            job,
            options,
            progress,
            began: OnceLock::new(),
            last_wanted: last_wanted.into(),
            interrupted: false.into(),
            collected: Mutex::default(),
        })
    }

    /// Whether to begin, or go on with, the batch that starts at this run.
    pub fn wants(&self, run: u32) -> bool {
        if run > self.last_wanted.load(Relaxed) || self.notice_interrupt() {
            return false;
        }
        let grace = if run == self.job.runs.start { GRACE } else { Duration::ZERO };
        let elapsed = self.elapsed();
        self.options.time_limit.is_none_or(|limit| elapsed < limit.saturating_add(grace))
    }

    fn elapsed(&self) -> Duration {
        self.began.get_or_init(Instant::now).elapsed()
    }

    /// Whether fewer runs than all may be wanted.
    pub fn may_stop_early(&self) -> bool {
        self.options.target.is_some() || self.options.time_limit.is_some()
    }

    /// Whether the user now wants to stop, which is then remembered.
    pub fn notice_interrupt(&self) -> bool {
        let cancelled = self.progress.cancelled();
        if cancelled {
            self.interrupted.store(true, Relaxed);
        }
        cancelled
    }

    /// Whether to return the runs so far in place of an engine's error.
    pub fn survive(&self, error: &Error) -> bool {
        let any_finished = !self.collected.lock().expect("no run panicked").done.runs.is_empty();
        crate::progress::survives(self.progress, error, any_finished) && self.notice_interrupt()
    }

    pub fn interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    /// Adds the next run to a batch.
    pub fn score(&self, batch: &mut Batch, run: u32, sweeps: u64, levels: &[u32]) {
        if run > self.last_wanted.load(Relaxed) {
            return;
        }
        let (assignment, score) = self.annealer.decode(levels);
        let Score { objective, valid, .. } = score;
        if self.reaches_target(score.attained()) {
            self.last_wanted.fetch_min(run, Relaxed);
        }
        let kept = self.options.all_assignments.then(|| assignment.clone());
        batch.runs.push(Run { run, objective, valid, sweeps, assignment: kept });
        self.keep_better(&mut batch.best, (assignment, score));
    }

    /// Adds the next run to a batch by its objective alone, and says whether it was wanted.
    pub fn list(&self, batch: &mut Batch, run: u32, sweeps: u64, objective: Option<f64>) -> bool {
        if self.reaches_target(objective) {
            self.last_wanted.fetch_min(run, Relaxed);
        }
        let wanted = run <= self.last_wanted.load(Relaxed);
        batch.runs.extend(wanted.then_some(Run { run, objective, valid: true, sweeps, assignment: None }));
        wanted
    }

    /// Gives a batch the state of the best run that it lists, and returns the score of that state.
    pub fn show(&self, batch: &mut Batch, levels: &[u32]) -> Score {
        batch.best.insert(self.annealer.decode(levels)).1
    }

    /// Takes in a batch whose runs have all ended.
    pub fn add(&self, batch: Batch) {
        let Some(first) = batch.runs.first() else { return };
        let collected = &mut *self.collected.lock().expect("no run panicked");
        let sense = self.annealer.problem.sense();
        let record = collected.improvements.last().map(|it| it.score);
        let best = batch.best.as_ref().map(|best| best.1);
        if let Some(score) = best.filter(|&best| record.is_none_or(|record| sense.ranks_above(best, record)))
        {
            collected.improvements.push(Improvement { seconds: self.elapsed().as_secs_f64(), score });
            score.attained().inspect(|&objective| self.progress.improved(objective));
        }
        collected.early.insert(first.run, batch);
        loop {
            let next = self.job.runs.start + collected.done.runs.len() as u32;
            match collected.early.remove(&next).filter(|_| next <= self.last_wanted.load(Relaxed)) {
                Some(batch) => self.append(&mut collected.done, batch),
                None => break,
            }
        }
    }

    /// Hears of the state in which a run was cut short.
    pub fn add_unfinished(&self, levels: &[u32]) {
        let collected = &mut *self.collected.lock().expect("no run panicked");
        if collected.done.runs.is_empty() {
            self.keep_better(&mut collected.unfinished, (levels.to_vec(), self.annealer.decode(levels).1));
        }
    }

    /// The runs, the best assignment, and the improvements up to it.
    pub fn finish(&self) -> Result<(Vec<Run>, Scored, Vec<Improvement>)> {
        let Collected { mut done, early, unfinished, mut improvements } =
            std::mem::take(&mut *self.collected.lock().expect("no run panicked"));
        if self.interrupted() {
            early.into_values().for_each(|batch| self.append(&mut done, batch));
        }
        let best = match done.best {
            Some(best) => best,
            None => {
                let levels = unfinished.map(|(levels, _)| levels);
                super::quench::best_so_far(self.annealer, self.job, levels, self.progress)?
            }
        };
        // Another thread may have done better in a run past the one that reached the target.
        let sense = self.annealer.problem.sense();
        if let Some(last) = improvements.iter().position(|it| !sense.ranks_above(best.1, it.score)) {
            improvements.truncate(last + 1);
            improvements[last].score = best.1;
        }
        Ok((done.runs, best, improvements))
    }

    fn append(&self, done: &mut Batch, mut batch: Batch) {
        done.runs.append(&mut batch.runs);
        batch.best.into_iter().for_each(|best| self.keep_better(&mut done.best, best));
    }

    /// Of equal ones, the earlier stays.
    fn keep_better<S>(&self, best: &mut Option<(S, Score)>, next: (S, Score)) {
        let sense = self.annealer.problem.sense();
        if best.as_ref().is_none_or(|best| sense.ranks_above(next.1, best.1)) {
            *best = Some(next);
        }
    }

    pub fn reaches_target(&self, objective: Option<f64>) -> bool {
        objective
            .zip(self.options.target)
            .is_some_and(|(objective, target)| self.annealer.problem.sense().reaches(objective, target))
    }
}
