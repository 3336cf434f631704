//! The settings of a board's PLL.

use crate::board::Board;

/// A legal setting of a board's PLL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pll {
    pub(crate) mhz: f64,
    /// The PLL's dividers, or None if the oscillator itself is the clock.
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

    /// The frequency of the clock.
    pub fn mhz(&self) -> f64 {
        self.mhz
    }
}

/// A frequency in a script or a comment: to the kilohertz, without trailing zeros.
pub(crate) fn spell_mhz(mhz: f64) -> String {
    ((mhz * 1000.0).round() / 1000.0).to_string()
}
