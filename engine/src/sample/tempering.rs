//! Parallel tempering, in which neighbouring temperatures swap their states.
//!
//! A chain is one run, which has a state for each temperature and takes them up in turn. All of them draw on the
//! run's own random sources. So any engine that can set its levels can temper, and gives the same bits.

use super::Sampling;
use crate::random::Random;
use crate::{Replicas, Result, Watcher};
use lehr_model::recipe::Recipe;
use std::ops::Range;

/// The sweeps at each temperature from one offer of swaps to the next.
pub const ROUND_SWEEPS: u32 = 5;

/// Of one pair of neighbouring temperatures, after the burn-in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Swaps {
    pub offered: u64,
    pub accepted: u64,
}

/// Takes a batch of chains of Boltzmann units through their sampling, until the watcher objects.
///
/// The recipe's steps are one round: the same sweeps at each temperature, from the coldest up. `sink` gets the
/// place of a temperature among them and the number of a sample, while the replicas hold that sample.
pub fn temper(
    replicas: &mut dyn Replicas,
    recipe: &Recipe,
    runs: Range<u32>,
    sampling: Sampling,
    swaps: &mut [Swaps],
    watcher: Watcher,
    sink: &mut dyn FnMut(usize, u32, &mut dyn Replicas) -> Result<()>,
) -> Result<()> {
    let chains = runs.len();
    let sigmoid = replicas.plan().sigmoid();
    // A score is minus the energy, in steps of a gap, so these are in the same units.
    let betas: Vec<_> = recipe.steps.iter().map(|step| 1.0 / sigmoid.temperature(step.beta)).collect();
    let mut randoms: Vec<_> = runs.clone().map(|run| Random::new(recipe.seed, run)).collect();
    replicas.begin(recipe, runs)?;
    let mut states = vec![replicas.states(chains as u32)?; betas.len()];
    let round_sweeps = u64::from(recipe.steps[0].sweeps);
    for round in 0..sampling.sweeps().div_ceil(round_sweeps) {
        let stretch = round * round_sweeps..(round + 1) * round_sweeps;
        let mut scores = Vec::new();
        replicas.set_schedule(&recipe.steps);
        for (place, states) in states.iter_mut().enumerate() {
            replicas.set_states(states)?;
            let mut sink = |sample, replicas: &mut dyn Replicas| sink(place, sample, replicas);
            if !sampling.record(replicas, chains, stretch.clone(), watcher, &mut sink)? {
                return Ok(());
            }
            *states = replicas.states(chains as u32)?;
            scores.push(replicas.scores(chains as u32)?);
        }
        // Even and odd pairs take turns, which carries a state along the ladder far sooner than random pairs do.
        for colder in (round as usize % 2..betas.len() - 1).step_by(2) {
            let mut chosen = vec![0u64; chains.div_ceil(64)];
            for (chain, random) in randoms.iter_mut().enumerate() {
                let gain = scores[colder + 1][chain] as i64 - scores[colder][chain] as i64;
                let uniform = random.uniform();
                let accepted =
                    gain >= 0 || uniform < libm::exp((betas[colder] - betas[colder + 1]) * gain as f64);
                chosen[chain / 64] |= u64::from(accepted) << (chain % 64);
            }
            let (cold, hot) = states.split_at_mut(colder + 1);
            cold[colder].exchange(&mut hot[0], &chosen);
            if stretch.end > sampling.burn_in {
                swaps[colder].offered += chains as u64;
                swaps[colder].accepted += chosen.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
            }
        }
    }
    Ok(())
}
