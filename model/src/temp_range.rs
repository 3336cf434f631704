//! A range of temperatures.

use serde::{Deserialize, Serialize};

/// Where cooling starts and ends, in the units of the objective.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TempRange {
    /// The first temperature.
    pub hot: f64,
    /// The last temperature before the quench.
    pub cold: f64,
}
