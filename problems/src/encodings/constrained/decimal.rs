//! Arithmetic that gives short decimals for short decimals, so that rows which lehr works out stay exact.

/// A result is taken for a decimal if that has no more than this many digits of its operands' size.
const DIGITS: f64 = 12.0;

/// The short decimal that `value` differs from by no more than the rounding of numbers of this `size`, or else
/// `value` itself.
pub fn tidy(value: f64, size: f64) -> f64 {
    let places = DIGITS - libm::log10(size).ceil();
    if value.fract() == 0.0 || !(0.0..=22.0).contains(&places) {
        return value + 0.0;
    }
    let power = (0..places as u32).fold(1.0, |power, _| power * 10.0);
    let short = (value * power).round() / power;
    if (short - value).abs() <= 4.0 * f64::EPSILON * size { short + 0.0 } else { value }
}

/// The sum, in which 0.3 less 0.1 is 0.2.
pub fn sum(one: f64, other: f64) -> f64 {
    tidy(one + other, one.abs().max(other.abs()))
}

/// A product or a quotient, without the error of its last digit.
pub fn tidied(value: f64) -> f64 {
    tidy(value, value.abs())
}
