//! The rules by which a two-state unit follows its gap.

use serde::{Deserialize, Serialize};

/// How a probe updates a two-state unit. Both rules have the same equilibrium.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rule {
    /// The unit turns on with the probability `1 / (1 + exp(-gap / T))`, whatever its state.
    #[default]
    Boltzmann,
    /// The unit flips if that lowers the energy, and otherwise with the probability `exp(-cost / T)`.
    Metropolis,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &[Self::Boltzmann, Self::Metropolis];

    /// The chance that a unit which has followed its gap goes against it, given `|gap| / T`.
    #[doc(hidden)]
    pub fn chance(self, gap_over_temperature: f64) -> f64 {
        let odds = libm::exp(gap_over_temperature);
        1.0 / if self == Self::Boltzmann { 1.0 + odds } else { odds }
    }

    /// What `--rule` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Boltzmann => "boltzmann",
            Self::Metropolis => "metropolis",
        }
    }
}

/// Under the Metropolis rule, up to one in so many flips that cost nothing is refused. If all were made, a fixed order
/// of probes could circle among a few states for ever, as it does on a ring of four equal links.
pub const TIES_A_REFUSAL: u32 = 16;
