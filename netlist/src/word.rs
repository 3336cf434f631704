//! The values that rust-hdl's simulator passes along a [`Wire`](crate::prelude::Wire).

use crate::ir::mask;
use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

/// An unsigned value of up to 64 bits. Arithmetic wraps at the width of the operands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word {
    value: u64,
    /// The number of bits. It is zero for a literal, which takes the width of whatever it meets.
    width: usize,
}

/// The low `width` bits of a value, with zeros above it if it is narrower.
pub fn bits(value: impl Into<Word>, width: usize) -> Word {
    Word::new(value.into().value, width)
}

impl Word {
    pub fn new(value: u64, width: usize) -> Self {
        Self { value: value & mask(width), width }
    }

    pub fn value(self) -> u64 {
        self.value
    }

    /// The width. `#[hdl_gen]` sizes a cast by calling this.
    pub fn bits(self) -> usize {
        self.width
    }

    pub fn any(self) -> bool {
        self.value != 0
    }

    pub fn get_bit(self, index: impl Into<Word>) -> bool {
        (self >> index).value & 1 == 1
    }
}

impl From<usize> for Word {
    fn from(literal: usize) -> Self {
        Self { value: literal as u64, width: 0 }
    }
}

impl From<bool> for Word {
    fn from(bit: bool) -> Self {
        Self::new(bit.into(), 1)
    }
}

macro_rules! operators {
    ($($trait:ident, $method:ident, $compute:expr;)*) => {$(
        impl<T: Into<Word>> $trait<T> for Word {
            type Output = Word;
            fn $method(self, right: T) -> Word {
                let compute: fn(u64, u64) -> u64 = $compute;
                Word::new(compute(self.value, right.into().value), self.width)
            }
        }
    )*};
}

operators! {
    Add, add, u64::wrapping_add;
    Sub, sub, u64::wrapping_sub;
    Mul, mul, u64::wrapping_mul;
    BitAnd, bitand, u64::bitand;
    BitOr, bitor, u64::bitor;
    BitXor, bitxor, u64::bitxor;
    Shl, shl, |value, by| value.unbounded_shl(by.min(64) as u32);
    Shr, shr, |value, by| value.unbounded_shr(by.min(64) as u32);
}

impl Not for Word {
    type Output = Word;
    fn not(self) -> Word {
        Word::new(!self.value, self.width)
    }
}

impl<T: Into<Word> + Copy> PartialEq<T> for Word {
    fn eq(&self, other: &T) -> bool {
        self.value == (*other).into().value
    }
}

impl<T: Into<Word> + Copy> PartialOrd<T> for Word {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        self.value.partial_cmp(&(*other).into().value)
    }
}
