//! The state of one unit.

use lehr_netlist::prelude::*;

/// The level of one unit. It takes `probed` when its colour commits, unless it is clamped.
#[circuit(new(level_bits, colour_bits))]
pub struct StateRegister {
    pub clock: Signal<In, Clock>,
    /// Makes the level zero and frees the clamp.
    pub clear: Signal<In, Bit>,
    /// The host writes the level.
    pub load: Signal<In, Bit>,
    /// The level that it writes.
    pub loaded: Wire<In, level_bits>,
    /// The host writes the clamp.
    pub load_clamp: Signal<In, Bit>,
    /// 1 holds the unit at its level.
    pub loaded_clamp: Signal<In, Bit>,
    /// The units of `colour` take their new levels.
    pub commit: Signal<In, Bit>,
    /// The colour that commits.
    pub colour: Wire<In, colour_bits>,
    /// This unit's colour.
    pub own_colour: Wire<In, colour_bits>,
    /// This unit's new level.
    pub probed: Wire<In, level_bits>,
    /// Changes one cycle after `clear`, `load` or `commit`.
    pub level: Wire<Out, level_bits>,
    held: Register<level_bits>,
    clamped: Flag,
}

impl Logic for StateRegister {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held, clamped);
        self.level.next = self.held.q.val();
        if self.load.val() {
            self.held.d.next = self.loaded.val();
        } else if self.commit.val() && (self.colour.val() == self.own_colour.val()) && !self.clamped.q.val() {
            self.held.d.next = self.probed.val();
        }
        if self.load_clamp.val() {
            self.clamped.d.next = self.loaded_clamp.val();
        }
        if self.clear.val() {
            self.held.d.next = 0.into();
            self.clamped.d.next = false;
        }
    }
}
