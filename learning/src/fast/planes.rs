//! Arithmetic on 64 patterns at once, one in each bit of a word.

/// A value of +1, -1 or 0 in each pattern.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signs {
    pub plus: u64,
    pub minus: u64,
}

impl Signs {
    /// +1 where a bit is set, and else -1.
    pub const fn of(set: u64) -> Self {
        Self { plus: set, minus: !set }
    }
}

/// A unit's threshold minus its weighted sum in each pattern, in two's complement. Word k holds bit k of all 64.
#[derive(Clone, Copy, Debug)]
pub struct Shortfall<const BITS: usize>([u64; BITS]);

impl<const BITS: usize> Shortfall<BITS> {
    pub const ZERO: Self = Self([0; BITS]);

    /// The shortfall after `change` is added to the weight of `input`.
    #[inline(always)]
    pub fn with_change(self, input: Signs, change: i32) -> Self {
        let spread = |value: i32, bit: usize| u64::from(value >> bit & 1 == 1).wrapping_neg();
        let (mut planes, mut carry) = (self.0, 0);
        for (bit, plane) in planes.iter_mut().enumerate() {
            let addend = (input.plus & spread(-change, bit)) | (input.minus & spread(change, bit));
            let half = *plane ^ addend;
            (*plane, carry) = (half ^ carry, (*plane & addend) | (half & carry));
        }
        Self(planes)
    }

    #[inline(always)]
    pub fn fires(&self) -> u64 {
        self.0[BITS - 1]
    }

    #[inline(always)]
    pub fn ties(&self) -> u64 {
        !self.0.iter().fold(0, |any, plane| any | plane)
    }
}
