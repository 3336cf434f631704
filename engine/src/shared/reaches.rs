//! The reaches of a chunk of probes, drawn ahead of them in vector code so that the loop over probes does little else.

use super::program::{CHUNK, Chunk, NARROW_REACH};
use lehr_model::rule::Rule;
use lehr_model::shared::{SIZE_FRACTION_BITS, TAPS, Temperature, entry, refuses_ties, size_source, sizes};

/// Shifted left by more than this, every reach is beyond any gap anyway.
const LONGEST_SHIFT: u32 = 28;
/// Loops cover whole vectors of so many probes, so that none has a scalar tail.
const VECTOR: usize = 32;

/// A rule at one temperature. A size times the factor, shifted right, is [`Temperature::reach`] or as good.
#[derive(Clone, Copy)]
pub struct Scale {
    sizes: &'static [u16; 512],
    mantissa: u16,
    left_shift: u32,
    right_shift: u32,
    /// Whether a unit's own state is its coin.
    pub is_metropolis: bool,
}

impl Scale {
    pub fn new(rule: Rule, temperature: Temperature) -> Self {
        let point = u16::BITS + SIZE_FRACTION_BITS;
        Self {
            sizes: sizes(rule),
            mantissa: temperature.mantissa,
            left_shift: temperature.exponent.saturating_sub(point).min(LONGEST_SHIFT),
            right_shift: point.saturating_sub(temperature.exponent),
            is_metropolis: rule == Rule::Metropolis && temperature != Temperature::INFINITE,
        }
    }

    /// 1 if a word turns a reach of 0 into -1.
    #[inline(always)]
    fn refusal(self, word: u16, is_zero: bool) -> i16 {
        (is_zero & self.is_metropolis & refuses_ties(word.into())).into()
    }
}

/// The source of a group's sizes: its words, the newest first.
#[derive(Clone, Copy)]
pub struct Sizes([u16; TAPS.words as usize]);

impl Sizes {
    pub fn seeded(seed: u64, first_run: u32) -> Self {
        let source = size_source(seed, first_run);
        Self(std::array::from_fn(|age| source.word(age as u32) as u16))
    }

    /// Draws four words a turn, so that each stays in its register until it is replaced.
    #[inline(never)]
    fn fill(&mut self, drawn: &mut [u16]) {
        let step = |words @ [newest, second, third, oldest]: [u16; 4]| {
            let fresh = oldest.rotate_left(TAPS.oldest_rotation)
                ^ words[TAPS.rotated_tap as usize].rotate_left(TAPS.rotation)
                ^ words[TAPS.shifted_tap as usize] << TAPS.shift;
            [fresh, newest, second, third]
        };
        let mut words = self.0;
        let mut draw = |word: &mut u16| {
            *word = words[0];
            words = step(words);
        };
        let (fours, rest) = drawn.as_chunks_mut::<4>();
        fours.iter_mut().for_each(|four| four.iter_mut().for_each(&mut draw));
        rest.iter_mut().for_each(draw);
        self.0 = words;
    }
}

/// What each of up to two groups has drawn for the probes of a chunk.
pub struct Reaches {
    words: [[u16; CHUNK]; 2],
    sizes: [[u16; CHUNK]; 2],
    /// For a whole count, the bytes at which its counter starts: for heads and for tails, of one group and of the next.
    pub starts: [u32; CHUNK],
}

impl Reaches {
    pub const NONE: Self = Self { words: [[0; CHUNK]; 2], sizes: [[0; CHUNK]; 2], starts: [0; CHUNK] };

    #[inline(always)]
    pub fn draw(&mut self, sources: &mut [Sizes; 2], groups: usize, scale: Scale, chunk: &Chunk) {
        let padded = chunk.probes.next_multiple_of(VECTOR).min(CHUNK);
        for (group, source) in sources.iter_mut().enumerate().take(groups) {
            source.fill(&mut self.words[group][..chunk.probes]);
            let words = &self.words[group][..padded];
            let sizes = &mut self.sizes[group][..padded];
            for (size, &word) in sizes.iter_mut().zip(words) {
                *size = entry(word.into()) as u16;
            }
            for four in sizes.as_chunks_mut::<4>().0 {
                *four = four.map(|entry| scale.sizes[usize::from(entry) % scale.sizes.len()]);
            }
            for probe in 0..padded {
                // A product that would be shifted left is far beyond the narrow reaches already.
                let whole = (u32::from(sizes[probe]) * u32::from(scale.mantissa)) >> scale.right_shift;
                let reach = whole.min(NARROW_REACH as u32) as i16 - scale.refusal(words[probe], whole == 0);
                let start = |threshold: i16| u32::from(-threshold.max(0).min(chunk.beyond[probe]) as u8);
                let least = chunk.least[probe];
                let both = start((reach - least + 2) >> 1) | start((1 - reach - least) >> 1) << 8;
                self.starts[probe] = if group == 0 { both } else { self.starts[probe] | both << 16 };
            }
        }
    }

    /// The reach of a probe in each group, at its full width.
    #[inline(always)]
    pub fn wide(&self, scale: Scale, probe: usize) -> [i64; 2] {
        std::array::from_fn(|group| {
            let product = u64::from(self.sizes[group][probe]) * u64::from(scale.mantissa);
            let whole = (product << scale.left_shift >> scale.right_shift) as i64;
            whole - i64::from(scale.refusal(self.words[group][probe], whole == 0))
        })
    }
}
