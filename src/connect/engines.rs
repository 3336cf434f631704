//! From an annealer as it was asked for to the engine that runs it.

use super::connection::{Connection, open_link};
use super::target::SimTarget;
use crate::design::{Core, Planned, TargetLimits, cores, plan_for_new_core};
use crate::error::{Error, OrError, Result};
use crate::options::{BoardLink, CoreKind, Engine, Job, RunOptions};
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_engine::software::{Instructions, Software};
use lehr_firmware_host::cores::CoreDriver;
use lehr_firmware_host::{Bus, Driver, DriverError, Identity};
use lehr_model::plan::Plan;

/// Plans a problem for the engine of `options`. `software` is what the software engine needs for this work.
///
/// A board is asked what it holds, and the options that come back keep its link open.
pub(crate) fn plan_for_engine(
    annealer: &Annealer,
    options: &RunOptions,
    software: TargetLimits,
    progress: &dyn Progress,
) -> Result<(Annealer, RunOptions)> {
    let mut options = options.clone();
    let hardware = &mut options.hardware;
    hardware.validate(options.engine)?;
    let planned = match options.engine {
        // Every other core has the bits of a plan that the options of software can name.
        Engine::Software if hardware.core != Some(CoreKind::Programmable) => software.plan(annealer),
        Engine::Board => {
            let link = open_link(hardware, progress)?;
            let limits = limits_of_board(&link)?;
            hardware.link = Some(link);
            hardware.port = None;
            hardware.baud = None;
            limits.plan(annealer)
        }
        _ => plan_for_new_core(annealer, hardware),
    };
    Ok((noted(planned?, progress), options))
}

pub(super) fn limits_of_board(link: &BoardLink) -> Result<TargetLimits> {
    let identity = Identity::read(&mut *link.take_turn()?);
    let limits =
        identity.and_then(|identity| (cores::identify(&identity)?.1.limits_on_board)(&identity, link));
    limits.map_err(|error| Engine::Board.to_error(error))
}

/// Tells the user what a target cost the plan.
pub(crate) fn noted(planned: Planned, progress: &dyn Progress) -> Annealer {
    planned.note.iter().for_each(|note| progress.note(note));
    planned.annealer
}

/// The driver of the core whose registers read so, if that can take the plan and the job's method.
///
/// A manifest vouches for the plan of a core `in_folder`, whose fingerprint may be that of another release.
pub(super) fn core_driver<'a>(
    plan: &'a Plan,
    identity: &Identity,
    engine: Engine,
    job: &Job,
    in_folder: bool,
) -> Result<Box<dyn CoreDriver + 'a>> {
    let open = || {
        let core = (cores::identify(identity)?.1.open)(plan, identity)?;
        if !in_folder {
            core.check_built_in(identity)?;
        }
        Ok(core)
    };
    let core = open().map_err(|error| match error {
        DriverError::TooLarge(limit) => cores::too_large(&limit, plan),
        error => engine.to_error(error),
    })?;
    if job.method.definition().rounds.is_some() {
        core.check_generations(&job.recipe).map_err(Error::input)?;
    }
    Ok(core)
}

/// The driver of whatever core is on the bus, with a plan in it.
pub(crate) fn driver<'a>(
    plan: &'a Plan,
    bus: &'a mut dyn Bus,
    engine: Engine,
    job: &Job,
    in_folder: bool,
) -> Result<Driver<'a>> {
    let identity = Identity::read(bus).map_err(|error| engine.to_error(error))?;
    let core = core_driver(plan, &identity, engine, job, in_folder)?;
    Driver::open(bus, &identity, core).or_error()
}

/// Opens the circuit that the options ask for, lends its driver to `work`, and closes it.
pub(crate) fn with_driver<T>(
    annealer: &Annealer,
    options: &RunOptions,
    job: &Job,
    progress: &dyn Progress,
    work: impl FnOnce(&mut Driver) -> Result<T>,
) -> Result<T> {
    let target = || Ok(SimTarget::new(Core::new(&annealer.plan, &options.hardware)?, false));
    let mut connection = Connection::open(target, options.engine, &options.hardware, progress)?;
    let outcome = work(&mut driver(&annealer.plan, connection.bus(), options.engine, job, false)?)?;
    connection.finish().map(|()| outcome)
}

/// The software engine, with the vector instructions that the user allows.
pub(crate) fn software(annealer: &Annealer) -> Result<Software<'_>> {
    Ok(Software::new(&annealer.plan, Instructions::chosen().map_err(Error::input)?))
}
