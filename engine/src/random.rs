//! The random source of methods that no circuit has: SplitMix64, in whole numbers and exact steps, so it is the
//! same everywhere.

#[derive(Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64, run: u32) -> Self {
        Self(Self(Self(seed).word() ^ u64::from(run)).word())
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let word = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        word ^ (word >> 31)
    }

    #[inline]
    pub fn coin(&mut self) -> bool {
        self.word() >> 63 == 1
    }

    /// One of `0..count`, which is at most 2^32.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        (((self.word() >> 32) * count as u64) >> 32) as usize
    }

    /// From 0 up to, but not including, 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// About `-ln(u)` for a uniform `u`. The bits of a float are its logarithm, in straight pieces.
    #[inline]
    pub fn exponential(&mut self) -> f64 {
        const ONE: f64 = (1u64 << 52) as f64;
        let uniform = ((self.word() >> 12) as i64 + 1) as f64;
        (ONE.to_bits() - uniform.to_bits()) as i64 as f64 * (std::f64::consts::LN_2 / ONE)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
