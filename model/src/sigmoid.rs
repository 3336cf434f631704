//! The fixed-point sigmoid: from the size of a gap to the chance of going against it.

use crate::low_bits;
use crate::rule::{Rule, TIES_A_REFUSAL};

/// The table covers `|gap| / T` below 2 to this power; beyond it the chance is zero at any precision.
pub const RANGE_BITS: u32 = 4;
/// Entries carry this many bits below the last bit of a result.
pub const GUARD_BITS: u32 = 3;
/// The width of the shift in a [`Beta`].
pub const SHIFT_BITS: u32 = 6;

/// An inverse temperature as hardware holds it: a mantissa above a right shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beta(pub u32);

impl Beta {
    /// Infinite temperature, at which every unit is a fair coin.
    pub const ZERO: Self = Self(0);

    pub fn mantissa(self) -> u64 {
        (self.0 >> SHIFT_BITS).into()
    }

    pub fn shift(self) -> u32 {
        self.0 % (1 << SHIFT_BITS)
    }
}

/// One straight piece of the curve: its height at the left end, and how far it falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub height: u32,
    pub fall: u32,
}

/// `2^b / (1 + exp(|gap| / T))` to within one last bit, by linear interpolation in a table.
///
/// The table is folded at zero, which halves it and treats the two states of a unit exactly alike. Under the
/// Metropolis rule it holds `2^b exp(-|gap| / T)` instead, to within two last bits.
#[derive(Clone, Debug)]
pub struct Sigmoid {
    prob_bits: u32,
    rule: Rule,
    segments: Vec<Segment>,
}

impl Sigmoid {
    /// The table of Boltzmann units.
    pub fn new(prob_bits: u32) -> Self {
        Self::of_rule(prob_bits, Rule::Boltzmann)
    }

    pub fn of_rule(prob_bits: u32, rule: Rule) -> Self {
        // The error of a chord falls fourfold each time that the segments are halved. An exponential bends
        // ten times as sharply as the sigmoid.
        let per_unit = 1u32 << ((prob_bits - 4).div_ceil(2) + if rule == Rule::Metropolis { 2 } else { 0 });
        let height = |point: u32| {
            let chance = rule.chance(f64::from(point) / f64::from(per_unit));
            (chance * f64::from(1 << (prob_bits + GUARD_BITS))).round() as u32
        };
        let heights: Vec<_> = (0..=per_unit << RANGE_BITS).map(height).collect();
        let segment = |ends: &[u32]| Segment { height: ends[0], fall: ends[0] - ends[1] };
        Self { prob_bits, rule, segments: heights.windows(2).map(segment).collect() }
    }

    pub fn prob_bits(&self) -> u32 {
        self.prob_bits
    }

    /// Whether a unit's own state has a say at this temperature. At an infinite one, every unit is a fair coin.
    #[inline(always)]
    pub fn is_metropolis(&self, beta: Beta) -> bool {
        self.rule == Rule::Metropolis && beta != Beta::ZERO
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The width of the argument `|gap| / T`, and of the mantissa of a [`Beta`].
    pub fn argument_bits(&self) -> u32 {
        RANGE_BITS + self.fraction_bits()
    }

    /// The low bits of the argument, which say how far along its segment it lies.
    pub fn offset_bits(&self) -> u32 {
        self.argument_bits() - self.segments.len().ilog2()
    }

    pub fn beta_bits(&self) -> u32 {
        self.argument_bits() + SHIFT_BITS
    }

    fn fraction_bits(&self) -> u32 {
        self.prob_bits + 1
    }

    /// Zero temperature: the largest mantissa puts every gap but zero at the end of the table or past it.
    pub fn frozen(&self) -> Beta {
        Beta((low_bits(self.argument_bits()) as u32) << SHIFT_BITS)
    }

    /// The nearest [`Beta`] to a temperature that is measured in integer steps of the gap.
    pub fn beta(&self, temperature: f64) -> Beta {
        let mantissa =
            |shift: u32| libm::scalbn(1.0 / temperature, (self.fraction_bits() + shift) as i32).round();
        let fits = |&shift: &u32| mantissa(shift) <= low_bits(self.argument_bits()) as f64;
        let shifts: [u32; 1 << SHIFT_BITS] = std::array::from_fn(|shift| shift as u32);
        let finest = (shifts.partition_point(fits) as u32).checked_sub(1);
        finest.map_or(self.frozen(), |shift| Beta((mantissa(shift) as u32) << SHIFT_BITS | shift))
    }

    /// The temperature that a [`Beta`] stands for, in integer steps of the gap.
    pub fn temperature(&self, beta: Beta) -> f64 {
        if beta == self.frozen() {
            return 0.0;
        }
        libm::scalbn(1.0 / beta.mantissa() as f64, (self.fraction_bits() + beta.shift()) as i32)
    }

    /// A random word below this makes a unit go against its gap, where a gap of zero counts as positive.
    /// `threshold` is [`Self::threshold`] at this temperature, or as good.
    #[inline(always)]
    pub fn against(&self, gap: i64, is_on: bool, beta: Beta, threshold: impl FnOnce(u64) -> u32) -> u32 {
        let words = 1 << self.prob_bits;
        let refused_ties = words / TIES_A_REFUSAL;
        match self.rule {
            Rule::Boltzmann => threshold(gap.unsigned_abs()),
            Rule::Metropolis if beta == Beta::ZERO => words / 2,
            Rule::Metropolis if gap == 0 => {
                if is_on {
                    words - refused_ties
                } else {
                    refused_ties
                }
            }
            Rule::Metropolis => u32::from(is_on == (gap > 0)) * threshold(gap.unsigned_abs()),
        }
    }

    /// The chance of going against a gap of this magnitude, in random words.
    #[inline]
    pub fn threshold(&self, magnitude: u64, beta: Beta) -> u32 {
        let argument = (magnitude * beta.mantissa()) >> beta.shift();
        let offset_bits = self.offset_bits();
        let Some(segment) = self.segments.get((argument >> offset_bits) as usize) else { return 0 };
        let offset = argument & low_bits(offset_bits);
        let exact = (u64::from(segment.height) << offset_bits) - u64::from(segment.fall) * offset;
        let dropped = offset_bits + GUARD_BITS;
        ((exact + (1 << (dropped - 1))) >> dropped).min(low_bits(self.prob_bits)) as u32
    }
}
