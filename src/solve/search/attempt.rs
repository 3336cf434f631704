//! One attempt of a search: a batch of runs, which is annealed and may go on in rounds.

use crate::connect;
use crate::error::{OrError, Result};
use crate::options::{Engine, Job, RunOptions};
use crate::problem::{Annealer, Score};
use crate::solve::real_terms::RealTerms;
use lehr_engine::anneal::anneal;
use lehr_engine::software::Software;
use lehr_engine::{Replicas, Watcher};
use lehr_firmware_host::Driver;
use lehr_model::score;
use std::cmp::Reverse;
use std::sync::Arc;

/// Where a penalty is too weak, the lowest energy is not valid. So many runs are decoded in search of a valid one.
const MOST_DECODED_RUNS: usize = 16;

/// A plan with the tables that all attempts on it share.
pub(super) struct Prepared<'a> {
    pub annealer: &'a Annealer,
    software: Software<'a>,
    /// These rank the runs if rounding may have changed their order.
    real_terms: Option<RealTerms>,
    /// The score that no state can beat, if reaching it proves that the objective is the best there is.
    perfect_score: Option<u64>,
}

impl<'a> Prepared<'a> {
    pub fn new(annealer: &'a Annealer) -> Result<Self> {
        let software = connect::software(annealer)?;
        let is_exact = annealer.plan.quantisation.error == 0.0;
        let real_terms =
            (!is_exact).then(|| RealTerms::of(annealer.problem.model(), software.instructions()));
        let perfect_score = is_exact.then(|| score::highest(&annealer.plan.network));
        Ok(Self { annealer, software, real_terms: real_terms.flatten(), perfect_score })
    }
}

/// What an attempt was asked for, which with its rounds makes any of its runs again.
pub(super) struct Order {
    pub annealer: Annealer,
    pub options: RunOptions,
    pub job: Job,
}

/// How one run stands.
#[derive(Clone)]
pub(super) struct Find {
    pub order: Arc<Order>,
    pub run: u32,
    pub rounds: u32,
    pub assignment: Vec<i32>,
    pub score: Score,
    /// Whether nothing can beat it.
    pub is_optimal: bool,
}

/// What makes the runs of an attempt: an engine of its own in software, or a board that is lent to it.
pub(super) trait Maker {
    fn replicas(&mut self) -> &mut dyn Replicas;
}

pub(super) type InSoftware<'a> = Box<dyn Replicas + Send + 'a>;

impl Maker for InSoftware<'_> {
    fn replicas(&mut self) -> &mut dyn Replicas {
        &mut **self
    }
}

impl Maker for &mut Driver<'_> {
    fn replicas(&mut self) -> &mut dyn Replicas {
        &mut **self
    }
}

pub(super) struct Attempt<'a, M = InSoftware<'a>> {
    prepared: &'a Prepared<'a>,
    pub order: Arc<Order>,
    maker: M,
    /// None until the anneal has ended.
    rounds: Option<u32>,
    /// The highest score of its runs, and the round that first gave that.
    pub best: Option<(u64, u32)>,
}

impl<'a> Attempt<'a> {
    pub fn in_software(prepared: &'a Prepared<'a>, options: RunOptions) -> Result<Self> {
        Self::new(prepared, options, |job| job.replicas(&prepared.software))
    }

    /// The same attempt for one more worker, if its method lets several make its rounds.
    pub fn partner(&self) -> Option<Self> {
        Some(Self { order: self.order.clone(), maker: self.maker.partner()?, ..*self })
    }
}

impl<'a, M: Maker> Attempt<'a, M> {
    pub fn new(
        prepared: &'a Prepared<'a>,
        options: RunOptions,
        maker: impl FnOnce(&Job) -> M,
    ) -> Result<Self> {
        let job = Job::new(prepared.annealer, &options)?;
        let maker = maker(&job);
        let order = Order { annealer: prepared.annealer.clone(), options, job }.into();
        Ok(Self { prepared, order, maker, rounds: None, best: None })
    }

