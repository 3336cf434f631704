//! Plans with native terms, up to 32 runs at once. A state is a bit a run, so a term is a few gates, and a gap is
//! a number a lane. That has no branch to mispredict, so it serves a single run too.

use super::batch::Batch;
use super::context::Context;
use super::dither::Dither;
use super::sources::Sources;
use super::thresholds::Thresholds;
use crate::States;
use crate::slices::Slice;
use fearless_simd::{dispatch, i16x32, i32x16, i64x8, prelude::*, u16x32};
use lehr_model::energy::Bit;
use lehr_model::plan::Plan;
use lehr_model::schedule::Step;
use lehr_model::term::{Pull, Term, TermKind};
use std::marker::PhantomData;
use std::ops::Range;

pub(super) const RUNS: usize = u32::BITS as usize;
/// While no more sizes of gap have a chance, comparing all lanes with each beats a look-up for each lane.
const MOST_COMPARED_SIZES: u64 = 20;

/// What a sweep adds up, in its order. A link is a product of one other unit.
#[derive(Debug, Default)]
pub(super) struct Program {
    probes: Vec<Probe>,
    groups: Vec<Group>,
    /// The other bits of each term, as places in the states.
    others: Vec<u32>,
    /// What each term adds to the gap in the runs in which its other bits call for it.
    steps: Vec<i64>,
}

#[derive(Debug)]
struct Probe {
    unit: u32,
    slot: u32,
    groups: u32,
    /// The gap without any step.
    base: i64,
}

/// Terms of one unit that have the same kind and length.
#[derive(Debug)]
struct Group {
    kind: TermKind,
    others: u32,
    terms: u32,
}

/// Each unit has its state, and then the opposite.
fn place(bit: Bit) -> u32 {
    2 * bit.unit + u32::from(bit.negated)
}

/// Where the next input of a unit goes while a program is filled in, and the gap that the earlier ones leave.
#[derive(Clone, Copy, Default)]
struct Cursor {
    step: usize,
    other: usize,
    base: i64,
}

impl Program {
    /// Takes the terms in their own order and scatters them, since a large net's terms are slow to visit unit by unit.
    pub fn new(plan: &Plan) -> Self {
        let network = &plan.network;
        let mut terms: Vec<_> = network.terms().iter().collect();
        terms.sort_by_key(|term| (term.kind, term.bits.len()));
        let mut cursors = Self::first_places(plan, &terms);
        let total = cursors.pop().expect("the totals come last");
        let first_steps: Vec<_> = cursors.iter().map(|cursor| cursor.step).collect();
        let mut program =
            Self { others: vec![0; total.other], steps: vec![0; total.step], ..Self::default() };
        let mut shapes = vec![(TermKind::Product, 1); total.step];
        for (unit, cursor) in cursors.iter_mut().enumerate() {
            for (other, weight) in network.links(unit) {
                let pull = Pull { base: -i64::from(weight), step: 2 * i64::from(weight) };
                program.put(cursor, pull, [Bit::from(other as u32)]);
            }
        }
        for term in terms {
            for &bit in &term.bits {
                let cursor = &mut cursors[bit.unit as usize];
                shapes[cursor.step] = (term.kind, term.bits.len() as u32 - 1);
                program.put(cursor, term.pull(bit), term.others(bit.unit as usize));
            }
        }
        for unit in plan.probe_order() {
            let before = program.groups.len();
            let alike = shapes[first_steps[unit]..cursors[unit].step].chunk_by(|one, next| one == next);
            program.groups.extend(alike.map(|it| Group {
                kind: it[0].0,
                others: it[0].1,
                terms: it.len() as u32,
            }));
            program.probes.push(Probe {
                unit: unit as u32,
                slot: plan.slot_of[unit],
                groups: (program.groups.len() - before) as u32,
                base: network.field(unit) + cursors[unit].base,
            });
        }
        program
    }

    /// Where the inputs of each unit begin, and last where those of all end.
    fn first_places(plan: &Plan, terms: &[&Term]) -> Vec<Cursor> {
        let links = (0..plan.units()).map(|unit| plan.network.degree(unit));
        let mut cursors: Vec<_> = links.map(|links| Cursor { step: links, other: links, base: 0 }).collect();
        for term in terms {
            for bit in &term.bits {
                cursors[bit.unit as usize].step += 1;
                cursors[bit.unit as usize].other += term.bits.len() - 1;
            }
        }
        let mut next = Cursor::default();
        for unit in plan.probe_order() {
            let counts = std::mem::replace(&mut cursors[unit], next);
            next.step += counts.step;
            next.other += counts.other;
        }
        cursors.push(next);
        cursors
    }

