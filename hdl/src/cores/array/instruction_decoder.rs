//! From instructions to operations.

use super::shape::{ENDS_BITS, Shape};
use crate::parts::{Delay, RowRam};
use lehr_model::array::registers::{ENDS_PROBE, PROBE_CLAMPED_AT, PROBE_TOTAL_AT, PROBES};
use lehr_model::array::{BANK_BITS, BANKS};
use lehr_model::low_bits;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Follows the probes of a sweep: where each starts and ends, and where its unit lies. Its outputs follow `valid`
/// and `visit` by four cycles, unless they say otherwise.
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
    /// The program reads each unit's own state, in the instruction before its probe.
    pub reads_own_states: Signal<In, Bit>,
    /// Three cycles after `valid`: the sweep takes those states for its coins.
    pub own_coins: Signal<In, Bit>,
    /// Stores nothing, and counts each link at its later end alone.
    pub scoring: Signal<In, Bit>,
    /// There is an instruction. Unless `scoring`, a cycle with neither this nor `visit` ends the sweep.
    pub valid: Signal<In, Bit>,
    /// Passes one unit by, with no instruction.
    pub visit: Signal<In, Bit>,
    /// What the instruction ends.
    pub ends: Wire<In, ENDS_BITS>,
    /// The row that each bank reads, three cycles after `valid`.
    pub rows: [Wire<In, row_bits>; BANKS],
    /// After three cycles: the unit whose turn it is, with its row in the high bits and its bank in the low two.
    pub unit: Wire<Out, address_bits>,
    /// After three cycles: that unit is not clamped.
    pub is_free: Signal<Out, Bit>,
    /// Follows `visit` by three cycles.
    pub visiting: Signal<Out, Bit>,
    /// After three cycles: scoring leaves this cycle without an instruction.
    pub has_room: Signal<Out, Bit>,
    /// The banks whose slots count.
    pub live: Wire<Out, BANKS>,
    /// The instruction is part of a probe.
    pub annealing: Signal<Out, Bit>,
    /// The instruction starts a probe.
    pub first: Signal<Out, Bit>,
    /// The instruction starts the probe's next place.
    pub halve: Signal<Out, Bit>,
    /// The instruction ends a probe.
    pub last: Signal<Out, Bit>,
    /// The instruction ends a probe that took random coins.
    pub draws_coins: Signal<Out, Bit>,
    /// The instruction is part of a probe whose coins are the unit's own states.
    pub has_own_coins: Signal<Out, Bit>,
    /// The instruction captures the next probe's coins, from `captured_bank`.
    pub captures: Signal<Out, Bit>,
    /// The bank of the next probe's unit.
    pub captured_bank: Wire<Out, BANK_BITS>,
    /// The instruction ends the probe of a unit that is not clamped.
    pub stores: Signal<Out, Bit>,
    /// With `halve`: the next bit of the unit's total.
    pub total_bit: Signal<Out, Bit>,
    /// The low bits of that total.
    pub total: Wire<Out, sum_bits>,
    /// `unit`, one cycle later.
    pub probed_unit: Wire<Out, address_bits>,
    ends_probe: Constant<ENDS_PROBE, ENDS_BITS>,
    idle_row: Constant,
    clamped_at: Constant<PROBE_CLAMPED_AT>,
    total_at: Constant<PROBE_TOTAL_AT>,
    bank_bits: Constant<BANK_BITS>,
    bank_number: Vec<Constant>,
    present: Signal<Local, Bit>,
    probing: Signal<Local, Bit>,
    rewind: Signal<Local, Bit>,
    closes: Signal<Local, Bit>,
    moves_on: Signal<Local, Bit>,
    reads_own: Signal<Local, Bit>,
    counts: Signal<Local, Bit>,
    next_bank: Wire<Local, BANK_BITS>,
    next_units_row: Wire<Local, row_bits>,
    own_bank: Wire<Local, BANK_BITS>,
    live_banks: Wire<Local, BANKS>,
    probes: RowRam,
    probe: Register<probe_bits>,
    late_valid: Delay,
    late_visit: Delay,
    /// Bit 0: the instruction ends a probe. Bits 2:1: what it ends.
    late_ends: Delay,
    rewound: Flag,
    previous_ends: Register<ENDS_BITS>,
    current_unit: Register<address_bits>,
    /// The row after those of the units so far.
    next_row: [Register<row_bits>; BANKS],
    held_live: Register<BANKS>,
    is_annealing: Flag,
    is_first: Flag,
    halves: Flag,
    is_last: Flag,
    draws: Flag,
    takes_own: Flag,
    will_capture: Flag,
    held_bank: Register<BANK_BITS>,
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
            late_visit: Delay::new(1, Self::LATENCY - 1),
            late_ends: Delay::new(ENDS_BITS + 1, Self::LATENCY - 1),
        })
    }
}

