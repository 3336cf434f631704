//! The answer when no run had time to end.

use crate::connect;
use crate::error::{OrError, Result};
use crate::options::Job;
use crate::problem::{Annealer, Score};
use crate::progress::Progress;
use lehr_engine::anneal::anneal;
use lehr_engine::{GoldenReplicas, Replicas};
use lehr_model::recipe::Recipe;
use lehr_model::schedule;
use std::time::{Duration, Instant};

/// The quench begins no sweep after this time, since the time limit has passed already.
const LONGEST: Duration = Duration::from_millis(20);

/// Quenches the levels at which a run was cut short, or else the start of the job's first run.
pub(super) fn best_so_far(
    annealer: &Annealer,
    job: &Job,
    levels: Option<Vec<u32>>,
    progress: &dyn Progress,
) -> Result<(Vec<i32>, Score)> {
    progress.note("no run had time to end; this is the best state so far, quenched");
    let plan = &annealer.plan;
    // The levels of a run with rows are already the best that it saw.
    if let Some(levels) = levels.as_ref().filter(|_| plan.has_rows()) {
        return Ok(annealer.decode(levels));
    }
    let starts = levels.map_or_else(|| job.recipe.starts.clone(), |levels| vec![levels]);
    let quench = Recipe {
        starts,
        clamps: job.recipe.clamps.clone(),
        steered: job.recipe.steered,
        ..Recipe::new(job.recipe.seed, schedule::quench(plan))
    };
    let software = plan.has_rows().then(|| connect::software(annealer)).transpose()?;
    let mut replicas: Box<dyn Replicas> = match &software {
        Some(software) => software.replicas(&quench),
        None => Box::new(GoldenReplicas::new(plan)),
    };
    let began = Instant::now();
    let run = job.runs.start;
    anneal(&mut *replicas, &quench, run..run + 1, &mut |_| began.elapsed() < LONGEST).or_error()?;
    Ok(annealer.decode(&replicas.levels(0).or_error()?))
}
