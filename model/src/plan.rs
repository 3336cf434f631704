//! Everything about a machine that decides the bits of its runs.

use crate::energy::Energy;
use crate::graph::Graph;
use crate::lfsr::Taps;
use crate::network::Network;
use crate::precision::{self, Quantised};
use crate::quantise::{Coefficients, Quantisation};
use crate::rows::Rows;
use crate::rule::Rule;
use crate::sigmoid::Sigmoid;
use crate::temp_range::TempRange;
use crate::{bits_for, low_bits, order};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub use crate::request::*;

/// What results give as `plan_version`. It rises with any release in which a seed gives other bits.
pub const PLAN_VERSION: u32 = 3;
/// The widest weight of a plan with rows.
const ROW_WEIGHT_BITS: u32 = 31;

/// Integer weights, probe order, random streams and word widths.
///
/// A unit's state is a level from 0 to [`Plan::top_level`]. With `L` for that, its gap is the integer
/// `L * field + sum weight * (2 * level - L)` over its neighbours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub options: Choices,
    pub quantisation: Quantisation,
    /// The temperatures that the local minima call for, with Boltzmann units. Without them, the weights decide.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) temperatures: Option<TempRange>,
    pub taps: Taps,
    pub network: Arc<Network>,
    /// A sweep probes these groups in turn. No link or term joins two units of a group.
    pub colours: Vec<Vec<u32>>,
    /// The random source that each unit draws from.
    pub slot_of: Vec<u32>,
    #[serde(default, skip_serializing_if = "Rows::is_empty")]
    pub rows: Rows,
    /// The graph of a loadable plan. It has every link of `network`, and those whose weight is zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graph: Option<Graph>,
    /// The links of `graph` that came from a core, and not from the problem.
    #[serde(skip)]
    pub added_links: usize,
}

impl Plan {
    pub fn new(energy: Energy, request: PlanOptions) -> Result<Self, PlanError> {
        let taps = check(request)?;
        let mut options = Choices::new(request, request.encoding.unwrap_or(Encoding::Pairwise));
        if energy.has_native_terms() {
            bar_to_native(request).map_or(Ok(()), |bar| Err(PlanError::NotNative(bar)))?;
            options.encoding = Encoding::Native;
        }
        if !energy.rows.is_empty() {
            return Ok(Self::with_rows(energy, options, taps));
        }
        let graph = options.loadable.then(|| energy.graph());
        let mut coefficients = Coefficients::of(energy);
        coefficients.narrow_fields = options.loadable;
        let Quantised { network, quantisation, temperatures } = precision::quantise(&coefficients, options);
        drop(coefficients);
        let conflicts = (!network.terms().is_empty()).then(|| network.conflicts());
        let linked = graph.as_ref().map(Graph::network).or(conflicts.as_ref()).unwrap_or(&network);
        let mut colours = if options.dense { order::one_by_one(linked) } else { order::colour(linked) };
        let slot_of = match options.noise {
            Noise::Private => order::share_slots(linked, &colours),
            Noise::Shared => order::for_shared_noise(&network, &mut colours),
        };
        let plan = Self {
            options,
            quantisation,
            temperatures,
            taps,
            network: network.into(),
            colours,
            slot_of,
            rows: Rows::default(),
            graph,
            added_links: 0,
        };
        match bits_for(plan.largest_gap()) {
            bits if bits > MAX_GAP_BITS => Err(PlanError::GapTooWide(bits)),
            _ => Ok(plan),
        }
    }

    /// No circuit runs such a plan, so wide weights cost nothing, and its units move one by one.
    fn with_rows(mut energy: Energy, options: Choices, taps: Taps) -> Self {
        let rows = std::mem::take(&mut energy.rows);
        let (network, mut quantisation) =
            Coefficients::of(energy).quantise(options.most_weight_bits().min(ROW_WEIGHT_BITS));
        quantisation.scale = rows.permutation.as_ref().map_or(quantisation.scale, |it| it.typical_change());
        Self {
            options,
            quantisation,
            temperatures: None,
            taps,
            colours: vec![(0..network.units() as u32).collect()],
            slot_of: vec![0; network.units()],
            network: network.into(),
            rows,
            graph: None,
            added_links: 0,
        }
    }

    /// What [`Self::new`] would make with other choices, if it can share this plan's weights. That is far quicker.
    pub fn adapted_to(&self, wanted: Choices) -> Option<Self> {
        let own = self.options;
        let has_same_weights = Choices { noise: own.noise, rule: own.rule, ..wanted } == own;
        let may_share = own.unit == UnitKind::BOLTZMANN && own.encoding == Encoding::Pairwise;
        let plan = match (own.noise, wanted.noise) {
            _ if !has_same_weights || (own.rule != wanted.rule && own.unit != UnitKind::BOLTZMANN) => {
                return None;
            }
            (own, wanted) if own == wanted => self.clone(),
            (Noise::Private, Noise::Shared) if may_share => self.with_shared_noise(),
            _ => return None,
        };
        Some(Self { options: wanted, ..plan })
    }

    /// Takes another energy, whose couplings all lie on links that the plan was made with. The order of probes and
    /// the random sources stay, which is far quicker than a new plan. Weights are as wide as the options allow.
    pub fn reweigh(&mut self, energy: Energy) {
        self.set_weights(Coefficients::of(energy).quantise(self.options.most_weight_bits()));
        self.temperatures = None;
    }

    pub(crate) fn set_weights(&mut self, (network, quantisation): (Network, Quantisation)) {
        self.network = network.into();
        self.quantisation = quantisation;
    }

