//! The choice of a clock frequency.

use crate::board::{Board, BoardError};

/// The tolerance on a requested frequency, so that 133.333 means 400 / 3.
const ROUNDING_MHZ: f64 = 0.0005;

/// A legal setting of a board's PLL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pll {
    pub(crate) mhz: f64,
    /// With none, the oscillator itself is the clock.
    pub(crate) dividers: Option<Dividers>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Dividers {
    pub input: u32,
    pub feedback: u32,
    pub output: u32,
    /// ECP5: the clock comes from a second divider of the VCO, and the first serves the feedback alone.
    pub secondary: Option<u32>,
}

impl Dividers {
    pub fn new(input: u32, feedback: u32, output: u32) -> Self {
        Self { input, feedback, output, secondary: None }
    }
}

impl Pll {
    /// No PLL: the oscillator is the clock.
    pub(crate) fn bypassed(board: &Board) -> Self {
        Self { mhz: board.oscillator_mhz, dividers: None }
    }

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

    /// The frequency of the clock.
    pub fn mhz(&self) -> f64 {
        self.mhz
    }
}

/// A frequency in a script or a comment: to the kilohertz, without trailing zeros.
pub(crate) fn spell_mhz(mhz: f64) -> String {
    ((mhz * 1000.0).round() / 1000.0).to_string()
}
