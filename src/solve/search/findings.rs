//! What the attempts of a search have found so far.

use super::attempt::Find;
use crate::options::{Job, RunOptions};
use crate::problem::Sense;
use crate::solve::Run;

/// The best run of a search.
pub(super) struct Best {
    pub find: Find,
    pub strategy: usize,
    pub job: Job,
    /// The time of the search at which its objective was first reached.
    pub found_after: f64,
    /// The attempts that have reached its objective.
    pub found_times: u32,
}

pub(super) struct Findings {
    sense: Sense,
    keep_best: Option<usize>,
    all_assignments: bool,
    /// The best run of each attempt, or else the best so many of all, the best first.
    listed: Vec<Find>,
    pub best: Option<Best>,
    pub probes: u64,
}

impl Findings {
    pub fn new(sense: Sense, options: &RunOptions) -> Self {
        let RunOptions { keep_best, all_assignments, .. } = *options;
        Self { sense, keep_best, all_assignments, listed: Vec::new(), best: None, probes: 0 }
    }

    /// Takes in the best runs of an attempt that has ended, the best first.
    pub fn add(&mut self, finds: Vec<Find>, strategy: usize, job: Job, now: f64) {
        let find = &finds[0];
        match &mut self.best {
            Some(best) if self.sense.ranks_above(best.find.score, find.score) => {}
            Some(best) if !self.sense.ranks_above(find.score, best.find.score) => best.found_times += 1,
            best => {
                *best = Some(Best { find: find.clone(), strategy, job, found_after: now, found_times: 1 })
            }
        }
        for mut find in finds {
            if let Some(count) = self.keep_best {
                let place = self.listed.partition_point(|it| !self.sense.ranks_above(find.score, it.score));
                self.listed.insert(place, find);
                self.listed.truncate(count);
            } else {
                if !self.all_assignments {
                    find.assignment = Vec::new();
                }
                self.listed.push(find);
            }
        }
    }

    /// The runs to list, in the order of their numbers.
    pub fn take_runs(&mut self) -> Vec<Run> {
        let has_assignments = self.all_assignments || self.keep_best.is_some();
        self.listed.sort_by_key(|find| find.run);
        let run = |Find { run, sweeps, assignment, score }| Run {
            run,
            objective: score.objective,
            valid: score.valid,
            sweeps,
            assignment: has_assignments.then_some(assignment),
        };
        self.listed.drain(..).map(run).collect()
    }
}
