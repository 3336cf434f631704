//! The sigmoid as one table of every argument, which serves all temperatures.

use super::Software;
use super::dither::Dither;
use lehr_model::plan::UnitKind;
use lehr_model::sigmoid::{Beta, SHIFT_BITS};

/// The inverse temperature at which the argument of the sigmoid is the magnitude of the gap.
const UNSCALED: Beta = Beta(1 << SHIFT_BITS);

/// The thresholds of one temperature.
#[derive(Clone, Copy)]
pub(super) struct Thresholds<'a> {
    /// Up to the first argument whose threshold is zero.
    table: &'a [u16],
    beta: Beta,
    /// In place of the table.
    dither: Option<Dither>,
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

impl Software<'_> {
    pub(super) fn thresholds(&self, beta: Beta, dither: Option<Dither>) -> Thresholds<'_> {
        if dither.is_some() {
            return Thresholds { table: &[], beta, dither };
        }
        let table = self.sigmoid_table.get_or_init(|| {
            let thresholds = (0..).map(|argument| self.sigmoid.threshold(argument, UNSCALED) as u16);
            thresholds.take_while(|&threshold| threshold > 0).chain([0]).collect()
        });
        // A Hopfield unit's only use for chance is the random start.
        let certain = self.plan.options.unit == UnitKind::Hopfield && beta != Beta::ZERO;
        Thresholds { table: if certain { &[0] } else { table }, beta, dither }
    }
}
