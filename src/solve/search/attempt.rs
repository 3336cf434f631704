//! One attempt of a search: a batch of runs from start to end, of which the best few are decoded.

use crate::connect;
use crate::error::{OrError, Result};
use crate::options::Job;
use crate::problem::{Annealer, Score};
use crate::solve::real_terms::RealTerms;
use lehr_engine::anneal::anneal;
use lehr_engine::software::Software;
use lehr_engine::{Replicas, Watcher};
use lehr_model::score;
use std::cmp::Reverse;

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

/// How one run ended.
#[derive(Clone)]
pub(super) struct Find {
    pub run: u32,
    pub sweeps: u64,
    pub assignment: Vec<i32>,
    pub score: Score,
}

pub(super) enum Outcome {
    /// The best runs, the best first, and whether nothing can beat the first. The engine may have counted its work.
    Ended { finds: Vec<Find>, is_optimal: bool, nominal_seconds: Option<f64> },
    /// The levels of the run that was ahead when the attempt was abandoned.
    CutShort(Vec<u32>),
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

    /// Makes the runs of a job, and decodes the best `wanted` of them.
    pub fn attempt(&self, job: &Job, wanted: usize, watcher: Watcher) -> Result<Outcome> {
        let mut replicas = job.replicas(&self.software);
        let ended = anneal(&mut *replicas, &job.recipe, job.runs.clone(), watcher).or_error()?.is_some();
        let scores = replicas.scores(job.runs.len() as u32).or_error()?;
        let ranking = self.ranking(&*replicas, &scores);
        if !ended {
            return Ok(Outcome::CutShort(replicas.levels(ranking[0]).or_error()?));
        }
        let sense = self.annealer.problem.sense();
        let mut finds: Vec<Find> = Vec::new();
        for (rank, &replica) in ranking.iter().enumerate() {
            if rank >= wanted
                && (rank >= MOST_DECODED_RUNS || finds[0].score.attained().is_some() || !watcher(0))
            {
                break;
            }
            let (assignment, score) = self.annealer.decode(&replicas.levels(replica).or_error()?);
            let place = finds.partition_point(|find| !sense.ranks_above(score, find.score));
            let run = job.runs.start + replica;
            finds.insert(place, Find { run, sweeps: job.recipe.sweeps(), assignment, score });
        }
        finds.truncate(wanted);
        let best = &finds[0];
        let is_perfect = Some(scores[(best.run - job.runs.start) as usize]) == self.perfect_score;
        let is_optimal = (is_perfect && best.score.valid) || self.annealer.problem.is_unbeatable(best.score);
        Ok(Outcome::Ended { finds, is_optimal, nominal_seconds: replicas.nominal_seconds() })
    }

    /// The replicas from the lowest energy to the highest, and equal ones in the order of their numbers.
    fn ranking(&self, replicas: &dyn Replicas, scores: &[u64]) -> Vec<u32> {
        let mut ranking: Vec<_> = (0..scores.len() as u32).collect();
        match self.real_terms.as_ref().and_then(|terms| Some((terms, replicas.slices()?))) {
            Some((terms, on)) => {
                let objectives = terms.objectives(&on, scores.len() as u32);
                let sign = self.annealer.problem.sense().sign();
                let energy = |&replica: &u32| sign * objectives[replica as usize];
                ranking.sort_by(|one, other| energy(one).total_cmp(&energy(other)));
            }
            None => ranking.sort_by_key(|&replica| Reverse(scores[replica as usize])),
        }
        ranking
    }
}
