//! The widths and the stages of a programmable core.

use crate::parts::Multiplier;
use crate::units::ReachPipeline;
use lehr_model::bits_for;
use lehr_model::lfsr::{RUN_STEPS, SEED_STEPS, STIR_STEPS};
use lehr_model::programmable::Capacity;

/// The low bits of a float that a temperature leaves out.
pub(super) const IGNORED_BITS: usize = 8;
/// The exponent and the rest of the fraction.
pub(super) const FLOAT_BITS: usize = 23;
pub(super) const MEMBER_BITS: usize = Capacity::MEMBER_BITS;
pub(super) const RULE_BITS: usize = 2;
/// A flip reaches the rings too late for so many of the next decisions.
pub(super) const BYPASSED: usize = 3;
/// The least size of noise times the least mantissa is 2 to this power, or more.
const LEAST_PRODUCT_BITS: usize = 18;

/// All that a core's circuit is made from.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub capacity: Capacity,
    pub hard_multiplier: bool,
}

impl Shape {
    pub(super) fn replica_bits(&self) -> usize {
        bits_for(self.capacity.replicas as u64 - 1)
    }

    /// The words of a row of couplings, each of which has a memory of its own.
    pub(super) fn row_words(&self) -> usize {
        self.capacity.units / self.capacity.couplings_a_word()
    }

    pub(super) fn row_word_bits(&self) -> usize {
        bits_for(self.row_words() as u64 - 1)
    }

    /// The width of the couplings of one such word.
    pub(super) fn word_bits(&self) -> usize {
        self.capacity.couplings_a_word() * self.capacity.weight_bits
    }

    pub(super) fn segments(&self) -> usize {
        self.capacity.units / Capacity::SEGMENT_UNITS
    }

    /// The width of the couplings that a segment of a ring adds.
    pub(super) fn segment_bits(&self) -> usize {
        Capacity::SEGMENT_UNITS * self.capacity.weight_bits
    }

    pub(super) fn bias_bits(&self) -> usize {
        self.capacity.field_bits().max(self.capacity.row_sum_bits()) + 1
    }

    /// The width of any signed gap, in the largest ensemble.
    pub(super) fn gap_bits(&self) -> usize {
        self.bias_bits() + MEMBER_BITS
    }

    /// The width of a sum less its threshold. A threshold has one bit fewer.
    pub(super) fn margin_bits(&self) -> usize {
        self.capacity.sum_bits.max(self.bias_bits()) + 1
    }

    /// With no right shift, this left shift puts every reach beyond any gap.
    pub(super) fn product_shift(&self) -> usize {
        self.gap_bits() - LEAST_PRODUCT_BITS
    }

    pub(super) fn multiplier_digits(&self) -> usize {
        if self.hard_multiplier { 1 } else { ReachPipeline::SIZE_BITS / 2 }
    }

    /// The stage at which a slot's reach is known. It leaves the turn sequencer at stage 0.
    pub(super) fn reach_stage(&self) -> usize {
        ReachPipeline::LATENCY + Multiplier::latency(self.multiplier_digits())
    }

    /// The stage at which a slot's unit is decided: three after its thresholds, which are three after its reach.
    pub(super) fn decision_stage(&self) -> usize {
        self.reach_stage() + 6
    }

    /// The cycles from the end of the last turn until the best run is known.
    pub(super) fn drain_cycles(&self) -> usize {
        self.decision_stage() + self.capacity.replicas + 4
    }

    /// The cycles from a seed command until no slot of an abandoned run is on its way, and the hash can begin.
    pub(super) fn flush_cycles(&self) -> usize {
        self.decision_stage() + 4
    }

    /// The cycles for which a seed command keeps a core with two-state units busy, as CYCLES_LOW counts them.
    pub fn seeding_cycles(&self) -> usize {
        let hash = (SEED_STEPS + RUN_STEPS + STIR_STEPS + 1) as usize;
        self.capacity.units.max(self.flush_cycles() + hash) + self.drain_cycles() + 1
    }

    /// Likewise for a start or a resume, beside its turns.
    pub fn start_cycles(&self) -> usize {
        self.drain_cycles() + 3
    }
}
