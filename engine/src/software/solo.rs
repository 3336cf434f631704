//! One run alone. It keeps every gap, and mends those of the neighbours when a unit changes.
//!
//! The units of a colour draw from different slots, so their words come a vector at a time.

use super::batch::Batch;
use super::context::Context;
use super::dither::Dither;
use super::draws::Draws;
use super::thresholds::Thresholds;
use crate::simd::fresh_word;
use fearless_simd::{dispatch, prelude::*, u16x16};
use lehr_model::lfsr::Lfsr;
use lehr_model::schedule::Step;

/// The slots of a bank advance together.
const BANK: usize = 16;

/// The units of one colour in one bank.
struct Group {
    bank: usize,
    /// Each with its lane.
    units: Vec<(u32, u8)>,
    /// One in the lanes that have a unit.
    drawing: [u16; BANK],
}

struct Solo<'a, S: Simd> {
    simd: S,
    context: &'a Context<'a>,
    /// In the order of a sweep.
    groups: Vec<Group>,
    /// The words of each bank, the newest first.
    words: Vec<u16x16<S>>,
    net: Net,
}

struct Net {
    levels: Vec<u32>,
    gaps: Vec<i64>,
}

pub(super) fn batch<'a>(context: &'a Context<'a>, seed: u64, run: u32) -> Box<dyn Batch + 'a> {
    let plan = context.plan;
    let seeded = |slot| Lfsr::seeded(plan.taps, seed, run, slot);
    let sources: Vec<_> = (0..plan.slots().next_multiple_of(BANK)).map(seeded).collect();
    let words_of = |bank: &[Lfsr]| -> Vec<[u16; BANK]> {
        (0..plan.taps.words).map(|age| std::array::from_fn(|lane| bank[lane].word(age) as u16)).collect()
    };
    let words: Vec<_> = sources.chunks(BANK).flat_map(words_of).collect();
    let groups = groups(context);
    let net = Net::all_off(context);
    dispatch!(context.instructions.level(), simd => {
        let words = words.iter().map(|&word| word.simd_into(simd)).collect();
        Box::new(Solo { simd, context, groups, words, net }) as _
    })
}

fn groups(context: &Context) -> Vec<Group> {
    let mut groups = Vec::new();
    for colour in &context.plan.colours {
        let mut members: Vec<_> =
            colour.iter().map(|&unit| (context.plan.slot_of[unit as usize] as usize, unit)).collect();
        members.sort_unstable();
        for members in members.chunk_by(|left, right| left.0 / BANK == right.0 / BANK) {
            let mut drawing = [0; BANK];
            members.iter().for_each(|(slot, _)| drawing[slot % BANK] = 1);
            let units = members.iter().map(|&(slot, unit)| (unit, (slot % BANK) as u8)).collect();
            groups.push(Group { bank: members[0].0 / BANK, units, drawing });
        }
    }
    groups
}

impl Net {
    fn all_off(context: &Context) -> Self {
        let plan = context.plan;
        let network = &context.plan.network;
        let gap = |unit| {
            let pull: i64 = network.links(unit).map(|(_, weight)| i64::from(weight)).sum();
            i64::from(plan.top_level()) * (network.field(unit) - pull)
        };
        Self { levels: vec![0; plan.units()], gaps: (0..plan.units()).map(gap).collect() }
    }

    #[inline(always)]
    fn set_level(&mut self, context: &Context, unit: usize, level: u32) {
        let change = 2 * (i64::from(level) - i64::from(std::mem::replace(&mut self.levels[unit], level)));
        let gaps = &mut self.gaps[..];
        for (neighbour, weight) in context.plan.network.links(unit) {
            gaps[neighbour] = gaps[neighbour].wrapping_add(change.wrapping_mul(weight.into()));
        }
    }
}

impl<S: Simd> Solo<'_, S> {
    #[inline(always)]
    fn sweep_once(&mut self, curve: Thresholds, clamped: &[bool]) {
        let simd = self.simd;
        let context = self.context;
        let net = &mut self.net;
        let taps = context.plan.taps;
        let top = context.plan.top_level();
        let draws = Draws::of(context.plan);
        for Group { bank, units, drawing } in &self.groups {
            let mut thresholds = [0; BANK];
            // The usual case has a loop with no branch in it.
            if curve.dither.is_some() || curve.sigmoid.is_metropolis(curve.beta) {
                for &(unit, lane) in units {
                    thresholds[usize::from(lane) % BANK] =
                        curve.against(net.gaps[unit as usize], net.levels[unit as usize] > 0);
                }
            } else {
                for &(unit, lane) in units {
                    thresholds[usize::from(lane) % BANK] =
                        curve.in_table(net.gaps[unit as usize].unsigned_abs());
                }
            }
            let words = &mut self.words[bank * taps.words as usize..][..taps.words as usize];
            let idle = u16x16::from_slice(simd, drawing).simd_eq(0);
            let against = draws.against(
                u16x16::from_slice(simd, &thresholds),
                #[inline(always)]
                || {
                    let tapped = [taps.words - 1, taps.rotated_tap, taps.shifted_tap].map(|age| age as usize);
                    let drawn = words[0];
                    let mut newer = fresh_word(taps, words[tapped[0]], words[tapped[1]], words[tapped[2]]);
                    for word in words.iter_mut() {
                        newer = std::mem::replace(word, idle.select(*word, newer));
                    }
                    drawn
                },
            );
            for &(unit, lane) in units {
                let unit = unit as usize;
                let against = u32::from(against[usize::from(lane) % BANK]);
                let level =
                    std::hint::select_unpredictable(net.gaps[unit] >= 0, top.wrapping_sub(against), against);
                if level != net.levels[unit] && !clamped[unit] {
                    net.set_level(context, unit, level);
                }
            }
        }
    }
}

impl<S: Simd> Batch for Solo<'_, S> {
    fn set_levels(&mut self, _: usize, levels: &[u32]) {
        levels.iter().enumerate().for_each(|(unit, &level)| self.net.set_level(self.context, unit, level));
    }

    fn sweep(&mut self, Step { beta, sweeps }: Step, dither: Option<Dither>, clamped: &[bool]) {
        let curve = self.context.thresholds(beta, dither);
        self.simd.vectorize(
            #[inline(always)]
            || {
                for _ in 0..sweeps {
                    self.sweep_once(curve, clamped);
                }
            },
        );
    }

    fn levels(&self, _: usize) -> Vec<u32> {
        self.net.levels.clone()
    }

    fn alignments(&mut self) -> Option<Vec<i64>> {
        let network = &self.context.plan.network;
        let Net { levels, gaps } = &self.net;
        let aligned = |unit: usize| (2 * i64::from(levels[unit]) - 1) * (gaps[unit] + network.field(unit));
        Some(vec![(0..levels.len()).map(aligned).sum()])
    }
}
