//! The cores, as whatever writes, builds or simulates one sees them.

mod programmable;
mod script;
mod spatial;

pub(crate) use programmable::Programmable;
pub(crate) use script::{Access, Script};
pub use spatial::Replicas;
pub(crate) use spatial::Spatial;

use crate::annealer::Annealer;
use crate::error::{Error, Result};
use crate::run_options::{Job, RunOptions};
use crate::train::TrainerCore;
use lehr_constraints::Board;
use lehr_hdl::control::AnyCore;
use lehr_hdl::shell::BoardTop;
use lehr_model::plan::Plan;
use lehr_model::registers::Register;
use lehr_model::sigmoid::Beta;
use lehr_netlist::elaborate;
use lehr_netlist::ir::Netlist;
use lehr_netlist::prelude::Block;
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};

/// What the name of every module starts with, unless the user names another.
pub(crate) const PREFIX: &str = "lehr_";

/// A kind of circuit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CoreKind {
    /// One circuit a unit, made for one problem.
    #[default]
    Spatial,
    /// Weights in RAM, made once for a board and loaded with any problem that fits.
    Programmable,
    /// Anneals the weights of a net, with all its training patterns side by side.
    Trainer,
}

/// A core that is ready to be written as Verilog or built, with the run that its test bench makes.
#[derive(Clone, Debug)]
pub struct Design {
    pub(crate) core: Core,
    pub(crate) script: Script,
}

/// All that a core's circuit is made from. A manifest stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Core {
    Spatial(Spatial),
    Programmable(Programmable),
    Trainer(TrainerCore),
}

/// What each kind of core tells of itself. Its top module is called `core`, after the prefix.
pub(crate) trait Blueprint {
    fn block(&self) -> Result<AnyCore>;

    /// In the order of their addresses.
    fn registers(&self) -> Vec<Register>;

    fn pace(&self) -> Pace;

    /// The one plan that it can run, if that is built into it.
    fn plan(&self) -> Option<&Plan> {
        None
    }

    /// The clock that it can be expected to reach.
    fn usual_mhz(&self, board: &Board) -> f64;

    fn is_large_fabric(&self) -> bool {
        false
    }

    /// Refuses what surely does not fit, which spares the user a long synthesis.
    fn might_fit(&self, board: &Board) -> Result<()>;

    /// Signals for the built-in simulator to add to a waveform. `scope` leads from the top to the core.
    fn derived(&self, scope: &str) -> Vec<Derived>;
}

/// How much a core does in what time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub units: usize,
    pub replicas: u32,
    pub cycles_per_sweep: u64,
}

impl Pace {
    pub fn probes_per_ns(self, clock_mhz: f64) -> f64 {
        self.units as f64 * f64::from(self.replicas) * clock_mhz / 1e3 / self.cycles_per_sweep as f64
    }
}

impl Core {
    pub fn blueprint(&self) -> &dyn Blueprint {
        match self {
            Self::Spatial(core) => core,
            Self::Programmable(core) => core,
            Self::Trainer(core) => core,
        }
    }

    /// The core alone, or behind a UART whose bits last so many cycles.
    pub fn netlist(&self, prefix: &str, cycles_per_bit: Option<f64>) -> Result<Netlist> {
        let core = self.blueprint().block()?;
        match cycles_per_bit {
            Some(cycles) if matches!(self, Self::Programmable(_)) => {
                netlist(&BoardTop::with_long_frames(core, cycles), prefix)
            }
            Some(cycles) => netlist(&BoardTop::new(core, cycles), prefix),
            None => netlist(&core, prefix),
        }
    }
}

pub(crate) fn netlist(top: &dyn Block, prefix: &str) -> Result<Netlist> {
    elaborate(top, prefix).map_err(|error| Error::check(format!("the circuit is not well formed: {error}")))
}

/// The temperature in the units of the objective, from the signal that holds its inverse.
fn temperature(plan: &Plan, source: String) -> Derived {
    let (sigmoid, gap_step) = (plan.sigmoid(), plan.gap_step());
    // Viewers cannot scale an infinity, so the random start shows as zero.
    let convert = move |beta| match sigmoid.temperature(Beta(beta as u32)) {
        temperature if temperature.is_finite() => temperature * gap_step,
        _ => 0.0,
    };
    Derived { name: "temperature".into(), source, convert: Box::new(convert) }
}

impl Annealer {
    /// The core that `run.hardware` asks for, with a test bench that makes the first run of `run`.
    ///
    /// The core itself takes any seed and schedule at run time.
    pub fn design(&self, run: &RunOptions) -> Result<Design> {
        let job = Job::new(self, run)?;
        let core = self.core(&run.hardware)?;
        let script = match &core {
            Core::Programmable(core) => core.script(&self.plan, &job.recipe, job.runs.start),
            _ => Script::annealing(&core, &self.plan, &job.recipe, job.runs.start),
        };
        Ok(Design { core, script })
    }

    /// The core that is to hold this problem.
    pub(crate) fn core(&self, options: &crate::HardwareOptions) -> Result<Core> {
        match options.core.unwrap_or_default() {
            CoreKind::Spatial => Spatial::new(&self.plan, options).map(Core::Spatial),
            _ if options.replicas.is_some() => {
                Err(Error::input("--replicas is for the spatial core; the others size themselves"))
            }
            CoreKind::Programmable => Programmable::new(&self.plan, options).map(Core::Programmable),
            CoreKind::Trainer => Err(trainer_solves_nothing()),
        }
    }

    /// Whether a core that was made earlier can hold this problem.
    pub(crate) fn runs_on(&self, core: &Core) -> bool {
        match core {
            Core::Spatial(core) => core.fingerprint == self.plan.fingerprint(),
            // Its driver says which limit a problem is beyond.
            Core::Programmable(_) => true,
            Core::Trainer(_) => false,
        }
    }
}

pub(crate) fn trainer_solves_nothing() -> Error {
    Error::input("the trainer core teaches nets and solves no problems; see `lehr train`")
}
