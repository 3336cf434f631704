//! Controls the writing of new levels into the banks' memories.

use super::{BurstCounter, PLANE_BITS, token};
use crate::parts::{Delay, RangeDecoder};
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::LEVELS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Has each turn's level placed in its lanes, a bit a cycle, and the word written after a row's last turn.
/// The host's words go the same way, as a `mask` of bits that are all `forced` on.
#[circuit]
pub struct LevelWriter {
    pub clock: Signal<In, Clock>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// A word of LEVELS, one cycle after its address.
    pub data: Wire<In, lanes>,
    /// Abandons the run, and clears every row.
    pub halt: Signal<In, Bit>,
    /// A sweep is under way.
    pub sweeping: Signal<In, Bit>,
    /// A turn whose level is ready. Bit 3 marks the last turn of a row that is not clamped.
    pub token: Wire<In, { token::BITS + 1 }>,
    /// The bits of a level, less one.
    pub last_plane: Wire<In, PLANE_BITS>,
    /// Asks the units for a bit of the level. It rises two cycles after `token`.
    pub placing: Signal<Out, Bit>,
    /// The bit that is asked for.
    pub plane: Wire<Out, PLANE_BITS>,
    /// The host writes a word.
    pub forced: Signal<Out, Bit>,
    /// The lanes that take the bit, one cycle after `placing`.
    pub mask: Wire<Out, lanes>,
    /// The word is whole, and the next starts afresh.
    pub complete: Signal<Out, Bit>,
    /// Has the banks write their words.
    pub store: Signal<Out, Bit>,
    /// The row to write.
    pub row: Wire<Out, row_bits>,
    /// One cycle after the last bit of a colour is placed.
    pub settled: Signal<Out, Bit>,
    /// The rows are being cleared.
    pub clearing: Signal<Out, Bit>,
    closes_at: Constant<token::CLOSES_AT>,
    settles_at: Constant<token::SETTLES_AT>,
    writes_at: Constant<token::WRITES_AT>,
    last_row: Constant,
    decoder: RangeDecoder,
    arriving: Delay,
    planes: BurstCounter,
    completing: Delay<1, 2>,
    storing: Delay<1, 2>,
    addressing: Delay<row_bits, 2>,
    closes: Signal<Local, Bit>,
    first_bit: Flag,
    lanes: Register<lanes>,
    next_row: Register<row_bits>,
    in_clear: Flag,
    has_settled: Flag,
}

impl LevelWriter {
    pub fn new(capacity: &Capacity) -> Self {
        let row_bits = capacity.row_bits();
        Self::from(LevelWriterFields {
            row_bits,
            lanes: capacity.lanes,
            last_row: Constant::new(capacity.units as u64 - 1, row_bits),
            decoder: RangeDecoder::new(LEVELS.address, row_bits),
            arriving: Delay::clearable(token::BITS + 1, 1),
            planes: BurstCounter::new(token::BITS + 1, PLANE_BITS, true),
        })
    }
}

impl Logic for LevelWriter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, first_bit, lanes, next_row);
        clock!(
            self,
            clock,
            decoder,
            arriving,
            planes,
            completing,
            storing,
            addressing,
            in_clear,
            has_settled
        );
        self.decoder.write.next = self.write.val();
        self.decoder.address.next = self.address.val();
        self.arriving.clear[0].next = self.halt.val();
        self.arriving.source.next = self.token.val();
        self.planes.clear.next = self.halt.val();
        self.planes.token.next = self.arriving.delayed.val();
        self.planes.last.next = self.last_plane.val();
        self.placing.next = self.planes.active.val();
        self.plane.next = self.planes.index[0].val();
        self.forced.next = self.decoder.selected.val();
        self.closes.next = self.planes.passed.val().get_bit(self.closes_at.val());
        self.has_settled.d.next =
            self.planes.passed.val().get_bit(self.settles_at.val()) && self.planes.passed.val().get_bit(0);
        self.settled.next = self.has_settled.q.val();

        if self.forced.val() {
            self.lanes.d.next = self.data.val();
        } else if self.first_bit.q.val() {
            self.lanes.d.next = 1.into();
        } else if self.placing.val() {
            self.lanes.d.next = self.lanes.q.val() << 1;
        }
        self.first_bit.d.next =
            self.halt.val() || self.closes.val() || (self.first_bit.q.val() && !self.placing.val());
        self.mask.next = self.lanes.q.val();

        self.clearing.next = self.in_clear.q.val();
        self.in_clear.d.next =
            self.halt.val() || (self.clearing.val() && (self.next_row.q.val() != self.last_row.val()));
        if self.halt.val() || !(self.sweeping.val() || self.clearing.val()) {
            self.next_row.d.next = 0.into();
        } else if self.closes.val() || self.clearing.val() {
            self.next_row.d.next = self.next_row.q.val() + 1;
        }

        self.completing.source.next = bits(self.closes.val() || self.halt.val() || !self.sweeping.val(), 1);
        self.complete.next = self.completing.delayed.val().any();
        self.storing.source.next = bits(
            self.planes.passed.val().get_bit(self.writes_at.val())
                || self.forced.val()
                || self.clearing.val(),
            1,
        );
        self.store.next = self.storing.delayed.val().any();
        if self.forced.val() {
            self.addressing.source.next = self.decoder.offset.val();
        } else {
            self.addressing.source.next = self.next_row.q.val();
        }
        self.row.next = self.addressing.delayed.val();
    }
}
