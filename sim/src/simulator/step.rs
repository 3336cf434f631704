//! The steps that compute a cycle.

use super::bytes::{set_word, word};
use super::operator::Operator;
use super::shuffle::Shuffle;
use super::vector::{self, Batch};
use fearless_simd::Simd;

/// Single operations run in groups, because skipping them one by one costs more in mispredicted branches than it saves.
pub(super) const SINGLES_A_STEP: usize = 16;

#[repr(u8)]
pub(super) enum Step {
    /// Single operations, whose results lie in a row of words, from this address up.
    Singles(u32, Vec<Single>),
    Batch(Batch),
    Shuffle(Box<Shuffle>),
}

/// An operation that has too few equals to make a batch. It reads and writes whole words.
pub(super) struct Single {
    pub operator: Operator,
    pub mask: u64,
    pub operands: [u32; 3],
}

impl Step {
    pub fn results(&self) -> usize {
        if let Self::Singles(_, singles) = self { singles.len() } else { 1 }
    }

    /// Returns a bit for each result that changed. A whole row counts as one result.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, bytes: &mut [u8], memory: &[u64]) -> u32 {
        match self {
            Self::Singles(to, singles) => run_singles(*to, singles, bytes, memory),
            Self::Batch(batch) => vector::run(simd, batch, bytes, memory).into(),
            Self::Shuffle(shuffle) => shuffle.run(simd, bytes).into(),
        }
    }
}

/// The last result has the lowest bit.
#[inline(always)]
fn run_singles(mut to: u32, singles: &[Single], bytes: &mut [u8], memory: &[u64]) -> u32 {
    let mut changed = 0;
    for &Single { operator, mask, operands: [a, b, c] } in singles {
        let result = operator.apply(word(bytes, a), word(bytes, b), word(bytes, c), memory) & mask;
        changed = changed << 1 | u32::from(word(bytes, to) != result);
        set_word(bytes, to, result);
        to = to.wrapping_add(8);
    }
    changed
}
