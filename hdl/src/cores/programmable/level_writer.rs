//! Steers new levels into the banks' memories.

use super::{BurstCounter, ClearableDelay, PLANE_BITS, RangeDecoder, token};
use crate::parts::Delay;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::LEVELS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Has each turn's level placed in its lanes, a bit a cycle, and the word written after a row's last
turn. The host's words go the same way, as a `mask` of bits that are all `forced` on.
After `halt` it is `wiping` every row.";

/// `placing` rises two cycles after `token`. `mask` follows it by one cycle, and `complete` by two.
#[derive(LogicBlock)]
pub struct LevelWriter {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    /// One cycle behind `write` and `address`.
    pub data: Wire<In>,
    pub halt: Signal<In, Bit>,
    pub sweeping: Signal<In, Bit>,
    pub token: Wire<In>,
    pub last_plane: Wire<In>,
    pub placing: Signal<Out, Bit>,
    pub plane: Wire<Out>,
    pub forced: Signal<Out, Bit>,
    pub mask: Wire<Out>,
    /// The word is whole, and the next starts afresh.
    pub complete: Signal<Out, Bit>,
    pub store: Signal<Out, Bit>,
    pub row: Wire<Out>,
    /// One cycle after the last bit of a colour is placed.
    pub settled: Signal<Out, Bit>,
    pub wiping: Signal<Out, Bit>,
    closes_at: Constant,
    settles_at: Constant,
    writes_at: Constant,
    last_row: Constant,
    window: RangeDecoder,
    arriving: ClearableDelay,
    planes: BurstCounter,
    completing: Delay,
    storing: Delay,
    addressing: Delay,
    closes: Signal<Local, Bit>,
    opens: Flag,
    lanes: Register,
    next_row: Register,
    in_wipe: Flag,
    has_settled: Flag,
}

impl LevelWriter {
    pub fn new(capacity: &Capacity) -> Self {
        let (row_bits, lanes) = (capacity.row_bits(), capacity.lanes);
        Self {
            header: Header::new("level_writer", SUMMARY),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(lanes),
            halt: Signal::default(),
            sweeping: Signal::default(),
            token: Wire::new(token::BITS + 1),
            last_plane: Wire::new(PLANE_BITS),
            placing: Signal::default(),
            plane: Wire::new(PLANE_BITS),
            forced: Signal::default(),
            mask: Wire::new(lanes),
            complete: Signal::default(),
            store: Signal::default(),
            row: Wire::new(row_bits),
            settled: Signal::default(),
            wiping: Signal::default(),
            closes_at: Constant::count(token::CLOSES_AT),
            settles_at: Constant::count(token::SETTLES_AT),
            writes_at: Constant::count(token::WRITES_AT),
            last_row: Constant::new(capacity.units as u64 - 1, row_bits),
            window: RangeDecoder::new(LEVELS.address, row_bits),
            arriving: ClearableDelay::new(token::BITS + 1, 1),
            planes: BurstCounter::new(token::BITS + 1, PLANE_BITS, true),
            completing: Delay::new(1, 2),
            storing: Delay::new(1, 2),
            addressing: Delay::new(row_bits, 2),
            closes: Signal::default(),
            opens: Flag::default(),
            lanes: Register::new(lanes),
            next_row: Register::new(row_bits),
            in_wipe: Flag::default(),
            has_settled: Flag::default(),
        }
    }
}

impl Logic for LevelWriter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, opens, lanes, next_row);
        clock!(self, clock, window, arriving, planes, completing, storing, addressing, in_wipe, has_settled);
        self.window.write.next = self.write.val();
        self.window.address.next = self.address.val();
        self.arriving.clear.next = self.halt.val();
        self.arriving.source.next = self.token.val();
        self.planes.clear.next = self.halt.val();
        self.planes.token.next = self.arriving.delayed.val();
        self.planes.last.next = self.last_plane.val();
        self.placing.next = self.planes.active.val();
        self.plane.next = self.planes.index[0].val();
        self.forced.next = self.window.selected.val();
        self.closes.next = self.planes.passed.val().get_bit(self.closes_at.val());
        self.has_settled.d.next =
            self.planes.passed.val().get_bit(self.settles_at.val()) && self.planes.passed.val().get_bit(0);
        self.settled.next = self.has_settled.q.val();

        if self.forced.val() {
            self.lanes.d.next = self.data.val();
        } else if self.opens.q.val() {
            self.lanes.d.next = 1.into();
        } else if self.placing.val() {
            self.lanes.d.next = self.lanes.q.val() << 1;
        }
        self.opens.d.next =
            self.halt.val() || self.closes.val() || (self.opens.q.val() && !self.placing.val());
        self.mask.next = self.lanes.q.val();

        self.wiping.next = self.in_wipe.q.val();
        self.in_wipe.d.next =
            self.halt.val() || (self.wiping.val() && (self.next_row.q.val() != self.last_row.val()));
        if self.halt.val() || !(self.sweeping.val() || self.wiping.val()) {
            self.next_row.d.next = 0.into();
        } else if self.closes.val() || self.wiping.val() {
            self.next_row.d.next = self.next_row.q.val() + 1;
        }

        self.completing.source.next = bits(self.closes.val() || self.halt.val() || !self.sweeping.val(), 1);
        self.complete.next = self.completing.delayed.val().any();
        self.storing.source.next = bits(
            self.planes.passed.val().get_bit(self.writes_at.val()) || self.forced.val() || self.wiping.val(),
            1,
        );
        self.store.next = self.storing.delayed.val().any();
        if self.forced.val() {
            self.addressing.source.next = self.window.offset.val();
        } else {
            self.addressing.source.next = self.next_row.q.val();
        }
        self.row.next = self.addressing.delayed.val();
    }
}
