//! Takes a batch of runs through its schedule and its rounds.

use crate::{Replicas, Result, Watcher};
use lehr_model::plan::UnitKind;
use lehr_model::recipe::Recipe;
use std::ops::Range;

/// Returns the sweeps that each run made, or None if the watcher abandoned them.
pub fn anneal(
    replicas: &mut dyn Replicas,
    recipe: &Recipe,
    runs: Range<u32>,
    watcher: Watcher,
) -> Result<Option<Vec<u64>>> {
    replicas.begin(recipe, runs.clone())?;
    let count = runs.len();
    let sweeps = recipe.sweeps();
    if replicas.plan().options.unit == UnitKind::Hopfield {
        return settle(replicas, count, sweeps, watcher);
    }
    let mut made = advance(replicas, count, sweeps, watcher)?.then_some(0);
    while let Some(rounds) = made.filter(|&rounds| rounds < recipe.rounds) {
        made = replicas.round(recipe.rounds - rounds, watcher)?;
    }
    Ok(made.map(|_| vec![sweeps; count]))
}

/// Makes so many sweeps of `count` runs, a stride at a time. Returns false if the watcher cut them short.
pub fn advance(replicas: &mut dyn Replicas, count: usize, mut sweeps: u64, watcher: Watcher) -> Result<bool> {
    while sweeps > 0 {
        let made = replicas.sweep(replicas.stride().min(sweeps))?;
        sweeps -= made;
        if !watcher(made * count as u64) {
            break;
        }
    }
    Ok(sweeps == 0)
}

/// A run of Hopfield units ends at its first sweep that changes nothing, since no later one would.
fn settle(
    replicas: &mut dyn Replicas,
    count: usize,
    most: u64,
    watcher: Watcher,
) -> Result<Option<Vec<u64>>> {
    let mut sweeps = vec![most; count];
    let mut moving: Vec<_> = (0..count).map(|replica| (replica, Vec::new())).collect();
    for sweep in 0..most {
        for (replica, before) in std::mem::take(&mut moving) {
            match replicas.levels(replica as u32)? {
                levels if levels == before => sweeps[replica] = sweep,
                levels => moving.push((replica, levels)),
            }
        }
        if moving.is_empty() {
            watcher((most - sweep) * count as u64);
            break;
        }
        if !watcher(count as u64) {
            return Ok(None);
        }
        replicas.sweep(1)?;
    }
    Ok(Some(sweeps))
}
