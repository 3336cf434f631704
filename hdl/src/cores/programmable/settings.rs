//! The registers that describe the loaded plan.

use super::{DRAW_BITS, PLANE_BITS, RangeDecoder, TURN_BITS, bank_bits, slot_bits};
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::{self as map, RULE_HOPFIELD, RULE_TANK};
use lehr_model::registers::{ADDRESS_BITS, Register as Place};
use lehr_netlist::prelude::*;

const OFFSET_BITS: usize = 3;

const SUMMARY: &str = "The registers from TOP_LEVEL to BANK, which are zero after reset.
`greedy` says that units are Hopfield units and that this is not the random start.";

/// A value changes one cycle after `data`.
#[derive(LogicBlock)]
pub struct Settings {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    /// One cycle behind `write` and `address`.
    pub data: Wire<In>,
    pub beta: Wire<In>,
    pub greedy: Signal<Out, Bit>,
    pub tank: Signal<Out, Bit>,
    pub top_level: Wire<Out>,
    pub last_plane: Wire<Out>,
    pub last_draw: Wire<Out>,
    pub last_tick: Wire<Out>,
    pub last_slot: Wire<Out>,
    pub last_turn: Wire<Out>,
    pub bank: Wire<Out>,
    top_level_at: Constant,
    rule_at: Constant,
    last_plane_at: Constant,
    last_draw_at: Constant,
    last_tick_at: Constant,
    last_slot_at: Constant,
    last_turn_at: Constant,
    bank_at: Constant,
    hopfield_rule: Constant,
    tank_rule: Constant,
    window: RangeDecoder,
    held_top_level: Register,
    held_rule: Register,
    held_last_plane: Register,
    held_last_draw: Register,
    held_last_tick: Register,
    held_last_slot: Register,
    held_last_turn: Register,
    held_bank: Register,
    is_greedy: Flag,
}

impl Settings {
    pub fn new(capacity: &Capacity, beta_bits: usize) -> Self {
        let level_bits = capacity.level_bits();
        let offset =
            |place: Place| Constant::new((place.address - map::TOP_LEVEL.address).into(), OFFSET_BITS);
        Self {
            header: Header::new("settings", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(level_bits),
            beta: Wire::new(beta_bits),
            greedy: Signal::default(),
            tank: Signal::default(),
            top_level: Wire::new(level_bits),
            last_plane: Wire::new(PLANE_BITS),
            last_draw: Wire::new(DRAW_BITS),
            last_tick: Wire::new(DRAW_BITS),
            last_slot: Wire::new(slot_bits(capacity)),
            last_turn: Wire::new(TURN_BITS),
            bank: Wire::new(bank_bits(capacity)),
            top_level_at: offset(map::TOP_LEVEL),
            rule_at: offset(map::RULE),
            last_plane_at: offset(map::LAST_PLANE),
            last_draw_at: offset(map::LAST_DRAW),
            last_tick_at: offset(map::LAST_TICK),
            last_slot_at: offset(map::LAST_SLOT),
            last_turn_at: offset(map::LAST_TURN),
            bank_at: offset(map::BANK),
            hopfield_rule: Constant::new(RULE_HOPFIELD.into(), 2),
            tank_rule: Constant::new(RULE_TANK.into(), 2),
            window: RangeDecoder::new(map::TOP_LEVEL.address, OFFSET_BITS),
            held_top_level: Register::new(level_bits),
            held_rule: Register::new(2),
            held_last_plane: Register::new(PLANE_BITS),
            held_last_draw: Register::new(DRAW_BITS),
            held_last_tick: Register::new(DRAW_BITS),
            held_last_slot: Register::new(slot_bits(capacity)),
            held_last_turn: Register::new(TURN_BITS),
            held_bank: Register::new(bank_bits(capacity)),
            is_greedy: Flag::default(),
        }
    }
}

impl Logic for Settings {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held_top_level, held_rule, held_last_plane, held_last_draw, held_last_tick);
        dff_setup!(self, clock, held_last_slot, held_last_turn, held_bank);
        clock!(self, clock, window, is_greedy);
        self.window.write.next = self.write.val();
        self.window.address.next = self.address.val();
        if self.reset.val() {
            self.held_top_level.d.next = 0.into();
        } else if self.window.selected.val() && (self.window.offset.val() == self.top_level_at.val()) {
            self.held_top_level.d.next = bits(self.data.val(), self.held_top_level.d.width());
        }
        if self.reset.val() {
            self.held_rule.d.next = 0.into();
        } else if self.window.selected.val() && (self.window.offset.val() == self.rule_at.val()) {
            self.held_rule.d.next = bits(self.data.val(), self.held_rule.d.width());
        }
        if self.reset.val() {
            self.held_last_plane.d.next = 0.into();
        } else if self.window.selected.val() && (self.window.offset.val() == self.last_plane_at.val()) {
            self.held_last_plane.d.next = bits(self.data.val(), self.held_last_plane.d.width());
        }
        if self.reset.val() {
            self.held_last_draw.d.next = 0.into();
        } else if self.window.selected.val() && (self.window.offset.val() == self.last_draw_at.val()) {
            self.held_last_draw.d.next = bits(self.data.val(), self.held_last_draw.d.width());
        }
        if self.reset.val() {
            self.held_last_tick.d.next = 0.into();
        } else if self.window.selected.val() && (self.window.offset.val() == self.last_tick_at.val()) {
            self.held_last_tick.d.next = bits(self.data.val(), self.held_last_tick.d.width());
        }
        if self.reset.val() {
            self.held_last_slot.d.next = 0.into();
        } else if self.window.selected.val() && (self.window.offset.val() == self.last_slot_at.val()) {
            self.held_last_slot.d.next = bits(self.data.val(), self.held_last_slot.d.width());
        }
        if self.reset.val() {
            self.held_last_turn.d.next = 0.into();
        } else if self.window.selected.val() && (self.window.offset.val() == self.last_turn_at.val()) {
            self.held_last_turn.d.next = bits(self.data.val(), self.held_last_turn.d.width());
        }
        if self.reset.val() {
            self.held_bank.d.next = 0.into();
        } else if self.window.selected.val() && (self.window.offset.val() == self.bank_at.val()) {
            self.held_bank.d.next = bits(self.data.val(), self.held_bank.d.width());
        }
        self.top_level.next = self.held_top_level.q.val();
        self.last_plane.next = self.held_last_plane.q.val();
        self.last_draw.next = self.held_last_draw.q.val();
        self.last_tick.next = self.held_last_tick.q.val();
        self.last_slot.next = self.held_last_slot.q.val();
        self.last_turn.next = self.held_last_turn.q.val();
        self.bank.next = self.held_bank.q.val();
        self.is_greedy.d.next = (self.held_rule.q.val() == self.hopfield_rule.val()) && self.beta.val().any();
        self.greedy.next = self.is_greedy.q.val();
        self.tank.next = self.held_rule.q.val() == self.tank_rule.val();
    }
}
