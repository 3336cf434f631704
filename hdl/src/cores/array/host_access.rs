//! The host's windows on the rows.

use super::shape::{PLANE_BITS, Shape};
use lehr_model::array::BANK_BITS;
use lehr_model::array::registers::{KEPT_SCORES_AT, SCORES, STATES, TILE_BITS};
use lehr_model::registers::{ADDRESS_BITS, Register as Window};
use lehr_netlist::prelude::*;

/// Decodes the addresses of STATES and SCORES. Its outputs follow its inputs by one cycle.
#[circuit]
pub struct HostAccess {
    pub clock: Signal<In, Clock>,
    /// The core is at work, and the host has no access.
    pub busy: Signal<In, Bit>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The TILE register.
    pub chosen_tile: Wire<In, tile_bits>,
    /// The host reads `place` in `tile`.
    pub reads: Signal<Out, Bit>,
    /// The host writes `place` in every tile.
    pub writes: Signal<Out, Bit>,
    /// Address of a word: the row in the high bits, the bank in the low two.
    pub place: Wire<Out, address_bits>,
    /// The tile that the host reads.
    pub tile: Wire<Out, tile_bits>,
    bank_bits: Constant<BANK_BITS>,
    score_row_at: Constant<{ TILE_BITS + BANK_BITS }>,
    kept_scores_at: Constant<KEPT_SCORES_AT>,
    copy_at: Constant<{ address_bits - 1 }>,
    states_bits: Constant,
    states_page: Constant,
    scores_bits: Constant,
    scores_page: Constant,
    in_states: Signal<Local, Bit>,
    in_scores: Signal<Local, Bit>,
    score_row: Wire<Local, { PLANE_BITS - BANK_BITS }>,
    is_read: Flag,
    is_write: Flag,
    held_place: Register<address_bits>,
    held_tile: Register<tile_bits>,
}

impl HostAccess {
    pub fn new(shape: &Shape) -> Self {
        let offset_bits = |window: Window| Constant::count(window.words.ilog2() as usize);
        let page = |window: Window| Constant::new((window.address / window.words).into(), ADDRESS_BITS);
        Self::from(HostAccessFields {
            tile_bits: shape.tile_bits(),
            address_bits: shape.address_bits(),
            states_bits: offset_bits(STATES),
            states_page: page(STATES),
            scores_bits: offset_bits(SCORES),
            scores_page: page(SCORES),
        })
    }
}

impl Logic for HostAccess {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, is_read, is_write, held_place, held_tile);
        self.in_states.next = (self.address.val() >> self.states_bits.val()) == self.states_page.val();
        self.in_scores.next = (self.address.val() >> self.scores_bits.val()) == self.scores_page.val();
        self.is_read.d.next =
            !self.busy.val() && !self.write.val() && (self.in_states.val() || self.in_scores.val());
        self.is_write.d.next = !self.busy.val() && self.write.val() && self.in_states.val();
        self.score_row.next = bits(self.address.val() >> self.score_row_at.val(), self.score_row.width());
        if self.in_states.val() {
            self.held_place.d.next = bits(self.address.val(), self.place.width());
            self.held_tile.d.next = self.chosen_tile.val();
        } else {
            self.held_place.d.next =
                (bits(self.address.val().get_bit(self.kept_scores_at.val()), self.place.width())
                    << self.copy_at.val())
                    | (bits(self.score_row.val(), self.place.width()) << self.bank_bits.val())
                    | bits(bits(self.address.val(), BANK_BITS), self.place.width());
            self.held_tile.d.next = bits(self.address.val() >> self.bank_bits.val(), self.tile.width());
        }
        self.reads.next = self.is_read.q.val();
        self.writes.next = self.is_write.q.val();
        self.place.next = self.held_place.q.val();
        self.tile.next = self.held_tile.q.val();
    }
}
