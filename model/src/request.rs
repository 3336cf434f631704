//! What a user asks of a plan, and what a plan was made with.

use crate::lfsr::Taps;
use crate::rule::Rule;
use serde::{Deserialize, Serialize};
use std::fmt;

/// No weight is wider.
pub const MAX_WEIGHT_BITS: u32 = 32;
/// Weights are wider than this only where rounding would matter.
pub const USUAL_WEIGHT_BITS: u32 = 16;
/// The width of a probability, unless the request or a built core has another.
pub const USUAL_PROB_BITS: u32 = 12;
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

/// A request for a plan. lehr chooses what is left out, to suit whatever runs the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanOptions {
    /// The kind of every unit.
    pub unit: UnitKind,
    /// The most bits of a signed weight, from 2 to 32. When left out, as many as the problem needs and the core holds.
    pub weight_bits: Option<u32>,
    /// The width of a probability and of a random word, from 6 to 16. When left out it is 12, or that of a core that
    /// is built already; samples in software are then as precise as their temperatures need.
    pub prob_bits: Option<u32>,
    /// When left out it is private, unless the core has shared noise. That is for Boltzmann units, or a dense plan.
    pub noise: Option<Noise>,
    /// When left out it is Boltzmann's, unless a search chooses. Metropolis's is for Boltzmann units, and a spatial core lacks it.
    pub rule: Option<Rule>,
    /// When left out it is native, wherever the units, the noise and the core allow.
    pub encoding: Option<Encoding>,
    /// A spatial core then has only the graph built in, and holds weights and fields of `weight_bits` in
    /// registers. The order of probes follows the graph alone, in which a coupling of zero is a link.
    pub loadable: bool,
    /// Units are probed one by one in their own order, as if every pair were linked. That is how the programmable core
    /// runs, and it is the only plan in which ensembles and Hopfield units can have shared noise.
    pub dense: bool,
}

impl Default for PlanOptions {
    fn default() -> Self {
        Self {
            unit: UnitKind::BOLTZMANN,
            weight_bits: None,
            prob_bits: None,
            noise: None,
            rule: None,
            encoding: None,
            loadable: false,
            dense: false,
        }
    }
}

/// The options that a plan was made with, none of them open any more. A manifest stores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    pub unit: UnitKind,
    /// The limit that weights were rounded to. Without one, they are as wide as the problem needs.
    pub weight_bits: Option<u32>,
    pub prob_bits: u32,
    #[serde(default)]
    pub noise: Noise,
    #[serde(default)]
    pub rule: Rule,
    #[serde(default = "pairwise")]
    pub encoding: Encoding,
    #[serde(default)]
    pub loadable: bool,
    #[serde(default)]
    pub dense: bool,
}

fn pairwise() -> Encoding {
    Encoding::Pairwise
}

impl Choices {
    /// Fills in what a request leaves out. The encoding depends on the problem, so the caller has chosen it.
    pub fn new(options: PlanOptions, encoding: Encoding) -> Self {
        Self {
            unit: options.unit,
            weight_bits: options.weight_bits,
            prob_bits: options.prob_bits.unwrap_or(USUAL_PROB_BITS),
            noise: options.noise.unwrap_or_default(),
            rule: options.rule.unwrap_or_default(),
            encoding,
            loadable: options.loadable,
            dense: options.dense,
        }
    }

    /// The request that makes the same plan again.
    pub fn to_request(self) -> PlanOptions {
        PlanOptions {
            unit: self.unit,
            weight_bits: self.weight_bits,
            prob_bits: Some(self.prob_bits),
            noise: Some(self.noise),
            rule: Some(self.rule),
            encoding: Some(self.encoding),
            loadable: self.loadable,
            dense: self.dense,
        }
    }

    pub(crate) fn most_weight_bits(self) -> u32 {
        self.weight_bits.unwrap_or(MAX_WEIGHT_BITS)
    }

    /// The members of a unit, each of which takes a random word in a sweep.
    pub fn members(self) -> u32 {
        match self.unit {
            UnitKind::Ensemble(size) => size,
            UnitKind::Hopfield | UnitKind::HopfieldTank => 1,
        }
    }

    pub(crate) fn top_level(self) -> u32 {
        match self.unit {
            UnitKind::Hopfield => 1,
            UnitKind::Ensemble(size) => size,
            UnitKind::HopfieldTank => 1 << self.prob_bits,
        }
    }
}

/// What rules out the native encoding under these options, if anything does.
pub fn bar_to_native(options: PlanOptions) -> Option<String> {
    match options {
        PlanOptions { noise: Some(Noise::Shared), .. } => Some("shared noise".into()),
        PlanOptions { loadable: true, .. } => Some("loadable weights".into()),
        PlanOptions { unit, .. } => (unit != UnitKind::BOLTZMANN).then(|| unit.to_string()),
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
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
    #[error(
        "shared noise is for Boltzmann units; leave ‹noise› out, and {0} get the kind that their core has"
    )]
    NotShared(UnitKind),
    #[error("the Metropolis rule is for Boltzmann units, not for {0}")]
    NotMetropolis(UnitKind),
}

/// Refuses options that are out of range, and returns the random source for the rest.
pub fn check(options: PlanOptions) -> Result<Taps, PlanError> {
    let prob_bits = options.prob_bits.unwrap_or(USUAL_PROB_BITS);
    let taps = Taps::for_word_bits(prob_bits).ok_or(PlanError::ProbBits(prob_bits))?;
    if let Some(bits) = options.weight_bits.filter(|bits| !(2..=MAX_WEIGHT_BITS).contains(bits)) {
        return Err(PlanError::WeightBits(bits));
    }
    if let UnitKind::Ensemble(size) = options.unit
        && !(1..=MAX_ENSEMBLE).contains(&size)
    {
        return Err(PlanError::EnsembleSize(size));
    }
    let may_share =
        options.unit == UnitKind::BOLTZMANN || (options.dense && options.unit != UnitKind::HopfieldTank);
    if options.noise == Some(Noise::Shared) && !may_share {
        return Err(PlanError::NotShared(options.unit));
    }
    if options.rule == Some(Rule::Metropolis) && options.unit != UnitKind::BOLTZMANN {
        return Err(PlanError::NotMetropolis(options.unit));
    }
    Ok(taps)
}
