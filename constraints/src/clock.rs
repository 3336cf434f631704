//! The choice of a clock frequency.

use crate::board::{Board, BoardError};
use crate::pll::Pll;

/// The tolerance on a requested frequency, so that 133.333 means 400 / 3.
const ROUNDING_MHZ: f64 = 0.0005;

impl Pll {
    /// The fastest setting that is not above `mhz`, to the nearest kilohertz.
    pub fn at_most(board: &Board, mhz: f64) -> Result<Self, BoardError> {
        let settings = board.family.backend().pll_settings(board);
        let allowed = settings.iter().filter(|setting| setting.mhz <= mhz + ROUNDING_MHZ);
        // Of equally fast settings the first is the best.
        let fastest = allowed.reduce(|best, next| if next.mhz > best.mhz + 1e-9 { next } else { best });
        fastest.copied().ok_or_else(|| BoardError::NoClock {
            board: board.name.clone(),
            mhz,
            slowest_mhz: settings.iter().map(|setting| setting.mhz).reduce(f64::min),
        })
    }

    /// The fastest setting that is not above `mhz`, or else the slowest that there is.
    pub fn near(board: &Board, mhz: f64) -> Result<Self, BoardError> {
        Self::at_most(board, mhz).or_else(|error| match error {
            BoardError::NoClock { slowest_mhz: Some(slowest), .. } => Self::at_most(board, slowest),
            _ => Err(error),
        })
    }
}
