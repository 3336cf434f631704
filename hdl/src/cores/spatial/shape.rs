//! The widths and form of the core for a plan. None of it changes a bit of a run.

use super::votes::{Votes, colour_of};
use crate::units::{CountingUnit, LookupUnit};
use lehr_model::bits_for;
use lehr_model::loadable::Capacity;
use lehr_model::plan::{Plan, UnitKind};
use lehr_model::registers::Packing;
use std::collections::BTreeSet;

/// The most sizes of gap to look ahead for, since each costs a comparator in every slot.
const MOST_LOOKAHEAD_MAGNITUDES: usize = 7;
/// The most votes of an average link. A link has a vote for each step of its weight, so heavier ones suit an adder.
const MOST_VOTES_A_LINK: i64 = 4;
/// The most sizes of gap whose thresholds are shared. Choosing among more takes more logic than a sigmoid.
const MOST_SHARED_MAGNITUDES: u64 = 16;

/// The largest gap that a loadable unit sums in one cycle. Larger ones are too slow, and need too many comparators.
const MOST_SUMMED_GAP: u64 = 15;
/// The largest gap in a table of thresholds. A longer table would take too long to write at each step.
const MOST_TABLED_GAP: u64 = 255;

/// How a gap becomes a threshold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// Gaps have only these sizes, or none. A slot compares its word with the threshold of each ahead of time.
    Lookahead(Vec<u64>),
    /// The same for wider gaps: a unit counts its neighbours, and the count picks one of the slot's comparisons.
    Counting(Vec<u64>),
    /// Gaps have only these sizes, or none. A slot picks among their thresholds.
    SharedThresholds(Vec<u64>),
    /// Each slot works from the inverse temperature itself.
    SharedBeta,
    /// Loaded weights give gaps of these sizes, or none. A unit's sum at once picks one of the slot's comparisons.
    Summing(Vec<u64>),
    /// Loaded weights give gaps up to this size. Each slot has a memory of their thresholds.
    ThresholdRam(u64),
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub form: Form,
    pub unit: UnitKind,
    pub colours: usize,
    /// The most links of one unit, its native terms included.
    pub most_links: usize,
    pub has_terms: bool,
    pub prob_bits: usize,
    pub beta_bits: usize,
    pub level_bits: usize,
    /// The width of the size of a gap. With its sign it has one more.
    pub magnitude_bits: usize,
    pub draws: usize,
    /// The width of a weight's register, in a loadable core.
    pub weight_bits: Option<usize>,
}

impl Shape {
    pub fn of(plan: &Plan) -> Self {
        let most_links = (0..plan.units()).map(|unit| plan.wiring().fan_in(unit)).max().unwrap_or(0);
        let capacity = Capacity::of(plan);
        let largest_gap = capacity.map_or_else(|| plan.largest_gap(), |capacity| capacity.largest_gap(plan));
        let form = capacity
            .map(|_| loadable_form(plan.options.unit, largest_gap))
            .or_else(|| lookahead_magnitudes(plan, most_links).map(Form::Lookahead))
            .or_else(|| counted_magnitudes(plan).map(Form::Counting))
            .or_else(|| shared_magnitudes(plan).map(Form::SharedThresholds))
            .unwrap_or(Form::SharedBeta);
        Self {
            form,
            unit: plan.options.unit,
            colours: plan.colours.len(),
            most_links,
            has_terms: plan.has_terms(),
            prob_bits: plan.options.prob_bits as usize,
            beta_bits: plan.sigmoid().beta_bits() as usize,
            level_bits: Packing::states(plan).value_bits,
            magnitude_bits: bits_for(largest_gap),
            draws: plan.draws_per_probe() as usize,
            weight_bits: capacity.map(|capacity| capacity.weight_bits as usize),
        }
    }

    pub fn colour_bits(&self) -> usize {
        bits_for(self.colours as u64 - 1)
    }