    fn put(&mut self, cursor: &mut Cursor, pull: Pull, others: impl IntoIterator<Item = Bit>) {
        self.steps[cursor.step] = pull.step;
        cursor.step += 1;
        cursor.base += pull.base;
        for bit in others {
            self.others[cursor.other] = place(bit);
            cursor.other += 1;
        }
    }
}

/// A lane that is wide enough for any gap. A step may wrap round, since the sum comes back into range.
trait Lane: Copy + Into<i64> {
    fn wrapped(value: i64) -> Self;
}

macro_rules! impl_lane {
    ($($type:ty),*) => {$(
        impl Lane for $type {
            #[inline(always)]
            fn wrapped(value: i64) -> Self {
                value as _
            }
        }
    )*};
}
impl_lane!(i16, i32, i64);

/// `PARTS` vectors of type `V` hold a gap for every run.
struct Lanes<'a, S: Simd, V, const PARTS: usize> {
    simd: S,
    context: &'a Context<'a>,
    program: &'a Program,
    states: Vec<u32>,
    sources: Sources<S>,
    /// The lanes that are in use.
    runs: usize,
    vector: PhantomData<V>,
}

pub(super) fn batch<'a>(
    context: &'a Context<'a>,
    program: &'a Program,
    seed: u64,
    runs: Range<u32>,
) -> Box<dyn Batch + 'a> {
    dispatch!(context.instructions.level(), simd => {
        let sources = Sources::seed(simd, context.plan.taps, 0..context.plan.slots() as u32, seed, runs.start);
        match context.largest_gap {
            largest if largest <= i16::MAX as u64 => Lanes::<_, i16x32<_>, 1>::boxed(simd, context, program, sources, runs.len()),
            largest if largest <= i32::MAX as u64 => Lanes::<_, i32x16<_>, 2>::boxed(simd, context, program, sources, runs.len()),
            _ => Lanes::<_, i64x8<_>, 4>::boxed(simd, context, program, sources, runs.len()),
        }
    })
}

