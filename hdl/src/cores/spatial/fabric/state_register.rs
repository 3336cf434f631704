//! The state of one unit.

use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The level of one unit. It takes `probed` when its colour commits, unless it is clamped.
The host can load the level and the clamp.";

/// `level` changes one cycle after `clear`, `load` or `commit`.
#[derive(LogicBlock)]
pub struct StateRegister {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub load: Signal<In, Bit>,
    pub loaded: Wire<In>,
    pub load_clamp: Signal<In, Bit>,
    pub loaded_clamp: Signal<In, Bit>,
    pub commit: Signal<In, Bit>,
    pub colour: Wire<In>,
    pub own_colour: Wire<In>,
    pub probed: Wire<In>,
    pub level: Wire<Out>,
    held: Register,
    clamped: Flag,
}

impl StateRegister {
    pub fn new(level_bits: usize, colour_bits: usize) -> Self {
        Self {
            header: Header::new("state_register", SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            load: Signal::default(),
            loaded: Wire::new(level_bits),
            load_clamp: Signal::default(),
            loaded_clamp: Signal::default(),
            commit: Signal::default(),
            colour: Wire::new(colour_bits),
            own_colour: Wire::new(colour_bits),
            probed: Wire::new(level_bits),
            level: Wire::new(level_bits),
            held: Register::new(level_bits),
            clamped: Flag::default(),
        }
    }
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
