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
    /// Where an annealing core's results are read.
    readout: Option<ip::Readout>,
    plan_version: u32,
    /// What the core cost the plan, which the user is told when it is written.
    note: Option<String>,
}

impl Design {
    pub(crate) fn new(core: Core, script: Script) -> Self {
        Self { core, script, readout: None, plan_version: PLAN_VERSION, note: None }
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
        let (annealer, note) = self.suited_to(&Runner::new_core(&run.hardware))?;
        // Options that are wrong count for more than a problem that is too large.
        Job::new(&annealer, run)?;
        annealer.design_of(Core::new(&annealer.plan, &run.hardware)?, run, note)
    }

    fn design_of(&self, core: Core, run: &RunOptions, note: Option<String>) -> Result<Design> {
        let (job, plan) = (Job::new(self, run)?, &self.plan);
        let mut driver = core.design().driver(plan).expect("the core anneals");
        Ok(Design {
            script: driver.script(&job.recipe, job.runs.start),
            readout: Some(ip::Readout::of(&*driver)),
            core,
            plan_version: plan.version(),
            note,
        })
    }
}
