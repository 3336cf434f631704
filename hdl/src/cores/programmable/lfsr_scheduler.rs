//! Steers the banks' random sources.

use super::{BurstCounter, ClearableDelay, DRAW_BITS, GapPipeline, LfsrBank, RowRam, slot_bits, token};
use crate::parts::Delay;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::ROWS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "For each turn, fetches the source of the row's slot so that it arrives with the threshold,
and stores it back after each draw. While the core seeds, it moves through the sources in order.";

/// `take` follows `token` by [`GapPipeline::LATENCY`] + 2 cycles. The draws follow, and `passed` comes with the last.
#[derive(LogicBlock)]
pub struct LfsrScheduler {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    /// One cycle behind `write` and `address`.
    /// The slot of a row, above whether it is clamped.
    pub data: Wire<In>,
    pub halt: Signal<In, Bit>,
    pub sweeping: Signal<In, Bit>,
    /// A source has been seeded.
    pub sown: Signal<In, Bit>,
    pub token: Wire<In>,
    pub last_slot: Wire<In>,
    pub last_draw: Wire<In>,
    pub fetch_from: Wire<Out>,
    pub store_to: Wire<Out>,
    pub take: Signal<Out, Bit>,
    pub store: Signal<Out, Bit>,
    pub passed: Wire<Out>,
    closes_at: Constant,
    writes_at: Constant,
    arriving: ClearableDelay,
    slots: RowRam,
    fetching: ClearableDelay,
    returning: Delay,
    draws: BurstCounter,
    closes: Signal<Local, Bit>,
    opens: Flag,
    source: Register,
}

impl LfsrScheduler {
    pub fn new(capacity: &Capacity) -> Self {
        let slot_bits = slot_bits(capacity);
        Self {
            header: Header::new("lfsr_scheduler", SUMMARY),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(slot_bits + 1),
            halt: Signal::default(),
            sweeping: Signal::default(),
            sown: Signal::default(),
            token: Wire::new(token::BITS),
            last_slot: Wire::new(slot_bits),
            last_draw: Wire::new(DRAW_BITS),
            fetch_from: Wire::new(slot_bits),
            store_to: Wire::new(slot_bits),
            take: Signal::default(),
            store: Signal::default(),
            passed: Wire::new(token::BITS + 1),
            closes_at: Constant::count(token::CLOSES_AT),
            writes_at: Constant::count(token::WRITES_AT),
            arriving: ClearableDelay::new(token::BITS, GapPipeline::LATENCY + 2 - LfsrBank::FETCH_CYCLES),
            slots: RowRam::new(ROWS, capacity.row_bits(), slot_bits + 1),
            fetching: ClearableDelay::new(token::BITS + 1, LfsrBank::FETCH_CYCLES),
            returning: Delay::new(slot_bits, LfsrBank::FETCH_CYCLES),
            draws: BurstCounter::new(token::BITS + 1, DRAW_BITS, false),
            closes: Signal::default(),
            opens: Flag::default(),
            source: Register::new(slot_bits),
        }
    }
}

impl Logic for LfsrScheduler {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, opens, source);
        clock!(self, clock, arriving, slots, fetching, returning, draws);
        self.arriving.clear.next = self.halt.val();
        self.arriving.source.next = self.token.val();
        self.closes.next = self.arriving.delayed.val().get_bit(self.closes_at.val());
        self.slots.write.next = self.write.val();
        self.slots.address.next = self.address.val();
        self.slots.data.next = self.data.val();
        self.slots.rewind.next = !self.sweeping.val();
        self.slots.advance.next = self.closes.val();

        // The sources of one turn lie together.
        if self.halt.val() {
            self.opens.d.next = true;
            self.source.d.next = 0.into();
        } else if self.arriving.delayed.val().get_bit(0) {
            self.opens.d.next = self.closes.val();
            if self.opens.q.val() {
                self.source.d.next = bits(self.slots.word.val() >> 1, self.source.d.width());
            } else {
                self.source.d.next = self.source.q.val() + self.last_slot.val() + 1;
            }
        } else if self.sown.val() {
            self.source.d.next = self.source.q.val() + 1;
        }
        self.fetch_from.next = self.source.q.val();
        self.returning.source.next = self.source.q.val();
        self.store_to.next = self.returning.delayed.val();

        self.fetching.clear.next = self.halt.val();
        self.fetching.source.next = bits(self.arriving.delayed.val(), self.passed.width())
            | (bits(self.closes.val() && !self.slots.word.val().get_bit(0), self.passed.width())
                << self.writes_at.val());
        self.take.next = self.fetching.delayed.val().get_bit(0);
        self.draws.clear.next = self.halt.val();
        self.draws.token.next = self.fetching.delayed.val();
        self.draws.last.next = self.last_draw.val();
        self.store.next = self.draws.active.val() || self.sown.val();
        self.passed.next = self.draws.passed.val();
    }
}
