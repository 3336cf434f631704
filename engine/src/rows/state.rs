//! The state of a run, and the flips of a move that is on trial.
//!
//! A trial changes units and the sums of rows at once. Gaps, which cost far more, wait until it is kept.

use super::pools::Pools;
use super::tables::{Role, Tables};
use lehr_model::network::Network;

/// What a step of room in an inequality is worth, as a share of what a step of violation costs. Without it,
/// anything that fits would count as free, and a knapsack would fill up with poor items.
const WORTH_OF_ROOM: f64 = 0.5;

/// A row's running sum and its bounds, which are whole numbers, and its prices.
#[derive(Clone, Copy)]
pub struct RowSum {
    pub sum: f64,
    pub least: f64,
    pub most: f64,
    /// What each step of violation costs.
    pub multiplier: f64,
    /// What each step of the sum costs, broken or not, as a share of the multiplier.
    slope: f64,
}

impl RowSum {
    /// The violation that the row would have if its sum changed by so much.
    #[inline]
    pub fn violation(&self, change: f64) -> f64 {
        let larger = |one: f64, other: f64| if one > other { one } else { other };
        larger(larger(self.least - (self.sum + change), self.sum + change - self.most), 0.0)
    }
}

/// How far a trial has come.
#[derive(Clone, Copy, Default)]
pub struct Trial {
    flips: usize,
    worsened: usize,
    /// The changes in the energy, in the price of violations, and in the number of broken rows.
    pub energy: i64,
    pub penalty: f64,
    pub broken: i64,
}

impl Trial {
    #[inline]
    pub fn cost(&self) -> f64 {
        self.energy as f64 + self.penalty
    }
}

pub struct State<'a> {
    pub network: &'a Network,
    pub tables: &'a Tables,
    pub on: Vec<bool>,
    pub gaps: Vec<i64>,
    pub rows: Vec<RowSum>,
    pub pools: Pools,
    /// The factors of each product that do not hold.
    failing: Vec<u32>,
    /// The unit that is on in each choice.
    pub chosen: Vec<u32>,
    /// For each permutation, the column of each row and the row of each column.
    pub matches: Vec<[Vec<u32>; 2]>,
    /// Since the start, in steps of a gap.
    pub energy: i64,
    pub broken: i64,
    pub trial: Trial,
    /// The trial's flips, each with the state that it gave.
    pub flips: Vec<(u32, bool)>,
    /// Rows whose violation a flip of the trial raised.
    pub worsened: Vec<u32>,
    /// Whether the trial has flipped each unit.
    pub moved: Vec<bool>,
    /// The entries of rows that trials have read.
    pub work: usize,
    /// The links along which kept flips have changed gaps.
    pub links_followed: usize,
    room_priced: bool,
}

impl<'a> State<'a> {
    pub fn new(network: &'a Network, tables: &'a Tables, on: Vec<bool>) -> Self {
        let pull =
            |(other, weight): (usize, i32)| if on[other] { i64::from(weight) } else { -i64::from(weight) };
        let gap = |unit| network.field(unit) + network.links(unit).map(pull).sum::<i64>();
        let rows = tables.rows.iter().map(|row| {
            let sum: i64 = row.terms.iter().filter(|term| on[term.0 as usize]).map(|term| term.1).sum();
            let (least, most) = (row.least as f64, row.most as f64);
            RowSum { sum: sum as f64, least, most, multiplier: 0.0, slope: 0.0 }
        });
        let rows: Vec<_> = rows.collect();
        let failing = tables.products.iter().map(|product| {
            product.factors.iter().filter(|factor| on[factor.unit as usize] == factor.negated).count() as u32
        });
        let mut state = Self {
            network,
            tables,
            gaps: (0..on.len()).map(gap).collect(),
            broken: rows.iter().filter(|row| row.violation(0.0) > 0.0).count() as i64,
            rows,
            pools: Pools::new(tables, &on),
            failing: failing.collect(),
            chosen: vec![0; tables.choices.len()],
            matches: tables
                .permutations
                .iter()
                .map(|grid| [vec![0; grid.size], vec![0; grid.size]])
                .collect(),
            energy: 0,
            trial: Trial::default(),
            flips: Vec::new(),
            worsened: Vec::new(),
            moved: vec![false; on.len()],
            work: 0,
            links_followed: 0,
            room_priced: false,
            on,
        };
        for unit in 0..state.on.len() as u32 {
            state.note_choice(unit);
        }
        state
    }

    /// Begins or ceases to reward room in the inequalities of more than two units.
    pub fn price_room(&mut self, priced: bool) {
        if std::mem::replace(&mut self.room_priced, priced) == priced {
            return;
        }
        for (sum, row) in self.rows.iter_mut().zip(&self.tables.rows).filter(|(_, row)| row.terms.len() > 2) {
            let [lowest, highest] = row.reach();
            let side = f64::from(row.most < highest) - f64::from(row.least > lowest);
            sum.slope = if priced { WORTH_OF_ROOM * side } else { 0.0 };
        }
    }

