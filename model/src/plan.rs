//! Everything about a machine that decides the bits of its runs.

use crate::energy::Energy;
use crate::lfsr::Taps;
use crate::loadable::Graph;
use crate::network::Network;
use crate::precision::{self, Quantised};
use crate::quantise::{Coefficients, Quantisation};
use crate::rows::Rows;
use crate::schedule::TempRange;
use crate::sigmoid::Sigmoid;
use crate::{bits_for, low_bits, order};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The newest version. Under each one, the same input and seed give the same bits in every release.
pub const PLAN_VERSION: u32 = 2;
/// No weight is wider.
pub const MAX_WEIGHT_BITS: u32 = 32;
/// The widest weight of version 1. Later versions go beyond it only where rounding would matter.
pub const USUAL_WEIGHT_BITS: u32 = 16;
/// The widest weight of a plan with rows.
const ROW_WEIGHT_BITS: u32 = 31;
/// The most constituents that an ensemble unit can have.
pub const MAX_ENSEMBLE: u32 = 65_535;
/// A gap times the mantissa of an inverse temperature has to fit 64 bits.
pub const MAX_GAP_BITS: usize = 42;

/// The rule by which a probed unit takes its new state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UnitKind {
    /// On unless its gap is negative.
    Hopfield,
    /// The mean of so many Boltzmann units. An ensemble of one is a Boltzmann unit.
    Ensemble(u32),
    /// The sigmoid of its gap: the limit of an infinite ensemble.
    HopfieldTank,
}

impl UnitKind {
    /// On with the probability `1 / (1 + exp(-gap / T))`.
    pub const BOLTZMANN: Self = Self::Ensemble(1);
}

impl fmt::Display for UnitKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Hopfield => write!(f, "Hopfield units"),
            Self::BOLTZMANN => write!(f, "Boltzmann units"),
            Self::Ensemble(size) => write!(f, "ensembles of {size}"),
            Self::HopfieldTank => write!(f, "Hopfield-Tank units"),
        }
    }
}

/// Where the randomness of a probe comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Noise {
    /// Each run draws all of its own, so runs are independent.
    #[default]
    Private,
    /// Each run draws its own sign, and groups of 256 runs share the size. It is several times faster.
    Shared,
}

impl Noise {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Private, Self::Shared];

    /// What `--noise` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Shared => "shared",
        }
    }
}

/// How a plan holds what is more than a pair of variables, such as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Encoding {
    /// As it is, with a unit for each variable and no others.
    Native,
    /// As links, with helper units and penalties. Every engine and every kind of unit takes this.
    Pairwise,
}

impl Encoding {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Native, Self::Pairwise];

    /// What `--encoding` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Pairwise => "pairwise",
        }
    }
}

/// The choices that go into a plan. lehr makes those that are left out, to suit whatever runs the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlanOptions {
    /// The kind of every unit.
    pub unit: UnitKind,
    /// The most bits of a signed weight, from 2 to 32. Plan version 1 takes no more than 16. At 32, the
    /// default, a core that holds fewer may take fewer.
    pub weight_bits: u32,
    /// The width of a probability and of a random word, from 6 to 16.
    pub prob_bits: u32,
    /// When left out it is private, unless the core has shared noise. That is for Boltzmann units alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise: Option<Noise>,
    /// 1 gives the bits of release 0.1.0. When left out it is 2, unless a board or a folder was made under 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// When left out it is native, wherever the version, the units, the noise and the core allow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
    /// A spatial core then has only the graph built in, and holds weights and fields of `weight_bits` in
    /// registers. The order of probes follows the graph alone, in which a coupling of zero is a link.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub loadable: bool,
}

impl Default for PlanOptions {
    fn default() -> Self {
        Self {
            unit: UnitKind::BOLTZMANN,
            weight_bits: MAX_WEIGHT_BITS,
            prob_bits: 12,
            noise: None,
            version: None,
            encoding: None,
            loadable: false,
        }
    }
}

