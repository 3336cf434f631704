//! Samples a problem by the units of its plan, on any engine, where they stand for it exactly.

use super::options::{SampleOptions, extend_ladder};
use super::quantities::{self, Quantities};
use super::record::Record;
use super::sampler::Sampler;
use crate::error::{Error, OrError, Result};
use crate::options::{CoreKind, Engine, Job, Order, RunOptions};
use crate::problem::Annealer;
use crate::progress::{Progress, survives, watcher};
use lehr_engine::sample::ladder;
use lehr_engine::software::{DITHERED_BITS, Instructions};
use lehr_model::plan::{PlanOptions, UnitKind};
use lehr_problems::encodings::Problem;

/// What keeps the units of a plan from following the problem's own distribution, if anything does.
pub(super) fn distortion(annealer: &Annealer) -> Option<&'static str> {
    let model = annealer.problem.model();
    let is_binary = |variable| model.values_of(variable).ends() == [0, 1];
    match model {
        Problem::Colouring(_) | Problem::Tour(_) | Problem::Assignment(_) => {
            Some("variables with many values")
        }
        Problem::IndependentSet(_) => Some("constraints"),
        Problem::Formula(formula) if formula.penalty().is_some() => Some("hard clauses"),
        Problem::Constrained(it) if !it.model.constraints.is_empty() => Some("constraints"),
        Problem::Constrained(_) if !(0..model.variables()).all(is_binary) => {
            Some("variables that are not binary")
        }
        _ => (annealer.plan.units() > model.variables().max(1))
            .then_some("helper units for clauses or products"),
    }
}

/// Whether lehr chooses the precision, as it does in software unless the bits of a probability were given, or the
/// plan is that of the programmable core.
pub(super) fn chooses_precision(annealer: &Annealer, options: &SampleOptions) -> bool {
    let PlanOptions { unit, prob_bits, .. } = annealer.options;
    let is_own_plan = options.run.hardware.core != Some(CoreKind::Programmable) && !annealer.options.dense;
    options.run.engine == Engine::Software
        && is_own_plan
        && matches!(unit, UnitKind::Ensemble(_))
        && prob_bits.is_none()
}

/// The same problem with the widest probabilities, and weights that are fine enough for these temperatures.
///
/// None if Boltzmann units cannot be that precise: some weights are too far above the temperature, or the order is
/// random, in which nothing dithers the probabilities.
pub(super) fn refined(annealer: &Annealer, order: Order, temps: &[f64]) -> Result<Option<Annealer>> {
    let mut annealer = annealer.changed(|options| options.prob_bits = Some(DITHERED_BITS))?;
    let mut is_precise = order == Order::Fixed;
    if annealer.options.weight_bits.is_none() && !annealer.options.loadable {
        let mut plan = (*annealer.plan).clone();
        is_precise &= plan.reweigh_for_sampling(quantities::planned_energy(&annealer), temps);
        if plan.network != annealer.plan.network {
            plan.reorder();
        }
        annealer.plan = plan.into();
    }
    Ok((is_precise || annealer.options.unit != UnitKind::BOLTZMANN).then_some(annealer))
}

/// Samples at these temperatures, to which tempering may add hotter ones. Also returns the mean of each variable.
pub(super) fn draw(
    annealer: &Annealer,
    options: &SampleOptions,
    (run, job): (&RunOptions, &Job),
    temps: &mut Vec<f64>,
    dithered: bool,
    progress: &dyn Progress,
) -> Result<(Record, Vec<f64>)> {
    let instructions = Instructions::chosen().map_err(Error::input)?;
    if options.tempering && temps.len() == 1 {
        progress.begin("choosing temperatures", None);
        let clamps = &job.recipe.clamps;
        let most = options.most_temps();
        let private = annealer.plan.options.dense.then(|| annealer.plan.with_private_noise());
        let chosen = ladder(
            private.as_ref().unwrap_or(&annealer.plan),
            instructions,
            clamps,
            temps[0],
            most,
            &mut watcher(progress),
        );
        extend_ladder(temps, chosen.or_error()?.into_iter().flatten().skip(1));
    }
    let real = quantities::real_energy(annealer);
    let quantities = Quantities::new(annealer, instructions, real.as_ref(), job);
    let sampler = Sampler::new(&quantities, options, job, temps, progress);
    let outcome = match run.engine {
        Engine::Software => sampler.in_software(run.threads, dithered),
        _ => sampler.in_hardware(run),
    };
    let record = sampler.finish();
    outcome.or_else(|error| if survives(progress, &error, record.made > 0) { Ok(()) } else { Err(error) })?;
    let mean = record.mean(quantities.value());
    Ok((record, mean))
}
