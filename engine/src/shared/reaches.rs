//! The reaches of a group's probes, drawn ahead of them so that the loop over probes keeps its registers.

use lehr_model::rule::Rule;
use lehr_model::shared::{SIZE_FRACTION_BITS, TAPS, Temperature, entry, refuses_ties, size_source, sizes};

/// Shifted left by more than this, every reach is beyond any gap anyway.
const LONGEST_SHIFT: u32 = 28;

/// A rule at one temperature. A size times the factor, shifted right, is [`Temperature::reach`] or as good.
#[derive(Clone, Copy)]
pub struct Scale {
    sizes: &'static [u16; 512],
    factor: u64,
    shift: u32,
    /// Whether a unit's own state is its coin.
    pub is_metropolis: bool,
}

impl Scale {
    pub fn new(rule: Rule, temperature: Temperature) -> Self {
        let point = u16::BITS + SIZE_FRACTION_BITS;
        Self {
            sizes: sizes(rule),
            factor: u64::from(temperature.mantissa)
                << temperature.exponent.saturating_sub(point).min(LONGEST_SHIFT),
            shift: point.saturating_sub(temperature.exponent),
            is_metropolis: rule == Rule::Metropolis && temperature != Temperature::INFINITE,
        }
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

    pub fn draw(&mut self, scale: Scale, reaches: &mut [i64]) {
        let mut words = self.0;
        for reach in reaches {
            let [drawn, second, third, oldest] = words;
            let fresh = oldest.rotate_left(TAPS.oldest_rotation)
                ^ words[TAPS.rotated_tap as usize].rotate_left(TAPS.rotation)
                ^ words[TAPS.shifted_tap as usize] << TAPS.shift;
            words = [fresh, drawn, second, third];
            let whole = (u64::from(scale.sizes[entry(drawn.into())]) * scale.factor) >> scale.shift;
            *reach =
                whole as i64 - i64::from((whole == 0) & scale.is_metropolis & refuses_ties(drawn.into()));
        }
        self.0 = words;
    }
}
