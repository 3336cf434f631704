//! What each kind of core has to supply.

use crate::design::limits::TargetLimits;
use crate::error::{Error, Result};
use crate::options::{BoardLink, HardwareOptions};
use lehr_constraints::Board;
use lehr_firmware_host::cores::{CoreDriver, STEP_CYCLES, Scoring};
use lehr_firmware_host::{Busy, DriverError, Identity};
use lehr_hdl::control::AnyCore;
use lehr_hdl::cores::programmable::Shape;
use lehr_model::plan::{Plan, PlanOptions};
use lehr_model::registers::Register;
use lehr_model::sigmoid::Beta;
use lehr_sim::Derived;
use std::sync::Arc;

pub(crate) type DriverResult<T> = std::result::Result<T, DriverError>;

/// A kind of annealing core, before any is made or after one is found on a bus.
pub(crate) struct Definition {
    /// What the LAYOUT register of such a core may read as.
    pub layouts: &'static [u32],
    /// Whether it is made for a board and loaded with any problem that fits.
    pub takes_any_problem: bool,
    /// The limits of the core that these options would make.
    pub limits_when_new: fn(&HardwareOptions) -> TargetLimits,
    /// The limits of the core on a board.
    pub limits_on_board: fn(&Identity, &BoardLink) -> DriverResult<TargetLimits>,
    /// The sizes of the core on a board, if it takes any problem.
    pub sizes: fn(&Identity) -> Option<Sizes>,
    /// Whether the core of a board holds the weights of a plan with private noise: its default one, or one
    /// that is built for so many units.
    pub holds: fn(&Arc<Plan>, &Board, Option<usize>) -> bool,
    /// The driver of the core on a bus.
    pub open: for<'a> fn(&'a Plan, &Identity) -> DriverResult<Box<dyn CoreDriver + 'a>>,
}

/// The most that a core holds.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub units: usize,
    pub links: usize,
    pub replicas: usize,
}

/// Why a core could not be made for a plan.
pub(crate) enum SizingError {
    /// The limit that the plan is beyond, in a sentence. The registry adds which cores would hold it.
    TooLarge(String),
    Other(Error),
}

impl From<Error> for SizingError {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// One core: its circuit, its driver, and the facts of its data sheet. Its top module is called `core`, after the prefix.
pub(crate) trait CoreDesign {
    fn block(&self) -> Result<AnyCore>;

    /// Its sizes, if it takes a matrix as it is. Only such a core has a stream wrapper, and a C driver for any problem.
    fn matrix(&self) -> Option<Shape> {
        None
    }

    /// Its registers, in the order of their addresses.
    fn registers(&self) -> Vec<Register>;

    fn throughput(&self) -> Throughput;

    /// The plan that is built into it, whole or as a graph.
    fn plan(&self) -> Option<&Plan> {
        None
    }

    /// The options that it was written with.
    fn plan_options(&self) -> PlanOptions {
        PlanOptions::default()
    }

    /// What it needs of a plan, now that it is written. None for a core that anneals no problems.
    fn limits(&self) -> Option<TargetLimits> {
        None
    }

    /// The driver of an annealing core, for a plan that it was made to hold.
    fn driver<'a>(&self, _: &'a Plan) -> Option<Box<dyn CoreDriver + 'a>> {
        None
    }

    /// Makes a core that takes any problem forget the one that it was made with.
    fn forget_problem(&mut self, _: &HardwareOptions) {}

    /// Rows of its data sheet beside those that every core has: a property and its value.
    fn facts(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// What scoring takes, in a core that makes batches of runs unattended.
    fn batch_scoring(&self) -> Option<Scoring> {
        None
    }

    /// Whether so much is loaded into it that its serial link should take long frames, and be as fast as it can.
    fn loads_long_frames(&self) -> bool {
        false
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

/// The LUTs and flip-flops that a build would report.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Logic {
    pub luts: u32,
    pub ffs: u32,
}

impl Logic {
    /// Refuses an estimate that is surely beyond a board. It may be a tenth too high.
    pub fn might_fit(self, board: &Board) -> Result<()> {
        let needs = [("LUTs", self.luts, board.luts), ("flip-flops", self.ffs, board.flip_flops)];
        match needs.into_iter().find(|&(_, needed, there)| needed - needed / 10 > there) {
            None => Ok(()),
            Some((things, needed, there)) => Err(Error::check(format!(
                "the design does not fit: it needs about {needed} {things} and the {} has {there}",
                board.name
            ))),
        }
    }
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

/// A data sheet's row on the time of a run, from what a driver waits for.
pub(super) fn latency_of_a_run(seeding: Busy, sweep_cycles: u64) -> (&'static str, String) {
    let most = seeding.most + STEP_CYCLES;
    let formula = format!(
        "from {sweep_cycles} * (S + 1) up to {sweep_cycles} * (S + 1) + {STEP_CYCLES} * K + {most}, for seeding, the \
         random start and S sweeps in K steps; CYCLES_LOW has the exact count"
    );
    ("clock cycles a run", formula)
}

/// The temperature in the units of the objective, from the signal that holds its inverse.
pub(super) fn temperature(plan: &Plan, source: String) -> Derived {
    let sigmoid = plan.sigmoid();
    let gap_step = plan.gap_step();
    finite_temperature(source, move |beta| sigmoid.temperature(Beta(beta)) * gap_step)
}

pub(super) fn finite_temperature(
    source: String,
    temperature: impl Fn(u32) -> f64 + Send + 'static,
) -> Derived {
    // Viewers cannot scale an infinity, so the random start shows as zero.
    let convert = move |word| Some(temperature(word as u32)).filter(|it| it.is_finite()).unwrap_or(0.0);
    Derived { name: "temperature".into(), source, convert: Box::new(convert) }
}
