//! Chooses the operation of each cycle.

use super::shape::Shape;
use super::steering::COIN_BITS;
use lehr_model::array::{BANK_BITS, BANKS};
use lehr_netlist::prelude::*;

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
    /// The instruction is part of a probe, and not of a score.
    pub annealing: Signal<In, Bit>,
    /// The instruction stores a state at `unit`.
    pub stores: Signal<In, Bit>,
    /// Address of the state: the row in the high bits, the bank in the low two.
    pub unit: Wire<In>,
    /// Bit 0: the instruction starts a sum. Bit 1: it halves the sum.
    pub sum_flags: Wire<In, 2>,
    /// There is an access.
    pub access: Signal<In, Bit>,
    /// The row of the access.
    pub access_row: Wire<In, row_bits>,
    /// The bank that the access reads, if any.
    pub access_live: Wire<In, BANKS>,
    /// The banks that the access writes.
    pub access_store: Wire<In, BANKS>,
    /// Bit 0: the access starts a sum. Bit 1: it halves the sum.
    pub access_sum_flags: Wire<In, 2>,
    /// The access writes ones, if it reads nothing.
    pub access_sets: Signal<In, Bit>,
    /// The row that each bank reads.
    pub rows: [Wire<Out, row_bits>; BANKS],
    /// The banks whose states are turned round.
    pub negative: Wire<Out, BANKS>,
    /// The banks that count.
    pub live: Wire<Out, BANKS>,
    /// What the lanes take for their coins.
    pub coin: Wire<Out, COIN_BITS>,
    /// The result is the lowest bit of the sum.
    pub emit: Signal<Out, Bit>,
    /// The banks that store the result.
    pub store: Wire<Out, BANKS>,
    /// Where they store it.
    pub store_row: Wire<Out, row_bits>,
    /// The `sum_flags` of the operation.
    pub flags: Wire<Out, 2>,
    bank_bits: Constant<BANK_BITS>,
    one_bank: Constant,
    held_rows: [Register<row_bits>; BANKS],
    held_negative: Register<BANKS>,
    held_live: Register<BANKS>,
    held_coin: Register<COIN_BITS>,
    emits: Flag,
    held_store: Register<BANKS>,
    held_store_row: Register<row_bits>,
    held_flags: Register<2>,
}

impl Issuer {
    pub fn new(shape: &Shape) -> Self {
        Self::from(IssuerFields {
            row_bits: shape.row_bits(),
            unit: Wire::new(shape.address_bits()),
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
            held_coin,
            emits,
            held_store,
            held_store_row,
            held_flags
        );
        for i in 0..self.rows.len() {
            self.held_rows[i].clock.next = self.clock.val();
            self.held_rows[i].d.next = self.slot_rows[i].val();
            if self.access.val() {
                self.held_rows[i].d.next = self.access_row.val();
            }
            self.rows[i].next = self.held_rows[i].q.val();
        }
        self.emits.d.next = self.access_live.val().any();
        if self.access.val() {
            self.held_negative.d.next = 0.into();
            self.held_live.d.next = self.access_live.val();
            // A high coin lets a state pass as it is. A sum of zero stores the opposite of the coin.
            self.held_coin.d.next = bits(!self.access_sets.val(), COIN_BITS) | 2;
            self.held_store.d.next = self.access_store.val();
            self.held_store_row.d.next = self.access_row.val();
            self.held_flags.d.next = self.access_sum_flags.val();
        } else {
            self.held_negative.d.next = self.slot_negative.val();
            self.held_live.d.next = self.slot_live.val();
            self.held_coin.d.next = bits(!self.annealing.val(), COIN_BITS);
            self.held_store.d.next =
                (self.one_bank.val() << bits(self.unit.val(), BANK_BITS)) * self.stores.val();
            self.held_store_row.d.next =
                bits(self.unit.val() >> self.bank_bits.val(), self.store_row.width());
            self.held_flags.d.next = self.sum_flags.val();
        }
        self.negative.next = self.held_negative.q.val();
        self.live.next = self.held_live.q.val();
        self.coin.next = self.held_coin.q.val();
        self.emit.next = self.emits.q.val();
        self.store.next = self.held_store.q.val();
        self.store_row.next = self.held_store_row.q.val();
        self.flags.next = self.held_flags.q.val();
    }
}
