//! A Markov chain that goes from one valid assignment to another.
//!
//! A move changes one variable, or two of one row, and then repairs the rows that this broke, each time by another
//! variable. So it crosses equalities and one-hot rows, and only the energies at its two ends count. Its reverse
//! changes the same variables back, with the repairs in the same order, which mirrors every sum of a linear equality,
//! or in the opposite order, which goes back round a cycle of implications. Barker's rule, with the odds of proposing
//! the move and its reverse, keeps the Boltzmann distribution exact.

use super::factors::{nth_value, span, stride};
use super::state::{Repair, State, Window};
use lehr_engine::Random;
use lehr_problems::encodings::{Problem, Values};

/// One move in so many begins with two variables, which lets them trade places under an inequality.
const MOVES_A_PAIR: usize = 4;
/// One move in so many has a reverse whose repairs are in the opposite order.
const MOVES_AN_OPPOSITE: usize = 3;
/// A move may make `k` repairs with the chance `1 / (1 + k / USUAL_REPAIRS)`, so long ones are possible and cheap.
const USUAL_REPAIRS: f64 = 3.0;

/// One part of a move.
#[derive(Clone, Copy)]
struct Change {
    variable: usize,
    from: i32,
    to: i32,
    is_repair: bool,
}

pub struct Walker<'a> {
    state: State<'a>,
    /// The move that is being tried.
    changes: Vec<Change>,
    /// The place of each variable in `changes`, or else `usize::MAX`.
    places: Vec<usize>,
    repairs: Vec<Repair>,
}

impl<'a> Walker<'a> {
    /// The state has to be valid.
    pub fn new(state: State<'a>) -> Self {
        let places = vec![usize::MAX; state.values.len()];
        Self { state, changes: Vec::new(), places, repairs: Vec::new() }
    }

    pub fn values(&self) -> &[i32] {
        &self.state.values
    }

    pub fn energy(&self) -> f64 {
        self.state.factors.energy(self.values())
    }

    /// Each free variable begins a move, and an integer one for each of its binary digits. `beta` is 1 / T.
    pub fn sweep(&mut self, beta: f64, random: &mut Random) {
        let factors = self.state.factors;
        for (place, &variable) in factors.free.iter().enumerate() {
            if factors.is_permutation {
                self.propose_exchange(place, random);
                self.settle(Some(1.0), beta, random);
                continue;
            }
            for _ in 0..digits(factors.domains[variable]) {
                let chance = self.propose(variable, random);
                self.settle(chance, beta, random);
            }
        }
    }

    fn make(&mut self, variable: usize, to: i32, is_repair: bool) {
        self.places[variable] = self.changes.len();
        self.changes.push(Change { variable, from: self.state.values[variable], to, is_repair });
        self.state.set(variable, to);
    }

    /// Exchanges the values of two free variables. In a tour, half of the moves reverse all between them as well.
    fn propose_exchange(&mut self, place: usize, random: &mut Random) {
        let factors = self.state.factors;
        let other = random.below(factors.free.len());
        let stretch = &factors.free[place.min(other)..=place.max(other)];
        let reverses = matches!(factors.problem, Problem::Tour(_)) && random.coin();
        let pairs = if reverses { stretch.len() } else { stretch.len().min(2) } / 2;
        for (&one, &other) in stretch.iter().zip(stretch.iter().rev()).take(pairs) {
            let value = self.state.values[one];
            self.make(one, self.state.values[other], false);
            self.make(other, value, false);
        }
    }

    /// Makes a move, and returns the chance with which its repairs were chosen. None if it does not end valid.
    fn propose(&mut self, variable: usize, random: &mut Random) -> Option<f64> {
        let factors = self.state.factors;
        let size = random_size(factors.domains[variable], random);
        self.shift(variable, size, random)?;
        let entries = &factors.entries[variable];
        if !entries.is_empty() && random.below(MOVES_A_PAIR) == 0 {
            let others = &factors.rows[entries[random.below(entries.len())].row].variables;
            let other = others[random.below(others.len())];
            if other != variable {
                let size = if random.coin() { size } else { random_size(factors.domains[other], random) };
                self.shift(other, size, random)?;
            }
        }
        let mut chance = 1.0;
        if self.state.broken_rows() > 0 {
            for _ in 0..(USUAL_REPAIRS / (1.0 - random.uniform()) - USUAL_REPAIRS) as usize {
                chance *= self.repair(random)?;
                if self.state.broken_rows() == 0 {
                    break;
                }
            }
        }
        (self.state.broken_rows() == 0).then_some(chance)
    }

