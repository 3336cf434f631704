//! A plan as the fabric's wiring needs it, and the constants that its weights fold into.

use crate::cores::spatial::votes::{Votes, colour_of};
use crate::cores::spatial::{Form, Shape};
use crate::units::{LookupUnit, RankEncoder};
use lehr_model::lfsr::Taps;
use lehr_model::low_bits;
use lehr_model::network::Network;
use lehr_model::plan::Plan;
use lehr_model::registers::Packing;
use lehr_model::term::{Term, TermKind};
use std::collections::BTreeSet;

/// The most slots of a fabric that is flattened. Synthesis is then quick, and a small part needs the LUTs saved.
const MOST_FLAT_SLOTS: usize = 64;

pub(super) struct Graph {
    /// The plan's network. If the plan is loadable, only its links count.
    pub network: Network,
    pub shape: Shape,
    pub taps: Taps,
    pub packing: Packing,
    /// The units of each slot.
    pub slots: Vec<Vec<usize>>,
    pub colour_of: Vec<u64>,
    pub slot_of: Vec<u32>,
    offsets: Vec<i64>,
}

impl Graph {
    pub fn new(plan: &Plan, shape: &Shape) -> Self {
        let mut slots = vec![Vec::new(); plan.slots()];
        plan.probe_order().for_each(|unit| slots[plan.slot_of[unit] as usize].push(unit));
        Self {
            network: plan.wiring().clone(),
            shape: shape.clone(),
            taps: plan.taps,
            packing: Packing::states(plan),
            slots,
            colour_of: colour_of(plan),
            slot_of: plan.slot_of.clone(),
            offsets: (0..plan.units()).map(|unit| plan.gap_offset(unit)).collect(),
        }
    }

    /// Whether it pays to synthesise the repeated circuits once, and not for each instance.
    pub fn is_large(&self) -> bool {
        self.slots.len() > MOST_FLAT_SLOTS
    }

    pub fn colours_in(&self, slot: usize) -> impl Iterator<Item = u64> {
        self.slots[slot].iter().map(|&unit| self.colour_of[unit])
    }

    /// A unit's colour, field and links, in words.
    pub fn describe(&self, unit: usize) -> String {
        let is_loadable = self.shape.weight_bits.is_some();
        let link =
            |(other, weight)| if is_loadable { format!("{other}") } else { format!("{other} ({weight:+})") };
        let links: Vec<_> = self.network.links(unit).map(link).collect();
        let links = if links.is_empty() { "none".into() } else { links.join(", ") };
        let colour = self.colour_of[unit];
        let field = self.network.field(unit);
        if is_loadable {
            return format!("Unit {unit}: colour {colour}. Neighbours: {links}.");
        }
        let terms: Vec<_> = self.network.terms_of(unit).map(term_in_words).collect();
        let terms =
            if terms.is_empty() { String::new() } else { format!(" Terms (cost): {}.", terms.join(", ")) };
        format!("Unit {unit}: colour {colour}, field {field}. Neighbours (weight): {links}.{terms}")
    }

    /// The `positive` and `size_bit` tables of a [`LookupUnit`].
    pub fn truth_tables(&self, unit: usize) -> (u64, Vec<u64>) {
        let gaps: Vec<_> = LookupUnit::gaps(&self.network, unit, self.shape.most_links).collect();
        let table = |holds: &dyn Fn(i64) -> bool| {
            gaps.iter().rev().fold(0, |table, &gap| table << 1 | u64::from(holds(gap)))
        };
        let sizes = self.shape.magnitudes();
        let place = |gap: i64| sizes.partition_point(|&size| size <= gap.unsigned_abs());
        let size_bits =
            (0..RankEncoder::rank_bits(sizes.len())).map(|bit| table(&|gap| place(gap) >> bit & 1 == 1));
        (table(&|gap| gap >= 0), size_bits.collect())
    }

    pub fn votes(&self, unit: usize) -> Votes {
        Votes::new(&self.network, unit, &self.colour_of, self.shape.colours)
    }

    /// The sizes, zero included, that the gaps of a slot's counting units can have.
    pub fn sizes_in(&self, slot: usize) -> Vec<u64> {
        let gaps = self.slots[slot].iter().flat_map(|&unit| self.votes(unit).gaps);
        gaps.map(i64::unsigned_abs).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Which of the values that tell the temperature a slot needs.
    pub fn temperatures_of(&self, slot: usize) -> Vec<usize> {
        match &self.shape.form {
            Form::Counting(all) => {
                self.sizes_in(slot).iter().filter_map(|size| all.binary_search(size).ok()).collect()
            }
            _ => (0..self.shape.temperature().0).collect(),
        }
    }

    /// The gap of a unit when every term of its [`Gap`](super::Gap) is zero, in two's complement.
    pub fn offset(&self, unit: usize) -> u64 {
        self.offsets[unit] as u64 & low_bits(self.shape.gap_bits() as u32)
    }
}

/// Such as `3 & !5 & 8 (+2)`.
fn term_in_words(term: &Term) -> String {
    let bits: Vec<_> =
        term.bits.iter().map(|bit| format!("{}{}", if bit.negated { "!" } else { "" }, bit.unit)).collect();
    format!("{} ({:+})", bits.join(if term.kind == TermKind::Product { " & " } else { " ^ " }), term.cost)
}
