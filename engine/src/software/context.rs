//! What every kernel needs to know of a plan.

use super::dither::Dither;
use super::thresholds::Thresholds;
use crate::simd::Instructions;
use lehr_model::plan::{Plan, UnitKind};
use lehr_model::sigmoid::{Beta, SHIFT_BITS, Sigmoid};
use std::sync::OnceLock;

/// The inverse temperature at which the argument of the sigmoid is the magnitude of the gap.
const UNSCALED: Beta = Beta(1 << SHIFT_BITS);

#[derive(Debug)]
pub(super) struct Context<'a> {
    pub plan: &'a Plan,
    pub instructions: Instructions,
    /// Whether thresholds are [dithered](super::dither).
    pub dithered: bool,
    pub sigmoid: Sigmoid,
    pub largest_gap: u64,
    sigmoid_table: OnceLock<Vec<u16>>,
    /// The table of an infinite temperature.
    fair_coin: [u16; 1],
}

impl<'a> Context<'a> {
    pub fn new(plan: &'a Plan, instructions: Instructions) -> Self {
        Self {
            plan,
            instructions,
            dithered: false,
            sigmoid: plan.sigmoid(),
            largest_gap: plan.largest_gap(),
            sigmoid_table: OnceLock::new(),
            fair_coin: [1 << (plan.options.prob_bits - 1)],
        }
    }

    pub fn thresholds(&self, beta: Beta, dither: Option<Dither>) -> Thresholds<'_> {
        if beta == Beta::ZERO {
            return Thresholds { table: &self.fair_coin, sigmoid: &self.sigmoid, beta, dither: None };
        }
        if dither.is_some() {
            return Thresholds { table: &[], sigmoid: &self.sigmoid, beta, dither };
        }
        let table = self.sigmoid_table.get_or_init(|| {
            let thresholds = (0..).map(|argument| self.sigmoid.threshold(argument, UNSCALED) as u16);
            thresholds.take_while(|&threshold| threshold > 0).chain([0]).collect()
        });
        // A Hopfield unit's only use for chance is the random start.
        let certain = self.plan.options.unit == UnitKind::Hopfield;
        Thresholds { table: if certain { &[0] } else { table }, sigmoid: &self.sigmoid, beta, dither }
    }
}
