//! The software engine: the bits of the golden model, made fast by whichever [`Method`] suits a batch.

mod boltzmann;
mod counter;
mod dense;
mod dither;
mod draws;
mod instructions;
mod lanes;
mod method;
mod plane;
mod shared;
mod sliced;
mod solo;
mod terms;
mod thresholds;

pub use dither::DITHERED_BITS;
pub use instructions::Instructions;
pub use method::Method;

use crate::replicas::scores_one_by_one;
use crate::rows::{RowReplicas, TableCache};
use crate::slices::{self, SLICE_RUNS, Slice};
use crate::threads::BatchSizes;
use crate::{GoldenReplicas, Replicas, Result, States};
use dense::Matrix;
use dither::Dither;
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, StepQueue};
use lehr_model::score;
use lehr_model::sigmoid::Sigmoid;
use shared::Program;
use sliced::Sums;
use std::ops::Range;
use std::sync::OnceLock;

/// The inner loop of a method. It begins seeded, with every level at zero.
trait Kernel {
    fn sweep(&mut self, step: Step, dither: Option<Dither>, clamped: &[bool]);
    fn levels(&self, lane: usize) -> Vec<u32>;
    fn set_levels(&mut self, lane: usize, levels: &[u32]);

    /// Gives the first so many lanes the same levels.
    fn set_all_levels(&mut self, lanes: usize, levels: &[u32]) {
        (0..lanes).for_each(|lane| self.set_levels(lane, levels));
    }

    /// As [`Replicas::states`].
    fn states(&self, lanes: u32) -> States {
        States::of_levels((0..lanes as usize).map(|lane| self.levels(lane)))
    }

    fn set_states(&mut self, states: &States) {
        (0..states.runs).for_each(|lane| self.set_levels(lane as usize, &states.levels(lane)));
    }

    /// For each lane of two-state units, the sum of `spin * (gap + field)`, if the gaps are quick to get. It
    /// counts each link and each field twice: as its size if it is satisfied, and as minus that if not.
    fn alignments(&mut self) -> Option<Vec<i64>> {
        None
    }

    /// As [`Replicas::slices`].
    fn slices(&self) -> Option<Vec<Slice>> {
        None
    }
}

/// The tables of a plan, which all threads share.
#[derive(Debug)]
pub struct Software<'a> {
    plan: &'a Plan,
    instructions: Instructions,
    method: Option<Method>,
    dithered: bool,
    sigmoid: Sigmoid,
    sigmoid_table: OnceLock<Vec<u16>>,
    largest_gap: u64,
    highest_score: OnceLock<u64>,
    /// None if the plan cannot be sliced.
    sums: OnceLock<Option<Sums>>,
    program: OnceLock<Program>,
    matrix: OnceLock<Matrix>,
    rows: TableCache,
    terms: OnceLock<terms::Program>,
}

impl<'a> Software<'a> {
    pub fn new(plan: &'a Plan, instructions: Instructions) -> Self {
        let (sigmoid_table, sums, program, matrix, rows, terms) = Default::default();
        let (sigmoid, largest_gap) = (plan.sigmoid(), plan.largest_gap());
        Self {
            plan,
            instructions,
            method: None,
            dithered: false,
            sigmoid,
            sigmoid_table,
            largest_gap,
            highest_score: OnceLock::new(),
            sums,
            program,
            matrix,
            rows,
            terms,
        }
    }

    /// Makes any number of runs in one way. None if that cannot serve the plan and the recipe.
    pub fn by(self, method: Method, recipe: &Recipe) -> Option<Self> {
        self.serves(method, recipe).then_some(Self { method: Some(method), ..self })
    }

    /// Leaves the bits of the golden model for probabilities whose rounding averages out. The plan has to have
    /// [`DITHERED_BITS`] and private noise, and its runs a fixed order.
    pub fn dithered(self, dithered: bool) -> Self {
        Self { dithered, ..self }
    }

    pub fn plan(&self) -> &'a Plan {
        self.plan
    }

    pub fn instructions(&self) -> Instructions {
        self.instructions
    }

    /// An engine that anneals on one thread.
    pub fn replicas(&self, recipe: &Recipe) -> Box<dyn Replicas + '_> {
        if self.plan.has_rows() {
            return Box::new(RowReplicas::new(self.plan, &self.rows));
        }
        if recipe.shuffled {
            return Box::new(GoldenReplicas::new(self.plan));
        }
        Box::new(SoftwareReplicas {
            software: self,
            kernel: None,
            dither: None,
            clamped: Vec::new(),
            steps: StepQueue::default(),
        })
    }

    /// The batches in which one thread makes so many runs soonest.
    pub fn batch_sizes(&self, recipe: &Recipe, runs: u32) -> BatchSizes {
        if recipe.shuffled || self.plan.has_rows() {
            BatchSizes::fixed(1)
        } else {
            self.sizes(self.method(recipe, runs, false))
        }
    }

    fn sums(&self, recipe: &Recipe) -> Option<&Sums> {
        recipe.steps.iter().all(|step| sliced::has_table_for(self, step.beta)).then_some(())?;
        self.sums.get_or_init(|| Sums::new(self)).as_ref()
    }
}