    /// The mean size of a gap, and at least 1.
    pub fn typical_gap(&self) -> f64 {
        (self.gaps.iter().map(|gap| gap.abs() as f64).sum::<f64>() / self.gaps.len() as f64).max(1.0)
    }

    /// What flipping a unit would add to the energy, after the trial's flips.
    #[inline]
    fn energy_of_flip(&self, unit: u32) -> i64 {
        let mut gap = self.gaps[unit as usize];
        if self.network.degree(unit as usize) > 0 {
            for &(other, on) in &self.flips {
                gap += self.tables.weights.between(self.network, other, unit) * if on { 2 } else { -2 };
            }
        }
        if self.on[unit as usize] { gap } else { -gap }
    }

    /// What flipping a unit that no other follows would add to the trial's cost.
    #[inline]
    pub fn cost_of_flip(&mut self, unit: u32) -> f64 {
        let sign = if self.on[unit as usize] { -1.0 } else { 1.0 };
        let entries = self.tables.entries_of(unit);
        self.work += entries.len();
        entries.iter().fold(self.energy_of_flip(unit) as f64, |cost, entry| {
            let row = &self.rows[entry.row as usize];
            let change = sign * entry.coefficient;
            cost + row.multiplier * (row.violation(change) - row.violation(0.0) + row.slope * change)
        })
    }

    /// Adds a flip to the trial, and those of the products that follow it.
    #[inline]
    pub fn flip(&mut self, unit: u32) {
        self.flip_alone(unit);
        let on = self.on[unit as usize];
        for &(product, negated) in self.tables.products_of(unit) {
            let failing = &mut self.failing[product as usize];
            let before = *failing;
            *failing = if on == negated { before + 1 } else { before - 1 };
            self.work += 1;
            if before == 0 || *failing == 0 {
                self.flip_alone(self.tables.products[product as usize].unit);
            }
        }
    }

    #[inline]
    fn flip_alone(&mut self, unit: u32) {
        self.trial.energy += self.energy_of_flip(unit);
        let on = !self.on[unit as usize];
        let entries = self.tables.entries_of(unit);
        self.on[unit as usize] = on;
        self.moved[unit as usize] = true;
        self.flips.push((unit, on));
        self.work += entries.len() + 1;
        let sign = if on { 1.0 } else { -1.0 };
        let mut trial = self.trial;
        if self.worsened.len() < trial.worsened + entries.len() {
            self.worsened.resize(trial.worsened + entries.len(), 0);
        }
        for entry in entries {
            let row = &mut self.rows[entry.row as usize];
            let before = row.violation(0.0);
            row.sum += sign * entry.coefficient;
            let after = row.violation(0.0);
            trial.penalty += row.multiplier * (after - before + row.slope * sign * entry.coefficient);
            trial.broken += i64::from(after > 0.0) - i64::from(before > 0.0);
            self.worsened[trial.worsened] = entry.row;
            trial.worsened += usize::from(after > before);
        }
        self.trial = Trial { flips: self.flips.len(), ..trial };
    }

    /// The rows that the trial made worse and has not mended.
    #[inline]
    pub fn unmended(&self) -> impl Iterator<Item = usize> + Clone {
        let worsened = self.worsened[..self.trial.worsened].iter().map(|&row| row as usize);
        worsened.filter(|&row| self.rows[row].violation(0.0) > 0.0)
    }

    /// Takes the trial back to an earlier point.
    #[inline]
    pub fn undo(&mut self, earlier: Trial) {
        for (unit, on) in self.flips.drain(earlier.flips..).rev() {
            self.on[unit as usize] = !on;
            self.moved[unit as usize] = false;
            let sign = if on { 1.0 } else { -1.0 };
            for entry in self.tables.entries_of(unit) {
                self.rows[entry.row as usize].sum -= sign * entry.coefficient;
            }
            for &(product, negated) in self.tables.products_of(unit) {
                let failing = &mut self.failing[product as usize];
                *failing = if on == negated { *failing - 1 } else { *failing + 1 };
            }
        }
        self.trial = earlier;
    }

    /// Keeps the trial.
    pub fn commit(&mut self) {
        let tables = self.tables;
        while let Some((unit, on)) = self.flips.pop() {
            self.moved[unit as usize] = false;
            self.links_followed += self.network.degree(unit as usize);
            tables.weights.spread(self.network, unit as usize, on, &mut self.gaps);
            tables
                .entry_range(unit)
                .for_each(|entry| self.pools.cross(entry, tables.entries[entry].row as usize));
            self.note_choice(unit);
        }
        let trial = std::mem::take(&mut self.trial);
        self.energy += trial.energy;
        self.broken += trial.broken;
    }

    fn note_choice(&mut self, unit: u32) {
        match self.tables.roles[unit as usize] {
            _ if !self.on[unit as usize] => {}
            Role::Choice { choice, .. } => self.chosen[choice as usize] = unit,
            Role::Cell { permutation, row, column } => {
                let [column_of, row_of] = &mut self.matches[permutation as usize];
                column_of[row as usize] = column;
                row_of[column as usize] = row;
            }
            _ => {}
        }
    }
}
