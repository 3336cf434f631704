//! What travels down the pipeline with each slot.

use lehr_netlist::prelude::*;

/// The bits that describe a slot, which are the turn sequencer's outputs of the same names.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    BeginsTurn,
    BeginsPass,
    Wipes,
    Clears,
    Gathers,
    Probes,
    DrawsCoins,
    HasOwnCoins,
    Scores,
}

impl Mark {
    pub const COUNT: usize = Self::Scores as usize + 1;

    /// This bit of the slot that is at a stage from 1 on.
    pub fn at(self, slots: &[Register], stage: usize) -> Tap {
        Tap::from(&slots[stage - 1].q).slice(self as usize, 1)
    }
}
