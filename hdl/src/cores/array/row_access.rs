//! The operations that touch a single row.

use super::shape::{PLANE_BITS, Shape};
use lehr_model::array::registers::{SCORES, STATES, TILE_BITS};
use lehr_model::array::{BANK_BITS, BANKS};
use lehr_model::low_bits;
use lehr_model::registers::{ADDRESS_BITS, Register as Window};
use lehr_netlist::prelude::*;

/// Makes the operations that clear a row, that read or write one for the host, and that score. Each passes
/// through the lanes like any other, so a tile needs no second way to its banks. The outputs follow the
/// inputs by one cycle, and `address` by two.
#[circuit]
pub struct RowAccess {
    pub clock: Signal<In, Clock>,
    /// The core is at work, and the host has no access.
    pub busy: Signal<In, Bit>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The state to write, one cycle after its address.
    pub value: Signal<In, Bit>,
    /// The TILE register.
    pub chosen_tile: Wire<In, tile_bits>,
    /// Clears `cleared_row` in every bank.
    pub clear: Signal<In, Bit>,
    /// The row to clear.
    pub cleared_row: Wire<In, row_bits>,
    /// Has the lanes capture the state of `unit`.
    pub peek: Signal<In, Bit>,
    /// Address of a state: the row in the high bits, the bank in the low two.
    pub unit: Wire<In, address_bits>,
    /// Has the lanes add `plane` to their sums, and store the lowest bit there.
    pub add: Signal<In, Bit>,
    pub add_halves: Signal<In, Bit>,
    pub plane: Wire<In, PLANE_BITS>,
    /// There is an operation.
    pub active: Signal<Out, Bit>,
    /// The row of the operation.
    pub row: Wire<Out, row_bits>,
    /// The bank that the operation reads, if any.
    pub live: Wire<Out, BANKS>,
    /// The banks that the operation writes.
    pub store: Wire<Out, BANKS>,
    /// The operation starts the sums from zero.
    pub first: Signal<Out, Bit>,
    /// The operation halves the sums.
    pub halve: Signal<Out, Bit>,
    /// The lanes keep what the operation reads.
    pub capture: Signal<Out, Bit>,
    /// The operation writes ones, if it reads nothing.
    pub sets: Signal<Out, Bit>,
    /// `tile` shows what the operation reads.
    pub show: Signal<Out, Bit>,
    /// The tile that the host reads.
    pub tile: Wire<Out, tile_bits>,
    bank_bits: Constant<BANK_BITS>,
    score_row_at: Constant<{ TILE_BITS + BANK_BITS }>,
    states_bits: Constant,
    states_page: Constant,
    scores_bits: Constant,
    scores_page: Constant,
    one_bank: Constant,
    all_banks: Constant,
    in_states: Signal<Local, Bit>,
    in_scores: Signal<Local, Bit>,
    score_row: Wire<Local, { PLANE_BITS - BANK_BITS }>,
    place: Wire<Local, address_bits>,
    bank: Wire<Local, BANKS>,
    host_reads: Flag,
    host_writes: Flag,
    host_place: Register<address_bits>,
    host_tile: Register<tile_bits>,
    is_active: Flag,
    held_row: Register<row_bits>,
    held_live: Register<BANKS>,
    held_store: Register<BANKS>,
    is_first: Flag,
    halves: Flag,
    captures: Flag,
    writes_ones: Flag,
    shows: Flag,
    held_tile: Register<tile_bits>,
}

impl RowAccess {
    pub const HOST_LATENCY: usize = 2;

    pub fn new(shape: &Shape) -> Self {
        let offset_bits = |window: Window| Constant::count(window.words.ilog2() as usize);
        let page = |window: Window| Constant::new((window.address / window.words).into(), ADDRESS_BITS);
        Self::from(RowAccessFields {
            tile_bits: shape.tile_bits(),
            row_bits: shape.row_bits(),
            address_bits: shape.address_bits(),
            states_bits: offset_bits(STATES),
            states_page: page(STATES),
            scores_bits: offset_bits(SCORES),
            scores_page: page(SCORES),
            one_bank: Constant::new(1, BANKS),
            all_banks: Constant::new(low_bits(BANKS as u32), BANKS),
        })
    }
}

impl Logic for RowAccess {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, host_reads, host_writes, host_place, host_tile, is_active, held_row, held_live);
        clock!(self, clock, held_store, is_first, halves, captures, writes_ones, shows, held_tile);
        self.in_states.next = (self.address.val() >> self.states_bits.val()) == self.states_page.val();
        self.in_scores.next = (self.address.val() >> self.scores_bits.val()) == self.scores_page.val();
        self.host_reads.d.next =
            !self.busy.val() && !self.write.val() && (self.in_states.val() || self.in_scores.val());
        self.host_writes.d.next = !self.busy.val() && self.write.val() && self.in_states.val();
        self.score_row.next = bits(self.address.val() >> self.score_row_at.val(), self.score_row.width());
        if self.in_states.val() {
            self.host_place.d.next = bits(self.address.val(), self.place.width());
            self.host_tile.d.next = self.chosen_tile.val();
        } else {
            self.host_place.d.next = (bits(self.score_row.val(), self.place.width()) << self.bank_bits.val())
                | bits(bits(self.address.val(), BANK_BITS), self.place.width());
            self.host_tile.d.next = bits(self.address.val() >> self.bank_bits.val(), self.tile.width());
        }

        if self.peek.val() {
            self.place.next = self.unit.val();
        } else if self.add.val() {
            self.place.next = bits(self.plane.val(), self.place.width());
        } else {
            self.place.next = self.host_place.q.val();
        }
        self.bank.next = self.one_bank.val() << bits(self.place.val(), BANK_BITS);
        self.held_row.d.next = bits(self.place.val() >> self.bank_bits.val(), self.row.width());
        self.held_live.d.next =
            self.bank.val() * (self.peek.val() || self.add.val() || self.host_reads.q.val());
        self.held_store.d.next = self.bank.val() * (self.add.val() || self.host_writes.q.val());
        if self.clear.val() {
            self.held_row.d.next = self.cleared_row.val();
            self.held_live.d.next = 0.into();
            self.held_store.d.next = self.all_banks.val();
        }
        self.is_first.d.next = self.clear.val() || self.host_reads.q.val() || self.host_writes.q.val();
        self.is_active.d.next = self.clear.val()
            || self.host_reads.q.val()
            || self.host_writes.q.val()
            || self.peek.val()
            || self.add.val();
        self.halves.d.next = self.add.val() && self.add_halves.val();
        self.captures.d.next = self.peek.val();
        self.writes_ones.d.next = self.host_writes.q.val() && self.value.val();
        self.shows.d.next = self.host_reads.q.val();
        self.held_tile.d.next = self.host_tile.q.val();

        self.active.next = self.is_active.q.val();
        self.row.next = self.held_row.q.val();
        self.live.next = self.held_live.q.val();
        self.store.next = self.held_store.q.val();
        self.first.next = self.is_first.q.val();
        self.halve.next = self.halves.q.val();
        self.capture.next = self.captures.q.val();
        self.sets.next = self.writes_ones.q.val();
        self.show.next = self.shows.q.val();
        self.tile.next = self.held_tile.q.val();
    }
}
