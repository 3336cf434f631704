//! From values to places along an axis.

use lehr_problems::words::rounded;

/// Values closer than this share of their size differ by the rounding of their sums alone.
pub const NOISE: f64 = 1e-12;
/// An end this share of a step past a tick counts as on it.
const SLACK: f64 = 0.005;

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    low: f64,
    high: f64,
    /// Whether ticks fall on whole numbers alone.
    whole: bool,
}

impl Scale {
    /// Just wide enough for the finite ones of `values`, and never of no width.
    pub fn over(values: impl IntoIterator<Item = f64>) -> Self {
        let mut scale = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, whole: true };
        for value in values.into_iter().filter(|value| value.is_finite()) {
            scale.low = scale.low.min(value);
            scale.high = scale.high.max(value);
            scale.whole &= value.fract() == 0.0;
        }
        if scale.low > scale.high {
            return Self { low: 0.0, high: 1.0, whole: true };
        }
        let size = scale.low.abs().max(scale.high.abs());
        if scale.high - scale.low <= NOISE * size {
            let margin = if scale.whole { (size / 100.0).max(1.0) } else { size / 10.0 };
            scale.low -= margin;
            scale.high += margin;
        }
        scale
    }

    /// The same ticks on another range.
    pub fn between(self, low: f64, high: f64) -> Self {
        Self { low, high, ..self }
    }

    pub fn with_fractions(self) -> Self {
        Self { whole: false, ..self }
    }

    /// Widened so that it begins and ends on a tick, and those ticks.
    pub fn widened(self, about: u32) -> (Self, Vec<(f64, String)>) {
        let step = self.step(about);
        let [low, high] = [(self.low / step + SLACK).floor(), (self.high / step - SLACK).ceil()];
        let wide = self.between(low * step, high * step);
        (wide, wide.multiples(step).collect())
    }

    /// 0 at the low end and 1 at the high one.
    pub fn share(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// Round values, each with its text.
    pub fn ticks(self, about: u32) -> impl Iterator<Item = (f64, String)> {
        self.multiples(self.step(about))
    }

    fn multiples(self, step: f64) -> impl Iterator<Item = (f64, String)> {
        let numbers = (self.low / step - SLACK).ceil() as i64..=(self.high / step + SLACK).floor() as i64;
        numbers.map(move |number| number as f64 * step).map(|value| (value, rounded(value, 14)))
    }

    /// The distance between ticks: one, two or five times a power of ten.
    fn step(self, about: u32) -> f64 {
        let rough = (self.high - self.low) / f64::from(about);
        let power = 10f64.powf(rough.log10().floor());
        let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power * 1.5 >= rough);
        let step = factor.unwrap_or(10.0) * power;
        if self.whole { step.max(1.0) } else { step }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(values: &[f64]) -> Vec<String> {
        Scale::over(values.iter().copied()).ticks(4).map(|(_, text)| text).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(ticks(&[-0.31, 0.42]), ["-0.2", "0", "0.2", "0.4"]);
        assert_eq!(ticks(&[11557.0, 11624.0]), ["11560", "11580", "11600", "11620"]);
        assert_eq!(ticks(&[0.0, 1.0]), ["0", "1"]);
    }

    #[test]
    fn any_values_get_a_few_ticks() {
        let awkward: [&[f64]; 6] =
            [&[], &[0.0], &[f64::INFINITY, 3.5], &[1e150, 1e150], &[0.1 + 0.2, 0.3], &[-1e-200, 1e-200]];
        for values in awkward {
            assert!((2..8).contains(&ticks(values).len()), "{values:?}");
        }
    }
}
