//! The best state that a run has seen: the fewest broken rows, and then the lowest energy.

use super::state::State;

pub struct Best {
    pub on: Vec<bool>,
    pub broken: i64,
    energy: i64,
    /// The units that have flipped since, each once, so that a record costs no more than the moves to it.
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Best {
    pub fn new(state: &State) -> Self {
        let on = state.on.clone();
        let is_stale = vec![false; state.on.len()];
        Self { on, broken: state.broken, energy: state.energy, stale: Vec::new(), is_stale }
    }

    /// Whether the state on trial breaks no row and is better than any so far.
    #[inline]
    pub fn is_beaten_by_trial(&self, state: &State) -> bool {
        state.broken + state.trial.broken == 0
            && (self.broken > 0 || state.energy + state.trial.energy < self.energy)
    }

    /// Keeps the state's trial, and notes a record.
    pub fn commit(&mut self, state: &mut State) {
        for &(unit, _) in &state.flips {
            if !std::mem::replace(&mut self.is_stale[unit as usize], true) {
                self.stale.push(unit);
            }
        }
        state.commit();
        if (state.broken, state.energy) < (self.broken, self.energy) {
            self.broken = state.broken;
            self.energy = state.energy;
            for unit in self.stale.drain(..).map(|unit| unit as usize) {
                self.on[unit] = state.on[unit];
                self.is_stale[unit] = false;
            }
        }
    }
}