    pub fn gap_bits(&self) -> usize {
        self.magnitude_bits + 1
    }

    /// The sizes of gap whose thresholds are worked out once for all slots.
    pub fn magnitudes(&self) -> &[u64] {
        match &self.form {
            Form::Lookahead(magnitudes)
            | Form::Counting(magnitudes)
            | Form::SharedThresholds(magnitudes)
            | Form::Summing(magnitudes) => magnitudes,
            Form::SharedBeta | Form::ThresholdRam(_) => &[],
        }
    }

    /// The number and the width of the values that tell the slots the temperature.
    pub fn temperature(&self) -> (usize, usize) {
        match self.form {
            Form::SharedBeta => (1, self.beta_bits),
            Form::ThresholdRam(_) => (1, self.prob_bits + self.magnitude_bits + 1),
            _ => (self.magnitudes().len(), self.prob_bits),
        }
    }
}

fn loadable_form(unit: UnitKind, largest_gap: u64) -> Form {
    match (unit, largest_gap) {
        (UnitKind::Hopfield, _) => Form::SharedBeta,
        (UnitKind::BOLTZMANN, ..=MOST_SUMMED_GAP) => Form::Summing((1..=largest_gap).collect()),
        (_, ..=MOST_TABLED_GAP) => Form::ThresholdRam(largest_gap),
        _ => Form::SharedBeta,
    }
}

fn lookahead_magnitudes(plan: &Plan, most_links: usize) -> Option<Vec<u64>> {
    if plan.options.unit != UnitKind::BOLTZMANN || plan.has_terms() || most_links > LookupUnit::MOST_LINKS {
        return None;
    }
    let gaps = (0..plan.units()).flat_map(|unit| LookupUnit::gaps(&plan.network, unit, most_links));
    let magnitudes: BTreeSet<_> = gaps.map(i64::unsigned_abs).filter(|&size| size > 0).collect();
    (1..=MOST_LOOKAHEAD_MAGNITUDES).contains(&magnitudes.len()).then(|| magnitudes.into_iter().collect())
}

fn counted_magnitudes(plan: &Plan) -> Option<Vec<u64>> {
    let network = &plan.network;
    let votes: i64 = (0..plan.units()).map(|unit| network.swing(unit)).sum();
    if plan.options.unit != UnitKind::BOLTZMANN
        || plan.has_terms()
        || plan.largest_gap() > CountingUnit::MOST_VOTES as u64
        || votes > MOST_VOTES_A_LINK * 2 * network.link_count() as i64
    {
        return None;
    }
    let colour_of = colour_of(plan);
    let mut magnitudes = BTreeSet::new();
    for unit in 0..plan.units() {
        let votes = Votes::new(network, unit, &colour_of, plan.colours.len());
        if votes.late > CountingUnit::MOST_LATE_VOTES {
            return None;
        }
        magnitudes.extend(votes.gaps.into_iter().map(i64::unsigned_abs).filter(|&size| size > 0));
    }
    (!magnitudes.is_empty()).then(|| magnitudes.into_iter().collect())
}

fn shared_magnitudes(plan: &Plan) -> Option<Vec<u64>> {
    let largest = plan.largest_gap();
    if plan.options.unit == UnitKind::Hopfield || largest > 2 * MOST_SHARED_MAGNITUDES {
        return None;
    }
    // Neighbours move a gap in steps of two, so without terms each unit's is always odd or always even.
    let network = &plan.network;
    let parity =
        |unit| (network.swing(unit) + network.field(unit)).unsigned_abs() * u64::from(plan.top_level()) % 2;
    let parities: BTreeSet<_> = (0..plan.units()).map(parity).collect();
    let magnitudes: Vec<_> =
        (1..=largest).filter(|size| plan.has_terms() || parities.contains(&(size % 2))).collect();
    (1..=MOST_SHARED_MAGNITUDES).contains(&(magnitudes.len() as u64)).then_some(magnitudes)
}
