//! What a loadable core was built for, and which plans it takes.

use super::registers as map;
use super::{Graph, ScanChains};
use crate::plan::{MAX_ENSEMBLE, MAX_WEIGHT_BITS, Plan, UnitKind};
use crate::registers::Register;
use crate::{bits_for, low_bits};

const TANK: u32 = MAX_ENSEMBLE + 1;

/// What a loadable core says of itself in its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    pub units: usize,
    pub graph_id: u32,
    /// The words of GRAPH.
    pub graph_length: usize,
    pub weight_bits: u32,
    pub unit: UnitKind,
    pub prob_bits: u32,
}

/// Why a loadable core cannot take a plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CapacityError {
    #[error(
        "the loadable core was built for another graph: it has {held} units, and this problem has {needed}"
    )]
    Units { needed: usize, held: usize },
    #[error("the loadable core was built for another graph")]
    Graph,
    #[error(
        "the loadable core holds weights and fields of {held} bits, and the {what} of this problem need {needed}; \
         ‹weight_bits={held}› rounds them, or build the core with ‹weight_bits={needed}›"
    )]
    TooWide { what: &'static str, needed: u32, held: u32 },
    #[error("the loadable core has {held}, not {asked}")]
    Unit { asked: UnitKind, held: UnitKind },
    #[error("the loadable core has probabilities of {held} bits, not {asked}; give ‹prob_bits={held}›")]
    ProbBits { asked: u32, held: u32 },
}

impl Capacity {
    /// The capacity of the core that is built from a plan, if the plan is loadable. Its weights are as wide as was asked,
    /// or else as the plan needs.
    pub fn of(plan: &Plan) -> Option<Self> {
        Some(Self {
            units: plan.units(),
            graph_length: plan.graph.as_ref()?.words().len(),
            graph_id: graph_id(plan)?,
            weight_bits: plan.options.weight_bits.unwrap_or_else(|| plan.weight_bits().max(field_bits(plan))),
            unit: plan.options.unit,
            prob_bits: plan.options.prob_bits,
        })
    }

    /// `word` gives what the core's registers read as. None if no core reads so.
    pub fn read(word: impl Fn(Register) -> u32) -> Option<Self> {
        let unit = match word(map::UNIT_KIND) {
            0 => UnitKind::Hopfield,
            TANK => UnitKind::HopfieldTank,
            size => UnitKind::Ensemble(size),
        };
        let units = word(map::UNITS);
        let length = word(map::GRAPH_LENGTH);
        let weight_bits = word(map::WEIGHT_BITS);
        let fits_the_window = |count| (1..=map::GRAPH.words).contains(&count);
        let sound = fits_the_window(units) && fits_the_window(length);
        (sound && (2..=MAX_WEIGHT_BITS).contains(&weight_bits)).then(|| Self {
            units: units as usize,
            graph_id: word(map::GRAPH_ID),
            graph_length: length as usize,
            weight_bits,
            unit,
            prob_bits: word(map::PROB_BITS),
        })
    }

    /// The constant registers of a core, given any plan that it takes.
    pub fn registers(self, plan: &Plan) -> Vec<(Register, u64)> {
        let unit_kind = match self.unit {
            UnitKind::Hopfield => 0,
            UnitKind::HopfieldTank => TANK,
            UnitKind::Ensemble(size) => size,
        };
        vec![
            (map::LAYOUT, map::LAYOUT_VERSION.into()),
            (map::UNITS, self.units as u64),
            (map::GRAPH_ID, self.graph_id.into()),
            (map::GRAPH_LENGTH, self.graph_length as u64),
            (map::CHAIN_LENGTH, self.scan_chains(plan).length() as u64),
            (map::WEIGHT_BITS, self.weight_bits.into()),
            (map::OFFSET_BITS, self.gap_bits(plan) as u64),
            (map::UNIT_KIND, unit_kind.into()),
            (map::PROB_BITS, self.prob_bits.into()),
        ]
    }

    /// No weights that it can be loaded with give a larger gap on this plan's graph.
    pub fn largest_gap(self, plan: &Plan) -> u64 {
        let most_links = (0..plan.units()).map(|unit| plan.wiring().degree(unit)).max().unwrap_or(0);
        let each = low_bits(self.weight_bits - 1) * u64::from(plan.top_level());
        each.saturating_mul(most_links as u64 + 1)
    }

    /// The width of such a gap, with its sign.
    pub fn gap_bits(self, plan: &Plan) -> usize {
        1 + bits_for(self.largest_gap(plan))
    }

    /// The chains through which the core takes a plan's weights.
    pub fn scan_chains(self, plan: &Plan) -> ScanChains<'_> {
        ScanChains::new(plan, self.weight_bits as usize, self.gap_bits(plan))
    }

    /// Whether the plan has the core's graph.
    pub fn has_graph_of(self, plan: &Plan) -> bool {
        self.units == plan.units() && graph_id(plan) == Some(self.graph_id)
    }

    pub fn check(self, plan: &Plan) -> Result<(), CapacityError> {
        let options = plan.options;
        let held = self.weight_bits;
        let needed = plan.weight_bits().max(field_bits(plan));
        if self.units != plan.units() {
            Err(CapacityError::Units { needed: plan.units(), held: self.units })
        } else if !self.has_graph_of(plan) {
            Err(CapacityError::Graph)
        } else if options.unit != self.unit {
            Err(CapacityError::Unit { asked: options.unit, held: self.unit })
        } else if options.prob_bits != self.prob_bits {
            Err(CapacityError::ProbBits { asked: options.prob_bits, held: self.prob_bits })
        } else if needed > held {
            let what = if plan.weight_bits() == needed { "weights" } else { "fields" };
            Err(CapacityError::TooWide { what, needed, held })
        } else {
            Ok(())
        }
    }
}

/// The bits that the largest field takes, with its sign.
fn field_bits(plan: &Plan) -> u32 {
    let sizes = (0..plan.units()).map(|unit| plan.network.field(unit).unsigned_abs());
    1 + bits_for(sizes.max().unwrap_or(0)) as u32
}

/// A checksum of all that is built in.
fn graph_id(plan: &Plan) -> Option<u32> {
    let mut hasher = crc32fast::Hasher::new();
    let order = plan.probe_order().flat_map(|unit| [unit as u32, plan.slot_of[unit]]);
    let words = plan.graph.as_ref().map(Graph::words)?;
    words.into_iter().chain(order).for_each(|word| hasher.update(&word.to_le_bytes()));
    Some(hasher.finalize())
}
