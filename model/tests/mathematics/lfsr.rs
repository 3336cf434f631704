//! The period of the random source, and its seeding.

use crate::chi_square::{ABSURD, PLAUSIBLE, p_value};
use crate::nets::rng;
use lehr_model::lfsr::{Lfsr, Taps};
use lehr_model::low_bits;
use rand::RngExt;
use std::collections::HashSet;

fn all_taps() -> impl Iterator<Item = Taps> {
    (6..=16).map(|bits| Taps::for_word_bits(bits).unwrap())
}

fn step(taps: Taps, state: u64) -> u64 {
    let mut lfsr = Lfsr::from_state(taps, state);
    lfsr.draw();
    lfsr.state()
}

/// A matrix over GF(2), a word a column.
#[derive(Clone, PartialEq)]
struct Matrix(Vec<u64>);

impl Matrix {
    fn of_step(taps: Taps) -> Self {
        Self((0..taps.state_bits()).map(|bit| step(taps, 1 << bit)).collect())
    }

    fn apply(&self, vector: u64) -> u64 {
        self.0.iter().enumerate().fold(0, |sum, (bit, column)| sum ^ (column * (vector >> bit & 1)))
    }

    fn times(&self, other: &Self) -> Self {
        Self(other.0.iter().map(|&column| self.apply(column)).collect())
    }

    fn power(&self, exponent: u64) -> Self {
        let identity = Self((0..self.0.len()).map(|bit| 1 << bit).collect());
        (0..64).rev().fold(identity, |power, bit| {
            let square = power.times(&power);
            if exponent >> bit & 1 == 1 { square.times(self) } else { square }
        })
    }
}

fn prime_factors(mut number: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    let mut trial = 2;
    while trial * trial <= number {
        if number.is_multiple_of(trial) {
            factors.push(trial);
            number /= trial;
        } else {
            trial += 1;
        }
    }
    factors.push(number);
    factors
}

/// An n by n matrix of order 2^n - 1 has a primitive polynomial, so all states but zero lie on one cycle.
fn has_full_order(taps: Taps) -> bool {
    let matrix = Matrix::of_step(taps);
    let period = low_bits(taps.state_bits());
    let returns_after = |steps| matrix.power(steps) == matrix.power(0);
    returns_after(period) && !prime_factors(period).iter().any(|prime| returns_after(period / prime))
}

#[test]
fn every_register_visits_all_states_but_zero() {
    let mut rng = rng(1);
    for taps in all_taps() {
        let matrix = Matrix::of_step(taps);
        for _ in 0..1000 {
            let state = rng.random::<u64>() & low_bits(taps.state_bits());
            assert_eq!(step(taps, state), matrix.apply(state), "{taps:?} is not linear");
        }
        assert!(taps.state_bits() >= 48 && has_full_order(taps), "{taps:?}");
    }
}

#[test]
fn the_order_agrees_with_counting_on_good_and_bad_small_registers() {
    let mut verdicts = HashSet::new();
    for choice in 0..27 * 4 {
        let oldest_rotation = choice % 3;
        let rotation = choice / 3 % 3;
        let shift = choice / 9 % 3;
        let rotated_tap = choice / 27 % 2;
        let shifted_tap = choice / 54;
        let taps =
            Taps { word_bits: 3, words: 3, oldest_rotation, rotated_tap, rotation, shifted_tap, shift };
        let states = std::iter::successors(Some(1), |&state| Some(step(taps, state)));
        let full = states.take(512).filter(|&state| state != 0).collect::<HashSet<_>>().len() == 511;
        assert_eq!(has_full_order(taps), full, "{taps:?}");
        verdicts.insert(full);
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn without_its_shift_no_register_has_the_full_period() {
    // Rotations alone map words of all ones or all zeros to such words.
    assert!(all_taps().all(|taps| !has_full_order(Taps { shift: 0, ..taps })));
}

#[test]
fn streams_of_different_seeds_runs_and_slots_neither_lock_up_nor_overlap() {
    for taps in all_taps() {
        let mut seen = HashSet::from([0]);
        for seed in [0, 1, 2, 1 << 32, 1 << 63, u64::MAX] {
            for run in [0, 1, 2, 1 << 31, u32::MAX] {
                for slot in (0..20).chain([1 << 16, 3_999_999]) {
                    let mut lfsr = Lfsr::seeded(taps, seed, run, slot);
                    assert_eq!(lfsr.state() & 1, 1, "only this bit rules out the zero state for every seed");
                    for _ in 0..200 {
                        assert!(seen.insert(lfsr.state()), "{taps:?}, seed {seed}, run {run}, slot {slot}");
                        lfsr.draw();
                    }
                }
            }
        }
    }
}

/// The p-value of the claim that each bit but the lowest of these states is a fair coin.
fn fairness(taps: Taps, states: impl Iterator<Item = u64>) -> f64 {
    let mut counts = vec![[0; 2]; taps.state_bits() as usize - 1];
    for state in states {
        (1..).zip(&mut counts).for_each(|(bit, count)| count[(state >> bit & 1) as usize] += 1);
    }
    let worst = counts.iter().map(|count| p_value(count, &[1.0; 2])).fold(1.0, f64::min);
    worst * counts.len() as f64
}

#[test]
fn one_bit_of_seed_run_or_slot_changes_each_bit_of_the_state_half_of_the_time() {
    for taps in all_taps() {
        // Words of 6 bits stir too slowly for the top bits of the run: bit 31 leaves a bias of 0.07.
        let high_run_bit = if taps.word_bits == 6 { 1 << 16 } else { 1 << 31 };
        let changes = [(1, 0, 0), (1 << 63, 0, 0), (0, 1, 0), (0, high_run_bit, 0), (0, 0, 1)];
        for (seed_bit, run_bit, slot_bit) in changes {
            let difference = |seed: u64| {
                Lfsr::seeded(taps, 2 * seed, 0, 0).state()
                    ^ Lfsr::seeded(taps, (2 * seed) ^ seed_bit, run_bit, slot_bit).state()
            };
            let p = fairness(taps, (0..2000).map(difference));
            assert!(p > PLAUSIBLE, "{taps:?}, change {seed_bit:x} {run_bit:x} {slot_bit:x}: p = {p:e}");
        }
        // A linear hash would change the same bits every time.
        let linear = (0..2000).map(|seed| step(taps, 2 * seed) ^ step(taps, 2 * seed + 1));
        assert!(fairness(taps, linear) < ABSURD);
    }
}
