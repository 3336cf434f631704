//! One round of renormalisation: down through ever smaller nets of blocks, and back up with the best state.

use super::blocks::{Blocks, Couplings, Family};
use crate::shared::{Groups, Program, Setup, groups};
use crate::simd::Instructions;
use lehr_model::network::Network;
use lehr_model::rule::Rule;
use lehr_model::score::score;
use lehr_model::shared::{GROUP_RUNS, Temperature};
use std::cmp::Reverse;

/// A net of blocks has up to this share of the units above it: at the first level, and at each further one.
const FIRST_SHARE: f64 = 0.35;
const FURTHER_SHARE: f64 = 0.72;
/// Where even two states leave more than this share, blocks do not form, and the descent ends.
const USELESS_SHARE: f64 = 0.9;
/// A net of blocks cools between these shares of its typical gap.
const HOT: f64 = 0.55;
const COLD: f64 = 0.08;
const QUENCH_SWEEPS: u32 = 2;
/// A net of more than a few blocks is annealed with weights rounded to so many steps of its typical gap, which is
/// far quicker. What that blurs is settled further down, where each net is made from the exact weights.
const STEPS_A_GAP: f64 = 8.0;
const FEW_BLOCKS: usize = 32;
/// Among so many neighbouring blocks, those with like sums are probed in a row, which a processor predicts well.
const SORTED_BLOCKS: usize = 4096;

pub struct Descent<'a> {
    pub instructions: Instructions,
    pub rule: Rule,
    pub seed: u64,
    /// The length of the anneal at each level.
    pub sweeps: u32,
    pub goes_on: &'a mut dyn FnMut() -> bool,
}

impl Descent<'_> {
    /// A state that is at least as good as the family's first. None if the work is abandoned.
    pub fn improve(
        &mut self,
        network: &Network,
        family: &Family,
        clamped: &[bool],
        depth: u32,
    ) -> Option<Vec<bool>> {
        let units = network.units() as f64;
        let share = if depth == 0 { FIRST_SHARE } else { FURTHER_SHARE };
        let blocks = Blocks::of(network, family, clamped, (share * units) as usize);
        let unchanged = vec![true; blocks.count];
        if blocks.count as f64 > USELESS_SHARE * units {
            return Some(blocks.expand(family, &unchanged));
        }
        let couplings = blocks.couplings(network, family);
        if couplings.pairs.is_empty() {
            return Some(
                blocks.expand(family, &Vec::from_iter(couplings.fields.iter().map(|&field| field >= 0))),
            );
        }
        let finest = couplings.finest_step();
        let smaller = couplings.rounded(finest);
        let runs = self.anneal(&couplings, &smaller, finest, depth)?;
        drop(couplings);
        // The state to improve stays in the family: second if the best run is at least as good, and otherwise first.
        let best: Vec<_> = runs.on.iter().map(|on| on & 1 == 1).collect();
        let is_matched = score(&smaller, &best) >= score(&smaller, &unchanged);
        let with_own = |on: &u64| if is_matched { on >> 1 << 2 | 2 | on & 1 } else { on << 1 | 1 };
        let next = Family { on: runs.on.iter().map(with_own).collect() };
        Some(blocks.expand(family, &self.improve(&smaller, &next, &[], depth + 1)?))
    }

    /// The best runs of a group, the best first. `network` has the couplings in steps of `finest`.
    fn anneal(
        &mut self,
        couplings: &Couplings,
        network: &Network,
        finest: f64,
        depth: u32,
    ) -> Option<Family> {
        let gap = typical_gap(network);
        let step = if network.units() > FEW_BLOCKS { (gap / STEPS_A_GAP).floor().max(1.0) } else { 1.0 };
        let coarse = (step > 1.0).then(|| couplings.rounded(step * finest));
        let network = coarse.as_ref().unwrap_or(network);
        let mut order = Vec::from_iter(0..network.units() as u32);
        for near in order.chunks_mut(SORTED_BLOCKS) {
            near.sort_by_cached_key(|&unit| (network.swing(unit as usize), network.degree(unit as usize)));
        }
        let program = &Program::new(network, &order);
        let Self { instructions, rule, seed, sweeps, .. } = *self;
        let mut runs = groups(Setup { instructions, network, program, rule, seed }, depth..depth + 1);
        runs.sweep(Temperature::INFINITE, 1);
        for sweep in 0..sweeps {
            let share = HOT * libm::pow(COLD / HOT, f64::from(sweep) / f64::from(sweeps));
            runs.sweep(Temperature::nearest(share * gap / step), 1);
            (self.goes_on)().then_some(())?;
        }
        runs.sweep(Temperature::nearest(0.0), QUENCH_SWEEPS);
        Some(best_runs(&mut *runs))
    }
}

fn best_runs(runs: &mut dyn Groups) -> Family {
    let scores = runs.scores();
    let mut lanes = Vec::from_iter(0..scores.len());
    lanes.sort_by_key(|&lane| Reverse(scores[lane]));
    let words: Vec<_> = (0..GROUP_RUNS as usize / 64).map(|word| runs.word(word)).collect();
    let mut on = vec![0; words[0].len()];
    for (state, &lane) in (0..Family::STATES).zip(&lanes) {
        on.iter_mut().zip(&words[lane / 64]).for_each(|(on, word)| *on |= (word >> (lane % 64) & 1) << state);
    }
    Family { on }
}

/// The mean over the units of the root mean square gap in a random state. Units that have none are left out.
fn typical_gap(network: &Network) -> f64 {
    let square = |value: f64| value * value;
    let of_links = |unit| network.links(unit).map(|link| square(link.1.into())).sum::<f64>();
    let gaps = (0..network.units()).map(|unit| (of_links(unit) + square(network.field(unit) as f64)).sqrt());
    let (count, sum) =
        gaps.filter(|&gap| gap > 0.0).fold((0.0, 0.0), |(count, sum), gap| (count + 1.0, sum + gap));
    sum / f64::max(count, 1.0)
}
