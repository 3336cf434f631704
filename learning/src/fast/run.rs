//! One fast run.
//!
//! A move stays within the row of one hidden unit. So while a sweep is in that row, each pattern has just two
//! outcomes, one for each state of the unit, and a move only has to find out which it is.

use super::Fast;
use super::planes::{Shortfall, Signs};
use crate::dice::Dice;
use crate::heat::{Heat, Step};
use crate::layout::Role;
use crate::learner::{Learner, Standing};
use crate::lesson::{LARGEST_MOVE, Lesson, WRONG};
use std::convert::Infallible;
use std::mem::swap;

/// The patterns of a word that the output gets wrong, and those in which it ties: with the unit off, and on.
#[derive(Clone, Copy, Default)]
struct Outcomes {
    wrong: [u64; 2],
    ties: [u64; 2],
}

pub struct Run<'a, const BITS: usize> {
    fast: &'a Fast<'a>,
    dice: Dice,
    values: Vec<i32>,
    standing: Standing,
    ended: bool,
    /// By unit, then by word. The last unit is never on, so that its output weight is the output threshold.
    hidden: Vec<Vec<Shortfall<BITS>>>,
    /// Within a row, it leaves that row's unit out.
    output: Vec<Shortfall<BITS>>,
    outcomes: Vec<Outcomes>,
    trial_hidden: Vec<Shortfall<BITS>>,
    trial_outcomes: Vec<Outcomes>,
}

impl<'a, const BITS: usize> Run<'a, BITS> {
    pub fn new(fast: &'a Fast, seed: u64, run: u32) -> Self {
        let Lesson { layout, .. } = fast.lesson;
        let (zeros, outcomes) =
            (vec![Shortfall::ZERO; fast.targets.len()], vec![Outcomes::default(); fast.targets.len()]);
        let values = vec![0; layout.values()];
        Self {
            fast,
            dice: Dice::new(seed, run),
            standing: Standing { energy: fast.lesson.energy(&values), presentations: 0 },
            ended: false,
            values,
            hidden: vec![zeros.clone(); layout.hidden + 1],
            output: zeros.clone(),
            trial_hidden: zeros,
            trial_outcomes: outcomes.clone(),
            outcomes,
        }
    }

    fn stops(&mut self, heat: Heat) -> bool {
        self.ended |=
            self.standing.energy == 0 && self.fast.lesson.rules.stop_at_zero && heat != Heat::SCATTER;
        self.ended
    }

    fn visit_row(&mut self, unit: usize, heat: Heat) {
        let Lesson { layout, .. } = self.fast.lesson;
        let output_weight = unit * layout.row() + layout.places(unit) - 1;
        self.add_to_output(unit, -self.values[output_weight]);
        self.foresee(self.values[output_weight]);
        swap(&mut self.outcomes, &mut self.trial_outcomes);
        let mut cost = self.cost(&self.hidden[unit], &self.outcomes);
        for place in 0..layout.places(unit) {
            if self.stops(heat) {
                break;
            }
            self.standing.presentations += u64::from(heat != Heat::SCATTER);
            cost = self.present(unit, place, heat, cost);
        }
        self.add_to_output(unit, self.values[output_weight]);
    }

    fn add_to_output(&mut self, unit: usize, weight: i32) {
        for (output, hidden) in self.output.iter_mut().zip(&self.hidden[unit]) {
            *output = output.weighing(Signs::of(hidden.fires()), weight);
        }
    }

    /// Works out the trial outcomes of an output weight.
    fn foresee(&mut self, weight: i32) {
        for ((outcomes, rest), target) in
            self.trial_outcomes.iter_mut().zip(&self.output).zip(&self.fast.targets)
        {
            for (state, set) in [0, u64::MAX].into_iter().enumerate() {
                let output = rest.weighing(Signs::of(set), weight);
                outcomes.wrong[state] = (output.fires() & target.minus) | (!output.fires() & target.plus);
                outcomes.ties[state] = output.ties();
            }
        }
    }

