//! A trainer's core, and the run that its test bench makes.

use super::{Trainer, TrainerOptions};
use crate::design::cores::TrainerCore;
use crate::design::folder::Manifest;
use crate::design::{Core, Design};
use crate::error::{Error, Result};
use crate::options::{Order, RunOptions, Schedule, job};
use lehr_firmware_host::cores::trainer;
use lehr_learning::plan::real_energy;
use lehr_learning::schedule::Step;
use lehr_learning::shape::Shape;
use std::path::Path;

impl TrainerOptions {
    /// The options that the Verilog in a folder was written with, if that is a trainer core.
    pub fn written_in(dir: impl AsRef<Path>) -> Result<Option<Self>> {
        let Core::Trainer(TrainerCore { shape: Shape { layout, .. }, rules, .. }) =
            Manifest::read(dir.as_ref())?.core
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            hidden: Some(layout.hidden),
            weights: Some([layout.weights.low, layout.weights.high]),
            thresholds: Some([layout.thresholds.low, layout.thresholds.high]),
            tie_penalty: Some(real_energy(rules.tie_penalty.into())),
            weight_cost: Some(real_energy(rules.weight_cost.into())),
            move_size: Some(rules.move_size),
            ..Self::default()
        }))
    }
}

impl Trainer {
    /// The trainer core for this net and so many patterns, with a test bench that makes the first run of `run`.
    ///
    /// The core itself takes any patterns, seed and schedule at run time.
    pub fn design(&self, run: &RunOptions) -> Result<Design> {
        let trainer = self.with_engels_net()?;
        let plan = trainer.plan.for_core()?;
        let core = Core::trainer(plan, &run.hardware)?;
        let steps = trainer.steps_of(run)?;
        let sweep_cycles = core.design().throughput().cycles_per_sweep;
        let script = trainer::script(plan, &steps, job::seed(run.seed), run.first_run, sweep_cycles);
        Ok(Design::new(core, script))
    }

    /// The random start, and then the schedule in `run.sweeps` sweeps.
    pub(super) fn steps_of(&self, run: &RunOptions) -> Result<Vec<Step>> {
        if run.schedule != Schedule::Geometric
            || run.order != Order::Fixed
            || !run.starts.is_empty()
            || !run.clamps.is_empty()
        {
            return Err(Error::input(
                "the trainer core cools geometrically, in a fixed order, from a random start",
            ));
        }
        let usual = self.plan.cooling(self.data.built_in());
        let (_, steps) = self.options.schedule(usual, run.temp, Some(run.sweeps)).map_err(Error::input)?;
        Ok([Step::RANDOM_START].into_iter().chain(steps).collect())
    }
}
