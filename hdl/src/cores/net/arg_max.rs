//! The class with the largest sum.

use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// Finds the largest of its sums, and of equals the first, in a tree of comparisons that takes one cycle a level.
#[circuit(wired)]
pub struct ArgMax {
    pub clock: Signal<In, Clock>,
    /// The unsigned sum of the class with this number.
    pub sum: Vec<Wire<In>>,
    /// The number of the largest sum.
    pub index: Wire<Out, index_bits>,
    comparison: Vec<Comparison>,
}

impl ArgMax {
    pub fn new(sums: usize, width: usize) -> Self {
        let index_bits = Self::latency(sums);
        let comparisons: usize = (1..=index_bits).map(|level| sums.div_ceil(1 << level)).sum();
        Self::from(ArgMaxFields {
            index_bits,
            sum: Wire::several(sums, width),
            comparison: (1..=comparisons)
                .map(|at| Comparison::new(width, index_bits, at == comparisons))
                .collect(),
        })
    }

    /// The latency, which is one cycle for each bit of the index.
    pub fn latency(sums: usize) -> usize {
        bits_for(sums as u64 - 1)
    }
}

impl Wired for ArgMax {
    fn wire(&mut self, wiring: &mut Wiring) {
        let entry = |(sum, index)| (Some(Tap::from(sum)), Tap::from(index));
        let mut entries: Vec<_> = self.sum.iter().zip(0u64..).map(entry).collect();
        let mut comparisons = self.comparison.iter_mut();
        while entries.len() > 1 {
            let winner = |(pair, comparison): (&[(Option<Tap>, Tap)], &mut Comparison)| {
                // An entry that is left over meets itself, which keeps it in step.
                let both = [&pair[0], &pair[pair.len() - 1]];
                wiring.drive(&mut comparison.clock, &self.clock);
                wiring.drive_each(&mut comparison.sum, both.iter().filter_map(|entry| entry.0.clone()));
                wiring.drive_each(&mut comparison.index, both.map(|entry| entry.1.clone()));
                (comparison.larger.first().map(Tap::from), Tap::from(&comparison.winner))
            };
            entries = entries.chunks(2).zip(&mut comparisons).map(winner).collect();
        }
        wiring.drive(&mut self.index, entries.remove(0).1);
    }
}

/// Passes on the larger of two sums with its index, one cycle later. The first wins a tie.
#[circuit]
pub struct Comparison {
    pub clock: Signal<In, Clock>,
    /// The values to compare, unsigned.
    pub sum: Vec<Wire<In>>,
    /// The class whose sum that is.
    pub index: [Wire<In, index_bits>; 2],
    /// The larger sum, which the last comparison has no need of.
    pub larger: Vec<Wire<Out>>,
    /// The index of the larger sum.
    pub winner: Wire<Out, index_bits>,
    second_wins: Signal<Local, Bit>,
    held_sum: Vec<Register>,
    held_index: Register<index_bits>,
}

impl Comparison {
    fn new(width: usize, index_bits: usize, is_last: bool) -> Self {
        Self::from(ComparisonFields {
            index_bits,
            sum: Wire::several(2, width),
            larger: Wire::several(usize::from(!is_last), width),
            held_sum: Register::several(usize::from(!is_last), width),
        })
        .named(if is_last { "last_comparison" } else { "comparison" })
    }
}

impl Logic for Comparison {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held_index);
        self.second_wins.next = self.sum[1].val() > self.sum[0].val();
        if self.second_wins.val() {
            self.held_index.d.next = self.index[1].val();
        } else {
            self.held_index.d.next = self.index[0].val();
        }
        self.winner.next = self.held_index.q.val();
        for i in 0..self.held_sum.len() {
            self.held_sum[i].clock.next = self.clock.val();
            if self.second_wins.val() {
                self.held_sum[i].d.next = self.sum[1].val();
            } else {
                self.held_sum[i].d.next = self.sum[0].val();
            }
            self.larger[i].next = self.held_sum[i].q.val();
        }
    }
}
