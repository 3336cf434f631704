//! The score of a state, one link a cycle.

use super::walk::{WalkStep, walk};
use crate::control::DATA_BITS;
use crate::parts::Delay;
use lehr_model::plan::Plan;
use lehr_model::registers::Packing;
use lehr_model::{bits_for, score};
use lehr_netlist::prelude::*;

/// The cycles from the address of a step to its index: the table's register and two more, since the table lies far off.
const FETCH_CYCLES: usize = 3;
/// The cycles from a word of states to the score that has taken it in.
const SUM_CYCLES: usize = 4;

/// Walks over every link, one a cycle, and adds up the sizes of the weights that the state satisfies.
/// A field counts as a link to a word that reads as zero.
#[circuit]
pub struct Scorer {
    pub clock: Signal<In, Clock>,
    /// High for the whole walk, and low for at least a cycle between two.
    pub run: Signal<In, Bit>,
    /// The word of states at `index`, a fixed number of cycles later.
    pub word: Wire<In, DATA_BITS>,
    /// The word of states to read.
    pub index: Wire<Out, index_bits>,
    /// A pulse at the end of the walk.
    pub done: Signal<Out, Bit>,
    /// The sum so far, which is whole with `done`.
    pub score: Wire<Out, score_bits>,
    last_step: Constant,
    index_bits: Constant<index_bits>,
    place_bits: Constant<place_bits>,
    worth: Vec<Constant>,
    half_level: Constant,
    step: Register<step_bits>,
    ended: Flag,
    /// The links. From an entry's top: the weight's size, whether the ends should differ, the next unit's bit and word.
    walk: Rom,
    fetched: Delay,
    waiting: Delay,
    place: Wire<Local, place_bits>,
    /// The word, moved down so that one bit of each level lies at its place.
    plane: Vec<Wire<Local>>,
    picked: Wire<Local, value_bits>,
    level: Register<value_bits>,
    link: Register<{ size_bits + 1 }>,
    here: Flag,
    previous: Flag,
    opposed: Flag,
    size: Register<size_bits>,
    gain: Register<size_bits>,
    sum: Register<score_bits>,
}

impl Scorer {
    /// `word` follows `index` by `latency` cycles.
    pub fn new(plan: &Plan, index_bits: usize, latency: usize) -> Self {
        let packing = Packing::states(plan);
        let walk = walk(&plan.network);
        let place_bits = DATA_BITS.ilog2() as usize;
        let size_bits = bits_for(walk.iter().map(|step| step.weight.unsigned_abs()).max().unwrap_or(0));
        let entry = |&WalkStep { to, weight }: &WalkStep| {
            let first = if to < plan.units() { to } else { packing.words(to) * packing.per_word() };
            let (index, place) = packing.place(first);
            let link = weight.unsigned_abs() << 1 | u64::from(weight < 0);
            (link << place_bits | place as u64) << index_bits | index as u64
        };
        let cycles = walk.len() + FETCH_CYCLES + latency + SUM_CYCLES;
        let step_bits = bits_for(cycles as u64 + 2);
        let entry_bits = size_bits + 1 + place_bits;
        let score_bits = bits_for(score::highest(&plan.network));
        Self::from(ScorerFields {
            score_bits,
            step_bits,
            value_bits: packing.value_bits,
            size_bits,
            index_bits,
            place_bits,
            last_step: Constant::new(cycles as u64 - 1, step_bits),
            worth: (0..packing.value_bits).map(|bit| Constant::new(1 << bit, packing.value_bits)).collect(),
            half_level: Constant::new((plan.top_level() / 2).into(), packing.value_bits),
            walk: Rom::new(step_bits, entry_bits + index_bits, walk.iter().map(entry).collect()),
            fetched: Delay::new(entry_bits + index_bits, FETCH_CYCLES - 1),
            waiting: Delay::new(entry_bits, latency),
            plane: Wire::several(packing.value_bits, DATA_BITS),
        })
    }
}

impl Logic for Scorer {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, step, ended, walk, fetched, waiting, level, link);
        clock!(self, clock, here, previous, opposed, size, gain, sum);
        self.ended.d.next = self.run.val() && (self.step.q.val() == self.last_step.val());
        self.done.next = self.ended.q.val();
        self.walk.address.next = self.step.q.val();
        self.fetched.source.next = self.walk.data.val();
        self.index.next = bits(self.fetched.delayed.val(), self.index.width());
        self.waiting.source.next =
            bits(self.fetched.delayed.val() >> self.index_bits.val(), self.waiting.source.width());

        self.place.next = bits(self.waiting.delayed.val(), self.place.width());
        self.picked.next = 0.into();
        for i in 0..self.plane.len() {
            self.plane[i].next = self.word.val() >> i;
            if self.plane[i].val().get_bit(self.place.val()) {
                self.picked.next = self.picked.val() | self.worth[i].val();
            }
        }
        self.level.d.next = self.picked.val();
        self.link.d.next = bits(self.waiting.delayed.val() >> self.place_bits.val(), self.link.d.width());

        self.here.d.next = self.level.q.val() > self.half_level.val();
        self.previous.d.next = self.here.q.val();
        self.opposed.d.next = self.link.q.val().get_bit(0);
        self.size.d.next = bits(self.link.q.val() >> 1, self.size.d.width());

        if (self.here.q.val() ^ self.previous.q.val()) == self.opposed.q.val() {
            self.gain.d.next = self.size.q.val();
        } else {
            self.gain.d.next = 0.into();
        }
        if self.run.val() {
            self.step.d.next = self.step.q.val() + 1;
            self.sum.d.next = self.sum.q.val() + bits(self.gain.q.val(), self.sum.d.width());
        } else {
            self.step.d.next = 0.into();
            self.sum.d.next = 0.into();
        }
        self.score.next = self.sum.q.val();
    }
}
