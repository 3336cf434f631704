//! Controls the banks from the sums of their lanes to a gap.

use super::{BurstCounter, LinkRam, PLANE_BITS, token};
use crate::parts::{Delay, RowRam};
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::BIASES;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// For each turn, shifts out one lane for each bit of a level, highest first. The bias goes with each bit
/// that is set in the top level, which multiplies the two.
#[circuit]
pub struct GapSequencer {
    pub clock: Signal<In, Clock>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// A word of BIASES, one cycle after its address.
    pub data: Wire<In, bias_bits>,
    /// Abandons the run.
    pub halt: Signal<In, Bit>,
    /// A sweep is under way.
    pub sweeping: Signal<In, Bit>,
    /// Starts a turn if bit 0 is set. Bit 1 marks the last turn of a row, and bit 2 that of a colour.
    pub token: Wire<In, token::BITS>,
    /// The bits of a level, less one.
    pub last_plane: Wire<In, PLANE_BITS>,
    /// The level of a unit that is fully on.
    pub top_level: Wire<In>,
    /// Moves the lanes' queue on. It rises once the row's last entry has reached the lanes.
    pub shift: Signal<Out, Bit>,
    /// The bias or zero, one cycle after `shift`.
    pub addend: Wire<Out, bias_bits>,
    /// The turn has another lane. It follows `shift` by two cycles.
    pub more: Signal<Out, Bit>,
    /// The token, with a turn's last `shift`.
    pub passed: Wire<Out, token::BITS>,
    closes_at: Constant<token::CLOSES_AT>,
    arriving: Delay,
    planes: BurstCounter,
    biases: RowRam,
    continuing: Delay<1, 2>,
    top_planes: Wire<Local, { 1 << PLANE_BITS }>,
    gated_bias: Register<bias_bits>,
}

impl GapSequencer {
    /// The time that a row's last entry takes to reach the lanes.
    pub fn lead(capacity: &Capacity) -> usize {
        LinkRam::latency(capacity) + 2
    }

    pub fn new(capacity: &Capacity) -> Self {
        let bias_bits = capacity.sum_bits + 1;
        Self::from(GapSequencerFields {
            bias_bits,
            top_level: Wire::new(capacity.level_bits()),
            arriving: Delay::clearable(token::BITS, Self::lead(capacity)),
            planes: BurstCounter::new(token::BITS, PLANE_BITS, true),
            biases: RowRam::new(BIASES, capacity.row_bits(), bias_bits),
        })
    }
}

impl Logic for GapSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, arriving, planes, biases, continuing, gated_bias);
        self.arriving.clear[0].next = self.halt.val();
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
        self.gated_bias.d.next = 0.into();
        if self.shift.val() && self.top_planes.val().get_bit(self.planes.index[0].val()) {
            self.gated_bias.d.next = self.biases.word.val();
        }
        self.addend.next = self.gated_bias.q.val();
    }
}
