//! Adds up each row of couplings as it is loaded.

use super::shape::Shape;
use crate::parts::{Delay, SignExtender};
use lehr_netlist::prelude::*;

/// Works out each unit's bias, which is its field less its couplings, and the energy with every unit off.
#[circuit]
pub struct RowSummer {
    pub clock: Signal<In, Clock>,
    /// A new problem begins.
    pub restarts: Signal<In, Bit>,
    /// `coupling` has the next word of a row.
    pub has_couplings: Signal<In, Bit>,
    /// `field` ends the row.
    pub has_field: Signal<In, Bit>,
    /// The page above the row.
    pub row: Wire<In, { unit_bits + 1 }>,
    /// The couplings of a word.
    pub coupling: [Wire<In, weight_bits>; parts],
    /// The row's field.
    pub field: Wire<In, field_bits>,
    /// Takes up the new problem, three cycles or more after its last field.
    pub swaps: Signal<In, Bit>,
    /// Stores `bias`, two cycles after `has_field`.
    pub store: Signal<Out, Bit>,
    /// The page above the row.
    pub store_at: Wire<Out, { unit_bits + 1 }>,
    /// The row's bias.
    pub bias: Wire<Out, bias_bits>,
    /// The energy with every unit off, of the problem that was taken up.
    pub offset: Wire<Out, energy_bits>,
    wide_coupling: [SignExtender<weight_bits, { weight_bits + 2 }>; parts],
    total: Wire<Local, { weight_bits + 2 }>,
    word_sum: Register<{ weight_bits + 2 }>,
    wide_word_sum: SignExtender<{ weight_bits + 2 }, { bias_bits + 1 }>,
    held_field: Register<field_bits>,
    wide_field: SignExtender<field_bits, { bias_bits + 1 }>,
    restarted: Register<2>,
    had_couplings: Flag,
    had_field: Register<2>,
    late_row: Delay<{ unit_bits + 1 }, 2>,
    row_sum: Register<{ bias_bits + 1 }>,
    held_bias: Register<bias_bits>,
    /// Twice the row's share of the energy with every unit off.
    share: Register<{ bias_bits + 1 }>,
    wide_share: SignExtender<{ bias_bits + 1 }, { energy_bits + 1 }>,
    doubled_offset: Register<{ energy_bits + 1 }>,
    active_offset: Register<energy_bits>,
}

impl RowSummer {
    pub fn new(shape: &Shape) -> Self {
        let capacity = shape.capacity;
        Self::from(RowSummerFields {
            unit_bits: capacity.unit_bits(),
            parts: capacity.couplings_a_word(),
            weight_bits: capacity.weight_bits,
            field_bits: capacity.field_bits(),
            bias_bits: shape.bias_bits(),
            energy_bits: capacity.energy_bits(),
        })
    }
}

impl Logic for RowSummer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, row_sum, doubled_offset, active_offset);
        clock!(
            self,
            clock,
            word_sum,
            held_field,
            restarted,
            had_couplings,
            had_field,
            late_row,
            held_bias,
            share
        );
        self.total.next = 0.into();
        for i in 0..self.coupling.len() {
            self.wide_coupling[i].narrow.next = self.coupling[i].val();
            self.total.next = self.total.val() + self.wide_coupling[i].wide.val();
        }
        self.word_sum.d.next = self.total.val();
        self.held_field.d.next = self.field.val();
        self.restarted.d.next = (self.restarted.q.val() << 1) | bits(self.restarts.val(), 2);
        self.had_couplings.d.next = self.has_couplings.val();
        self.had_field.d.next = (self.had_field.q.val() << 1) | bits(self.has_field.val(), 2);
        self.late_row.source.next = self.row.val();

        self.wide_word_sum.narrow.next = self.word_sum.q.val();
        self.wide_field.narrow.next = self.held_field.q.val();
        if self.restarted.q.val().get_bit(0) || self.had_field.q.val().get_bit(0) {
            self.row_sum.d.next = 0.into();
        } else if self.had_couplings.q.val() {
            self.row_sum.d.next = self.row_sum.q.val() + self.wide_word_sum.wide.val();
        }
        self.held_bias.d.next = bits(self.wide_field.wide.val(), self.bias.width())
            - bits(self.row_sum.q.val(), self.bias.width());
        self.share.d.next = self.row_sum.q.val() - (self.wide_field.wide.val() << 1);

        self.wide_share.narrow.next = self.share.q.val();
        if self.restarted.q.val().get_bit(1) {
            self.doubled_offset.d.next = 0.into();
        } else if self.had_field.q.val().get_bit(1) {
            self.doubled_offset.d.next = self.doubled_offset.q.val() + self.wide_share.wide.val();
        }
        if self.swaps.val() {
            self.active_offset.d.next = bits(self.doubled_offset.q.val() >> 1, self.offset.width());
        }
        self.store.next = self.had_field.q.val().get_bit(1);
        self.store_at.next = self.late_row.delayed.val();
        self.bias.next = self.held_bias.q.val();
        self.offset.next = self.active_offset.q.val();
    }
}
