//! The smallest changes that keep every choice, permutation, integer and product whole.

use super::state::State;
use super::tables::{Entry, Role};
use crate::random::Random;

/// A move is one step, and then steps that mend the rows that it broke.
#[derive(Clone, Copy)]
pub enum Step {
    Flip(u32),
    /// The first unit turns off, and the second on.
    Replace([u32; 2]),
    /// The first two cells of a permutation turn off, and the last two on.
    Swap([u32; 4]),
    /// An integer takes a value.
    Set(u32, u64),
    /// All factors of a product come to hold.
    Complete(u32),
}

impl State<'_> {
    /// The step with which a unit begins its move, if it has one.
    #[inline(always)]
    pub fn first_step(&self, unit: u32, random: &mut Random) -> Option<Step> {
        match self.tables.roles[unit as usize] {
            Role::Free => Some(Step::Flip(unit)),
            Role::Digit(integer) => {
                let amount = self.tables.integers[integer as usize].place_value(unit) as i64;
                self.add(integer, if random.coin() { amount } else { -amount })
            }
            _ if self.on[unit as usize] => None,
            _ => self.turn_on(unit),
        }
    }

    /// A step that moves the sum of an entry's row by `wanted`, or at least that way.
    #[inline]
    pub fn mending_step(&self, entry: &Entry, wanted: f64, random: &mut Random) -> Option<Step> {
        let tables = self.tables;
        let unit = entry.unit;
        match tables.roles[unit as usize] {
            _ if self.moved[unit as usize] => None,
            Role::Digit(integer) => {
                let place_value = tables.integers[integer as usize].place_value(unit) as f64;
                let amount = wanted * place_value / entry.coefficient;
                let size = if random.coin() { amount.abs().ceil() } else { amount.abs().floor().max(1.0) };
                self.add(integer, size.copysign(amount) as i64)
            }
            Role::Product(product) if self.on[unit as usize] => {
                let factors = &tables.products[product as usize].factors;
                self.toggle(factors[random.below(factors.len())].unit, random)
            }
            Role::Product(product) => {
                let mut failing = self.failing_factors(product);
                match (failing.next()?, failing.clone().next()) {
                    (only, None) => self.toggle(only, random),
                    _ => self
                        .failing_factors(product)
                        .all(|unit| self.is_free(unit))
                        .then_some(Step::Complete(product)),
                }
            }
            _ => self.toggle(unit, random),
        }
    }

    fn is_free(&self, unit: u32) -> bool {
        self.tables.roles[unit as usize] == Role::Free && !self.moved[unit as usize]
    }

    fn failing_factors(&self, product: u32) -> impl Iterator<Item = u32> + Clone {
        let factors = self.tables.products[product as usize].factors.iter();
        factors.filter(|factor| self.on[factor.unit as usize] == factor.negated).map(|factor| factor.unit)
    }

    /// A step that flips this unit, and none that the trial has flipped.
    #[inline]
    fn toggle(&self, unit: u32, random: &mut Random) -> Option<Step> {
        let tables = self.tables;
        let step = match tables.roles[unit as usize] {
            Role::Free => Step::Flip(unit),
            _ if !self.on[unit as usize] => self.turn_on(unit)?,
            Role::Choice { choice, .. } => {
                let members = &tables.choices[choice as usize];
                // To take the place that the trial's first step left is a swap, which keeps loads level.
                let place = match self.flips.first().map(|flip| tables.roles[flip.0 as usize]) {
                    Some(Role::Choice { place, .. }) if random.below(4) > 0 => place as usize,
                    _ => random.below(members.len()),
                };
                Step::Replace([unit, *members.get(place).filter(|&&other| other != unit)?])
            }
            Role::Cell { permutation, row, .. } => {
                let grid = &tables.permutations[permutation as usize];
                let other = grid.cells[row as usize * grid.size + random.below(grid.size)];
                self.turn_on(Some(other).filter(|&other| other != unit)?)?
            }
            _ => return None,
        };
        let untouched = |units: &[u32]| units.iter().all(|&unit| !self.moved[unit as usize]);
        match step {
            Step::Replace(units) => untouched(&units),
            Step::Swap(units) => untouched(&units),
            _ => untouched(&[unit]),
        }
        .then_some(step)
    }

    /// For a unit of a choice or a permutation that is off.
    #[inline(always)]
    fn turn_on(&self, unit: u32) -> Option<Step> {
        match self.tables.roles[unit as usize] {
            Role::Choice { choice, .. } => Some(Step::Replace([self.chosen[choice as usize], unit])),
            Role::Cell { permutation, row, column } => {
                let grid = &self.tables.permutations[permutation as usize];
                let [column_of, row_of] = &self.matches[permutation as usize];
                let old_column = column_of[row as usize];
                let old_row = row_of[column as usize];
                let cell = |row: u32, column: u32| grid.cells[row as usize * grid.size + column as usize];
                Some(Step::Swap([
                    cell(row, old_column),
                    cell(old_row, column),
                    unit,
                    cell(old_row, old_column),
                ]))
            }
            _ => None,
        }
    }

    /// Stops at the integer's bounds.
    fn add(&self, index: u32, amount: i64) -> Option<Step> {
        let integer = self.tables.integers[index as usize];
        let old = integer.value(&self.on);
        let new = old.saturating_add_signed(amount).min(integer.span);
        (new != old && integer.units().all(|unit| !self.moved[unit as usize]))
            .then_some(Step::Set(index, new))
    }

    /// Adds a step to the trial.
    #[inline]
    pub fn take(&mut self, step: Step) {
        match step {
            Step::Flip(unit) => self.flip(unit),
            Step::Replace(units) => units.into_iter().for_each(|unit| self.flip(unit)),
            Step::Swap(units) => units.into_iter().for_each(|unit| self.flip(unit)),
            Step::Set(integer, value) => {
                for (unit, on) in self.tables.integers[integer as usize].digits(value) {
                    if self.on[unit as usize] != on {
                        self.flip(unit);
                    }
                }
            }
            Step::Complete(product) => {
                for factor in &self.tables.products[product as usize].factors {
                    if self.on[factor.unit as usize] == factor.negated {
                        self.flip(factor.unit);
                    }
                }
            }
        }
    }

    /// What a step would add to the trial's cost.
    #[inline]
    pub fn cost_of(&mut self, step: Step) -> f64 {
        if let Step::Flip(unit) = step
            && self.tables.products_of(unit).is_empty()
        {
            return self.cost_of_flip(unit);
        }
        let before = self.trial;
        self.take(step);
        let cost = self.trial.cost() - before.cost();
        self.undo(before);
        cost
    }

    /// The change in energy of a first step, from the gaps alone. It is the whole cost if there are no other
    /// rows, no products and no links between rivals.
    #[inline(always)]
    pub fn plain_cost(&self, step: Step) -> Option<i64> {
        let gap = |unit: u32| self.gaps[unit as usize];
        let weight = |one, other| self.tables.weights.between(self.network, one, other);
        match step {
            Step::Replace([off, on]) => Some(gap(off) - gap(on)),
            Step::Swap([a, b, c, d]) => {
                Some(gap(a) + gap(b) - gap(c) - gap(d) - 2 * (weight(a, b) + weight(c, d)))
            }
            _ => None,
        }
    }
}
