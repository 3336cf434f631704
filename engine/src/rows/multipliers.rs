//! The price of each row's violation, which rises while the row is broken and falls while it holds.
//!
//! Good states lie on the edge of the feasible ones, and prices that swing keep the search crossing that edge.

use super::state::State;

/// A multiplier stays within these factors of its first value.
const FLOOR: f64 = 1e-4;
const CEILING: f64 = 1e12;
/// The least share by which a broken row's multiplier grows in a sweep.
const SLOWEST_RATE: f64 = 0.2;
/// The largest share by which a multiplier shrinks in a sweep.
const FASTEST_DECAY: f64 = 0.3;
/// A row has trapped its run once it has been broken for so many sweeps, and one more for each unit.
const TRAPPED_SWEEPS: usize = 64;

pub struct Multipliers {
    first: Vec<f64>,
    rate: f64,
    /// The sweeps in a row that have ended with no row broken.
    feasible_sweeps: f64,
    /// For each row, the sweeps that have ended since it last held or the run was last trapped.
    broken_sweeps: Vec<usize>,
}

impl Multipliers {
    /// At first, a unit that breaks a row pays about as much as it can gain.
    pub fn new(state: &mut State, sweeps: u64) -> Self {
        let least_gain = state.typical_gap() / 8.0;
        let first = state.tables.rows.iter().map(|row| {
            let gain = |term: &(u32, i64)| state.gaps[term.0 as usize].abs() as f64 + least_gain;
            let size: f64 = row.terms.iter().map(|term| term.1.abs() as f64).sum();
            row.terms.iter().map(gain).sum::<f64>() / size
        });
        let first: Vec<_> = first.collect();
        state.rows.iter_mut().zip(&first).for_each(|(row, &first)| row.multiplier = first);
        // A short run has to find its prices sooner.
        let rate = (3.0 / (sweeps as f64).sqrt()).clamp(SLOWEST_RATE, 1.0);
        Self { broken_sweeps: vec![0; first.len()], first, rate, feasible_sweeps: 0.0 }
    }

    /// After each sweep: whether a row has stayed broken for so long that no price will mend it, because every move
    /// breaks it further.
    pub fn is_trapped(&mut self, state: &State) -> bool {
        let mut longest = 0;
        for (row, sweeps) in state.rows.iter().zip(&mut self.broken_sweeps) {
            *sweeps = if row.violation(0.0) > 0.0 { *sweeps + 1 } else { 0 };
            longest = longest.max(*sweeps);
        }
        let is_trapped = longest >= TRAPPED_SWEEPS + state.network.units();
        if is_trapped {
            self.broken_sweeps.fill(0);
        }
        is_trapped
    }

    /// After each sweep.
    pub fn adapt(&mut self, state: &mut State) {
        self.feasible_sweeps = if state.broken == 0 { self.feasible_sweeps + 1.0 } else { 0.0 };
        let decay = match state.broken {
            0 => self.rate * (2.0 + self.feasible_sweeps) / 4.0,
            // All that hold give up about as much as one broken row gains, so prices shift to the rows that bind.
            _ => self.rate * (1.0 / state.rows.len() as f64).min(FASTEST_DECAY),
        };
        self.scale(state, 1.0 + self.rate, 1.0 / (1.0 + decay.min(FASTEST_DECAY)));
    }

    /// Multiplies the prices of the broken rows by one factor, and the others by another.
    pub fn scale(&self, state: &mut State, broken: f64, holding: f64) {
        for (row, first) in state.rows.iter_mut().zip(&self.first) {
            let factor = if row.violation(0.0) > 0.0 { broken } else { holding };
            row.multiplier = (row.multiplier * factor).max(FLOOR * first).min(CEILING * first);
        }
    }
}
