//! A way to a first solution where rows count, which conflicts teach slowly: mend broken rows, a part at a time.

use super::parts::Parts;
use super::program::{Indexed, Program};
use super::propagator::READING;
use crate::random::Random;

pub struct Repair<'a> {
    program: &'a Program,
    /// It works on an elastic program, whose cost is what is still broken.
    mending: Option<Parts>,
    /// The nominal nanoseconds of all but the present mending.
    other_work: u64,
}

impl<'a> Repair<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, mending: None, other_work: 0 }
    }

    /// Nominal nanoseconds since it was made.
    pub fn work(&self) -> u64 {
        self.other_work + self.mending.as_ref().map_or(0, Parts::work)
    }

    /// The values that break the fewest rows so far, once there are any.
    pub fn values(&self) -> Option<&[bool]> {
        self.mending.as_ref().map(|parts| &parts.solution[..self.program.variables()])
    }

    /// Goes on from these values if they break fewer rows than its own.
    pub fn offer(&mut self, mut values: Vec<bool>) {
        let broken =
            |values: &[bool]| self.program.rows.iter().filter(|row| row.shortfall(values) != 0).count();
        if self.values().is_none_or(|own| broken(&values) < broken(own)) {
            let elastic = Indexed::new(self.program.elastic(&values));
            values.resize(elastic.program.variables(), true);
            let earlier = self.mending.replace(Parts::new(elastic.into(), values, false));
            self.other_work += earlier.map_or(0, |parts| parts.work());
        }
        self.other_work += 1 + 2 * READING * self.program.size() as u64;
    }

    /// Mends for about `length` nanoseconds. Returns a solution, once there is one.
    pub fn take_turn(&mut self, length: u64, random: &mut Random) -> Option<Vec<bool>> {
        let parts = self.mending.as_mut()?;
        parts.take_turn(length, &[], random);
        (parts.cost() == 0).then(|| parts.solution[..self.program.variables()].into())
    }
}
