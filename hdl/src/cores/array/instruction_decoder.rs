//! From instructions to operations.

use super::shape::{ENDS_BITS, Shape};
use crate::parts::{Delay, RowRam};
use lehr_model::array::registers::{ENDS_PROBE, PROBE_CLAMPED_AT, PROBE_TOTAL_AT, PROBES};
use lehr_model::array::{BANK_BITS, BANKS};
use lehr_model::low_bits;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Follows the probes of a sweep: where each starts and ends, and where its unit lies. Its outputs follow `valid`
/// by four cycles.
#[circuit]
pub struct InstructionDecoder {
    pub clock: Signal<In, Clock>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// A word of PROBES, one cycle after its address.
    pub data: Wire<In, probe_bits>,
    /// The row of the first unit of each bank.
    pub first_row: Wire<In, row_bits>,
    /// Stores nothing, and counts each link at its later end alone.
    pub scoring: Signal<In, Bit>,
    /// There is an instruction. Unless `scoring`, a cycle without one ends the sweep.
    pub valid: Signal<In, Bit>,
    /// What the instruction ends.
    pub ends: Wire<In, ENDS_BITS>,
    /// The row that each bank reads, three cycles after `valid`.
    pub rows: [Wire<In, row_bits>; BANKS],
    /// The banks whose slots count.
    pub live: Wire<Out, BANKS>,
    /// The instruction is part of a probe.
    pub annealing: Signal<Out, Bit>,
    /// The instruction starts a unit.
    pub first: Signal<Out, Bit>,
    /// The instruction starts the unit's next place.
    pub halve: Signal<Out, Bit>,
    /// The instruction ends a probe.
    pub last: Signal<Out, Bit>,
    /// The instruction ends the probe of a unit that is not clamped.
    pub stores: Signal<Out, Bit>,
    /// With `halve`: the next bit of the unit's total.
    pub total_bit: Signal<Out, Bit>,
    /// The low bits of that total.
    pub total: Wire<Out, sum_bits>,
    /// The unit's row above its bank.
    pub unit: Wire<Out, address_bits>,
    ends_probe: Constant<ENDS_PROBE, ENDS_BITS>,
    idle_row: Constant,
    clamped_at: Constant<PROBE_CLAMPED_AT>,
    total_at: Constant<PROBE_TOTAL_AT>,
    bank_bits: Constant<BANK_BITS>,
    bank_number: Vec<Constant>,
    present: Signal<Local, Bit>,
    rewind: Signal<Local, Bit>,
    closes: Signal<Local, Bit>,
    counts: Signal<Local, Bit>,
    bank: Wire<Local, BANK_BITS>,
    own_row: Wire<Local, row_bits>,
    live_banks: Wire<Local, BANKS>,
    probes: RowRam,
    probe: Register<probe_bits>,
    late_valid: Delay,
    late_ends: Delay,
    previous_ends: Register<ENDS_BITS>,
    next_row: [Register<row_bits>; BANKS],
    held_live: Register<BANKS>,
    is_annealing: Flag,
    is_first: Flag,
    halves: Flag,
    is_last: Flag,
    will_store: Flag,
    held_bit: Flag,
    held_total: Register<sum_bits>,
    held_unit: Register<address_bits>,
}

impl InstructionDecoder {
    pub const LATENCY: usize = 4;

    pub fn new(shape: &Shape) -> Self {
        let row_bits = shape.row_bits();
        let sum_bits = shape.capacity.sum_bits;
        let probe_bits = PROBE_TOTAL_AT + sum_bits;
        Self::from(InstructionDecoderFields {
            probe_bits,
            row_bits,
            sum_bits,
            address_bits: shape.address_bits(),
            idle_row: Constant::new(low_bits(row_bits as u32), row_bits),
            bank_number: (0..BANKS as u64).map(|bank| Constant::new(bank, BANK_BITS)).collect(),
            probes: RowRam::new(PROBES, shape.address_bits(), probe_bits),
            late_valid: Delay::new(1, Self::LATENCY - 1),
            late_ends: Delay::new(ENDS_BITS, Self::LATENCY - 1),
        })
    }
}

impl Logic for InstructionDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, previous_ends);
        clock!(self, clock, probes, probe, late_valid, late_ends, held_live, is_annealing, is_first, halves);
        clock!(self, clock, is_last, will_store, held_bit, held_total, held_unit);
        self.probes.write.next = self.write.val();
        self.probes.address.next = self.address.val();
        self.probes.data.next = self.data.val();
        self.probes.rewind.next = !self.valid.val() && !self.scoring.val();
        self.probes.advance.next = self.valid.val() && (self.ends.val() == self.ends_probe.val());
        self.probe.d.next = self.probes.word.val();
        self.late_valid.source.next = bits(self.valid.val(), 1);
        self.late_ends.source.next = self.ends.val();

        self.present.next = self.late_valid.delayed.val().any();
        self.rewind.next = !self.present.val() && !self.scoring.val();
        self.closes.next = self.present.val() && (self.late_ends.delayed.val() == self.ends_probe.val());
        if self.rewind.val() {
            self.previous_ends.d.next = self.ends_probe.val();
        } else if self.present.val() {
            self.previous_ends.d.next = self.late_ends.delayed.val();
        }
        self.bank.next = bits(self.probe.q.val(), BANK_BITS);
        self.own_row.next = self.next_row[0].q.val();
        self.live_banks.next = 0.into();
        for i in 0..self.next_row.len() {
            self.next_row[i].clock.next = self.clock.val();
            self.next_row[i].d.next = self.next_row[i].q.val();
            if self.bank.val() == self.bank_number[i].val() {
                self.own_row.next = self.next_row[i].q.val();
                if self.closes.val() {
                    self.next_row[i].d.next = self.next_row[i].q.val() + 1;
                }
            }
            if self.rewind.val() {
                self.next_row[i].d.next = self.first_row.val();
            }
            // Units lie in probe order, so the earlier ones have the lower rows.
            if self.scoring.val() {
                self.counts.next = self.rows[i].val() < self.next_row[i].q.val();
            } else {
                self.counts.next = self.rows[i].val() != self.idle_row.val();
            }
            self.live_banks.next = self.live_banks.val()
                | (bits(self.present.val() && self.counts.val(), BANKS) << self.bank_number[i].val());
        }

        self.held_live.d.next = self.live_banks.val();
        self.is_annealing.d.next = self.present.val() && !self.scoring.val();
        self.is_first.d.next = self.present.val() && (self.previous_ends.q.val() == self.ends_probe.val());
        self.halves.d.next = self.present.val() && self.previous_ends.q.val().get_bit(1);
        self.is_last.d.next = self.closes.val() && !self.scoring.val();
        self.will_store.d.next =
            self.closes.val() && !self.scoring.val() && !self.probe.q.val().get_bit(self.clamped_at.val());
        self.held_bit.d.next = self.previous_ends.q.val().get_bit(0);
        self.held_total.d.next = bits(self.probe.q.val() >> self.total_at.val(), self.total.width());
        self.held_unit.d.next = (bits(self.own_row.val(), self.unit.width()) << self.bank_bits.val())
            | bits(self.bank.val(), self.unit.width());
        self.live.next = self.held_live.q.val();
        self.annealing.next = self.is_annealing.q.val();
        self.first.next = self.is_first.q.val();
        self.halve.next = self.halves.q.val();
        self.last.next = self.is_last.q.val();
        self.stores.next = self.will_store.q.val();
        self.total_bit.next = self.held_bit.q.val();
        self.total.next = self.held_total.q.val();
        self.unit.next = self.held_unit.q.val();
    }
}
