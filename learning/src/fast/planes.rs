//! Arithmetic on many patterns at once, one in each bit of a mask.

use super::mask::Mask;

/// A change of a weight of -1, 0 or +1 has so many bits below its sign.
const SMALL_BITS: usize = 2;

/// A value of +1, -1 or 0 in each pattern.
#[derive(Clone, Copy, Debug)]
pub struct Signs<const WORDS: usize> {
    pub plus: Mask<WORDS>,
    pub minus: Mask<WORDS>,
}

impl<const WORDS: usize> Signs<WORDS> {
    pub const ZERO: Self = Self { plus: Mask::NONE, minus: Mask::NONE };

    /// +1 where a bit is set, and else -1.
    #[inline(always)]
    pub fn of(set: Mask<WORDS>) -> Self {
        Self { plus: set, minus: !set }
    }
}

/// A unit's threshold minus its weighted sum in each pattern, in two's complement. Mask k holds bit k of all.
#[derive(Clone, Copy, Debug)]
pub struct Shortfall<const BITS: usize, const WORDS: usize>([Mask<WORDS>; BITS]);

impl<const BITS: usize, const WORDS: usize> Shortfall<BITS, WORDS> {
    pub const ZERO: Self = Self([Mask::NONE; BITS]);

    /// The shortfall after `change` is added to the weight of `input`.
    #[inline(always)]
    pub fn with_change(&self, input: Signs<WORDS>, change: i32) -> Self {
        if change.unsigned_abs() < 1 << SMALL_BITS {
            self.minus_product::<SMALL_BITS>(input, change)
        } else {
            self.minus_product::<BITS>(input, change)
        }
    }

    /// Above its `LOW` bits the product is all sign, and only a carry or a borrow is left to pass on.
    #[inline(always)]
    fn minus_product<const LOW: usize>(&self, input: Signs<WORDS>, change: i32) -> Self {
        let spread = |value: i32, bit: usize| Mask::all(value >> bit & 1 == 1);
        let addend = |bit| (input.plus & spread(-change, bit)) | (input.minus & spread(change, bit));
        let mut planes = self.0;
        let mut carry = Mask::NONE;
        for (bit, plane) in planes[..LOW].iter_mut().enumerate() {
            let half = *plane ^ addend(bit);
            (*plane, carry) = (half ^ carry, (*plane & addend(bit)) | (half & carry));
        }
        let negative = addend(LOW);
        let mut toggles = carry ^ negative;
        for plane in &mut planes[LOW..] {
            (*plane, toggles) = (*plane ^ toggles, toggles & (*plane ^ negative));
        }
        Self(planes)
    }

    #[inline(always)]
    pub fn fires(&self) -> Mask<WORDS> {
        self.0[BITS - 1]
    }

    #[inline(always)]
    pub fn ties(&self) -> Mask<WORDS> {
        !self.0.iter().fold(Mask::NONE, |any, &plane| any | plane)
    }
}