    /// The part of the energy that wrong answers, and ties of this unit and of the output, make up.
    #[inline(always)]
    fn cost(&self, hidden: &[Shortfall<BITS>], outcomes: &[Outcomes]) -> u64 {
        let choose =
            |sums: &Shortfall<BITS>, [off, on]: [u64; 2]| (sums.fires() & on) | (!sums.fires() & off);
        let words = hidden.iter().zip(outcomes);
        let wrong: u32 =
            words.clone().map(|(sums, outcomes)| choose(sums, outcomes.wrong).count_ones()).sum();
        let ties_in = |((sums, outcomes), target): ((&Shortfall<BITS>, &Outcomes), &Signs)| {
            let real = target.plus | target.minus;
            u64::from((sums.ties() & real).count_ones() + (choose(sums, outcomes.ties) & real).count_ones())
        };
        let fine = match self.fast.lesson.rules.tie_penalty {
            0 => 0,
            penalty => u64::from(penalty) * words.zip(&self.fast.targets).map(ties_in).sum::<u64>(),
        };
        WRONG * u64::from(wrong) + fine
    }

    /// Makes one move, given the row's cost before it, and returns the cost after it.
    #[inline(always)]
    fn present(&mut self, unit: usize, mut place: usize, heat: Heat, cost: u64) -> u64 {
        let Lesson { layout, rules, .. } = self.fast.lesson;
        let size = if heat == Heat::SCATTER || unit == layout.hidden { 1 } else { rules.move_size as usize };
        let (mut undo, mut changes) = ([(0, 0); LARGEST_MOVE as usize], 0);
        let (mut new_hidden, mut new_outcomes, mut more_weights) = (false, false, 0);
        loop {
            let (index, role) = (unit * layout.row() + place, layout.role(unit, place));
            let old = self.values[index];
            let new = self.dice.value(layout.span(role), old, heat);
            (self.values[index], undo[changes]) = (new, (index, old));
            changes += 1;
            if role.is_weight() {
                more_weights += i64::from(new != 0) - i64::from(old != 0);
            }
            if matches!(role, Role::InputWeight | Role::Threshold) {
                let words =
                    self.trial_hidden.iter_mut().zip(&self.hidden[unit]).zip(&self.fast.columns[place]);
                for ((trial, kept), &input) in words {
                    *trial = if new_hidden { *trial } else { *kept }.weighing(input, new - old);
                }
                new_hidden = true;
            } else {
                self.foresee(new);
                new_outcomes = true;
            }
            match (changes < size).then(|| self.dice.companion(layout.row(), place)).flatten() {
                Some(companion) => place = companion,
                None => break,
            }
        }
        let trial_cost = self.cost(
            if new_hidden { &self.trial_hidden } else { &self.hidden[unit] },
            if new_outcomes { &self.trial_outcomes } else { &self.outcomes },
        );
        let rise = trial_cost as i64 - cost as i64 + more_weights * i64::from(rules.weight_cost);
        let energy = self.standing.energy.wrapping_add_signed(rise);
        if !self.dice.accepts(self.standing.energy, energy, heat) {
            undo[..changes].iter().rev().for_each(|&(index, old)| self.values[index] = old);
            return cost;
        }
        if new_hidden {
            swap(&mut self.hidden[unit], &mut self.trial_hidden);
        }
        if new_outcomes {
            swap(&mut self.outcomes, &mut self.trial_outcomes);
        }
        self.standing.energy = energy;
        trial_cost
    }
}

impl<const BITS: usize> Learner for Run<'_, BITS> {
    type Error = Infallible;

    fn follow(&mut self, steps: &[Step]) -> Result<Standing, Infallible> {
        for &Step { heat, sweeps } in steps {
            for _ in 0..sweeps {
                if self.stops(heat) {
                    break;
                }
                (0..self.hidden.len()).for_each(|unit| self.visit_row(unit, heat));
            }
        }
        Ok(self.standing)
    }

    fn values(&mut self) -> Result<Vec<i32>, Infallible> {
        Ok(self.values.clone())
    }
}
