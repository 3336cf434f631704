//! Takes groups of runs with shared noise through a recipe, and through generations.

use super::groups::{Groups, Setup, groups, most_runs};
use super::program::Program;
use crate::simd::Instructions;
use crate::slices::Slice;
use crate::threads::BatchSizes;
use crate::{Replicas, Result, Watcher};
use lehr_model::generations::{self, ISLAND_RUNS};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, StepQueue};
use lehr_model::shared::{GROUP_RUNS, Temperature};
use lehr_model::sigmoid::Sigmoid;
use std::ops::Range;

const _: () = assert!(ISLAND_RUNS == u32::BITS);
const NOT_BEGUN: &str = "a batch was begun";

/// It makes whole groups, so a batch that starts inside one has lanes before its own.
pub(crate) struct SharedReplicas<'a> {
    plan: &'a Plan,
    program: &'a Program,
    instructions: Instructions,
    sigmoid: &'a Sigmoid,
    groups: Option<Box<dyn Groups + 'a>>,
    /// The lanes of the batch's own runs.
    lanes: Range<usize>,
    steps: StepQueue,
    round_steps: Vec<Step>,
    reference_unit: Option<usize>,
    generations: u32,
}

impl<'a> SharedReplicas<'a> {
    pub fn new(
        plan: &'a Plan,
        program: &'a Program,
        instructions: Instructions,
        sigmoid: &'a Sigmoid,
    ) -> Self {
        Self {
            plan,
            program,
            instructions,
            sigmoid,
            groups: None,
            lanes: 0..0,
            steps: StepQueue::default(),
            round_steps: Vec::new(),
            reference_unit: None,
            generations: 0,
        }
    }

    pub fn groups(&mut self) -> &mut (dyn Groups + 'a) {
        self.groups.as_deref_mut().expect(NOT_BEGUN)
    }
}

impl Replicas for SharedReplicas<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    fn batch_size(&self, _: &Recipe, runs: u32) -> u32 {
        runs.min(most_runs(self.instructions))
    }

    fn batch_sizes(&self, _: &Recipe, _: u32) -> BatchSizes {
        BatchSizes { least: GROUP_RUNS, most: most_runs(self.instructions), aligned: true }
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        let Self { plan, program, instructions, .. } = *self;
        let numbers = runs.start / GROUP_RUNS..runs.end.div_ceil(GROUP_RUNS);
        let setup =
            Setup { instructions, network: &plan.network, program, rule: plan.rule(), seed: recipe.seed };
        // The last batch makes room first.
        self.groups = None;
        let groups = self.groups.insert(groups(setup, numbers.clone()));
        if recipe.sets_levels() {
            // Every lane gets its start, since the batch's own runs may take others for partners.
            for word in 0..numbers.len() * GROUP_RUNS as usize / 64 {
                let on = initial_word(recipe, plan.units(), numbers.start * GROUP_RUNS + 64 * word as u32);
                groups.set_word(word, u64::MAX, &|unit| on[unit]);
            }
            groups.clamp(&recipe.clamped(plan.units()));
        }
        if recipe.random_start().is_some() {
            groups.sweep(Temperature::INFINITE, 1);
        }
        let first = (runs.start % GROUP_RUNS) as usize;
        self.lanes = first..first + runs.len();
        self.steps = StepQueue::new(&recipe.steps);
        self.round_steps = recipe.round_steps.clone();
        self.reference_unit = generations::reference_unit(plan, recipe).filter(|_| recipe.has_rounds());
        self.generations = 0;
        Ok(())
    }

    fn set_schedule(&mut self, steps: &[Step]) {
        self.steps = StepQueue::new(steps);
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        let groups = self.groups.as_mut().expect(NOT_BEGUN);
        Ok(self
            .steps
            .take(sweeps, |step| groups.sweep(Temperature::of(self.sigmoid, step.beta), step.sweeps)))
    }

    /// A generation that is abandoned still keeps the better of each parent and child.
    fn round(&mut self, _: u32, watcher: Watcher) -> Result<Option<u32>> {
        let distance = generations::distance(self.generations);
        let reference = self.reference_unit;
        self.groups().cross(distance, reference);
        self.steps = StepQueue::new(&self.round_steps);
        let mut ended = false;
        while !ended {
            let made = self.sweep(self.stride())?;
            ended = made == 0;
            if !ended && !watcher(made * self.lanes.len() as u64) {
                break;
            }
        }
        self.groups().keep();
        self.generations += 1;
        Ok(ended.then_some(self.generations))
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        let lane = self.lanes.start + replica as usize;
        Ok(self.groups().word(lane / 64).iter().map(|on| (on >> (lane % 64) & 1) as u32).collect())
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        let lane = self.lanes.start + replica as usize;
        self.groups().set_word(lane / 64, 1 << (lane % 64), &|unit| u64::from(levels[unit]).wrapping_neg());
        Ok(())
    }

    fn scores(&mut self, replicas: u32) -> Result<Vec<u64>> {
        let first = self.lanes.start;
        Ok(self.groups().scores()[first..][..replicas as usize].to_vec())
    }

    fn slices(&self) -> Option<Vec<Slice>> {
        let groups = self.groups.as_ref().expect(NOT_BEGUN);
        let shift = self.lanes.start % 64;
        let mut slices = vec![Slice::default(); self.plan.units()];
        for (place, word) in (self.lanes.start / 64..self.lanes.end.div_ceil(64)).enumerate() {
            for (slice, on) in slices.iter_mut().zip(groups.word(word)) {
                slice.get_mut(place).into_iter().for_each(|own| *own |= on >> shift);
                let earlier = place.checked_sub(1).and_then(|earlier| slice.get_mut(earlier));
                earlier.into_iter().for_each(|earlier| *earlier |= on.unbounded_shl(64 - shift as u32));
            }
        }
        Some(slices)
    }
}

/// For each unit, which of the 64 runs from `first_run` on begin with it on.
fn initial_word(recipe: &Recipe, units: usize, first_run: u32) -> Vec<u64> {
    // The starts repeat, so each is written to all its lanes at once.
    let period = recipe.starts.len().clamp(1, 64);
    let mut word = vec![0; units];
    for lane in 0..period {
        let lanes = (lane..64).step_by(period).fold(0, |lanes, lane| lanes | 1 << lane);
        let levels = recipe.initial_levels(units, first_run + lane as u32);
        word.iter_mut().zip(levels).for_each(|(on, level)| *on |= lanes * u64::from(level));
    }
    word
}
