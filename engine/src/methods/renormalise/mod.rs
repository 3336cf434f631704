//! Houdayer and Martin's genetic renormalisation.
//!
//! Good states of a lattice differ by whole domains. Linked units that move together in several states form a block,
//! and the blocks are the units of a smaller problem, in which a domain is one flip. After a first anneal, the first
//! few runs of each group are a pool, and a round improves one of them in that way.

mod blocks;
mod descent;
mod pool;

use super::costs::Costs;
use super::definition::{Definition, Growth, Request, Rounds, Strategy, lacks_shared_noise};
use crate::shared::SharedReplicas;
use crate::software::Software;
use crate::threads::BatchSizes;
use crate::{Replicas, Result, Watcher};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::Step;
use lehr_model::shared::GROUP_RUNS;
use pool::{Members, Pool};
use std::ops::Range;
use std::sync::Arc;

const USUAL_SWEEPS: u32 = 100;
/// Where blocks form, so few rounds beat an anneal of any length.
const USEFUL_ROUNDS: u32 = 4;
/// Its first share of a search, as a part of that of generations.
const PART: f64 = 0.4;
/// Blocks form if two runs differ in no more than this share of their links. In a square lattice they differ in a
/// fifth, and in a random graph in a third or more.
const MOST_CHANGED_LINKS: f64 = 0.25;

pub(super) const DEFINITION: Definition = Definition {
    name: "renormalise",
    help: "After the first anneal, make so many rounds that each improve one run by flipping whole blocks; for lattices",
    has_temperature: true,
    in_hardware: false,
    rounds: Some(Rounds { usual_sweeps: USUAL_SWEEPS, patience: 24 }),
    lacks: lacks_shared_noise,
    replicas: |software, _| Box::new(Renormalisation::new(software)),
    strategies,
};

fn strategies(plan: &Plan, request: Request) -> Vec<Strategy> {
    let shared = Costs::of(plan).shared(request);
    let strategy = Strategy {
        runs: GROUP_RUNS,
        growth: Growth::WITH_ROUNDS,
        first_sweeps: USUAL_SWEEPS,
        useful_sweeps: f64::from(USEFUL_ROUNDS * USUAL_SWEEPS),
        round_share: 1.0,
        ..shared.with_part(PART)
    };
    Vec::from_iter(request.may_share(plan).then_some(strategy))
}

/// A batch lies within one group.
struct Renormalisation<'a> {
    software: &'a Software<'a>,
    /// Makes the first anneal.
    annealed: SharedReplicas<'a>,
    recipe: Recipe,
    runs: Range<u32>,
    /// From the first round on: the pool, and its members after this engine's latest round.
    pool: Option<(Arc<Pool<'a>>, Members)>,
}

impl<'a> Renormalisation<'a> {
    fn new(software: &'a Software<'a>) -> Self {
        Self { software, annealed: software.shared(), recipe: Recipe::default(), runs: 0..0, pool: None }
    }

    fn pool(&mut self) -> &mut (Arc<Pool<'a>>, Members) {
        self.pool.get_or_insert_with(|| {
            let pool =
                Pool::new(self.software, &self.recipe, self.runs.start / GROUP_RUNS, self.annealed.groups());
            let members = pool.members();
            (pool.into(), members)
        })
    }

    fn lane(&self, replica: u32) -> usize {
        ((self.runs.start + replica) % GROUP_RUNS) as usize
    }
}

impl Replicas for Renormalisation<'_> {
    fn plan(&self) -> &Plan {
        self.software.plan()
    }

    fn batch_size(&self, _: &Recipe, runs: u32) -> u32 {
        runs.min(GROUP_RUNS)
    }

    fn batch_sizes(&self, _: &Recipe, _: u32) -> BatchSizes {
        BatchSizes { aligned: true, ..BatchSizes::fixed(GROUP_RUNS) }
    }

    fn next_batch(&self, _: &Recipe, runs: Range<u32>) -> Range<u32> {
        runs.start..runs.start + (runs.len() as u32).min(GROUP_RUNS - runs.start % GROUP_RUNS)
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        self.pool = None;
        self.recipe = recipe.clone();
        self.runs = runs.clone();
        self.annealed.begin(recipe, runs)
    }

    fn set_schedule(&mut self, steps: &[Step]) {
        self.annealed.set_schedule(steps);
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        self.annealed.sweep(sweeps)
    }

    fn round(&mut self, _: u32, watcher: Watcher) -> Result<Option<u32>> {
        let runs = self.runs.len() as u64;
        let (pool, members) = self.pool();
        let Some((rounds, improved)) = pool.round(&mut || watcher(0)) else { return Ok(None) };
        *members = improved;
        watcher(pool.sweeps as u64 * runs);
        Ok(Some(rounds))
    }

    fn rounds_are_futile(&mut self) -> bool {
        let network = &self.software.plan().network;
        let on = self.annealed.groups().word(0);
        // Each of 64 runs is compared with the next.
        let changes = |unit: usize| on[unit] ^ on[unit].rotate_right(1);
        let of_unit =
            |unit| network.links(unit).map(move |(other, _)| (changes(unit) ^ changes(other)).count_ones());
        let changed: u64 = (0..on.len()).flat_map(of_unit).map(u64::from).sum();
        changed as f64 >= MOST_CHANGED_LINKS * (64 * 2 * network.link_count()) as f64
    }

    fn partner<'s>(&self) -> Option<Box<dyn Replicas + Send + 's>>
    where
        Self: 's,
    {
        let pool = self.pool.clone().filter(|(pool, _)| Arc::strong_count(pool) <= pool::LAG + 1)?;
        Some(Box::new(Self { runs: self.runs.clone(), pool: Some(pool), ..Self::new(self.software) }))
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        match &self.pool {
            Some((pool, members)) => Ok(pool.levels(members, self.lane(replica))),
            None => self.annealed.levels(replica),
        }
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        self.pool = None;
        self.annealed.set_levels(replica, levels)
    }

    fn scores(&mut self, replicas: u32) -> Result<Vec<u64>> {
        match &self.pool {
            Some((pool, members)) => {
                Ok((0..replicas).map(|replica| pool.score(members, self.lane(replica))).collect())
            }
            None => self.annealed.scores(replicas),
        }
    }
}