struct SoftwareReplicas<'a> {
    software: &'a Software<'a>,
    kernel: Option<Box<dyn Kernel + 'a>>,
    /// That of the next sweep.
    dither: Option<Dither>,
    clamped: Vec<bool>,
    steps: StepQueue,
}

const NOT_BEGUN: &str = "a batch was begun";

impl Replicas for SoftwareReplicas<'_> {
    fn plan(&self) -> &Plan {
        self.software.plan
    }

    fn batch_size(&self, recipe: &Recipe, runs: u32) -> u32 {
        runs.min(self.software.batch_sizes(recipe, runs).most)
    }

    fn batch_sizes(&self, recipe: &Recipe, runs: u32) -> BatchSizes {
        self.software.batch_sizes(recipe, runs)
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        let (software, units) = (self.software, self.software.plan.units());
        // The last batch makes room first.
        self.kernel = None;
        let kernel = self.kernel.insert(match software.method(recipe, runs.len() as u32, true) {
            Method::Solo => solo::kernel(software, recipe.seed, runs.start),
            Method::Dense => dense::kernel(software, recipe.seed, runs.start),
            Method::Lanes => lanes::kernel(software, recipe.seed, runs.start),
            Method::Sliced => sliced::kernel(software, recipe, runs.start),
            Method::Terms => terms::kernel(software, recipe.seed, runs.clone()),
            Method::Shared => shared::kernel(software, recipe.seed, runs.clone()),
        });
        if recipe.starts.len() > 1 {
            runs.enumerate()
                .for_each(|(lane, run)| kernel.set_levels(lane, &recipe.initial_levels(units, run)));
        } else if recipe.sets_levels() {
            kernel.set_all_levels(runs.len(), &recipe.initial_levels(units, runs.start));
        }
        (self.clamped, self.steps) = (recipe.clamped(units), StepQueue::new(&recipe.steps));
        self.dither = software.dithered.then(|| Dither::first(recipe.seed));
        recipe.random_start().into_iter().for_each(|step| kernel.sweep(step, self.dither, &self.clamped));
        Ok(())
    }

    fn set_schedule(&mut self, steps: &[Step]) {
        self.steps = StepQueue::new(steps);
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        let kernel = self.kernel.as_mut().expect(NOT_BEGUN);
        let frozen = self.software.sigmoid.frozen();
        Ok(self.steps.take(sweeps, |step| match &mut self.dither {
            Some(dither) if step.beta != frozen => {
                for _ in 0..step.sweeps {
                    kernel.sweep(Step { sweeps: 1, ..step }, Some(*dither), &self.clamped);
                    *dither = dither.next();
                }
            }
            _ => kernel.sweep(step, None, &self.clamped),
        }))
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        Ok(self.kernel.as_ref().expect(NOT_BEGUN).levels(replica as usize))
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        self.kernel.as_mut().expect(NOT_BEGUN).set_levels(replica as usize, levels);
        Ok(())
    }

    fn states(&mut self, replicas: u32) -> Result<States> {
        Ok(self.kernel.as_ref().expect(NOT_BEGUN).states(replicas))
    }

    fn set_states(&mut self, states: &States) -> Result<()> {
        self.kernel.as_mut().expect(NOT_BEGUN).set_states(states);
        Ok(())
    }

    fn scores(&mut self, replicas: u32) -> Result<Vec<u64>> {
        let Software { instructions, plan, ref highest_score, .. } = *self.software;
        let kernel = self.kernel.as_mut().expect(NOT_BEGUN);
        if let Some(alignments) = (plan.top_level() == 1).then(|| kernel.alignments()).flatten() {
            let highest = *highest_score.get_or_init(|| score::highest(&plan.network));
            let score = |&alignment| (2 * highest).wrapping_add_signed(alignment) / 4;
            return Ok(alignments[..replicas as usize].iter().map(score).collect());
        }
        match self.slices().filter(|_| replicas <= SLICE_RUNS) {
            Some(on) => Ok(slices::scores(instructions, &plan.network, &on, replicas)),
            None => scores_one_by_one(self, replicas),
        }
    }

    fn slices(&self) -> Option<Vec<Slice>> {
        self.kernel.as_ref().expect(NOT_BEGUN).slices()
    }
}
