//! A bit for each of many patterns.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// `WORDS` words side by side, which the compiler makes one vector.
#[derive(Clone, Copy, Debug)]
pub struct Mask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    pub const PATTERNS: usize = 64 * WORDS;
    pub const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn all(set: bool) -> Self {
        Self([u64::from(set).wrapping_neg(); WORDS])
    }

    pub fn set_if(&mut self, pattern: usize, set: bool) {
        self.0[pattern / 64] |= u64::from(set) << (pattern % 64);
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.iter().fold(0, |count, word| count.wrapping_add(word.count_ones().into()))
    }

    /// The bits of `set` where this has a one, and those of `clear` elsewhere.
    #[inline(always)]
    pub fn select(self, set: Self, clear: Self) -> Self {
        (self & set) | (!self & clear)
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<const WORDS: usize> $operator for Mask<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const WORDS: usize> Not for Mask<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::all(true)
    }
}