impl Logic for InstructionDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, previous_ends, current_unit, rewound);
        clock!(
            self,
            clock,
            probes,
            probe,
            late_valid,
            late_visit,
            late_ends,
            held_live,
            is_annealing,
            is_first
        );
        clock!(self, clock, halves, is_last, draws, takes_own, will_capture, held_bank, will_store, held_bit);
        clock!(self, clock, held_total, held_unit);
        self.probes.write.next = self.write.val();
        self.probes.address.next = self.address.val();
        self.probes.data.next = self.data.val();
        self.probes.rewind.next = !self.valid.val() && !self.visit.val() && !self.scoring.val();
        self.probes.advance.next =
            self.visit.val() || (self.valid.val() && (self.ends.val() == self.ends_probe.val()));
        self.probe.d.next = self.probes.word.val();
        self.late_valid.source.next = bits(self.valid.val(), 1);
        self.late_visit.source.next = bits(self.visit.val(), 1);
        self.late_ends.source.next = (bits(self.ends.val(), self.late_ends.source.width()) << 1)
            | bits(
                self.valid.val() && (self.ends.val() == self.ends_probe.val()),
                self.late_ends.source.width(),
            );

        self.present.next = self.late_valid.delayed.val().any();
        self.probing.next = self.present.val() && !self.scoring.val();
        self.visiting.next = self.late_visit.delayed.val().any();
        self.has_room.next = !self.present.val() && self.scoring.val();
        self.rewind.next = !self.present.val() && !self.visiting.val() && !self.scoring.val();
        self.closes.next = self.late_ends.delayed.val().get_bit(0);
        self.moves_on.next = self.closes.val() || self.visiting.val();
        self.is_free.next = !self.probe.q.val().get_bit(self.clamped_at.val());
        self.unit.next = self.current_unit.q.val();
        if self.rewind.val() {
            self.rewound.d.next = true;
            self.previous_ends.d.next = self.ends_probe.val();
        } else if self.present.val() {
            self.rewound.d.next = false;
            self.previous_ends.d.next = bits(self.late_ends.delayed.val() >> 1, ENDS_BITS);
        }

        // The first unit lies in bank 0, and the word of each unit has the bank of the next.
        self.next_bank.next = bits(self.probe.q.val(), BANK_BITS);
        self.own_bank.next = self.next_bank.val() * !self.rewound.q.val();
        self.reads_own.next = self.reads_own_states.val() && (self.rewound.q.val() || self.closes.val());
        self.live_banks.next = 0.into();
        self.next_units_row.next = self.next_row[0].q.val();
        for i in 0..self.next_row.len() {
            self.next_row[i].clock.next = self.clock.val();
            self.next_row[i].d.next = self.next_row[i].q.val();
            if self.moves_on.val() && (self.next_bank.val() == self.bank_number[i].val()) {
                self.next_row[i].d.next = self.next_row[i].q.val() + 1;
            }
            if self.next_bank.val() == self.bank_number[i].val() {
                self.next_units_row.next = self.next_row[i].q.val();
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
            if self.reads_own.val() && (self.own_bank.val() == self.bank_number[i].val()) {
                self.counts.next = false;
            }
            self.live_banks.next = self.live_banks.val()
                | (bits(self.present.val() && self.counts.val(), BANKS) << self.bank_number[i].val());
        }
        if self.moves_on.val() {
            self.current_unit.d.next = (bits(self.next_units_row.val(), self.unit.width())
                << self.bank_bits.val())
                | bits(self.next_bank.val(), self.unit.width());
        }
        if self.rewind.val() {
            self.next_row[0].d.next = self.first_row.val() + 1;
            self.current_unit.d.next = bits(self.first_row.val(), self.unit.width()) << self.bank_bits.val();
        }

        self.held_live.d.next = self.live_banks.val();
        self.is_annealing.d.next = self.probing.val();
        self.is_first.d.next = self.probing.val() && (self.previous_ends.q.val() == self.ends_probe.val());
        self.halves.d.next = self.probing.val() && self.previous_ends.q.val().get_bit(1);
        self.is_last.d.next = self.probing.val() && self.closes.val();
        self.draws.d.next = self.probing.val() && self.closes.val() && !self.own_coins.val();
        self.takes_own.d.next = self.probing.val() && self.own_coins.val();
        self.will_capture.d.next = self.probing.val() && self.own_coins.val() && self.reads_own.val();
        self.held_bank.d.next = self.own_bank.val();
        self.will_store.d.next = self.probing.val() && self.closes.val() && self.is_free.val();
        self.held_bit.d.next = self.previous_ends.q.val().get_bit(0);
        self.held_total.d.next = bits(self.probe.q.val() >> self.total_at.val(), self.total.width());
        self.held_unit.d.next = self.current_unit.q.val();
        self.live.next = self.held_live.q.val();
        self.annealing.next = self.is_annealing.q.val();
        self.first.next = self.is_first.q.val();
        self.halve.next = self.halves.q.val();
        self.last.next = self.is_last.q.val();
        self.draws_coins.next = self.draws.q.val();
        self.has_own_coins.next = self.takes_own.q.val();
        self.captures.next = self.will_capture.q.val();
        self.captured_bank.next = self.held_bank.q.val();
        self.stores.next = self.will_store.q.val();
        self.total_bit.next = self.held_bit.q.val();
        self.total.next = self.held_total.q.val();
        self.probed_unit.next = self.held_unit.q.val();
    }
}