    /// Moves an integer up or down by `size`, and any other variable to another value. None if that is out of range.
    fn shift(&mut self, variable: usize, size: i64, random: &mut Random) -> Option<()> {
        let domain = self.state.factors.domains[variable];
        let last = span(domain);
        let from = (i64::from(self.state.values[variable]) - i64::from(domain.lowest())) / stride(domain);
        let to = match domain {
            _ if last == 1 => 1 - from,
            Values::OneOf(_) => (from + 1 + random.below(last as usize) as i64) % (last + 1),
            _ if random.coin() => from + size,
            _ => from - size,
        };
        (0..=last).contains(&to).then(|| self.make(variable, nth_value(domain, to), false))
    }

    /// Makes a random repair, and returns its chance as [`Self::chance_of_undoing`] counts it. None if its window has none.
    fn repair(&mut self, random: &mut Random) -> Option<f64> {
        let window = self.state.random_window(random);
        let all_odds = self.list_repairs(window, self.changes.len());
        let mut ticket = random.below(all_odds);
        let chosen = *self.repairs.iter().find(|repair| {
            let wins = ticket < repair.odds;
            ticket = ticket.saturating_sub(repair.odds);
            wins
        })?;
        let chance = self.state.window_odds(window, chosen.variable) * chosen.odds as f64 / all_odds as f64;
        self.make(chosen.variable, chosen.to, true);
        Some(chance)
    }

    /// Lists the repairs that the change at a place of the move could be, and returns the sum of their odds.
    fn list_repairs(&mut self, window: Window, place: usize) -> usize {
        self.state.list_repairs(window, |variable| self.places[variable] >= place, &mut self.repairs);
        self.repairs.iter().map(|repair| repair.odds).sum()
    }

    /// The chance that the reverse move would now take back the change at a place, estimated without bias from one
    /// random window that holds its variable.
    fn chance_of_undoing(&mut self, place: usize, random: &mut Random) -> f64 {
        let Change { variable, from, is_repair, .. } = self.changes[place];
        if !is_repair {
            return 1.0;
        }
        let Some(window) = self.state.random_window_with(variable, random) else { return 0.0 };
        let all_odds = self.list_repairs(window, place) as f64;
        let undoing = self.repairs.iter().find(|repair| repair.variable == variable && repair.to == from);
        undoing.map_or(0.0, |repair| self.state.window_odds(window, variable) * repair.odds as f64 / all_odds)
    }

    /// Takes the move back along its reverse, and makes it again if it is accepted. `chance` is that of the move.
    fn settle(&mut self, chance: Option<f64>, beta: f64, random: &mut Random) {
        let mut odds = chance.map_or(0.0, f64::recip);
        let first_repair = self.changes.partition_point(|change| !change.is_repair);
        if odds > 0.0 && self.changes.len() > first_repair + 1 && random.below(MOVES_AN_OPPOSITE) == 0 {
            self.changes[first_repair..].reverse();
            self.changes.iter().enumerate().for_each(|(place, change)| self.places[change.variable] = place);
        }
        let mut cost = 0.0;
        for place in 0..self.changes.len() {
            let Change { variable, from, .. } = self.changes[place];
            if odds > 0.0 {
                odds *= self.chance_of_undoing(place, random);
                cost -= self.state.factors.energy_change(&self.state.values, variable, from);
            }
            self.state.set(variable, from);
        }
        let accepted = odds > 0.0 && random.uniform() < 1.0 / (1.0 + 1.0 / (odds * weight(beta, cost)));
        for change in self.changes.drain(..) {
            self.places[change.variable] = usize::MAX;
            if accepted {
                self.state.set(change.variable, change.to);
            }
        }
    }
}

/// The Boltzmann weight of an energy. That of 0 is 1 even at a temperature of 0.
pub fn weight(beta: f64, energy: f64) -> f64 {
    if energy == 0.0 { 1.0 } else { libm::exp(-beta * energy) }
}

fn digits(domain: Values) -> usize {
    span(domain).ilog2() as usize + 1
}

/// The size of a shift. Each number of binary digits is as likely, so a wide range is crossed and also searched.
fn random_size(domain: Values, random: &mut Random) -> i64 {
    match digits(domain) {
        1 => 1,
        digits => {
            let least = 1 << random.below(digits);
            (least + random.below(least)) as i64
        }
    }
}
