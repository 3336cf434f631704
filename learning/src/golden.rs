//! The definition of a run's bits. It caches nothing: every presentation evaluates the whole net.

use crate::learner::{Learner, Status};
use crate::plan::TrainingPlan;
use crate::schedule::{Step, Temperature};
use crate::streams::RandomStreams;
use std::convert::Infallible;

pub struct GoldenTrainer<'a> {
    plan: &'a TrainingPlan,
    streams: RandomStreams,
    values: Vec<i32>,
    trial: Vec<i32>,
    status: Status,
    /// The run has stopped at an energy of zero, and even a random start does not restart it.
    ended: bool,
}

impl<'a> GoldenTrainer<'a> {
    pub fn new(plan: &'a TrainingPlan, seed: u64, run: u32) -> Self {
        let values = vec![0; plan.layout.values()];
        let status = Status { energy: plan.energy(&values), presentations: 0 };
        Self {
            plan,
            streams: RandomStreams::new(seed, run),
            trial: values.clone(),
            values,
            status,
            ended: false,
        }
    }

    fn sweep(&mut self, temp: Temperature) {
        let TrainingPlan { layout, rules, .. } = self.plan;
        for index in 0..layout.values() {
            self.ended |= rules.stop_at_zero && self.status.energy == 0 && temp != Temperature::RANDOM_START;
            if self.ended {
                return;
            }
            self.status.presentations += u64::from(temp != Temperature::RANDOM_START);
            self.propose(index / layout.row(), index % layout.row(), temp);
            let energy = self.plan.energy(&self.trial);
            if self.streams.accepts(self.status.energy, energy, temp) {
                self.values.clone_from(&self.trial);
                self.status.energy = energy;
            }
        }
    }

    /// Changes the value at `place`, and perhaps others of the same hidden unit.
    fn propose(&mut self, unit: usize, mut place: usize, temp: Temperature) {
        let TrainingPlan { layout, rules, .. } = self.plan;
        let size =
            if temp == Temperature::RANDOM_START || unit == layout.hidden { 1 } else { rules.move_size };
        self.trial.clone_from(&self.values);
        for change in 1..=size {
            let value = &mut self.trial[unit * layout.row() + place];
            *value = self.streams.value(layout.span(layout.role(unit, place)), *value, temp);
            match (change < size).then(|| self.streams.next_place(layout.row(), place)).flatten() {
                Some(next_place) => place = next_place,
                None => break,
            }
        }
    }
}

impl Learner for GoldenTrainer<'_> {
    type Error = Infallible;

    fn follow(&mut self, steps: &[Step]) -> Result<Status, Infallible> {
        for step in steps {
            (0..step.sweeps).for_each(|_| self.sweep(step.temp));
        }
        Ok(self.status)
    }

    fn values(&mut self) -> Result<Vec<i32>, Infallible> {
        Ok(self.values.clone())
    }
}
