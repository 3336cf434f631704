//! The flags of an operation that only a core with generations has.

use lehr_netlist::prelude::*;

/// Tells the tiles to cross or to keep, in the cycle of the operation that the row access makes of the same request.
#[circuit]
pub struct BreedingFlags {
    pub clock: Signal<In, Clock>,
    /// Asks for the lanes in which a word differs from their partners'.
    pub align: Signal<In, Bit>,
    /// Asks for a unit to be crossed.
    pub crossing: Signal<In, Bit>,
    /// `crossing`, one cycle later.
    pub has_crossed: Signal<In, Bit>,
    /// Asks for a word of the parents or of the children to be captured.
    pub keep: Signal<In, Bit>,
    /// That word is the parents'.
    pub of_parents: Signal<In, Bit>,
    /// The operation, or the one before, crosses what it captures.
    pub crosses: Signal<Out, Bit>,
    /// The operation keeps what was captured before in the saved lanes.
    pub keeps: Signal<Out, Bit>,
    will_cross: Flag,
    will_keep: Flag,
}

impl Logic for BreedingFlags {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, will_cross, will_keep);
        self.will_cross.d.next = self.align.val() || self.crossing.val() || self.has_crossed.val();
        self.will_keep.d.next = self.keep.val() && !self.of_parents.val();
        self.crosses.next = self.will_cross.q.val();
        self.keeps.next = self.will_keep.q.val();
    }
}