pub(crate) fn top_level(options: PlanOptions) -> u32 {
    match options.unit {
        UnitKind::Hopfield => 1,
        UnitKind::Ensemble(size) => size,
        UnitKind::HopfieldTank => 1 << options.prob_bits,
    }
}

/// What rules out the native encoding under these options, if anything does.
pub fn bar_to_native(options: PlanOptions) -> Option<String> {
    match options {
        PlanOptions { version: Some(1), .. } => Some("plan version 1".into()),
        PlanOptions { noise: Some(Noise::Shared), .. } => Some("shared noise".into()),
        PlanOptions { loadable: true, .. } => Some("loadable weights".into()),
        PlanOptions { unit, .. } => (unit != UnitKind::BOLTZMANN).then(|| unit.to_string()),
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    #[error("the plan versions are 1 to {PLAN_VERSION}, not {0}")]
    Version(u32),
    #[error("the native encoding does not work with {0}; leave ‹encoding› out")]
    NotNative(String),
    #[error("in the pairwise encoding {0}")]
    PairwiseTooLarge(String),
    #[error("weights take 2 to {MAX_WEIGHT_BITS} bits, not {0}")]
    WeightBits(u32),
    #[error("probabilities take 6 to 16 bits, not {0}")]
    ProbBits(u32),
    #[error("an ensemble has 1 to {MAX_ENSEMBLE} constituents, not {0}")]
    EnsembleSize(u32),
    #[error(
        "a gap would need {0} bits and the limit is {MAX_GAP_BITS}; use fewer weight or probability bits"
    )]
    GapTooWide(usize),
    #[error("shared noise is for Boltzmann units, not for {0}")]
    NotBoltzmann(UnitKind),
}

/// Integer weights, probe order, random streams and word widths.
///
/// A unit's state is a level from 0 to [`Plan::top_level`]. With `L` for that, its gap is the integer
/// `L * field + sum weight * (2 * level - L)` over its neighbours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// With the version and the encoding filled in, except in a manifest of release 0.1.0.
    pub options: PlanOptions,
    pub quantisation: Quantisation,
    /// Those that the local minima call for, with Boltzmann units. Without them, those of version 1 serve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) temperatures: Option<TempRange>,
    pub taps: Taps,
    pub network: Network,
    /// A sweep probes these groups in turn. No link or term joins two units of a group.
    pub colours: Vec<Vec<u32>>,
    /// The random source that each unit draws from.
    pub slot_of: Vec<u32>,
    #[serde(default, skip_serializing_if = "Rows::is_empty")]
    pub rows: Rows,
    /// That of a loadable plan. It has every link of `network`, and those whose weight is zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graph: Option<Graph>,
    /// The links of `graph` that came from a core, and not from the problem.
    #[serde(skip)]
    pub added_links: usize,
}

/// Refuses options that are out of range, and returns the random source for the rest.
pub fn check(options: PlanOptions) -> Result<Taps, PlanError> {
    let taps = Taps::for_word_bits(options.prob_bits).ok_or(PlanError::ProbBits(options.prob_bits))?;
    if let Some(version) = options.version.filter(|version| !(1..=PLAN_VERSION).contains(version)) {
        return Err(PlanError::Version(version));
    }
    if !(2..=MAX_WEIGHT_BITS).contains(&options.weight_bits) {
        return Err(PlanError::WeightBits(options.weight_bits));
    }
    if let UnitKind::Ensemble(size) = options.unit
        && !(1..=MAX_ENSEMBLE).contains(&size)
    {
        return Err(PlanError::EnsembleSize(size));
    }
    if options.noise == Some(Noise::Shared) && options.unit != UnitKind::BOLTZMANN {
        return Err(PlanError::NotBoltzmann(options.unit));
    }
    Ok(taps)
}