    /// Whether the weights are those of an energy, rounded at this plan's own step.
    pub fn is_rounding_of(&self, energy: Energy) -> bool {
        let coefficients = Coefficients::of(energy);
        let rounds_alike =
            |exact: &Coefficients| exact.rounded(self.quantisation.scale / 2.0).0 == *self.network;
        rounds_alike(&coefficients)
            || precision::capped(&coefficients, self.options).is_some_and(|capped| rounds_alike(&capped))
    }

    /// The same weights with private noise, on a graph that has all their links and perhaps more.
    pub fn on_graph(&self, graph: Graph) -> Self {
        let colours = order::colour(graph.network());
        Self {
            slot_of: order::share_slots(graph.network(), &colours),
            colours,
            added_links: self.graph.as_ref().map_or(0, |own| own.lacks(graph.network()).count()),
            graph: Some(graph),
            ..self.clone()
        }
    }

    /// A net with the links that a circuit needs. Its weights are the plan's only if that is not loadable.
    pub fn wiring(&self) -> &Network {
        self.graph.as_ref().map_or(&*self.network, Graph::network)
    }

    pub fn encoding(&self) -> Encoding {
        self.options.encoding
    }

    /// Whether it has linear rows, which only the software engine takes, and only to solve.
    pub fn has_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    /// Whether it has native clauses, parities or products.
    pub fn has_terms(&self) -> bool {
        !self.network.terms().is_empty()
    }

    /// The bits that the largest weight takes, with its sign.
    pub fn weight_bits(&self) -> u32 {
        1 + bits_for(self.network.weight_magnitudes().max().unwrap_or(0).into()) as u32
    }

    /// The same weights with private noise and few colours, to see which other cores would hold them.
    pub fn with_private_noise(&self) -> Self {
        let colours = if self.options.dense { order::colour(self.wiring()) } else { self.colours.clone() };
        let slot_of = order::share_slots(self.wiring(), &colours);
        let options = Choices { noise: Noise::Private, dense: false, ..self.options };
        Self { options, colours, slot_of, ..self.clone() }
    }

    /// What [`Self::new`] makes with shared noise, from a plan of Boltzmann units and pairs alone.
    pub fn with_shared_noise(&self) -> Self {
        let mut plan = self.clone();
        plan.options.noise = Noise::Shared;
        plan.slot_of = order::for_shared_noise(&plan.network, &mut plan.colours);
        plan
    }

    pub fn noise(&self) -> Noise {
        self.options.noise
    }

    pub fn rule(&self) -> Rule {
        self.options.rule
    }

    pub fn units(&self) -> usize {
        self.network.units()
    }

    pub fn slots(&self) -> usize {
        self.slot_of.iter().max().map_or(0, |&last| last as usize + 1)
    }

    /// The units in the order in which a sweep probes them.
    pub fn probe_order(&self) -> impl Iterator<Item = usize> {
        self.colours.iter().flatten().map(|&unit| unit as usize)
    }

    /// The level of a unit that is fully on.
    pub fn top_level(&self) -> u32 {
        self.options.top_level()
    }

    /// The random words that one probe takes.
    pub fn draws_per_probe(&self) -> u32 {
        self.options.members()
    }

    /// Reads levels as bits: on above one half.
    pub fn round(&self, levels: &[u32]) -> Vec<bool> {
        levels.iter().map(|&level| 2 * level > self.top_level()).collect()
    }

    /// No gap, and no partial sum of one, is larger in magnitude.
    pub fn largest_gap(&self) -> u64 {
        self.network.largest_gap() * u64::from(self.top_level())
    }

    /// The constant of a gap that is summed from sizes alone: twice the size of each weight times the
    /// neighbour's level, whose bits are inverted if the weight is negative. Terms are taken likewise.
    pub fn gap_offset(&self, unit: usize) -> i64 {
        let top = i64::from(self.top_level());
        let all_ones = low_bits(bits_for(top as u64) as u32) as i64;
        let link =
            |(_, weight): (usize, i32)| i64::from(weight) * (2 * all_ones * i64::from(weight < 0) - top);
        let pulls = self.network.terms_of(unit).map(|term| term.pull(term.bit_of(unit)));
        let of_terms: i64 = pulls.map(|pull| pull.base + pull.step.min(0)).sum();
        top * self.network.field(unit) + self.network.links(unit).map(link).sum::<i64>() + of_terms
    }

    /// One integer step of a gap, in the units of the objective.
    pub fn gap_step(&self) -> f64 {
        self.quantisation.scale / f64::from(self.top_level())
    }

    pub fn sigmoid(&self) -> Sigmoid {
        Sigmoid::of_rule(self.options.prob_bits, self.rule())
    }

    /// A checksum of what hardware is built from, by which a driver knows that it has the right machine.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let mut add = |value: i64| hasher.update(&value.to_le_bytes());
        let hopfield = u32::from(self.options.unit == UnitKind::Hopfield);
        for value in [hopfield, self.top_level(), self.draws_per_probe(), self.options.prob_bits] {
            add(value.into());
        }
        if self.noise() == Noise::Shared {
            add(crate::shared::GROUP_RUNS.into());
        }
        for unit in self.probe_order() {
            for value in [unit as i64, self.slot_of[unit].into(), self.network.field(unit)] {
                add(value);
            }
            add(self.network.degree(unit) as i64);
            for (neighbour, weight) in self.network.links(unit) {
                add((neighbour as i64) << MAX_WEIGHT_BITS | i64::from(weight.cast_unsigned()));
            }
        }
        for term in self.network.terms() {
            [term.kind as i64, term.cost.into(), term.bits.len() as i64].into_iter().for_each(&mut add);
            term.bits.iter().for_each(|bit| add(i64::from(bit.unit) << 1 | i64::from(bit.negated)));
        }
        hasher.finalize()
    }
}
