//! Has each replica's LFSR state read from RAM, and written back after each draw.

use super::{BurstCounter, DRAW_BITS, GapPipeline, LfsrBank, slot_bits, token};
use crate::parts::{Delay, RowRam};
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::ROWS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// For each turn, fetches the LFSR of the row's slot so that it arrives with the threshold, and stores it
/// back after each draw. While the core seeds, it goes through the LFSRs in order.
#[circuit]
pub struct LfsrScheduler {
    pub clock: Signal<In, Clock>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// A row's slot above whether it is clamped, one cycle after its address.
    pub data: Wire<In, { slot_bits + 1 }>,
    /// Abandons the run.
    pub halt: Signal<In, Bit>,
    /// A sweep is under way.
    pub sweeping: Signal<In, Bit>,
    /// An LFSR has been seeded.
    pub seeded: Signal<In, Bit>,
    /// Starts a turn if bit 0 is set. Bit 1 marks the last turn of a row, and bit 2 that of a colour.
    pub token: Wire<In, token::BITS>,
    /// The slots of the plan, less one.
    pub last_slot: Wire<In, slot_bits>,
    /// The draws of a probe, less one.
    pub last_draw: Wire<In, DRAW_BITS>,
    /// The LFSR for the banks to read.
    pub fetch_from: Wire<Out, slot_bits>,
    /// The LFSR for the banks to write.
    pub store_to: Wire<Out, slot_bits>,
    /// Has the banks load its state, 15 cycles after `token`.
    pub take: Signal<Out, Bit>,
    /// High for each draw after `take`, and for an LFSR that has been seeded.
    pub store: Signal<Out, Bit>,
    /// The token, with the last draw. Bit 3 marks the last turn of a row that is not clamped.
    pub passed: Wire<Out, { token::BITS + 1 }>,
    closes_at: Constant<token::CLOSES_AT>,
    writes_at: Constant<token::WRITES_AT>,
    arriving: Delay,
    slots: RowRam,
    fetching: Delay,
    returning: Delay<slot_bits, { LfsrBank::FETCH_CYCLES }>,
    draws: BurstCounter,
    closes: Signal<Local, Bit>,
    first_turn: Flag,
    lfsr: Register<slot_bits>,
}

impl LfsrScheduler {
    pub fn new(capacity: &Capacity) -> Self {
        let slot_bits = slot_bits(capacity);
        Self::from(LfsrSchedulerFields {
            slot_bits,
            arriving: Delay::clearable(token::BITS, GapPipeline::LATENCY + 2 - LfsrBank::FETCH_CYCLES),
            slots: RowRam::new(ROWS, capacity.row_bits(), slot_bits + 1),
            fetching: Delay::clearable(token::BITS + 1, LfsrBank::FETCH_CYCLES),
            draws: BurstCounter::new(token::BITS + 1, DRAW_BITS, false),
        })
    }
}

impl Logic for LfsrScheduler {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, first_turn, lfsr);
        clock!(self, clock, arriving, slots, fetching, returning, draws);
        self.arriving.clear[0].next = self.halt.val();
        self.arriving.source.next = self.token.val();
        self.closes.next = self.arriving.delayed.val().get_bit(self.closes_at.val());
        self.slots.write.next = self.write.val();
        self.slots.address.next = self.address.val();
        self.slots.data.next = self.data.val();
        self.slots.rewind.next = !self.sweeping.val();
        self.slots.advance.next = self.closes.val();

        // The LFSRs of one turn lie together.
        if self.halt.val() {
            self.first_turn.d.next = true;
            self.lfsr.d.next = 0.into();
        } else if self.arriving.delayed.val().get_bit(0) {
            self.first_turn.d.next = self.closes.val();
            if self.first_turn.q.val() {
                self.lfsr.d.next = bits(self.slots.word.val() >> 1, self.lfsr.d.width());
            } else {
                self.lfsr.d.next = self.lfsr.q.val() + self.last_slot.val() + 1;
            }
        } else if self.seeded.val() {
            self.lfsr.d.next = self.lfsr.q.val() + 1;
        }
        self.fetch_from.next = self.lfsr.q.val();
        self.returning.source.next = self.lfsr.q.val();
        self.store_to.next = self.returning.delayed.val();

        self.fetching.clear[0].next = self.halt.val();
        self.fetching.source.next = bits(self.arriving.delayed.val(), self.passed.width())
            | (bits(self.closes.val() && !self.slots.word.val().get_bit(0), self.passed.width())
                << self.writes_at.val());
        self.take.next = self.fetching.delayed.val().get_bit(0);
        self.draws.clear.next = self.halt.val();
        self.draws.token.next = self.fetching.delayed.val();
        self.draws.last.next = self.last_draw.val();
        self.store.next = self.draws.active.val() || self.seeded.val();
        self.passed.next = self.draws.passed.val();
    }
}
