//! From a core to Verilog and to a bitstream.

pub(crate) mod boards;
pub(crate) mod build;
pub(crate) mod cores;
pub(crate) mod fit;
pub(crate) mod folder;
pub(crate) mod ip;
mod load;
mod loadable;
mod runner;
pub(crate) mod tools;
pub(crate) mod verilog;

pub(crate) use cores::Core;
pub(crate) use loadable::LoadableCore;
pub(crate) use runner::Runner;

use crate::error::{Error, Result};
use crate::options::{Job, RunOptions};
use crate::problem::Annealer;
use lehr_firmware_host::Script;
use lehr_model::plan::PLAN_VERSION;
use lehr_netlist::elaborate;
use lehr_netlist::ir::Netlist;
use lehr_netlist::prelude::Block;

/// What the name of every module starts with, unless the user names another.
pub(crate) const PREFIX: &str = "lehr_";

/// A core that is ready to be written as Verilog or built, with the run that its test bench makes.
#[derive(Clone, Debug)]
pub struct Design {
    pub(crate) core: Core,
    pub(crate) script: Script,
    /// None for the trainer core.
    c_driver: Option<ip::CDriver>,
    plan_version: u32,
    /// What the core cost the plan, which the user is told when it is written.
    note: Option<String>,
}

impl Design {
    pub(crate) fn new(core: Core, script: Script) -> Self {
        Self { core, script, c_driver: None, plan_version: PLAN_VERSION, note: None }
    }
}

pub(crate) fn netlist(top: &dyn Block, prefix: &str) -> Result<Netlist> {
    elaborate(top, prefix).map_err(|error| Error::check(format!("the circuit is not well formed: {error}")))
}

impl Annealer {
    /// The core that `run.hardware` asks for, with a test bench that makes the first run of `run`.
    ///
    /// The core itself takes any seed and schedule at run time.
    pub fn design(&self, run: &RunOptions) -> Result<Design> {
        self.design_with_driver(run, run.sweeps)
    }

    /// Like [`Self::design`], but the C driver makes runs of so many sweeps, so that the test bench's can be short.
    pub fn design_with_driver(&self, run: &RunOptions, driver_sweeps: u32) -> Result<Design> {
        let (annealer, note) = self.suited_to(&Runner::new_core(&run.hardware))?;
        // Options that are wrong count for more than a problem that is too large.
        Job::new(&annealer, run)?;
        annealer.design_of(Core::new(&annealer.plan, &run.hardware)?, run, driver_sweeps, note)
    }

    fn design_of(
        &self,
        core: Core,
        run: &RunOptions,
        driver_sweeps: u32,
        note: Option<String>,
    ) -> Result<Design> {
        let (job, plan) = (Job::new(self, run)?, &self.plan);
        let driver_job = Job::new(self, &RunOptions { sweeps: driver_sweeps, ..run.clone() })?;
        // A driver skips what it has written before, so each script needs a new one.
        let new_driver = || core.design().driver(plan).expect("the core anneals");
        let mut driver = new_driver();
        let batch = driver.batch_script(&driver_job.recipe, driver_job.runs.start);
        Ok(Design {
            script: new_driver().script(&job.recipe, job.runs.start),
            c_driver: Some(ip::CDriver::of(&*driver, batch)),
            core,
            plan_version: plan.version(),
            note,
        })
    }
}
