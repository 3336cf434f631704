//! Runs hardware and the golden model in step.

mod self_test;
mod stream;
mod verdict;

pub use self_test::SelfTest;
pub use verdict::{Verdict, VerifyOptions};

use crate::connect::{self, SimTarget};
use crate::design::ip::BusKind;
use crate::design::{Core, TargetLimits};
use crate::error::{Error, OrError, Result};
use crate::options::{Job, RunOptions};
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_engine::Replicas;
use lehr_engine::verify::{Comparison, Mismatch};
use lehr_firmware_host::Spent;

impl Annealer {
    /// Compares all states after every sweep and generation, and then repeats the first run without pauses and scores it.
    ///
    /// A circuit that differs or breaks down is no error: the verdict says so.
    pub fn verify(&self, options: &VerifyOptions, progress: &dyn Progress) -> Result<Verdict> {
        let Some(dir) = &options.verilog else {
            let (annealer, runs) =
                connect::plan_for_engine(self, &options.runs, TargetLimits::sampling(), progress)?;
            return verify_as_planned(&annealer, &VerifyOptions { runs, ..options.clone() }, None, progress);
        };
        let written = SimTarget::written_in(dir, options.runs.engine, options.uart)?;
        let limits = written.core.design().limits();
        let limits =
            limits.ok_or_else(|| Error::at(dir)("this Verilog trains nets, and solves no problems"))?;
        let annealer = connect::noted(limits.plan(self)?, progress);
        match written.bus {
            Some(BusKind::AxiStream) => stream::verify(&annealer, options, &written, progress),
            _ => verify_as_planned(&annealer, options, Some(written), progress),
        }
    }
}

/// `written` is the core of a folder. Without one, the engine's own core is checked.
fn verify_as_planned(
    annealer: &Annealer,
    options: &VerifyOptions,
    written: Option<SimTarget>,
    progress: &dyn Progress,
) -> Result<Verdict> {
    let RunOptions { engine, ref hardware, .. } = options.runs;
    let job = Job::new(annealer, &options.runs)?;
    let in_folder = written.is_some();
    let target = || {
        written
            .clone()
            .map_or_else(|| Ok(SimTarget::new(Core::new(&annealer.plan, hardware)?, options.uart)), Ok)
    };
    Verdict::of_circuit(target, options, job.recipe.seed, progress, |bus, verdict, progress| {
        let mut driver = connect::driver(&annealer.plan, bus, engine, &job, in_folder)?;
        let found = compare(annealer, &mut driver, &job, verdict, progress);
        let Spent { load, anneal, read_back } = driver.spent;
        verdict.seconds = (load + anneal + read_back).as_secs_f64();
        found.or_error()
    })
}

fn compare(
    annealer: &Annealer,
    tested: &mut dyn Replicas,
    job: &Job,
    verdict: &mut Verdict,
    progress: &dyn Progress,
) -> lehr_engine::Result<Option<Mismatch>> {
    let recipe = &job.recipe;
    let mut left = job.runs.clone();
    progress.begin("comparing", Some(job.sweeps()));
    while !left.is_empty() {
        let runs = tested.next_batch(recipe, left.clone());
        left.start = runs.end;
        let mut comparison = Comparison::begin(&annealer.plan, tested, recipe, runs.clone())?;
        // The random start comes first, and is not counted.
        for sweeps in (0..=recipe.sweeps()).map(|sweep| sweep.min(1)) {
            let found = comparison.after(sweeps)?;
            verdict.sweeps_compared += sweeps * runs.len() as u64;
            progress.advance(sweeps * runs.len() as u64);
            if found.is_some() {
                return Ok(found);
            }
        }
        for _ in 0..recipe.rounds {
            let found = comparison.after_generations(1)?;
            verdict.sweeps_compared += recipe.round_sweeps() * runs.len() as u64;
            progress.advance(recipe.round_sweeps() * runs.len() as u64);
            if found.is_some() {
                return Ok(found);
            }
        }
        verdict.cycles += comparison.cycles()?;
        for replica in 0..runs.len() as u32 {
            let objective = annealer.decode(&comparison.golden.levels(replica)?).1.objective;
            if annealer.problem.sense().prefers(objective, verdict.objective) {
                verdict.objective = objective;
            }
        }
    }
    // A pause lets every pipeline drain, and so hides a hazard between one sweep and the next.
    progress.begin("repeating a run at full speed", None);
    let runs = tested.next_batch(recipe, job.runs.clone());
    let mut comparison = Comparison::begin(&annealer.plan, tested, recipe, runs)?;
    let mut found = comparison.after(u64::MAX)?;
    if found.is_none() && recipe.rounds > 0 {
        found = comparison.after_generations(recipe.rounds)?;
    }
    found.map_or_else(|| comparison.check_scores().map(|()| None), |found| Ok(Some(found)))
}
