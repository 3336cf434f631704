//! The definition of a run's bits. It caches nothing: every presentation evaluates the whole net.

use crate::layout::Span;
use crate::learner::{Learner, Status};
use crate::plan::Objective;
use crate::schedule::{Step, Temperature};
use crate::streams::RandomStreams;
use std::convert::Infallible;

pub struct GoldenTrainer<'a> {
    plan: &'a dyn Objective,
    streams: RandomStreams,
    values: Vec<i32>,
    trial: Vec<i32>,
    status: Status,
    /// The run has stopped at an energy of zero, and even a random start does not restart it.
    ended: bool,
}

impl<'a> GoldenTrainer<'a> {
    pub fn new(plan: &'a dyn Objective, seed: u64, run: u32) -> Self {
        let values = vec![0; plan.spans().iter().map(Vec::len).sum()];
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
        let rules = self.plan.rules();
        let mut first = 0;
        for (number, unit) in self.plan.spans().into_iter().enumerate() {
            for place in 0..unit.len() {
                self.ended |=
                    rules.stop_at_zero && self.status.energy == 0 && temp != Temperature::RANDOM_START;
                if self.ended {
                    return;
                }
                if self.values[first + place] == 0
                    && !self.streams.tries(self.plan.chance_from_zero(number, place))
                {
                    continue;
                }
                self.status.presentations += u64::from(temp != Temperature::RANDOM_START);
                self.propose(first, &unit, place, temp);
                let energy = self.plan.energy(&self.trial);
                if self.streams.accepts(self.status.energy, energy, temp) {
                    self.values.clone_from(&self.trial);
                    self.status.energy = energy;
                }
            }
            first += unit.len();
        }
    }

    /// Changes the value at `place` of the unit whose values start at `first`, and perhaps others of that unit.
    fn propose(&mut self, first: usize, unit: &[Span], mut place: usize, temp: Temperature) {
        let size = if temp == Temperature::RANDOM_START || unit.len() == 1 {
            1
        } else {
            self.plan.rules().move_size
        };
        self.trial.clone_from(&self.values);
        for change in 1..=size {
            let value = &mut self.trial[first + place];
            *value = self.streams.value(unit[place], *value, temp);
            match (change < size).then(|| self.streams.next_place(unit.len(), place)).flatten() {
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
