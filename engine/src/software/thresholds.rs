//! The sigmoid as one table of every argument, which serves all temperatures.

use super::dither::Dither;
use lehr_model::sigmoid::Beta;

/// The thresholds of one temperature.
#[derive(Clone, Copy)]
pub(super) struct Thresholds<'a> {
    /// Up to the first argument whose threshold is zero.
    pub table: &'a [u16],
    pub beta: Beta,
    /// In place of the table.
    pub dither: Option<Dither>,
}

impl Thresholds<'_> {
    /// A random word below this makes a unit go against a gap of this magnitude.
    #[inline(always)]
    pub fn at(self, magnitude: u64) -> u16 {
        if let Some(dither) = self.dither {
            return dither.threshold(magnitude, self.beta);
        }
        let argument = magnitude.wrapping_mul(self.beta.mantissa()) >> self.beta.shift();
        self.table[argument.min(self.table.len() as u64 - 1) as usize]
    }
}
