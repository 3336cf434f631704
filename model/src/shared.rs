//! Shared noise: each run keeps its own sign, and a group of runs shares the size.
//!
//! A Boltzmann unit turns on when its gap plus logistic noise is positive. That noise is a sign, the *coin*,
//! and a size, whose whole part in steps of a gap is the *reach*. A probe is then one comparison:
//!
//! ```text
//! on = if coin { gap > reach } else { gap >= -reach }
//! ```
//!
//! Under the Metropolis rule the coin is the unit's own state, and the size is exponential.
//!
//! A Hopfield unit has a coin and a reach of 0. An ensemble keeps the state of each of its members, and a sweep probes
//! the first member of every unit, then the second, and so on.
//!
//! A source advances once for each probe that uses it, in the plan's order of probes and for clamped units too. At
//! infinite temperature every kind of unit draws coins.

use crate::lfsr::{Lfsr, Taps};
use crate::request::{Choices, UnitKind};
use crate::rule::{Rule, TIES_A_REFUSAL};
use crate::sigmoid::{Beta, Sigmoid};
use std::sync::LazyLock;

/// The consecutive runs that share their sizes. Run `k` is in group `k / GROUP_RUNS`.
pub const GROUP_RUNS: u32 = 256;
/// The consecutive runs that take their coins from one source, a bit of each word a run.
pub const COIN_RUNS: u32 = TAPS.word_bits;
/// The recurrence of both kinds of source.
pub const TAPS: Taps = Taps::for_word_bits(16).expect("there are taps for 16 bits");
/// The slots with which the two kinds of source are seeded.
pub const COIN_SLOT: usize = 0;
pub const SIZE_SLOT: usize = 1;

/// The bits below the point in an entry of [`SIZES`].
pub const SIZE_FRACTION_BITS: u32 = 12;
/// Words below this make the tail, which has entries sixteen times finer than the rest.
pub const TAIL_WORDS: u32 = 1 << 12;

/// The inverse sigmoid `ln((1 - q) / q)` for `q = word / 2^17`, at the middle of the words of each entry.
pub static SIZES: LazyLock<[u16; 512]> = LazyLock::new(|| size_table(|share| libm::log(2.0 / share - 1.0)));

/// The sizes of the Metropolis rule: `-ln(q)` for `q = word / 2^16`, likewise.
static METROPOLIS_SIZES: LazyLock<[u16; 512]> = LazyLock::new(|| size_table(|share| -libm::log(share)));

/// `size` takes a word as a share of all words.
fn size_table(size: fn(f64) -> f64) -> [u16; 512] {
    std::array::from_fn(|entry| {
        let words_an_entry = if entry < 256 { 16.0 } else { 256.0 };
        let share = ((entry % 256) as f64 + 0.5) * words_an_entry / f64::from(1 << 16);
        (size(share) * f64::from(1 << SIZE_FRACTION_BITS)).round() as u16
    })
}

/// The table of sizes of a rule.
pub fn sizes(rule: Rule) -> &'static [u16; 512] {
    if rule == Rule::Metropolis { &METROPOLIS_SIZES } else { &SIZES }
}

/// Whether a word turns a reach of 0 into -1 under the Metropolis rule, so that a tie leaves its unit as it is. It
/// looks at bits that [`entry`] does not.
#[inline(always)]
pub fn refuses_ties(word: u32) -> bool {
    word.is_multiple_of(TIES_A_REFUSAL)
}

/// The entry of [`SIZES`] that a random word picks.
#[inline(always)]
pub fn entry(word: u32) -> usize {
    (if word < TAIL_WORDS { word >> 4 } else { 256 + (word >> 8) }) as usize
}

/// The source whose bit `run % COIN_RUNS` is the coin of a run.
pub fn coin_source(seed: u64, run: u32) -> Lfsr {
    Lfsr::seeded(TAPS, seed, run / COIN_RUNS, COIN_SLOT)
}

/// The source of the sizes of a run's group.
pub fn size_source(seed: u64, run: u32) -> Lfsr {
    Lfsr::seeded(TAPS, seed, run / GROUP_RUNS, SIZE_SLOT)
}

/// A temperature in steps of a gap, as `mantissa * 2^(exponent - 16)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Temperature {
    pub mantissa: u16,
    /// Up to [`Temperature::LARGEST_EXPONENT`].
    pub exponent: u32,
}

impl Temperature {
    pub const LARGEST_EXPONENT: u32 = 63;
    /// Its least reach is beyond any gap, so every unit follows its coin.
    pub const INFINITE: Self = Self { mantissa: u16::MAX, exponent: Self::LARGEST_EXPONENT };

    /// The nearest one to the inverse temperature of a step.
    pub fn of(sigmoid: &Sigmoid, beta: Beta) -> Self {
        Self::nearest(sigmoid.temperature(beta))
    }

    /// The nearest one to a temperature in steps of a gap.
    pub fn nearest(temperature: f64) -> Self {
        let nearest = |exponent: u32| {
            let mantissa = libm::scalbn(temperature, 16 - exponent as i32).round();
            (mantissa <= u16::MAX.into()).then_some(Self { mantissa: mantissa as u16, exponent })
        };
        (0..=Self::LARGEST_EXPONENT).find_map(nearest).unwrap_or(Self::INFINITE)
    }

    /// The chance that a Boltzmann unit goes against a gap of this size, with the table of sizes as it is.
    pub fn chance_against(self, gap: i64) -> f64 {
        // Sizes fall as words rise.
        let (mut reaching, mut short) = (0, 1 << TAPS.word_bits);
        while reaching < short {
            let word = (reaching + short) / 2;
            if self.reach(SIZES[entry(word)]) >= gap { reaching = word + 1 } else { short = word }
        }
        f64::from(reaching) / f64::from(2 << TAPS.word_bits)
    }

    /// The whole part of the temperature times an entry of [`SIZES`], up to the largest `i64`.
    pub fn reach(self, size: u16) -> i64 {
        let product = u128::from(size) * u128::from(self.mantissa);
        i64::try_from(product << self.exponent >> (16 + SIZE_FRACTION_BITS)).unwrap_or(i64::MAX)
    }
}

/// The noise of one run.
#[derive(Clone, Debug)]
pub struct SharedNoise {
    coins: Lfsr,
    lane: u32,
    sizes: Lfsr,
}

impl SharedNoise {
    pub fn seeded(seed: u64, run: u32) -> Self {
        Self { coins: coin_source(seed, run), lane: run % COIN_RUNS, sizes: size_source(seed, run) }
    }

    pub fn draw_coin(&mut self) -> bool {
        self.coins.draw() >> self.lane & 1 == 1
    }

    /// Draws a size and perhaps a coin, and says whether a member with this gap is on after its probe.
    #[inline]
    pub fn probe(&mut self, choices: Choices, is_on: bool, gap: i64, temperature: Temperature) -> bool {
        let Choices { rule, unit, .. } = choices;
        let word = self.sizes.draw();
        let reach = temperature.reach(sizes(rule)[entry(word)]);
        let (coin, reach) = match rule {
            _ if temperature == Temperature::INFINITE => (self.draw_coin(), reach),
            _ if unit == UnitKind::Hopfield => (false, 0),
            Rule::Metropolis => (is_on, reach - i64::from(reach == 0 && refuses_ties(word))),
            _ => (self.draw_coin(), reach),
        };
        if coin { gap > reach } else { gap >= -reach }
    }
}
