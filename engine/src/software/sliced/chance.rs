//! The threshold of every run's gap at once.
//!
//! The table of a temperature is cut into rows of four sizes. Within a row, each bit of the threshold is one of
//! the sixteen functions of the two low bits of the size, and so takes one look-up for all runs.

use super::adder::{Gap, SIZE_BITS};
use super::plane::{Plane, all};
use crate::software::context::Context;
use crate::software::dither::Dither;
use fearless_simd::Simd;
use lehr_model::sigmoid::Beta;
use std::array::from_fn;

const SIZES_A_ROW: u64 = 4;

/// For each bit of a threshold, its truth table over the sizes of the row.
type Row = [u8; 16];

#[derive(Default)]
pub struct Chances {
    /// For even gaps and for odd ones, up to the last row that is not all zero.
    rows: [Vec<Row>; 2],
    /// At infinite temperature, every gap has a threshold of one half.
    coin: bool,
}

/// What the thresholds of one probe are picked with.
pub struct Selectors<S: Simd> {
    /// Each function of the two low bits of the size, by its truth table.
    functions: [Plane<S>; 16],
    /// The runs in which the next two bits have each value, and likewise the last two.
    middle: [Plane<S>; 4],
    high: [Plane<S>; 4],
}

/// Whether a table of this temperature holds all thresholds above zero.
pub fn has_table_for(context: &Context, beta: Beta) -> bool {
    let beyond = 2 << SIZE_BITS;
    let [lowest, highest] = Dither::extremes().map(|dither| context.dithered.then_some(dither));
    context.largest_gap < beyond
        || context.thresholds(beta, highest).at(beyond) == 0
        || is_coin(context, beta, lowest)
}

impl Chances {
    pub fn new(context: &Context, beta: Beta, dither: Option<Dither>) -> Self {
        if is_coin(context, beta, dither) {
            return Self { coin: true, ..Self::default() };
        }
        let curve = context.thresholds(beta, dither);
        let rows = |odd: u64| {
            let row = |row: u64| -> Row {
                let thresholds = [3, 2, 1, 0].map(|place| curve.at(2 * (row * SIZES_A_ROW + place) + odd));
                from_fn(|bit| {
                    thresholds.iter().fold(0, |truth, threshold| truth << 1 | (threshold >> bit & 1) as u8)
                })
            };
            let sizes = (context.largest_gap / 2 + 1).min(1 << SIZE_BITS);
            (0..sizes.div_ceil(SIZES_A_ROW)).map(row).take_while(|&row| row != Row::default()).collect()
        };
        Self { rows: [0, 1].map(rows), coin: false }
    }

    #[inline(always)]
    pub fn threshold<S: Simd, const BITS: usize>(
        &self,
        simd: S,
        odd: bool,
        selectors: &Selectors<S>,
    ) -> [Plane<S>; BITS] {
        let mut threshold = [all(simd, false); BITS];
        threshold[BITS - 1] = all(simd, self.coin);
        for (number, row) in self.rows[usize::from(odd)].iter().enumerate() {
            let in_row = selectors.middle[number % 4] & selectors.high[number / 4 % 4];
            for bit in 0..BITS {
                threshold[bit] |= in_row & selectors.functions[usize::from(row[bit] % 16)];
            }
        }
        threshold
    }
}

fn is_coin(context: &Context, beta: Beta, dither: Option<Dither>) -> bool {
    context.thresholds(beta, dither).at(context.largest_gap) == 1 << (context.plan.options.prob_bits - 1)
}

impl<S: Simd> Selectors<S> {
    #[inline(always)]
    pub fn new(simd: S, gap: &Gap<S>) -> Self {
        let [zero, one] = [all(simd, false), all(simd, true)];
        let [a, b, middle_low, middle_high, high_low, high_high] = gap.size;
        let [neither, only_a, only_b, both] = decode(a, b, one);
        #[rustfmt::skip]
        let functions = [
            zero,   neither,  only_a, !b,
            only_b, !a,       a ^ b,  !both,
            both,   !(a ^ b), a,      !only_b,
            b,      !only_a,  a | b,  one,
        ];
        Self {
            functions,
            middle: decode(middle_low, middle_high, one),
            high: decode(high_low, high_high, !gap.huge),
        }
    }
}

/// For each value of two bits, the runs that have it, among `runs`.
#[inline(always)]
fn decode<S: Simd>(low: Plane<S>, high: Plane<S>, runs: Plane<S>) -> [Plane<S>; 4] {
    let below = runs & !high;
    let above = runs & high;
    [below & !low, below & low, above & !low, above & low]
}
