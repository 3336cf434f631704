//! The one interface to running chains, in software or on a core.

use crate::slices::Slice;
use crate::threads::BatchSizes;
use crate::{Result, States};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::Step;
use lehr_model::score::score;
use std::ops::Range;

/// In software, progress is reported after about this many draws and links of one run.
const WORK_PER_REPORT: usize = 1 << 18;

/// Told how many sweeps were made since its last call, summed over runs. Returning false abandons the runs.
pub type Watcher<'a> = &'a mut dyn FnMut(u64) -> bool;

/// A batch of runs of one plan that advance together. Replica `k` makes the `k`th run of the batch.
///
/// Every implementation gives the bits of the golden model. A plan with rows has one engine alone.
pub trait Replicas {
    fn plan(&self) -> &Plan;

    /// How many of so many runs it takes in one batch: at least one.
    fn batch_size(&self, recipe: &Recipe, runs: u32) -> u32;

    /// The batches in which one thread makes so many runs soonest.
    fn batch_sizes(&self, recipe: &Recipe, runs: u32) -> BatchSizes {
        BatchSizes::fixed(self.batch_size(recipe, runs))
    }

    /// The first of these runs that it takes in one batch. A core may take fewer if they start within a group.
    fn next_batch(&self, recipe: &Recipe, runs: Range<u32>) -> Range<u32> {
        runs.start..runs.start + self.batch_size(recipe, runs.len() as u32)
    }

    /// Abandons the last batch and begins another: seeds it, sets its starts and clamps, and makes the
    /// random start.
    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()>;

    /// Replaces what is left of the schedule. Levels and random sources go on as they are. The recipe of the
    /// batch has to have a step at each of these temperatures.
    fn set_schedule(&mut self, steps: &[Step]);

    /// Makes the next so many sweeps of the schedule, or all that are left, and returns how many it made.
    ///
    /// An engine with no circuit behind it may pause within a long sweep, so that it can be abandoned soon. It then
    /// returns fewer, and the next call goes on from there.
    fn sweep(&mut self, sweeps: u64) -> Result<u64>;

    /// After the schedule, makes the next round of a method that has rounds. A circuit may make up to `most` at once.
    /// Returns how many the runs have then had, or None if the watcher abandoned them.
    fn round(&mut self, _most: u32, _watcher: Watcher) -> Result<Option<u32>> {
        unreachable!("only an engine with rounds is asked for one")
    }

    /// After the schedule, whether the runs show that rounds would gain nothing.
    fn rounds_are_futile(&mut self) -> bool {
        false
    }

    /// After a round, another engine that makes further rounds of the same runs on another thread, if one can help.
    fn partner<'s>(&self) -> Option<Box<dyn Replicas + Send + 's>>
    where
        Self: 's,
    {
        None
    }

    /// After the schedule, whether a replica has shown that its energy is the lowest that the rows allow.
    fn is_optimal(&self, _replica: u32) -> bool {
        false
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>>;

    /// Replaces a replica's levels, and leaves its random sources as they are.
    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()>;

    /// The levels of the first so many replicas of two-state units.
    fn states(&mut self, replicas: u32) -> Result<States> {
        (0..replicas).map(|replica| self.levels(replica)).collect()
    }

    /// [`Self::set_levels`] for every replica of a batch of two-state units.
    fn set_states(&mut self, states: &States) -> Result<()> {
        (0..states.runs).try_for_each(|replica| self.set_levels(replica, &states.levels(replica)))
    }

    /// The [score](lehr_model::score) of each of the first so many replicas, which gives its energy.
    fn scores(&mut self, replicas: u32) -> Result<Vec<u64>> {
        scores_one_by_one(self, replicas)
    }

    /// The rounded state of each unit in the first [`SLICE_RUNS`](crate::slices::SLICE_RUNS) replicas, if the
    /// engine can give them all at once.
    fn slices(&self) -> Option<Vec<Slice>> {
        None
    }

    /// How many sweeps to ask for next, so that progress is reported often and at little cost.
    fn stride(&self) -> u64 {
        let plan = self.plan();
        let work = plan.units() * plan.draws_per_probe() as usize + plan.network.link_count();
        (WORK_PER_REPORT / work.max(1)).max(1) as u64
    }

    /// The temperature that a replica has now, in the units of the objective, if it steers its own.
    fn steered_temperature(&self, _replica: u32) -> Option<f64> {
        None
    }

    /// The [nominal](crate::methods::Strategy) seconds of the batch so far, if they depend on what its runs met.
    fn nominal_seconds(&self) -> Option<f64> {
        None
    }

    /// The clock cycles for which a circuit has been busy with this batch, seeding included.
    fn cycles(&mut self) -> Result<u64> {
        Ok(0)
    }
}

pub fn scores_one_by_one(engine: &mut (impl Replicas + ?Sized), replicas: u32) -> Result<Vec<u64>> {
    let rate = |replica| {
        let levels = engine.levels(replica)?;
        Ok(score(&engine.plan().network, &engine.plan().round(&levels)))
    };
    (0..replicas).map(rate).collect()
}
