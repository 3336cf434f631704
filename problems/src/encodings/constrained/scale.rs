//! The fixed point in which a constraint is summed, so that no term is lost beside a large one.
//!
//! A constraint whose numbers are whole or short decimals is exact. A longer fraction, such as a third, has been
//! rounded already, so each fraction of its constraint has a tolerance. A whole number never has one.

use super::model::Constraint;
use super::polynomial;

/// A decimal is short if its digits spell less than this. A rounded fraction may be off by one part in as many.
const PRECISION: i128 = 10i128.pow(14);
/// The most decimal places with which a sum of 2^53 stays below [`UNBOUNDED`].
const MOST_PLACES: u32 = 21;
/// The bits of the largest sum of a constraint that has rounded fractions.
const SUM_BITS: i32 = 120;
/// A bound that no sum reaches, in steps.
pub const UNBOUNDED: i128 = 1 << 124;

/// The size of the steps in which a constraint's numbers are counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Every number is a whole number of steps of `10^-places`.
    Exact { places: u32 },
    /// Some fraction was rounded. A step is `2^-bits`.
    Rounded { bits: i32 },
}

impl Scale {
    /// `size` is the most that the sizes of the constraint's terms can add up to, which is less than 2^53.
    pub fn of(constraint: &Constraint, size: f64) -> Self {
        let numbers = constraint.sum.terms().map(|term| term.0).chain(constraint.bounds);
        let mut finite = numbers.filter(|number| number.is_finite());
        match finite.try_fold(0, |most, number| Some(short_decimal(number)?.1.max(most))) {
            Some(places) => Self::Exact { places },
            None => Self::Rounded { bits: SUM_BITS - libm::frexp(size).1 },
        }
    }

    /// A number of the constraint, in steps.
    pub fn steps(self, number: f64) -> i128 {
        let steps = match self {
            Self::Exact { places } => {
                let (digits, own_places) = short_decimal(number).unwrap_or((number, 0));
                (digits as i128).saturating_mul(10i128.pow(places - own_places))
            }
            Self::Rounded { bits } => libm::ldexp(number.abs(), bits).ceil().copysign(number) as i128,
        };
        steps.clamp(-UNBOUNDED, UNBOUNDED)
    }

    /// The steps by which a number of the constraint may be off.
    pub fn tolerance(self, number: f64) -> i128 {
        match self {
            Self::Rounded { .. } if number.fract().abs() > 0.0 => self.steps(number.abs()) / PRECISION,
            _ => 0,
        }
    }

    /// The constraint's bounds in steps, each widened by its own tolerance.
    pub fn bounds(self, [least, most]: [f64; 2]) -> [i128; 2] {
        [self.steps(least) - self.tolerance(least), self.steps(most) + self.tolerance(most)]
    }

    /// Whether a constraint of this scale holds. Only the terms that are in the sum add to its tolerance.
    pub fn holds(self, constraint: &Constraint, values: &[i32]) -> bool {
        let mut sum = 0;
        let mut tolerance = 0;
        for (coefficient, factors) in constraint.sum.terms() {
            let factor = |bit| i128::from(polynomial::factor(bit, values));
            let multiple = factors.iter().map(factor).fold(1, i128::saturating_mul);
            if multiple != 0 {
                sum += self.steps(coefficient).saturating_mul(multiple);
                tolerance += self.tolerance(coefficient).saturating_mul(multiple).abs();
            }
        }
        let [least, most] = self.bounds(constraint.bounds);
        (least - tolerance..=most + tolerance).contains(&sum)
    }
}

/// The digits and the decimal places of a number that is whole or a short decimal: 125 and 2 for 1.25.
fn short_decimal(number: f64) -> Option<(f64, u32)> {
    if number.fract() == 0.0 {
        return Some((number, 0));
    }
    let mut power = 1.0;
    (1..=MOST_PLACES).find_map(|places| {
        power *= 10.0;
        let digits = (number * power).round();
        (digits.abs() < PRECISION as f64 && digits / power == number).then_some((digits, places))
    })
}
