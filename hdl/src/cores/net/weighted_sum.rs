//! One adder tree, with a net's weights built in.

use super::pair_adder::PairAdder;
use crate::parts::{Adder, Node};
use lehr_learning::patterns::INPUT_BITS;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;
use std::collections::VecDeque;

/// One or two inputs whose weights both have the binary digit `place`.
pub struct Pair {
    place: usize,
    /// Each input's number among those whose weights are not zero, and whether its weight is negative.
    inputs: Vec<(usize, bool)>,
}

impl Pair {
    /// The leaves of the tree for these weights.
    pub fn all(weights: &[i32]) -> Vec<Self> {
        let used = || weights.iter().filter(|&&weight| weight != 0).enumerate();
        let at_place = |place: usize| {
            let with_digit = used().filter(|(_, weight)| weight.unsigned_abs() >> place & 1 == 1);
            let inputs: Vec<_> = with_digit.map(|(input, &weight)| (input, weight < 0)).collect();
            inputs.chunks(2).map(|inputs| Self { place, inputs: inputs.to_vec() }).collect::<Vec<_>>()
        };
        (0..i8::BITS as usize).flat_map(at_place).collect()
    }

    /// What its adder adds to the true sum, which is also the most that the pair adds or takes away.
    pub fn offset(&self) -> u64 {
        PairAdder::OFFSET << self.place
    }
}

/// Adds its inputs, each times a fixed weight, and a constant. Every adder has a register after it.
#[circuit(wired)]
pub struct WeightedSum {
    pub clock: Signal<In, Clock>,
    /// 01 for +1, 10 for -1, and 00 for 0.
    pub input: Vec<Wire<In>>,
    /// The sum, unsigned.
    pub sum: Wire<Out, width>,
    pair: Vec<PairAdder>,
    adder: Vec<Adder>,
    constant_adder: Adder,
    _pairs: Vec<Pair>,
    _constant: u64,
}

impl WeightedSum {
    /// The cycles that so many pairs need: theirs, the tree's and the constant's.
    pub fn least_latency(pairs: usize) -> usize {
        2 + pairs.next_power_of_two().ilog2() as usize
    }

    /// The sum is the weighted one, plus the offsets of all pairs, plus `constant`. It has a port for each weight
    /// that is not zero.
    pub fn new(weights: &[i32], constant: u64, width: usize, latency: usize) -> Self {
        let pairs = Pair::all(weights);
        let mut largest: Vec<_> = pairs.iter().map(|pair| 2 * pair.offset()).collect();
        let mut adder = Vec::new();
        for _ in 2..latency {
            adder
                .extend(largest.chunks(2).map(|terms| Adder::new(terms.len(), bits_for(terms.iter().sum()))));
            largest = largest.chunks(2).map(|terms| terms.iter().sum()).collect();
        }
        Self::from(WeightedSumFields {
            width,
            input: Wire::several(weights.iter().filter(|&&weight| weight != 0).count(), INPUT_BITS),
            pair: pairs.iter().map(|_| PairAdder::default()).collect(),
            adder,
            constant_adder: Adder::new(largest.len() + 1, width),
            _pairs: pairs,
            _constant: constant,
        })
    }
}

impl Wired for WeightedSum {
    fn wire(&mut self, wiring: &mut Wiring) {
        // Each term that no adder has taken yet, as its width and its parts from the lowest up.
        let mut waiting = VecDeque::new();
        for (adder, Pair { place, inputs }) in self.pair.iter_mut().zip(&self._pairs) {
            // A negative weight swaps the two wires of its input.
            let wire = |member: usize, minus: bool| match inputs.get(member) {
                Some(&(input, negative)) => {
                    Tap::from(&self.input[input]).slice(usize::from(minus != negative), 1)
                }
                None => Tap::low(),
            };
            connect!(wiring, adder => {
                clock: &self.clock,
                a_plus: wire(0, false),
                a_minus: wire(0, true),
                b_plus: wire(1, false),
                b_minus: wire(1, true),
            });
            let bits: Vec<_> = std::iter::repeat_n(Tap::low(), *place).chain(adder.total()).collect();
            waiting.push_back((bits.len(), bits));
        }
        let last = self.adder.len();
        for (index, adder) in self.adder.iter_mut().chain([&mut self.constant_adder]).enumerate() {
            let (clock, terms, total) = adder.ports();
            wiring.drive(clock, &self.clock);
            let (constant, terms) = terms.split_at_mut(usize::from(index == last));
            wiring.drive_each(constant, [self._constant]);
            for term in terms {
                let (width, parts) = waiting.pop_front().expect("every adder has its terms");
                let zeros = std::iter::repeat_n(Tap::low(), total.width() - width);
                wiring.pack(term, parts.into_iter().chain(zeros));
            }
            waiting.push_back((total.width(), vec![Tap::from(total)]));
        }
        wiring.drive(&mut self.sum, self.constant_adder.ports().2);
    }
}
