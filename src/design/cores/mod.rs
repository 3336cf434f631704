//! The cores, as whatever writes, builds or simulates one sees them.

mod array;
mod memory;
mod programmable;
pub(crate) mod refusal;
mod spatial;
mod trainer;

pub(crate) use trainer::TrainerCore;

use super::{Runner, netlist};
use crate::error::{Error, Result};
use crate::options::job::trainer_solves_nothing;
use crate::options::{CoreKind, HardwareOptions, RunOptions, USUAL_BAUD};
use crate::problem::{Annealer, Problem, Vartype};
use array::Array;
pub(crate) use array::capacity as array_capacity;
use lehr_constraints::Board;
use lehr_firmware_host::cores::{CoreDriver, Scoring};
use lehr_hdl::control::AnyCore;
use lehr_hdl::shell::BoardTop;
use lehr_model::plan::{Plan, PlanOptions};
use lehr_model::registers::Register;
use lehr_model::sigmoid::Beta;
use lehr_netlist::ir::Netlist;
use lehr_sim::Derived;
use programmable::Programmable;
pub(crate) use programmable::capacity as programmable_capacity;
use serde::{Deserialize, Serialize};
use spatial::Spatial;
use std::sync::Arc;

/// All that a core's circuit is made from. A manifest stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Core {
    Spatial(Spatial),
    Programmable(Programmable),
    Trainer(TrainerCore),
    Array(Array),
}

/// What each kind of core tells of itself. Its top module is called `core`, after the prefix.
pub(crate) trait CoreDesign {
    fn block(&self) -> Result<AnyCore>;

    /// In the order of their addresses.
    fn registers(&self) -> Vec<Register>;

    fn throughput(&self) -> Throughput;

    /// The plan that is built into it, whole or as a graph.
    fn plan(&self) -> Option<&Plan> {
        None
    }

    /// The options that a plan needs to run on it.
    fn plan_options(&self) -> PlanOptions {
        self.plan().map_or_else(PlanOptions::default, |plan| plan.options)
    }

    /// What it needs of a plan, now that it is made.
    fn runner(&self) -> Runner {
        Runner::spatial(None)
    }

    /// Whether it was made for this plan, or for any. The driver of such a core says which limit a plan is beyond.
    fn takes(&self, plan: &Plan) -> bool;

    /// The driver of an annealing core, for a plan that it was made to hold.
    fn driver<'a>(&self, plan: &'a Plan) -> Option<Box<dyn CoreDriver + 'a>>;

    /// What scoring takes, in a core that makes batches of runs unattended.
    fn batch_scoring(&self) -> Option<Scoring> {
        None
    }

    /// Whether so much is loaded into it that its serial link should take long frames.
    fn loads_long_frames(&self) -> bool {
        false
    }

    /// The speed of its serial link, unless the user names one.
    fn usual_baud(&self, board: &Board) -> u32 {
        USUAL_BAUD.min(board.fastest_baud.unwrap_or(USUAL_BAUD))
    }

    /// The clock that it can be expected to reach.
    fn usual_mhz(&self, board: &Board) -> f64;

    fn is_large_fabric(&self) -> bool {
        false
    }

    /// About what an annealing core takes of a board.
    fn logic(&self, _: &Board) -> Option<Logic> {
        None
    }

    /// Refuses what surely does not fit, which spares the user a long synthesis.
    fn might_fit(&self, board: &Board) -> Result<()>;

    /// Signals for the built-in simulator to add to a waveform. `scope` leads from the top to the core.
    fn derived(&self, scope: &str) -> Vec<Derived>;
}

/// What a build would report.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Logic {
    pub luts: u32,
    pub ffs: u32,
}

/// How much a core does in what time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Throughput {
    pub units: usize,
    pub replicas: u32,
    pub cycles_per_sweep: u64,
}

impl Throughput {
    pub fn probes_per_ns(self, clock_mhz: f64) -> f64 {
        self.units as f64 * f64::from(self.replicas) * clock_mhz / 1e3 / self.cycles_per_sweep as f64
    }
}

impl Core {
    /// The annealing core that the options ask for, made to hold a plan.
    pub fn new(plan: &Arc<Plan>, options: &HardwareOptions) -> Result<Self> {
        match options.core.unwrap_or_default() {
            CoreKind::Array => Array::new(plan, options).map(Self::Array),
            CoreKind::Spatial => Spatial::new(plan, options).map(Self::Spatial),
            _ if options.replicas.is_some() => Err(Error::input(
                "‹replicas› is for the spatial core and the array core; the others size themselves",
            )),
            CoreKind::Programmable => Programmable::new(plan, options).map(Self::Programmable),
            CoreKind::Trainer => Err(trainer_solves_nothing()),
        }
    }

    pub fn design(&self) -> &dyn CoreDesign {
        match self {
            Self::Spatial(core) => core,
            Self::Programmable(core) => core,
            Self::Trainer(core) => core,
            Self::Array(core) => core,
        }
    }

    /// The core alone, or behind a UART whose bits last so many cycles.
    pub fn netlist(&self, prefix: &str, cycles_per_bit: Option<f64>) -> Result<Netlist> {
        let core = self.design().block()?;
        match cycles_per_bit {
            Some(cycles) if self.design().loads_long_frames() => {
                netlist(&BoardTop::with_long_frames(core, cycles), prefix)
            }
            Some(cycles) => netlist(&BoardTop::new(core, cycles), prefix),
            None => netlist(&core, prefix),
        }
    }
}

/// The temperature in the units of the objective, from the signal that holds its inverse.
fn temperature(plan: &Plan, source: String) -> Derived {
    let (sigmoid, gap_step) = (plan.sigmoid(), plan.gap_step());
    finite_temperature(source, move |beta| sigmoid.temperature(Beta(beta)) * gap_step)
}

fn finite_temperature(source: String, temperature: impl Fn(u32) -> f64 + Send + 'static) -> Derived {
    // Viewers cannot scale an infinity, so the random start shows as zero.
    let convert = move |word| Some(temperature(word as u32)).filter(|it| it.is_finite()).unwrap_or(0.0);
    Derived { name: "temperature".into(), source, convert: Box::new(convert) }
}

/// A small problem for the test bench of a core that takes any, and the run options that ask for that core.
fn example(options: PlanOptions, run: &RunOptions, core: CoreKind) -> Result<(Annealer, RunOptions)> {
    const UNITS: usize = 12;
    let link = |unit: usize, reach: usize| (unit, (unit + reach) % UNITS, (unit * reach % 5) as f64 - 2.5);
    let links = (0..UNITS).flat_map(|unit| [link(unit, 1), link(unit, 4)]);
    let problem = Problem::quadratic(Vartype::Spin, &[1.0; UNITS], links, 0.0)?;
    let mut run = run.clone();
    run.hardware.core = Some(core);
    Ok((Annealer::new(problem, options)?, run))
}
