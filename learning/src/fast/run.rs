//! One fast run.
//!
//! A move stays within the row of one hidden unit. So while a sweep is in that row, each pattern has just two
//! outcomes, one for each state of the unit, and a move only has to find out which it is.

use super::mask::Mask;
use super::packed::Packed;
use super::planes::{Shortfall, Signs};
use crate::layout::Role;
use crate::learner::{Learner, Status};
use crate::plan::{LARGEST_MOVE, Objective, TrainingPlan, WRONG_COST};
use crate::schedule::{Step, Temperature};
use crate::streams::RandomStreams;
use fearless_simd::{Level, dispatch};
use std::convert::Infallible;
use std::mem::swap;

/// For the patterns of a mask, where the output is wrong and where it ties. Index 0 is with the unit off, and 1 with it on.
#[derive(Clone, Copy)]
struct Outcomes<const WORDS: usize> {
    wrong: [Mask<WORDS>; 2],
    ties: [Mask<WORDS>; 2],
}

pub struct Run<'a, const BITS: usize, const WORDS: usize> {
    plan: &'a TrainingPlan,
    packed: &'a Packed<WORDS>,
    streams: RandomStreams,
    values: Vec<i32>,
    status: Status,
    ended: bool,
    /// The hidden units' shortfalls, by unit and then by mask. The last unit is never on, so that its output
    /// weight is the output threshold.
    hidden: Vec<Vec<Shortfall<BITS, WORDS>>>,
    /// While a row is visited, this leaves out that row's unit.
    output: Vec<Shortfall<BITS, WORDS>>,
    outcomes: Vec<Outcomes<WORDS>>,
    trial_hidden: Vec<Shortfall<BITS, WORDS>>,
    trial_outcomes: Vec<Outcomes<WORDS>>,
}

impl<'a, const BITS: usize, const WORDS: usize> Run<'a, BITS, WORDS> {
    pub fn new(plan: &'a TrainingPlan, packed: &'a Packed<WORDS>, seed: u64, run: u32) -> Self {
        let TrainingPlan { layout, .. } = plan;
        let zeros = vec![Shortfall::ZERO; packed.targets.len()];
        let outcomes = vec![Outcomes { wrong: [Mask::NONE; 2], ties: [Mask::NONE; 2] }; packed.targets.len()];
        let values = vec![0; layout.values()];
        Self {
            plan,
            packed,
            streams: RandomStreams::new(seed, run),
            status: Status { energy: plan.energy(&values), presentations: 0 },
            ended: false,
            values,
            hidden: vec![zeros.clone(); layout.hidden + 1],
            output: zeros.clone(),
            trial_hidden: zeros,
            trial_outcomes: outcomes.clone(),
            outcomes,
        }
    }

    fn stops(&mut self, temp: Temperature) -> bool {
        self.ended |=
            self.status.energy == 0 && self.plan.rules.stop_at_zero && temp != Temperature::RANDOM_START;
        self.ended
    }

    #[inline(always)]
    fn visit_row(&mut self, unit: usize, temp: Temperature) {
        let TrainingPlan { layout, .. } = self.plan;
        let output_weight = unit * layout.row() + layout.places(unit) - 1;
        self.add_to_output(unit, -self.values[output_weight]);
        self.compute_outcomes(self.values[output_weight]);
        swap(&mut self.outcomes, &mut self.trial_outcomes);
        let mut cost = self.cost(&self.hidden[unit], &self.outcomes);
        for place in 0..layout.places(unit) {
            if self.stops(temp) {
                break;
            }
            self.status.presentations += u64::from(temp != Temperature::RANDOM_START);
            cost = self.present(unit, place, temp, cost);
        }
        self.add_to_output(unit, self.values[output_weight]);
    }

    #[inline(always)]
    fn add_to_output(&mut self, unit: usize, weight: i32) {
        for (output, hidden) in self.output.iter_mut().zip(&self.hidden[unit]) {
            *output = output.with_change(Signs::of(hidden.fires()), weight);
        }
    }

    /// Computes `trial_outcomes` for a value of the current unit's output weight.
    #[inline(always)]
    fn compute_outcomes(&mut self, weight: i32) {
        for ((outcomes, rest), target) in
            self.trial_outcomes.iter_mut().zip(&self.output).zip(&self.packed.targets)
        {
            for (state, on) in [false, true].into_iter().enumerate() {
                let output = rest.with_change(Signs::of(Mask::all(on)), weight);
                outcomes.wrong[state] = output.fires().select(target.minus, target.plus);
                outcomes.ties[state] = output.ties();
            }
        }
    }

