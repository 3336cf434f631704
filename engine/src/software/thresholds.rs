//! The sigmoid as one table of every argument, which serves all temperatures.

use super::dither::Dither;
use lehr_model::sigmoid::{Beta, Sigmoid};

/// The thresholds of one temperature.
#[derive(Clone, Copy)]
pub(super) struct Thresholds<'a> {
    /// Up to the first argument whose threshold is zero.
    pub table: &'a [u16],
    pub sigmoid: &'a Sigmoid,
    pub beta: Beta,
    /// In place of the table.
    pub dither: Option<Dither>,
}

impl Thresholds<'_> {
    /// As [`Sigmoid::against`].
    #[inline(always)]
    pub fn against(self, gap: i64, is_on: bool) -> u16 {
        self.sigmoid.against(gap, is_on, self.beta, |magnitude| self.at(magnitude).into()) as u16
    }

    /// As [`Sigmoid::threshold`].
    #[inline(always)]
    pub fn at(self, magnitude: u64) -> u16 {
        match self.dither {
            Some(dither) => dither.threshold(magnitude, self.beta),
            None => self.in_table(magnitude),
        }
    }

    /// The threshold without dither.
    #[inline(always)]
    pub fn in_table(self, magnitude: u64) -> u16 {
        let argument = magnitude.wrapping_mul(self.beta.mantissa()) >> self.beta.shift();
        self.table[argument.min(self.table.len() as u64 - 1) as usize]
    }
}
