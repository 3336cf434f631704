//! The default temperatures, from the gaps at the local minima that a few quenches find.
//!
//! A unit with gap `g` goes against it with the chance `1 / (1 + exp(|g| / T))`. The mean of that over the gaps
//! that are not zero says how far a local minimum is melted at `T`. The quenches use whole numbers and a fixed
//! seed, so every machine finds the same temperatures.

use crate::network::Network;
use crate::score::score;
use crate::temp_range::TempRange;
use crate::term::TermKind;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use std::collections::BTreeMap;

/// Quenches go on until they have given about so many gaps.
const GAPS: usize = 2048;
const QUENCHES: std::ops::RangeInclusive<usize> = 2..=32;
const MOST_SWEEPS: usize = 12;

/// The mean chance at which cooling starts.
const HOT_CHANCE: f64 = 0.16;
/// The least that it starts at with each gap weighted by its size, so that a few strong units melt too.
const HOT_WEIGHTED_CHANCE: f64 = 0.04;
/// Cooling ends at [`COLD_FACTOR`] times the temperature of this mean chance. That is far into the frozen
/// range for a few sizes of gap, and not much further where they are of all sizes.
const COLD_CHANCE: f64 = 0.003;
const COLD_FACTOR: f64 = 0.6;
/// In a sparse net the clusters freeze long before the smallest gaps do, and the quench settles those. So the
/// temperature falls no more than so many times for each link of a unit, once the mean chance is below
/// [`FROZEN_CHANCE`].
const FALL_A_LINK: f64 = 2.5;
const FEWEST_LINKS: f64 = 4.0;
const FROZEN_CHANCE: f64 = 0.015;

/// Gaps that agree in so many leading bits count as one size.
const SIZE_BITS: u32 = 4;
const BISECTIONS: usize = 14;

/// In steps of a gap. None for a cut with weights of +1 and -1, whose temperatures come from its weights,
/// and for a net whose gaps are all zero.
pub(crate) fn temperatures(network: &Network) -> Option<TempRange> {
    let has_fields = (0..network.units()).any(|unit| network.field(unit) != 0);
    if !has_fields && network.terms().is_empty() && network.weight_magnitudes().all(|weight| weight == 1) {
        return None;
    }
    let mut random = ChaCha8Rng::from_seed([0; 32]);
    let mut counts = BTreeMap::new();
    let mut lowest = u64::MAX;
    let mut highest = 0;
    for _ in 0..(GAPS / network.units()).clamp(*QUENCHES.start(), *QUENCHES.end()) {
        let mut minimum = Quench::settled(network, &mut random);
        let sizes = (0..network.units()).map(|unit| minimum.gap(unit).unsigned_abs());
        for size in sizes.filter(|&size| size > 0) {
            let dropped = size.ilog2().saturating_sub(SIZE_BITS - 1);
            *counts.entry(size >> dropped << dropped).or_insert(0.0) += 1.0;
        }
        let score = score(network, &minimum.on);
        lowest = lowest.min(score);
        highest = highest.max(score);
    }
    let sizes: Vec<_> = counts.into_iter().map(|(size, count)| (size as f64, count)).collect();
    // A barrier far above the differences between the minima has held no quench back.
    let ceiling = sizes.first()?.0.max(2.0 * (highest - lowest) as f64);
    let capped = sizes.iter().map(|&(size, count)| (size.min(ceiling), count));
    let weighted: Vec<_> = capped.map(|(size, count)| (size, count * size)).collect();
    let hot = temperature_of(HOT_CHANCE, &sizes).max(temperature_of(HOT_WEIGHTED_CHANCE, &weighted));
    let links =
        (0..network.units()).map(|unit| network.fan_in(unit)).sum::<usize>() as f64 / network.units() as f64;
    let frozen = temperature_of(FROZEN_CHANCE, &sizes).min(hot / (FALL_A_LINK * links.max(FEWEST_LINKS)));
    Some(TempRange { hot, cold: frozen.max(COLD_FACTOR * temperature_of(COLD_CHANCE, &sizes)) })
}

/// Where the mean chance of going against a gap is `chance`. Each size, the smallest first, comes with its weight.
fn temperature_of(chance: f64, sizes: &[(f64, f64)]) -> f64 {
    let total: f64 = sizes.iter().map(|size| size.1).sum();
    let mut below = sizes[0].0 / 16.0;
    let mut above = sizes[sizes.len() - 1].0;
    for _ in 0..BISECTIONS {
        let middle = (below * above).sqrt();
        let against: f64 = sizes.iter().map(|(size, weight)| weight / (1.0 + libm::exp(size / middle))).sum();
        *(if against > chance * total { &mut above } else { &mut below }) = middle;
    }
    above
}

/// A run at zero temperature.
struct Quench<'a> {
    network: &'a Network,
    on: Vec<bool>,
    /// The part of each gap that comes from the field and the links.
    linear: Vec<i64>,
    /// The part that comes from native terms. None until it is needed, and again once one of their units has flipped.
    of_terms: Vec<Option<i64>>,
}

impl<'a> Quench<'a> {
    fn settled(network: &'a Network, random: &mut ChaCha8Rng) -> Self {
        let mut coin = || random.next_u32() & 1 == 1;
        let on: Vec<_> = (0..network.units()).map(|_| coin()).collect();
        let pull = |(other, weight): (usize, i32)| i64::from(weight) * (2 * i64::from(on[other]) - 1);
        let linear =
            (0..on.len()).map(|unit| network.field(unit) + network.links(unit).map(pull).sum::<i64>());
        let mut quench = Self { network, linear: linear.collect(), of_terms: vec![None; on.len()], on };
        for _ in 0..MOST_SWEEPS {
            let mut moved = false;
            for unit in 0..network.units() {
                let gap = quench.gap(unit);
                if quench.on[unit] != if gap == 0 { coin() } else { gap > 0 } {
                    quench.flip(unit);
                    moved = true;
                }
            }
            if !moved {
                break;
            }
        }
        quench
    }

    fn flip(&mut self, unit: usize) {
        self.on[unit] ^= true;
        let change = if self.on[unit] { 2 } else { -2 };
        self.network.links(unit).for_each(|(other, weight)| self.linear[other] += change * i64::from(weight));
        for bit in self.network.terms_of(unit).flat_map(|term| term.others(unit)) {
            self.of_terms[bit.unit as usize] = None;
        }
    }

    fn gap(&mut self, unit: usize) -> i64 {
        let pulls = self.network.terms_of(unit).map(|term| {
            let mut others = term.others(unit).map(|bit| self.on[bit.unit as usize] != bit.negated);
            let stepped = match term.kind {
                TermKind::Product => others.all(|value| value),
                TermKind::Parity => others.fold(false, |odd, value| odd != value),
            };
            let pull = term.pull(term.bit_of(unit));
            pull.base + pull.step * i64::from(stepped)
        });
        self.linear[unit] + *self.of_terms[unit].get_or_insert_with(|| pulls.sum())
    }
}
