//! The software engine: the bits of the golden model, made fast by bit-sliced groups for shared noise, and for
//! private noise by whichever [`Kernel`] suits a batch.

mod batch;
mod boltzmann;
mod context;
mod dense;
mod dither;
mod draws;
mod kernel;
mod lanes;
mod replicas;
mod sliced;
mod solo;
mod sources;
mod terms;
mod thresholds;
mod wavefront;

pub use crate::simd::Instructions;
pub use dither::DITHERED_BITS;
pub use kernel::Kernel;

use crate::members::MemberReplicas;
use crate::permutations::{self, Neighbours};
use crate::shared::{Program, SharedReplicas};
use crate::threads::BatchSizes;
use crate::walks::Cache;
use crate::{GoldenReplicas, Replicas, branching, rows};
use context::Context;
use kernel::Kernels;
use lehr_model::plan::{Noise, Plan, UnitKind};
use lehr_model::recipe::Recipe;
use replicas::SoftwareReplicas;
use std::sync::OnceLock;

/// The tables of a plan, which all threads share.
#[derive(Debug)]
pub struct Software<'a> {
    kernels: Kernels<'a>,
    shared: OnceLock<Program>,
    rows: Cache<rows::Tables>,
    neighbours: OnceLock<Neighbours>,
    pub(crate) branching: Cache<branching::Tables>,
}

impl<'a> Software<'a> {
    pub fn new(plan: &'a Plan, instructions: Instructions) -> Self {
        Self {
            kernels: Kernels::new(Context::new(plan, instructions)),
            shared: OnceLock::new(),
            rows: Cache::default(),
            neighbours: OnceLock::new(),
            branching: Cache::default(),
        }
    }

    /// Makes any number of runs with one kernel. None if that cannot serve the plan and the recipe.
    pub fn by(mut self, kernel: Kernel, recipe: &Recipe) -> Option<Self> {
        self.kernels.only = Some(kernel);
        self.kernels.serves(kernel, recipe).then_some(self)
    }

    /// Leaves the bits of the golden model for probabilities whose rounding averages out. The plan has to have
    /// [`DITHERED_BITS`] and private noise, and its runs a fixed order.
    pub fn dithered(mut self, dithered: bool) -> Self {
        self.kernels.context.dithered = dithered;
        self
    }

    pub fn plan(&self) -> &'a Plan {
        self.kernels.context.plan
    }

    pub fn instructions(&self) -> Instructions {
        self.kernels.context.instructions
    }

    /// An engine that anneals on one thread.
    pub fn replicas(&self, recipe: &Recipe) -> Box<dyn Replicas + Send + '_> {
        if let Some(permutation) = &self.plan().rows.permutation {
            Box::new(permutations::replicas(self.plan(), permutation, &self.neighbours))
        } else if self.plan().has_rows() {
            Box::new(rows::replicas(self.plan(), &self.rows))
        } else if recipe.shuffled {
            Box::new(GoldenReplicas::new(self.plan()))
        } else if self.plan().noise() == Noise::Shared && self.plan().options.unit != UnitKind::BOLTZMANN {
            Box::new(MemberReplicas::new(self.plan(), &self.kernels.context.sigmoid))
        } else if self.plan().noise() == Noise::Shared {
            Box::new(self.shared())
        } else {
            Box::new(SoftwareReplicas::new(&self.kernels))
        }
    }

    /// The engine for a plan with shared noise.
    pub(crate) fn shared(&self) -> SharedReplicas<'_> {
        let Context { plan, instructions, ref sigmoid, .. } = self.kernels.context;
        let program = self.shared.get_or_init(|| Program::new(&plan.network, &plan.colours.concat()));
        SharedReplicas::new(plan, program, instructions, sigmoid)
    }

    /// The batches in which one thread makes so many runs soonest.
    pub fn batch_sizes(&self, recipe: &Recipe, runs: u32) -> BatchSizes {
        self.replicas(recipe).batch_sizes(recipe, runs)
    }
}
