//! A variable with one of its two values.

use std::ops::Not;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal(u32);

impl Literal {
    #[inline]
    pub fn new(variable: usize, value: bool) -> Self {
        Self((variable as u32) << 1 | u32::from(value))
    }

    #[inline]
    pub fn variable(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub fn value(self) -> bool {
        self.0 & 1 == 1
    }

    /// Its place in a table with two entries for each variable.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
