//! Short chains with a fixed seed, which show whether the rows trap a chain and choose the temperatures of tempering.

use super::factors::Factors;
use super::start::{random_values, repaired};
use super::state::State;
use super::walker::Walker;
use crate::progress::Progress;
use lehr_engine::Random;
use lehr_engine::sample::Moments;

/// Assignments that no chain can reach go unnoticed unless one of so many starts among them.
const CHAINS: u32 = 32;
/// The chains are compared over so many sweeps, and then over twice as many each time.
const FIRST_SWEEPS: u64 = 128;
/// The chains get so many sweeps to agree, even if the user's chains are shorter.
const PATIENCE: u64 = 4096;
/// The chains agree on a variable if the variance of their means is at most this share of that within a chain.
const AGREEMENT: f64 = 0.1;
/// The spread of the energy at a temperature is measured over so many sweeps, after as many more.
const SPREAD_SWEEPS: u64 = 64;

/// Why no chain would give the Boltzmann distribution.
pub enum Obstacle {
    /// A search for a valid assignment failed.
    NoStart,
    /// Chains that ignore the objective still disagree on a variable after so many sweeps.
    Trapped { variable: usize, sweeps: u64 },
}

/// Makes sure that chains from unrelated starts reach the same valid assignments, and returns one of those starts.
pub fn check_mixing<'a>(
    factors: &'a Factors<'a>,
    chain_sweeps: u64,
    progress: &dyn Progress,
) -> Result<State<'a>, Obstacle> {
    let random = &mut Random::new(0, 0);
    let start = |_| repaired(factors, random_values(factors, random), random, progress);
    let starts: Vec<_> = (0..CHAINS).map(start).collect::<Option<_>>().ok_or(Obstacle::NoStart)?;
    let first = starts[0].clone();
    if factors.rows.is_empty() {
        return Ok(first);
    }
    let mut walkers: Vec<_> = starts.into_iter().map(Walker::new).collect();
    let mut sweeps = FIRST_SWEEPS;
    loop {
        let moments: Vec<_> =
            walkers.iter_mut().map(|walker| roam(walker, sweeps, random, progress)).collect();
        let is_disputed = |&variable: &usize| {
            let between = Moments::of_values(moments.iter().map(|chain| chain[variable].mean)).variance();
            let within = Moments::of_values(moments.iter().map(|chain| chain[variable].variance())).mean;
            between > AGREEMENT * within
        };
        match factors.free.iter().copied().find(is_disputed).filter(|_| !progress.cancelled()) {
            None => return Ok(first),
            Some(variable) if sweeps >= PATIENCE.max(chain_sweeps) => {
                return Err(Obstacle::Trapped { variable, sweeps });
            }
            Some(_) => sweeps *= 2,
        }
    }
}

/// The moments of each variable over some sweeps at infinite temperature.
fn roam(walker: &mut Walker, sweeps: u64, random: &mut Random, progress: &dyn Progress) -> Vec<Moments> {
    let mut moments = vec![Moments::default(); walker.values().len()];
    for _ in (0..sweeps).take_while(|_| !progress.cancelled()) {
        walker.sweep(0.0, random);
        moments.iter_mut().zip(walker.values()).for_each(|(moments, &value)| moments.add(value.into()));
    }
    moments
}

/// Fewer than `most` temperatures above `coldest`, from the coldest up.
///
/// From infinite temperature down, 1 / T grows by the inverse of the spread of the energy, at which about half of the
/// swaps succeed. It at most doubles, since a short chain may miss some of the spread.
pub fn ladder(start: State, coldest: f64, most: usize, progress: &dyn Progress) -> Vec<f64> {
    let random = &mut Random::new(0, 1);
    let mut walker = Walker::new(start);
    let mut temps = Vec::new();
    let mut beta = 0.0;
    while !progress.cancelled() {
        let mut energy = |_| {
            walker.sweep(beta, random);
            walker.energy()
        };
        let energies: Vec<_> = (0..2 * SPREAD_SWEEPS).map(&mut energy).collect();
        let spread = Moments::of_values(energies.into_iter().skip(SPREAD_SWEEPS as usize)).variance().sqrt();
        beta += if beta > 0.0 && spread > 0.0 { beta.min(1.0 / spread) } else { 1.0 / spread };
        if beta * coldest >= 1.0 {
            break;
        }
        temps.push(1.0 / beta);
    }
    let kept_apart = temps.len().div_ceil(most - 1).max(1);
    temps.into_iter().step_by(kept_apart).rev().collect()
}