impl Plan {
    pub fn new(energy: Energy, mut options: PlanOptions) -> Result<Self, PlanError> {
        let taps = check(options)?;
        options.version.get_or_insert(PLAN_VERSION);
        if energy.has_native_terms() {
            bar_to_native(options).map_or(Ok(()), |bar| Err(PlanError::NotNative(bar)))?;
            options.encoding = Some(Encoding::Native);
        }
        options.encoding.get_or_insert(Encoding::Pairwise);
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
        let mut colours = order::colour(linked);
        let slot_of = match options.noise.unwrap_or_default() {
            Noise::Private => order::share_slots(linked, &colours),
            Noise::Shared => order::for_shared_noise(&network, &mut colours),
        };
        let plan = Self {
            options,
            quantisation,
            temperatures,
            taps,
            network,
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
    fn with_rows(mut energy: Energy, options: PlanOptions, taps: Taps) -> Self {
        let rows = std::mem::take(&mut energy.rows);
        let (network, quantisation) =
            Coefficients::of(energy).quantise(options.weight_bits.min(ROW_WEIGHT_BITS));
        let (colours, slot_of) = (vec![(0..network.units() as u32).collect()], vec![0; network.units()]);
        let (temperatures, graph, added_links) = Default::default();
        Self {
            options,
            quantisation,
            temperatures,
            taps,
            network,
            colours,
            slot_of,
            rows,
            graph,
            added_links,
        }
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
        self.graph.as_ref().map_or(&self.network, Graph::network)
    }

    pub fn version(&self) -> u32 {
        self.options.version.unwrap_or(1)
    }

    pub fn encoding(&self) -> Encoding {
        self.options.encoding.unwrap_or(Encoding::Pairwise)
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

    /// The same weights and colours with private noise, to see which other cores would hold them.
    pub fn with_private_noise(&self) -> Self {
        let slot_of = order::share_slots(self.wiring(), &self.colours);
        Self { options: PlanOptions { noise: None, ..self.options }, slot_of, ..self.clone() }
    }

    /// What [`Self::new`] makes with shared noise, from a plan of Boltzmann units and pairs alone.
    pub fn with_shared_noise(&self) -> Self {
        let mut plan = self.clone();
        plan.options.noise = Some(Noise::Shared);
        plan.slot_of = order::for_shared_noise(&plan.network, &mut plan.colours);
        plan
    }

    pub fn noise(&self) -> Noise {
        self.options.noise.unwrap_or_default()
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
        top_level(self.options)
    }

    /// The random words that one probe takes.
    pub fn draws_per_probe(&self) -> u32 {
        match self.options.unit {
            UnitKind::Ensemble(size) => size,
            UnitKind::Hopfield | UnitKind::HopfieldTank => 1,
        }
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
        Sigmoid::new(self.options.prob_bits)
    }

    /// A checksum of what hardware is built from, by which a driver knows that it has the right machine.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let mut add = |value: i64| hasher.update(&value.to_le_bytes());
        let hopfield = u32::from(self.options.unit == UnitKind::Hopfield);
        for value in
            [self.version(), hopfield, self.top_level(), self.draws_per_probe(), self.options.prob_bits]
        {
            add(value.into());
        }
        if self.noise() == Noise::Shared {
            add(crate::shared::GROUP_RUNS.into());
        }
        let weight_bits = if self.version() == 1 { USUAL_WEIGHT_BITS } else { MAX_WEIGHT_BITS };
        for unit in self.probe_order() {
            for value in [unit as i64, self.slot_of[unit].into(), self.network.field(unit)] {
                add(value);
            }
            add(self.network.degree(unit) as i64);
            for (neighbour, weight) in self.network.links(unit) {
                add((neighbour as i64) << weight_bits | i64::from(weight) & ((1 << weight_bits) - 1));
            }
        }
        for term in self.network.terms() {
            [term.kind as i64, term.cost.into(), term.bits.len() as i64].into_iter().for_each(&mut add);
            term.bits.iter().for_each(|bit| add(i64::from(bit.unit) << 1 | i64::from(bit.negated)));
        }
        hasher.finalize()
    }
}
