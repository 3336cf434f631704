//! Chooses the operation of each cycle.

use super::shape::Shape;
use super::steering::COIN_SOURCE_BITS;
use lehr_model::array::{BANK_BITS, BANKS};
use lehr_netlist::prelude::*;

/// The flags of an operation for the threshold, from bit 0: first, halve, annealing, last.
pub(super) const SUM_FLAGS: usize = 4;

/// Passes on an access to a row if there is one, and else the decoder's instruction, a cycle later.
#[circuit]
pub struct Issuer {
    pub clock: Signal<In, Clock>,
    /// The instruction's row for each bank.
    pub slot_rows: [Wire<In, row_bits>; BANKS],
    /// The banks whose digits are negative.
    pub slot_negative: Wire<In, BANKS>,
    /// The banks whose slots count.
    pub slot_live: Wire<In, BANKS>,
    /// The instruction's flags, from bit 0: first, halve, annealing, last.
    pub sum_flags: Wire<In, SUM_FLAGS>,
    /// The instruction keeps the coins that were captured for its probe.
    pub has_own_coins: Signal<In, Bit>,
    /// The instruction captures the states of `bank`.
    pub captures: Signal<In, Bit>,
    /// The bank that the instruction captures.
    pub bank: Wire<In, BANK_BITS>,
    /// The instruction stores a state at `unit`.
    pub stores: Signal<In, Bit>,
    /// Address of the state: the row in the high bits, the bank in the low two.
    pub unit: Wire<In, address_bits>,
    /// There is an access.
    pub access: Signal<In, Bit>,
    /// The address that the access reads.
    pub access_place: Wire<In, address_bits>,
    /// The access adds what it reads to the sums.
    pub access_adds: Signal<In, Bit>,
    /// The access adds the inverse of what it reads.
    pub access_inverts: Signal<In, Bit>,
    /// The access captures what it reads.
    pub access_captures: Signal<In, Bit>,
    /// The access starts the sums.
    pub access_starts: Signal<In, Bit>,
    /// The operation after the access halves the sums.
    pub access_carries: Signal<In, Bit>,
    /// The result of the access is its coins, and not the lowest bit of the sums.
    pub access_passes: Signal<In, Bit>,
    /// The banks that the access writes.
    pub access_store: Wire<In, BANKS>,
    /// The row that the access writes.
    pub access_store_row: Wire<In, row_bits>,
    /// The row that each bank reads.
    pub rows: [Wire<Out, row_bits>; BANKS],
    /// The banks whose states are turned round.
    pub negative: Wire<Out, BANKS>,
    /// The banks that count.
    pub live: Wire<Out, BANKS>,
    /// The lanes take new coins.
    pub coin_change: Signal<Out, Bit>,
    /// The new coins are 0 random, 1 the saved word, 2 captured by the operation before, 3 all ones.
    pub coin_source: Wire<Out, COIN_SOURCE_BITS>,
    /// The bank whose states the next operation may take for its coins.
    pub captured_bank: Wire<Out, BANK_BITS>,
    /// The result is the lowest bit of the sum.
    pub emit: Signal<Out, Bit>,
    /// The banks that store the result.
    pub store: Wire<Out, BANKS>,
    /// Where they store it.
    pub store_row: Wire<Out, row_bits>,
    /// The operation's flags, as in `sum_flags`.
    pub flags: Wire<Out, SUM_FLAGS>,
    bank_bits: Constant<BANK_BITS>,
    one_bank: Constant,
    access_bank: Wire<Local, BANKS>,
    held_rows: [Register<row_bits>; BANKS],
    held_negative: Register<BANKS>,
    held_live: Register<BANKS>,
    changes: Flag,
    held_source: Register<COIN_SOURCE_BITS>,
    has_captured: Flag,
    has_carry: Flag,
    held_bank: Register<BANK_BITS>,
    emits: Flag,
    held_store: Register<BANKS>,
    held_store_row: Register<row_bits>,
    held_flags: Register<SUM_FLAGS>,
}

impl Issuer {
    pub fn new(shape: &Shape) -> Self {
        Self::from(IssuerFields {
            row_bits: shape.row_bits(),
            address_bits: shape.address_bits(),
            one_bank: Constant::new(1, BANKS),
        })
    }
}

impl Logic for Issuer {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self,
            clock,
            held_negative,
            held_live,
            changes,
            held_source,
            has_captured,
            has_carry,
            held_bank
        );
        clock!(self, clock, emits, held_store, held_store_row, held_flags);
        for i in 0..self.rows.len() {
            self.held_rows[i].clock.next = self.clock.val();
            self.held_rows[i].d.next = self.slot_rows[i].val();
            if self.access.val() {
                self.held_rows[i].d.next =
                    bits(self.access_place.val() >> self.bank_bits.val(), self.store_row.width());
            }
            self.rows[i].next = self.held_rows[i].q.val();
        }
        self.access_bank.next = self.one_bank.val() << bits(self.access_place.val(), BANK_BITS);
        self.has_carry.d.next = self.access_carries.val();
        self.emits.d.next = self.access.val() && !self.access_passes.val();
        if self.access.val() {
            self.held_negative.d.next = self.access_bank.val() * self.access_inverts.val();
            self.held_live.d.next = self.access_bank.val() * self.access_adds.val();
            // With a coin of one, a lane counts a state as it is.
            self.held_source.d.next = 3.into();
            self.has_captured.d.next = self.access_captures.val();
            self.held_bank.d.next = bits(self.access_place.val(), BANK_BITS);
            self.held_store.d.next = self.access_store.val();
            self.held_store_row.d.next = self.access_store_row.val();
            self.held_flags.d.next = bits(self.access_starts.val(), SUM_FLAGS)
                | (bits(self.access_passes.val(), SUM_FLAGS) << 3)
                | (bits(self.has_carry.q.val(), SUM_FLAGS) << 1);
        } else {
            self.held_negative.d.next = self.slot_negative.val();
            self.held_live.d.next = self.slot_live.val();
            self.held_source.d.next = bits(!self.sum_flags.val().get_bit(2), COIN_SOURCE_BITS);
            self.has_captured.d.next = self.captures.val();
            self.held_bank.d.next = self.bank.val();
            self.held_store.d.next =
                (self.one_bank.val() << bits(self.unit.val(), BANK_BITS)) * self.stores.val();
            self.held_store_row.d.next =
                bits(self.unit.val() >> self.bank_bits.val(), self.store_row.width());
            self.held_flags.d.next = self.sum_flags.val() | (bits(self.has_carry.q.val(), SUM_FLAGS) << 1);
        }
        if self.has_captured.q.val() {
            self.held_source.d.next = 2.into();
        }
        self.changes.d.next = self.has_captured.q.val() || !self.has_own_coins.val();

        self.negative.next = self.held_negative.q.val();
        self.live.next = self.held_live.q.val();
        self.coin_change.next = self.changes.q.val();
        self.coin_source.next = self.held_source.q.val();
        self.captured_bank.next = self.held_bank.q.val();
        self.emit.next = self.emits.q.val();
        self.store.next = self.held_store.q.val();
        self.store_row.next = self.held_store_row.q.val();
        self.flags.next = self.held_flags.q.val();
    }
}
