//! The new states of 32 Boltzmann units at once, without a look-up for each.
//!
//! A threshold is within one last bit of the sigmoid itself, which a few floating-point instructions come close
//! to. That settles every unit whose random word is not near its threshold, and the table settles the rest, so
//! the bits never depend on how a processor rounds.

use super::dither::Dither;
use fearless_simd::{f32x16, prelude::*, u16x32, u32x16};
use lehr_model::sigmoid::{Beta, Sigmoid};

pub(super) const UNITS: usize = 32;

/// A word is near a threshold within so much, plus this share of the threshold.
const MARGIN: f32 = 0.75;
const MARGIN_SHARE: f32 = 0.0005;
/// The table of the Metropolis rule falls more steeply, so the last bit of its argument counts for more.
const METROPOLIS_MARGIN: f32 = 1.5;
/// `2^x` for x within a half of zero, to one part in 9,000, the highest power first.
const POWER_OF_TWO: [f32; 4] = [0.055_171_67, 0.242_611_12, 0.693_261, 0.999_928_1];
/// Adding this to a small number leaves the nearest whole number in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;
/// No threshold is above zero where the odds have so many bits.
const MOST_ODDS_BITS: f32 = 24.0;

/// The rule of a probe at one temperature.
#[derive(Clone, Copy)]
pub(super) struct Boltzmann<'a> {
    sigmoid: &'a Sigmoid,
    beta: Beta,
    dither: Option<Dither>,
    /// The bits that one step of a gap adds to the odds.
    slope: f32,
    /// The number of random words.
    range: f32,
    pub is_metropolis: bool,
}

impl<'a> Boltzmann<'a> {
    pub fn new(sigmoid: &'a Sigmoid, beta: Beta, dither: Option<Dither>) -> Self {
        // At zero temperature, any gap but zero is past the end of the table.
        let slope = (std::f64::consts::LOG2_E / sigmoid.temperature(beta)).min(MOST_ODDS_BITS.into());
        Self {
            sigmoid,
            beta,
            dither,
            slope: slope as f32,
            range: (1 << sigmoid.prob_bits()) as f32,
            is_metropolis: sigmoid.is_metropolis(beta),
        }
    }

    /// A bit for each unit that turns on. `was_on` has one for each that is on, and `gaps` as many vectors as
    /// hold those of all.
    #[inline(always)]
    pub fn turn_on<S: Simd, V: SimdInt<S, Element: Into<i64>>>(
        self,
        gaps: &[V],
        was_on: u32,
        words: u16x32<S>,
    ) -> u32 {
        let simd = words.simd;
        let (low, high) = words.widen();
        let mut real_gaps = [0.0; UNITS];
        for (unit, real) in real_gaps.iter_mut().enumerate() {
            *real = gaps[unit / V::LEN][unit % V::LEN].into() as f32;
        }
        let mut on = 0;
        let mut unsure = 0;
        for half in 0..2 {
            let first = 16 * half;
            let words = if half == 0 { low } else { high };
            let gaps = f32x16::from_slice(simd, &real_gaps[first..first + 16]);
            let threshold = self.threshold(gaps.abs());
            let excess = threshold - (words.cast_signed().to_float::<f32x16<S>>() + 0.5);
            let pulled_on = gaps.simd_ge(0.0).to_bitmask();
            let mut against = excess.simd_gt(0.0).to_bitmask();
            if self.is_metropolis {
                against &= !(pulled_on ^ u64::from(was_on >> first));
                unsure |= gaps.simd_eq(0.0).to_bitmask() << first;
            }
            on |= (against ^ pulled_on) << first;
            unsure |= excess.abs().simd_lt(threshold * MARGIN_SHARE + self.margin()).to_bitmask() << first;
        }
        while unsure != 0 {
            let unit = unsure.trailing_zeros() as usize % UNITS;
            let gap: i64 = gaps[unit / V::LEN][unit % V::LEN].into();
            let of_magnitude = |magnitude| match self.dither {
                Some(dither) => dither.threshold(magnitude, self.beta).into(),
                None => self.sigmoid.threshold(magnitude, self.beta),
            };
            let threshold = self.sigmoid.against(gap, was_on >> unit & 1 == 1, self.beta, of_magnitude);
            let against = u32::from(words[unit]) < threshold;
            on = on & !(1 << unit) | u64::from(against != (gap >= 0)) << unit;
            unsure &= unsure - 1;
        }
        on as u32
    }

    #[inline(always)]
    fn margin(self) -> f32 {
        if self.is_metropolis { METROPOLIS_MARGIN } else { MARGIN }
    }

    /// Nearly the threshold of each size of gap.
    #[inline(always)]
    fn threshold<S: Simd>(self, sizes: f32x16<S>) -> f32x16<S> {
        let bits = (sizes * self.slope).min(MOST_ODDS_BITS);
        let rounded = bits + ROUNDER;
        let fraction = bits - (rounded - ROUNDER);
        let [cube, square, linear, constant] = POWER_OF_TWO;
        let power = (fraction * cube + square) * (fraction * fraction) + (fraction * linear + constant);
        let odds: f32x16<S> =
            (power.bitcast::<u32x16<S>>() + (rounded.bitcast::<u32x16<S>>() << 23)).bitcast();
        f32x16::splat(sizes.simd, self.range) / (odds + if self.is_metropolis { 0.0 } else { 1.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};
    use lehr_model::rule::Rule;

    /// A word is whole, and half a step is added to it, so the margin may be half a step short of the error.
    #[test]
    fn the_margin_covers_the_error_of_every_threshold() {
        let of_width = |bits| [Rule::Boltzmann, Rule::Metropolis].map(|rule| Sigmoid::of_rule(bits, rule));
        for sigmoid in (6..=16).flat_map(of_width) {
            // The last but one has several sizes to each argument of the table.
            for temperature in
                [0.0, 0.05, 0.07, 1.0, 77.7, 3.3 * f64::from(2 << sigmoid.prob_bits()), f64::INFINITY]
            {
                let rule = Boltzmann::new(&sigmoid, sigmoid.beta(temperature), None);
                for first in (0..(17.0 * temperature).clamp(16.0, 8e6) as u64).step_by(16) {
                    let sizes: [_; 16] = std::array::from_fn(|lane| first + lane as u64);
                    let estimates: [f32; 16] = dispatch!(Level::new(), simd => {
                        rule.threshold(f32x16::from_slice(simd, &sizes.map(|size| size as f32))).into()
                    });
                    for (size, estimate) in sizes.into_iter().zip(estimates) {
                        let exact = match rule.is_metropolis {
                            true => sigmoid.threshold(size, rule.beta),
                            false => sigmoid.against(size as i64, true, rule.beta, |size| {
                                sigmoid.threshold(size, rule.beta)
                            }),
                        };
                        let error = (estimate - exact as f32).abs();
                        assert!(
                            error < estimate * MARGIN_SHARE + rule.margin() + 0.4,
                            "{size} at {temperature}: {error}"
                        );
                    }
                }
            }
        }
    }
}
