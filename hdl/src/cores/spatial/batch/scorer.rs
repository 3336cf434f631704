//! The score of a state, one link a cycle.

use super::walk::{WalkStep, walk};
use crate::control::DATA_BITS;
use crate::parts::Delay;
use lehr_model::plan::Plan;
use lehr_model::registers::Packing;
use lehr_model::{bits_for, score};
use lehr_netlist::prelude::*;

/// From the address of a stride to its index: the table's register and two more, since the table lies far off.
const FETCH_CYCLES: usize = 3;
/// From a word of states to the score that has taken it in.
const TALLY_CYCLES: usize = 4;

const SUMMARY: &str =
    "Walks over every link, reading each unit through the window, and adds up the size of the weights that
the state satisfies. From its top, an entry of `strides` holds: that size, whether the link wants its ends
to differ, and the bit and the word at which the next level lies. A field is a link to a word that reads as zero.";

/// `done` rises [`Scorer::cycles`] cycles after `run`, for one cycle, in which `score` is the whole sum.
#[derive(LogicBlock)]
pub struct Scorer {
    header: Header,
    pub clock: Signal<In, Clock>,
    /// Low for at least a cycle between two walks.
    pub run: Signal<In, Bit>,
    pub word: Wire<In>,
    pub index: Wire<Out>,
    pub done: Signal<Out, Bit>,
    pub score: Wire<Out>,
    last_step: Constant,
    index_bits: Constant,
    place_bits: Constant,
    worth: Vec<Constant>,
    half_level: Constant,
    step: Register,
    ended: Flag,
    strides: Rom,
    fetched: Delay,
    waiting: Delay,
    place: Wire<Local>,
    /// The word, moved down so that one bit of each level lies at its place.
    plane: Vec<Wire<Local>>,
    picked: Wire<Local>,
    level: Register,
    link: Register,
    here: Flag,
    previous: Flag,
    opposed: Flag,
    size: Register,
    gain: Register,
    sum: Register,
    _cycles: usize,
}

impl Scorer {
    /// `word` follows `index` by `latency` cycles.
    pub fn new(plan: &Plan, index_bits: usize, latency: usize) -> Self {
        let (packing, strides) = (Packing::states(plan), walk(&plan.network));
        let place_bits = DATA_BITS.ilog2() as usize;
        let size_bits =
            bits_for(strides.iter().map(|stride| stride.weight.unsigned_abs()).max().unwrap_or(0));
        let entry = |&WalkStep { to, weight }: &WalkStep| {
            let first = if to < plan.units() { to } else { packing.words(to) * packing.per_word() };
            let (index, place) = packing.place(first);
            let link = weight.unsigned_abs() << 1 | u64::from(weight < 0);
            (link << place_bits | place as u64) << index_bits | index as u64
        };
        let cycles = strides.len() + FETCH_CYCLES + latency + TALLY_CYCLES;
        let (step_bits, stride_bits) = (bits_for(cycles as u64 + 2), size_bits + 1 + place_bits);
        let score_bits = bits_for(score::highest(&plan.network));
        Self {
            header: Header::new("scorer", SUMMARY),
            clock: Signal::default(),
            run: Signal::default(),
            word: Wire::new(DATA_BITS),
            index: Wire::new(index_bits),
            done: Signal::default(),
            score: Wire::new(score_bits),
            last_step: Constant::new(cycles as u64 - 1, step_bits),
            index_bits: Constant::count(index_bits),
            place_bits: Constant::count(place_bits),
            worth: (0..packing.value_bits).map(|bit| Constant::new(1 << bit, packing.value_bits)).collect(),
            half_level: Constant::new((plan.top_level() / 2).into(), packing.value_bits),
            step: Register::new(step_bits),
            ended: Flag::default(),
            strides: Rom::new(step_bits, stride_bits + index_bits, strides.iter().map(entry).collect()),
            fetched: Delay::new(stride_bits + index_bits, FETCH_CYCLES - 1),
            waiting: Delay::new(stride_bits, latency),
            place: Wire::new(place_bits),
            plane: Wire::several(packing.value_bits, DATA_BITS),
            picked: Wire::new(packing.value_bits),
            level: Register::new(packing.value_bits),
            link: Register::new(size_bits + 1),
            here: Flag::default(),
            previous: Flag::default(),
            opposed: Flag::default(),
            size: Register::new(size_bits),
            gain: Register::new(size_bits),
            sum: Register::new(score_bits),
            _cycles: cycles,
        }
    }

    pub fn cycles(&self) -> usize {
        self._cycles
    }
}

impl Logic for Scorer {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, step, ended, strides, fetched, waiting, level, link);
        clock!(self, clock, here, previous, opposed, size, gain, sum);
        self.ended.d.next = self.run.val() && (self.step.q.val() == self.last_step.val());
        self.done.next = self.ended.q.val();
        self.strides.address.next = self.step.q.val();
        self.fetched.source.next = self.strides.data.val();
        self.index.next = bits(self.fetched.delayed.val(), self.index.width());
        self.waiting.source.next =
            bits(self.fetched.delayed.val() >> self.index_bits.val(), self.waiting.source.width());

        self.place.next = bits(self.waiting.delayed.val(), self.place.width());
        self.picked.next = 0.into();
        for i in 0..self.plane.len() {
            self.plane[i].next = self.word.val() >> i;
            self.picked.next =
                self.picked.val() | (self.worth[i].val() * self.plane[i].val().get_bit(self.place.val()));
        }
        self.level.d.next = self.picked.val();
        self.link.d.next = bits(self.waiting.delayed.val() >> self.place_bits.val(), self.link.d.width());

        self.here.d.next = self.level.q.val() > self.half_level.val();
        self.previous.d.next = self.here.q.val();
        self.opposed.d.next = self.link.q.val().get_bit(0);
        self.size.d.next = bits(self.link.q.val() >> 1, self.size.d.width());

        self.gain.d.next =
            self.size.q.val() * ((self.here.q.val() ^ self.previous.q.val()) == self.opposed.q.val());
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
