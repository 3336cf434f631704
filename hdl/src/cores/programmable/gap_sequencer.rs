//! Steers the banks from the sums of their lanes to a gap.

use super::{BurstCounter, ClearableDelay, LinkRam, PLANE_BITS, RowRam, token};
use crate::parts::Delay;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::BIASES;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "For each turn, shifts out one lane for each bit of a level, highest first. The bias goes with each
bit that is set in the top level, which multiplies the two. `more` says that the turn has another lane.";

/// `shift` rises [`GapSequencer::lead`] + 1 cycles after `token`, and `passed` comes with a turn's last.
/// `addend` follows `shift` by one cycle and `more` by two.
#[derive(LogicBlock)]
pub struct GapSequencer {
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
    pub top_level: Wire<In>,
    pub shift: Signal<Out, Bit>,
    pub addend: Wire<Out>,
    pub more: Signal<Out, Bit>,
    pub passed: Wire<Out>,
    closes_at: Constant,
    arriving: ClearableDelay,
    planes: BurstCounter,
    biases: RowRam,
    continuing: Delay,
    top_planes: Wire<Local>,
    share: Register,
}

impl GapSequencer {
    /// The time that a row's last entry takes to reach the lanes.
    pub fn lead(capacity: &Capacity) -> usize {
        LinkRam::latency(capacity) + 2
    }

    pub fn new(capacity: &Capacity) -> Self {
        let bias_bits = capacity.sum_bits + 1;
        Self {
            header: Header::new("gap_sequencer", SUMMARY),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(bias_bits),
            halt: Signal::default(),
            sweeping: Signal::default(),
            token: Wire::new(token::BITS),
            last_plane: Wire::new(PLANE_BITS),
            top_level: Wire::new(capacity.level_bits()),
            shift: Signal::default(),
            addend: Wire::new(bias_bits),
            more: Signal::default(),
            passed: Wire::new(token::BITS),
            closes_at: Constant::count(token::CLOSES_AT),
            arriving: ClearableDelay::new(token::BITS, Self::lead(capacity)),
            planes: BurstCounter::new(token::BITS, PLANE_BITS, true),
            biases: RowRam::new(BIASES, capacity.row_bits(), bias_bits),
            continuing: Delay::new(1, 2),
            top_planes: Wire::new(1 << PLANE_BITS),
            share: Register::new(bias_bits),
        }
    }
}

impl Logic for GapSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, arriving, planes, biases, continuing, share);
        self.arriving.clear.next = self.halt.val();
        self.arriving.source.next = self.token.val();
        self.planes.clear.next = self.halt.val();
        self.planes.token.next = self.arriving.delayed.val();
        self.planes.last.next = self.last_plane.val();
        self.shift.next = self.planes.active.val();
        self.passed.next = self.planes.passed.val();
        self.continuing.source.next = bits(self.shift.val() && !self.passed.val().get_bit(0), 1);
        self.more.next = self.continuing.delayed.val().any();

        self.biases.write.next = self.write.val();
        self.biases.address.next = self.address.val();
        self.biases.data.next = self.data.val();
        self.biases.rewind.next = !self.sweeping.val();
        self.biases.advance.next = self.passed.val().get_bit(self.closes_at.val());
        self.top_planes.next = bits(self.top_level.val(), self.top_planes.width());
        self.share.d.next = self.biases.word.val()
            * (self.shift.val() && self.top_planes.val().get_bit(self.planes.index[0].val()));
        self.addend.next = self.share.q.val();
    }
}