    /// Makes the anneal, or else one round or more. Returns the sweeps of all runs, or None if it was abandoned.
    pub fn advance(&mut self, watcher: Watcher) -> Result<Option<u64>> {
        let worth_making = self.rounds_worth_making().max(1);
        let Job { recipe, runs, .. } = &self.order.job;
        let replicas = self.maker.replicas();
        let before = self.rounds;
        self.rounds = match before {
            None => anneal(replicas, recipe, runs.clone(), watcher).or_error()?.map(|_| 0),
            Some(_) => replicas.round(worth_making, watcher).or_error()?,
        };
        let sweeps = |rounds: u32| match before {
            None => recipe.sweeps(),
            // The count of an attempt with partners has theirs too.
            Some(_) if self.order.options.engine == Engine::Software => recipe.round_sweeps(),
            Some(before) => u64::from(rounds - before) * recipe.round_sweeps(),
        };
        Ok(self.rounds.map(|rounds| sweeps(rounds) * runs.len() as u64))
    }

    /// The nominal seconds of the anneal, if the engine counts them.
    pub fn counted_seconds(&mut self) -> Option<f64> {
        self.maker.replicas().nominal_seconds()
    }

    /// Whether the anneal that has just ended shows that rounds would gain nothing.
    pub fn is_futile(&mut self) -> bool {
        self.rounds == Some(0) && self.maker.replicas().rounds_are_futile()
    }

    /// How many more rounds are worth making, unless one of them finds something better.
    pub fn rounds_worth_making(&self) -> u32 {
        let method = self.order.job.method.definition().rounds;
        let standing = method.zip(self.rounds).zip(self.best);
        standing.map_or(0, |((method, rounds), (_, found_in))| {
            (2 * found_in + method.patience).saturating_sub(rounds)
        })
    }

    /// The best `wanted` runs, the best first; or none if the attempt is no further than when this was last called.
    pub fn news(&mut self, wanted: usize, watcher: Watcher) -> Result<Vec<Find>> {
        let Prepared { annealer, perfect_score, .. } = *self.prepared;
        let rounds = self.rounds.unwrap_or(0);
        let scores = self.maker.replicas().scores(self.order.job.runs.len() as u32).or_error()?;
        let highest = scores.iter().copied().max().unwrap_or(0);
        if self.best.is_some_and(|(best, _)| highest <= best) {
            return Ok(Vec::new());
        }
        self.best = Some((highest, rounds));
        let mut finds: Vec<Find> = Vec::new();
        for (rank, replica) in self.ranking(&scores).into_iter().enumerate() {
            let has_enough = || finds[0].score.attained().is_some() || rank >= MOST_DECODED_RUNS;
            if rank >= wanted && (has_enough() || !watcher(0)) {
                break;
            }
            let (assignment, score) = annealer.decode(&self.maker.replicas().levels(replica).or_error()?);
            // Whoever wants several answers needs the search to go on.
            let is_proven = wanted == 1 && self.maker.replicas().is_optimal(replica) && annealer.is_exact();
            let is_perfect = score.valid && (is_proven || Some(scores[replica as usize]) == perfect_score);
            let is_optimal = is_perfect || annealer.problem.is_unbeatable(score);
            let place =
                finds.partition_point(|find| !annealer.problem.sense().ranks_above(score, find.score));
            let run = self.order.job.runs.start + replica;
            finds.insert(
                place,
                Find { order: self.order.clone(), run, rounds, assignment, score, is_optimal },
            );
        }
        finds.truncate(wanted);
        Ok(finds)
    }

    /// The levels of the run that is ahead.
    pub fn best_levels(&mut self) -> Result<Vec<u32>> {
        let scores = self.maker.replicas().scores(self.order.job.runs.len() as u32).or_error()?;
        let best = (0..scores.len()).max_by_key(|&replica| scores[replica]).unwrap_or(0);
        self.maker.replicas().levels(best as u32).or_error()
    }

    /// The replicas from the lowest energy to the highest, and equal ones in the order of their numbers.
    fn ranking(&mut self, scores: &[u64]) -> Vec<u32> {
        let mut ranking: Vec<_> = (0..scores.len() as u32).collect();
        match self
            .prepared
            .real_terms
            .as_ref()
            .and_then(|terms| Some((terms, self.maker.replicas().slices()?)))
        {
            Some((terms, on)) => {
                let objectives = terms.objectives(&on, scores.len() as u32);
                let sign = self.prepared.annealer.problem.sense().sign();
                let energy = |&replica: &u32| sign * objectives[replica as usize];
                ranking.sort_by(|one, other| energy(one).total_cmp(&energy(other)));
            }
            None => ranking.sort_by_key(|&replica| Reverse(scores[replica as usize])),
        }
        ranking
    }
}
