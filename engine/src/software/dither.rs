//! Probabilities finer than their 16 bits, for sampling.
//!
//! A threshold is worked out to 24 more bits, and each sweep adds another fraction to it before those are dropped. So
//! its mean over sweeps is exact, even for a chance far below the last bit, and a probe costs no more. No circuit does
//! this.

use lehr_model::rule::Rule;
use lehr_model::sigmoid::Beta;
use std::sync::LazyLock;

/// The bits of a probability in a plan that is dithered.
pub const DITHERED_BITS: u32 = 16;
const FRACTION_BITS: u32 = 24;
/// The curve has 2 to this power straight pieces for each unit of `|gap| / T`, which err by two parts in a million.
const PIECE_BITS: u32 = 8;
/// The bits of `|gap| / T` below those that choose its piece.
const OFFSET_BITS: u32 = DITHERED_BITS + 1 - PIECE_BITS;
/// From this `|gap| / T` on, the chance is below the last of all those bits.
const REACH: u32 = 29;
/// 2^64 over the golden ratio. Its multiples fill the range more evenly than random numbers would.
const GOLDEN_STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// The threshold at the start of each piece, with its fraction.
static BOLTZMANN_CURVE: LazyLock<Vec<u64>> = LazyLock::new(|| curve(Rule::Boltzmann));
static METROPOLIS_CURVE: LazyLock<Vec<u64>> = LazyLock::new(|| curve(Rule::Metropolis));

fn curve(rule: Rule) -> Vec<u64> {
    let height = |point: u32| {
        let chance = rule.chance(f64::from(point) / f64::from(1 << PIECE_BITS));
        libm::scalbn(chance, (DITHERED_BITS + FRACTION_BITS) as i32).round() as u64
    };
    (0..=REACH << PIECE_BITS).map(height).collect()
}

/// The fraction that one sweep adds to its thresholds, in the high bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dither {
    phase: u64,
    curve: &'static [u64],
}

impl Dither {
    /// All runs of a seed share their dithers, so that batches change no bit.
    pub fn first(seed: u64, rule: Rule) -> Self {
        let curve = if rule == Rule::Metropolis { &METROPOLIS_CURVE } else { &BOLTZMANN_CURVE };
        Self { phase: (crate::Random::new(seed, u32::MAX).uniform() * u64::MAX as f64) as u64, curve }
    }

    /// Those that give the lowest and the highest thresholds of Boltzmann units.
    pub fn extremes() -> [Self; 2] {
        [0, u64::MAX].map(|phase| Self { phase, curve: &BOLTZMANN_CURVE })
    }

    pub fn next(self) -> Self {
        Self { phase: self.phase.wrapping_add(GOLDEN_STEP), ..self }
    }

    /// A random word below this makes a unit go against a gap of this magnitude.
    #[inline(always)]
    pub fn threshold(self, magnitude: u64, beta: Beta) -> u16 {
        let argument = magnitude.wrapping_mul(beta.mantissa()) >> beta.shift();
        let piece = (argument >> OFFSET_BITS).min(self.curve.len() as u64 - 2) as usize;
        let fall = (self.curve[piece] - self.curve[piece + 1]) * (argument % (1 << OFFSET_BITS));
        let exact = self.curve[piece] - (fall >> OFFSET_BITS);
        ((exact + (self.phase >> (u64::BITS - FRACTION_BITS))) >> FRACTION_BITS).min(u16::MAX.into()) as u16
    }
}