impl<'a, S: Simd, V: SimdInt<S, Element: Lane>, const PARTS: usize> Lanes<'a, S, V, PARTS> {
    fn boxed(
        simd: S,
        context: &'a Context<'a>,
        program: &'a Program,
        sources: Sources<S>,
        runs: usize,
    ) -> Box<dyn Batch + 'a> {
        let states = [0, u32::MAX].repeat(context.plan.units());
        Box::new(Self { simd, context, program, states, sources, runs, vector: PhantomData })
    }

    #[inline(always)]
    fn splat(&self, value: i64) -> V {
        V::splat(self.simd, Lane::wrapped(value))
    }

    #[inline(always)]
    fn add(&self, gaps: &mut [V; PARTS], runs: u32, step: i64) {
        let step = self.splat(step);
        for (part, gap) in gaps.iter_mut().enumerate() {
            *gap =
                V::Mask::from_bitmask(self.simd, (runs >> (part * V::LEN)).into()).select(*gap + step, *gap);
        }
    }

    /// The runs whose lane of `values` equals `value`, or with `below` is less.
    #[inline(always)]
    fn runs_where(&self, values: &[V; PARTS], below: bool, value: i64) -> u32 {
        let value = self.splat(value);
        let mut runs = 0;
        for (part, lanes) in values.iter().enumerate() {
            let mask = if below { lanes.simd_lt(value) } else { lanes.simd_eq(value) };
            runs |= (mask.to_bitmask() as u32) << (part * V::LEN);
        }
        runs
    }

    /// The runs that go against their gap. `few` has every threshold that is not zero, unless those are many.
    #[inline(always)]
    fn against(
        &self,
        mut sizes: [V; PARTS],
        words: u16x32<S>,
        curve: Thresholds,
        few: Option<&[u16]>,
    ) -> u32 {
        for size in &mut sizes {
            *size = size.abs();
        }
        if let Some(few) = few {
            let mut runs = 0;
            for (size, &threshold) in (0..).zip(few) {
                runs |= self.runs_where(&sizes, false, size) & words.simd_lt(threshold).to_bitmask() as u32;
            }
            return runs;
        }
        let mut thresholds = [0; RUNS];
        for (thresholds, sizes) in thresholds[..self.runs].chunks_mut(V::LEN).zip(&sizes) {
            for (threshold, &size) in thresholds.iter_mut().zip(sizes.as_slice()) {
                *threshold = curve.at(size.into() as u64);
            }
        }
        words.simd_lt(u16x32::from_slice(self.simd, &thresholds)).to_bitmask() as u32
    }

    #[inline(always)]
    fn sweep_once(&mut self, curve: Thresholds, few: Option<&[u16]>, clamped: &[bool]) {
        let Program { probes, groups, others, steps } = self.program;
        let mut groups = &groups[..];
        let mut others = &others[..];
        let mut steps = &steps[..];
        for probe in probes {
            let mut gaps = [self.splat(probe.base); PARTS];
            for group in take(&mut groups, probe.groups) {
                let others = take(&mut others, group.others * group.terms);
                let steps = take(&mut steps, group.terms);
                let state = |&place: &u32| self.states[place as usize];
                match (group.kind, group.others) {
                    (_, 1) => {
                        for (other, &step) in others.iter().zip(steps) {
                            self.add(&mut gaps, state(other), step);
                        }
                    }
                    (TermKind::Product, 2) => {
                        for ([one, other], &step) in others.as_chunks().0.iter().zip(steps) {
                            self.add(&mut gaps, state(one) & state(other), step);
                        }
                    }
                    (kind, length) => {
                        for (others, &step) in others.chunks_exact(length as usize).zip(steps) {
                            let runs = match kind {
                                TermKind::Product => {
                                    others.iter().fold(u32::MAX, |runs, it| runs & state(it))
                                }
                                TermKind::Parity => others.iter().fold(0, |runs, it| runs ^ state(it)),
                            };
                            self.add(&mut gaps, runs, step);
                        }
                    }
                }
            }
            let words = self.sources.draw(probe.slot as usize);
            let unit = probe.unit as usize;
            let negative = self.runs_where(&gaps, true, 0);
            let mut against = self.against(gaps, words, curve, few);
            if curve.sigmoid.is_metropolis(curve.beta) {
                let was_on = self.states[2 * unit];
                let ties = self.runs_where(&gaps, false, 0);
                let if_on = words.simd_lt(curve.against(0, true)).to_bitmask() as u32;
                let if_off = words.simd_lt(curve.against(0, false)).to_bitmask() as u32;
                against = against & (was_on ^ negative) & !ties | ties & (was_on & if_on | !was_on & if_off);
            }
            let off = negative ^ against;
            if !clamped[unit] {
                self.states[2 * unit] = !off;
                self.states[2 * unit + 1] = off;
            }
        }
    }
}

#[inline(always)]
fn take<'a, T>(rest: &mut &'a [T], count: u32) -> &'a [T] {
    rest.split_off(..count as usize).expect("the program has what its counts say")
}

impl<S: Simd, V: SimdInt<S, Element: Lane>, const PARTS: usize> Batch for Lanes<'_, S, V, PARTS> {
    fn sweep(&mut self, Step { beta, sweeps }: Step, dither: Option<Dither>, clamped: &[bool]) {
        let curve = self.context.thresholds(beta, dither);
        let sizes = 0..=self.context.largest_gap.min(MOST_COMPARED_SIZES);
        let chances: Vec<_> =
            sizes.map(|size| curve.at(size)).take_while(|&threshold| threshold > 0).collect();
        let few = (chances.len() as u64 * PARTS as u64 <= MOST_COMPARED_SIZES).then_some(&chances[..]);
        self.simd.vectorize(
            #[inline(always)]
            || {
                for _ in 0..sweeps {
                    self.sweep_once(curve, few, clamped);
                }
            },
        );
    }

    fn levels(&self, lane: usize) -> Vec<u32> {
        self.states.iter().step_by(2).map(|runs| runs >> lane & 1).collect()
    }

    fn states(&self, runs: u32) -> States {
        States { runs, words: vec![self.states.iter().step_by(2).map(|&on| on.into()).collect()] }
    }

    fn set_states(&mut self, states: &States) {
        for (both, &on) in self.states.as_chunks_mut().0.iter_mut().zip(&states.words[0]) {
            *both = [on as u32, !on as u32];
        }
    }

    fn slices(&self) -> Option<Vec<Slice>> {
        Some(self.states.iter().step_by(2).map(|&on| [on.into(), 0, 0, 0, 0, 0, 0, 0]).collect())
    }

    fn set_levels(&mut self, lane: usize, levels: &[u32]) {
        for (both, level) in self.states.as_chunks_mut().0.iter_mut().zip(levels) {
            let [runs, _] = *both;
            let on = runs & !(1 << lane) | level << lane;
            *both = [on, !on];
        }
    }
}
