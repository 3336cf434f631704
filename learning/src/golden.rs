//! The definition of a run's bits. It caches nothing: every presentation evaluates the whole net.

use crate::dice::Dice;
use crate::heat::{Heat, Step};
use crate::learner::{Learner, Standing};
use crate::lesson::Lesson;
use std::convert::Infallible;

pub struct Golden<'a> {
    lesson: &'a Lesson,
    dice: Dice,
    values: Vec<i32>,
    trial: Vec<i32>,
    standing: Standing,
    /// The run has stopped at an energy of zero, and not even a scatter takes it up again.
    ended: bool,
}

impl<'a> Golden<'a> {
    pub fn new(lesson: &'a Lesson, seed: u64, run: u32) -> Self {
        let values = vec![0; lesson.layout.values()];
        let standing = Standing { energy: lesson.energy(&values), presentations: 0 };
        Self { lesson, dice: Dice::new(seed, run), trial: values.clone(), values, standing, ended: false }
    }

    fn sweep(&mut self, heat: Heat) {
        let Lesson { layout, rules, .. } = self.lesson;
        for index in 0..layout.values() {
            self.ended |= rules.stop_at_zero && self.standing.energy == 0 && heat != Heat::SCATTER;
            if self.ended {
                return;
            }
            self.standing.presentations += u64::from(heat != Heat::SCATTER);
            self.propose(index / layout.row(), index % layout.row(), heat);
            let energy = self.lesson.energy(&self.trial);
            if self.dice.accepts(self.standing.energy, energy, heat) {
                self.values.clone_from(&self.trial);
                self.standing.energy = energy;
            }
        }
    }

    /// Changes the value whose turn it is, and perhaps others of its hidden unit.
    fn propose(&mut self, unit: usize, mut place: usize, heat: Heat) {
        let Lesson { layout, rules, .. } = self.lesson;
        let size = if heat == Heat::SCATTER || unit == layout.hidden { 1 } else { rules.move_size };
        self.trial.clone_from(&self.values);
        for change in 1..=size {
            let value = &mut self.trial[unit * layout.row() + place];
            *value = self.dice.value(layout.span(layout.role(unit, place)), *value, heat);
            match (change < size).then(|| self.dice.companion(layout.row(), place)).flatten() {
                Some(companion) => place = companion,
                None => break,
            }
        }
    }
}

impl Learner for Golden<'_> {
    type Error = Infallible;

    fn follow(&mut self, steps: &[Step]) -> Result<Standing, Infallible> {
        for step in steps {
            (0..step.sweeps).for_each(|_| self.sweep(step.heat));
        }
        Ok(self.standing)
    }

    fn values(&mut self) -> Result<Vec<i32>, Infallible> {
        Ok(self.values.clone())
    }
}
