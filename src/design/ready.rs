//! A core that is ready to be written, with the runs of its test bench and its C driver.

use super::cores::{self, Core};
use super::ip::CDriver;
use super::limits::Planned;
use crate::error::{Error, Result};
use crate::options::{CoreKind, HardwareOptions, Job, RunOptions};
use crate::problem::{Annealer, Problem, Vartype};
use lehr_firmware_host::Script;
use lehr_model::plan::{Plan, PlanOptions};
use lehr_model::recipe::Recipe;
use std::sync::Arc;

/// A core that is ready to be written as Verilog or built, with the run that its test bench makes.
#[derive(Clone, Debug)]
pub struct Design {
    pub(crate) core: Core,
    pub(crate) script: Script,
    /// The run of the test bench. None for the trainer core.
    pub(super) bench_run: Option<(Arc<Plan>, Recipe)>,
    /// None for the trainer core.
    pub(super) c_driver: Option<CDriver>,
    /// What the core cost the plan, which the user is told when it is written.
    pub(super) note: Option<String>,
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
        let Planned { annealer, note } = plan_for_new_core(self, &run.hardware)?;
        // Options that are wrong count for more than a problem that is too large.
        Job::new(&annealer, run)?;
        let core = Core::new(&annealer.plan, &run.hardware)?;
        Ok(Design { note, ..with_scripts(&annealer, core, run, driver_sweeps)? })
    }
}

impl Design {
    pub(crate) fn new(core: Core, script: Script) -> Self {
        Self { core, script, bench_run: None, c_driver: None, note: None }
    }

    /// A core that [takes any problem](CoreKind::takes_any_problem), with none in mind. Its test bench loads a small
    /// one, planned with `options`, and makes the first run of `run`, whose hardware options name the board.
    pub fn for_any_problem(core: CoreKind, options: PlanOptions, run: &RunOptions) -> Result<Self> {
        if !core.takes_any_problem() {
            return Err(Error::input(format!("the {} core is made for one problem", core.name())));
        }
        let mut run = run.clone();
        run.hardware.core = Some(core);
        let problem = small_problem(run.hardware.units)?;
        let annealer = plan_for_new_core(&Annealer::new(problem, options)?, &run.hardware)?.annealer;
        let mut core = Core::new(&annealer.plan, &run.hardware)?;
        core.design_mut().forget_problem(&run.hardware);
        with_scripts(&annealer, core, &run, run.sweeps)
    }

    /// [`Self::for_any_problem`] for the programmable core. Of `options`, only the weight bits are built in.
    pub fn programmable(options: PlanOptions, run: &RunOptions) -> Result<Self> {
        Self::for_any_problem(CoreKind::Programmable, options, run)
    }

    /// [`Self::for_any_problem`] for the array core. With no board it holds about 2,000 units.
    pub fn array(options: PlanOptions, run: &RunOptions) -> Result<Self> {
        Self::for_any_problem(CoreKind::Array, options, run)
    }
}

/// A problem as the core that the options would make can take it.
pub(crate) fn plan_for_new_core(annealer: &Annealer, options: &HardwareOptions) -> Result<Planned> {
    (cores::definition(options.core.unwrap_or_default())?.limits_when_new)(options).plan(annealer)
}

fn with_scripts(annealer: &Annealer, core: Core, run: &RunOptions, driver_sweeps: u32) -> Result<Design> {
    let bench_job = Job::new(annealer, run)?;
    let driver_job = Job::new(annealer, &RunOptions { sweeps: driver_sweeps, ..run.clone() })?;
    // A driver skips what it has written before, so each script needs a new one.
    let new_driver = || core.design().driver(&annealer.plan).expect("the core anneals");
    let script = new_driver().script(&bench_job.recipe, bench_job.runs.start);
    let mut driver = new_driver();
    let batch = driver.batch_script(&driver_job.recipe, driver_job.runs.start);
    let bench_run = Some((annealer.plan.clone(), bench_job.recipe));
    Ok(Design { bench_run, c_driver: Some(CDriver::of(&*driver, batch)), ..Design::new(core, script) })
}

/// A ring with chords, for the test bench of a core that takes any problem of up to so many units.
fn small_problem(most_units: Option<usize>) -> Result<Problem> {
    let units = if most_units.is_some_and(|most| most < 12) { 7 } else { 12 };
    let link = |unit: usize, reach: usize| (unit, (unit + reach) % units, (unit * reach % 5) as f64 - 2.5);
    let links = (0..units).flat_map(|unit| [link(unit, 1), link(unit, 4)]);
    Problem::quadratic(Vartype::Spin, &vec![1.0; units], links, 0.0)
}
