//! Measures sampled states of two-state units, 512 at a time.
//!
//! States wait until a whole [`Slice`] of them has gathered, so one chain costs as little a sample as many do.

use super::energy::RealEnergy;
use crate::States;
use crate::slices::{self, SLICE_RUNS, Slice};
use crate::software::Instructions;
use lehr_model::plan::Plan;
use std::ops::Range;

/// An objective that is the energy or its negative, but for a constant.
pub struct Objective<'a> {
    plan: &'a Plan,
    instructions: Instructions,
    /// Left out if the plan's weights are exact, so that scores serve.
    real: Option<&'a RealEnergy>,
    /// 1 if it is minimised, and -1 if it is maximised.
    sign: f64,
    /// The energy and the objective with every unit off.
    all_off: [f64; 2],
}

impl<'a> Objective<'a> {
    pub fn new(
        plan: &'a Plan,
        instructions: Instructions,
        real: Option<&'a RealEnergy>,
        sign: f64,
        with_all_off: f64,
    ) -> Self {
        let objective = Self { plan, instructions, real, sign, all_off: [0.0; 2] };
        let energy = objective.energies(&vec![Slice::default(); plan.units()], 1)[0];
        Self { all_off: [energy, with_all_off], ..objective }
    }

    fn energies(&self, on: &[Slice], runs: u32) -> Vec<f64> {
        let Some(real) = self.real else {
            let scores = slices::scores(self.instructions, &self.plan.network, on, runs);
            return scores.into_iter().map(|score| -self.plan.gap_step() * score as f64).collect();
        };
        real.of_runs(self.instructions, on, runs)
    }
}

/// What is known of one state.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub objective: f64,
    /// The number of units that are on.
    pub on: u64,
}

/// States that wait to be measured, each batch under a label of type `L`.
pub struct Meter<'a, L> {
    objective: &'a Objective<'a>,
    on: Vec<Slice>,
    /// Each label with the first of some runs of its batch, and the bits of the slices that hold those.
    waiting: Vec<(L, u32, Range<u32>)>,
    /// The bits whose states count towards `totals`.
    counted: Slice,
    /// For each unit, the counted states in which it was on.
    pub totals: Vec<u64>,
}

impl<'a, L: Copy> Meter<'a, L> {
    pub fn new(objective: &'a Objective<'a>) -> Self {
        let units = objective.plan.units();
        let on = vec![Slice::default(); units];
        let totals = vec![0; units];
        Self { objective, on, waiting: Vec::new(), counted: Slice::default(), totals }
    }

    fn filled(&self) -> u32 {
        self.waiting.last().map_or(0, |(.., bits)| bits.end)
    }

    /// `sink` gets the label, the run and the reading of each state, in order, now or by [`Self::flush`].
    pub fn add(&mut self, label: L, states: &States, counted: bool, sink: &mut impl FnMut(L, u32, Reading)) {
        for (first, words) in (0..).step_by(64).zip(&states.words) {
            let runs = (states.runs - first).min(64);
            let filled = self.filled();
            let mut start = if filled % 64 + runs > 64 { filled.next_multiple_of(64) } else { filled };
            if start == SLICE_RUNS {
                self.flush(sink);
                start = 0;
            }
            let word = start as usize / 64;
            let shift = start % 64;
            let mask = u64::MAX >> (64 - runs) << shift;
            for (slice, &on) in self.on.iter_mut().zip(words) {
                slice[word] = slice[word] & !mask | on << shift & mask;
            }
            self.counted[word] |= if counted { mask } else { 0 };
            self.waiting.push((label, first, start..start + runs));
        }
    }

    pub fn flush(&mut self, sink: &mut impl FnMut(L, u32, Reading)) {
        let Objective { instructions, sign, all_off: [base_energy, base], .. } = *self.objective;
        let energies = self.objective.energies(&self.on, self.filled());
        let counts = slices::counts(instructions, &self.on, self.filled());
        for (label, first, bits) in self.waiting.drain(..) {
            for (run, bit) in (first..).zip(bits.start as usize..bits.end as usize) {
                sink(
                    label,
                    run,
                    Reading { objective: base + sign * (energies[bit] - base_energy), on: counts[bit] },
                );
            }
        }
        let counted = std::mem::take(&mut self.counted);
        if counted != Slice::default() {
            fearless_simd::dispatch!(instructions.level(), _ => {
                for (total, slice) in self.totals.iter_mut().zip(&self.on) {
                    for (on, counted) in slice.iter().zip(counted) {
                        *total += u64::from((on & counted).count_ones());
                    }
                }
            });
        }
    }
}
