//! What the attempts of a search have found so far.

use super::attempt::Find;
use crate::options::RunOptions;
use crate::problem::Sense;
use crate::solve::solution::{Improvement, Run};
use std::sync::Arc;

pub(super) struct Findings {
    sense: Sense,
    keep_best: Option<usize>,
    all_assignments: bool,
    /// The best run of each attempt, or else the best so many of all, the best first.
    listed: Vec<Find>,
    pub best: Option<Find>,
    /// The first runs of the attempts that have reached the best objective.
    reached_by: Vec<u32>,
    pub improvements: Vec<Improvement>,
    pub probes: u64,
}

impl Findings {
    pub fn new(sense: Sense, options: &RunOptions) -> Self {
        Self {
            sense,
            keep_best: options.keep_best,
            all_assignments: options.all_assignments,
            listed: Vec::new(),
            best: None,
            reached_by: Vec::new(),
            improvements: Vec::new(),
            probes: 0,
        }
    }

    /// How many attempts have reached the best objective.
    pub fn found_times(&self) -> u32 {
        self.reached_by.len() as u32
    }

    /// Takes in the best runs of an attempt, the best first, in place of what it had found before. Returns whether
    /// they beat all others.
    pub fn add(&mut self, finds: Vec<Find>, seconds: f64) -> bool {
        let Some(find) = finds.first() else { return false };
        let is_same_attempt = |other: &Find| Arc::ptr_eq(&other.order, &find.order);
        if self.listed.iter().any(|it| is_same_attempt(it) && !self.sense.ranks_above(find.score, it.score)) {
            return false;
        }
        self.listed.retain(|other| !is_same_attempt(other));
        let best = self.best.as_ref().map(|best| best.score);
        let is_record = best.is_none_or(|best| self.sense.ranks_above(find.score, best));
        if is_record {
            self.best = Some(find.clone());
            self.reached_by.clear();
            self.improvements.push(Improvement { seconds, score: find.score });
        }
        let attempt = find.order.job.runs.start;
        if !best.is_some_and(|best| self.sense.ranks_above(best, find.score))
            && !self.reached_by.contains(&attempt)
        {
            self.reached_by.push(attempt);
        }
        finds.into_iter().for_each(|find| self.list(find));
        is_record
    }

    fn list(&mut self, mut find: Find) {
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

    /// The runs to list, in the order of their numbers.
    pub fn take_runs(&mut self) -> Vec<Run> {
        let has_assignments = self.all_assignments || self.keep_best.is_some();
        self.listed.sort_by_key(|find| find.run);
        let run = |find: Find| Run {
            run: find.run,
            objective: find.score.objective,
            valid: find.score.valid,
            sweeps: find.order.job.recipe.sweeps(),
            assignment: has_assignments.then_some(find.assignment),
        };
        self.listed.drain(..).map(run).collect()
    }
}