    /// The energy of the wrong answers, and of the ties of this unit and of the output.
    #[inline(always)]
    fn cost(&self, hidden: &[Shortfall<BITS, WORDS>], outcomes: &[Outcomes<WORDS>]) -> u64 {
        let mut wrong = 0;
        let mut ties = 0;
        for (sums, outcomes) in hidden.iter().zip(outcomes) {
            wrong += sums.fires().select(outcomes.wrong[1], outcomes.wrong[0]).count();
        }
        let tie_penalty = u64::from(self.plan.rules.tie_penalty);
        if tie_penalty > 0 {
            for ((sums, outcomes), target) in hidden.iter().zip(outcomes).zip(&self.packed.targets) {
                let real = target.plus | target.minus;
                ties += (sums.ties() & real).count();
                ties += (sums.fires().select(outcomes.ties[1], outcomes.ties[0]) & real).count();
            }
        }
        WRONG_COST * wrong + tie_penalty * ties
    }

    /// Makes one move, given the row's cost before it, and returns the cost after it.
    #[inline(always)]
    fn present(&mut self, unit: usize, mut place: usize, temp: Temperature, cost: u64) -> u64 {
        let TrainingPlan { layout, rules, .. } = self.plan;
        let size = if temp == Temperature::RANDOM_START || unit == layout.hidden {
            1
        } else {
            rules.move_size as usize
        };
        let mut undo = [(0, 0); LARGEST_MOVE as usize];
        let mut changes = 0;
        let mut new_hidden = false;
        let mut new_outcomes = false;
        let mut more_weights = 0;
        loop {
            let index = unit * layout.row() + place;
            let role = layout.role(unit, place);
            let old = self.values[index];
            let new = self.streams.value(layout.span(role), old, temp);
            self.values[index] = new;
            undo[changes] = (index, old);
            changes += 1;
            if role.is_weight() {
                more_weights += i64::from(new != 0) - i64::from(old != 0);
            }
            if matches!(role, Role::InputWeight | Role::Threshold) {
                let masks =
                    self.trial_hidden.iter_mut().zip(&self.hidden[unit]).zip(&self.packed.columns[place]);
                for ((trial, kept), &input) in masks {
                    *trial = if new_hidden { &*trial } else { kept }.with_change(input, new - old);
                }
                new_hidden = true;
            } else {
                self.compute_outcomes(new);
                new_outcomes = true;
            }
            match (changes < size).then(|| self.streams.next_place(layout.row(), place)).flatten() {
                Some(next_place) => place = next_place,
                None => break,
            }
        }
        let trial_cost = self.cost(
            if new_hidden { &self.trial_hidden } else { &self.hidden[unit] },
            if new_outcomes { &self.trial_outcomes } else { &self.outcomes },
        );
        let rise = trial_cost as i64 - cost as i64 + more_weights * i64::from(rules.weight_cost);
        let energy = self.status.energy.wrapping_add_signed(rise);
        if !self.streams.accepts(self.status.energy, energy, temp) {
            undo[..changes].iter().rev().for_each(|&(index, old)| self.values[index] = old);
            return cost;
        }
        if new_hidden {
            swap(&mut self.hidden[unit], &mut self.trial_hidden);
        }
        if new_outcomes {
            swap(&mut self.outcomes, &mut self.trial_outcomes);
        }
        self.status.energy = energy;
        trial_cost
    }
}

impl<const BITS: usize, const WORDS: usize> Learner for Run<'_, BITS, WORDS> {
    type Error = Infallible;

    fn follow(&mut self, steps: &[Step]) -> Result<Status, Infallible> {
        for &Step { temp, sweeps } in steps {
            for _ in 0..sweeps {
                if self.stops(temp) {
                    break;
                }
                dispatch!(Level::new(), _simd => for unit in 0..self.hidden.len() {
                    self.visit_row(unit, temp);
                });
            }
        }
        Ok(self.status)
    }

    fn values(&mut self) -> Result<Vec<i32>, Infallible> {
        Ok(self.values.clone())
    }
}
