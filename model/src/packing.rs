//! Narrow values in words of 32 bits.

/// How values of one width are packed into the words of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packing {
    pub value_bits: usize,
}

impl Packing {
    pub const CLAMPS: Self = Self { value_bits: 1 };

    pub fn per_word(self) -> usize {
        32 / self.value_bits
    }

    pub fn words(self, values: usize) -> usize {
        values.div_ceil(self.per_word())
    }

    /// The word that holds a value, and the bit at which the value starts.
    pub fn place(self, index: usize) -> (usize, usize) {
        (index / self.per_word(), index % self.per_word() * self.value_bits)
    }

    pub fn pack(self, values: &[u32]) -> Vec<u32> {
        let word =
            |values: &[u32]| values.iter().rev().fold(0, |word, value| word << self.value_bits | value);
        values.chunks(self.per_word()).map(word).collect()
    }

    pub fn unpack(self, words: &[u32], values: usize) -> Vec<u32> {
        let value = |(word, bit): (usize, usize)| (words[word] >> bit) % (1 << self.value_bits);
        (0..values).map(|index| value(self.place(index))).collect()
    }
}
