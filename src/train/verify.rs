//! Runs the trainer core and the golden trainer in step.

use super::Trainer;
use crate::connect::SimTarget;
use crate::design::Core;
use crate::error::{Error, OrError, Result};
use crate::options::job;
use crate::progress::Progress;
use crate::verify::{Verdict, VerifyOptions};
use lehr_firmware_host::Bus;
use lehr_firmware_host::cores::trainer::TrainerDriver;
use lehr_learning::golden::GoldenTrainer;
use lehr_learning::layout::{Layout, Role};
use lehr_learning::learner::Learner;
use lehr_learning::plan::{Rules, TrainingPlan, real_energy};
use lehr_learning::schedule::{self, Step};
use serde::Serialize;
use std::ops::Range;
use std::time::Instant;

/// The outcome of [`Trainer::verify`]. It serialises as `lehr verify --core trainer --json` prints it.
///
/// The state that is compared is every weight and threshold, the energy and the count of presentations. The
/// objective is the final energy.
pub type TrainerVerdict = Verdict<TrainerMismatch>;

/// A number that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrainerMismatch {
    /// The number of the run.
    pub run: u32,
    /// From 1; sweep 0 is the random start.
    pub sweep: u64,
    /// The hidden unit, from 0, or their number for the output and for the whole net.
    pub unit: usize,
    /// Which number, in words.
    pub what: String,
    /// Its value in the golden model.
    pub expected: f64,
    /// Its value in hardware.
    pub actual: f64,
}

impl Trainer {
    /// Compares the whole net and its energy after every sweep, and goes on past an energy of zero.
    /// Then repeats the first run at full speed, stopping there as training does.
    ///
    /// A circuit that differs or breaks down is no error: the verdict says so.
    pub fn verify(&self, options: &VerifyOptions, progress: &dyn Progress) -> Result<TrainerVerdict> {
        let trainer = self.with_engels_net()?;
        let plan = trainer.plan.for_core()?;
        let run = &options.runs;
        let steps = trainer.steps_of(run)?;
        let runs = job::run_numbers(run.first_run, run.runs.max(1))?;
        let target = target(plan, options)?;
        let seed = job::seed(run.seed);
        TrainerVerdict::of_circuit(
            || Ok(target.clone()),
            options,
            seed,
            progress,
            |bus, verdict, progress| {
                let began = Instant::now();
                let found = compare(bus, plan, &steps, runs.clone(), verdict, progress);
                verdict.seconds = began.elapsed().as_secs_f64();
                found
            },
        )
    }
}

fn target(plan: &TrainingPlan, options: &VerifyOptions) -> Result<SimTarget> {
    let Some(dir) = &options.verilog else {
        return Ok(SimTarget::new(Core::trainer(plan, &options.runs.hardware)?, options.uart));
    };
    let target = SimTarget::written_in(dir, options.runs.engine, options.uart)?;
    match &target.core {
        Core::Trainer(core) if core.shape.holds(plan) => Ok(target),
        _ => Err(Error::at(dir)("this Verilog was written for other data or other options")),
    }
}

fn compare(
    bus: &mut dyn Bus,
    plan: &TrainingPlan,
    steps: &[Step],
    runs: Range<u32>,
    verdict: &mut TrainerVerdict,
    progress: &dyn Progress,
) -> Result<Option<TrainerMismatch>> {
    let endless = TrainingPlan { rules: Rules { stop_at_zero: false, ..plan.rules }, ..plan.clone() };
    let sweeps = schedule::sweeps(&steps[1..]);
    let mut driver = TrainerDriver::open(bus, &endless).map_err(|error| verdict.engine.to_error(error))?;
    progress.begin("comparing", Some(sweeps * runs.len() as u64));
    for run in runs.clone() {
        let mut golden = GoldenTrainer::new(&endless, verdict.seed, run);
        driver.begin(verdict.seed, run).or_error()?;
        let singles =
            steps.iter().flat_map(|&step| (0..step.sweeps).map(move |_| Step { sweeps: 1, ..step }));
        for (sweep, step) in (0..).zip(singles) {
            verdict.sweeps_compared += sweep.min(1);
            progress.advance(sweep.min(1));
            if let found @ Some(_) =
                difference(&mut golden, &mut driver, &[step], &plan.layout, (run, sweep))?
            {
                return Ok(found);
            }
        }
        verdict.cycles += driver.cycles().or_error()?;
        let Ok(end) = golden.follow(&[]);
        verdict.objective = verdict.objective.into_iter().chain([real_energy(end.energy)]).reduce(f64::min);
    }
    // A pause lets every pipeline drain, and so hides a hazard between one sweep and the next.
    progress.begin("repeating a run at full speed", None);
    let mut driver = TrainerDriver::open(bus, plan).or_error()?;
    driver.begin(verdict.seed, runs.start).or_error()?;
    difference(
        &mut GoldenTrainer::new(plan, verdict.seed, runs.start),
        &mut driver,
        steps,
        &plan.layout,
        (runs.start, sweeps),
    )
}

/// Takes both through some steps, and finds the first number that then differs.
fn difference(
    golden: &mut GoldenTrainer,
    driver: &mut TrainerDriver,
    steps: &[Step],
    layout: &Layout,
    (run, sweep): (u32, u64),
) -> Result<Option<TrainerMismatch>> {
    let Ok(status) = golden.follow(steps);
    let Ok(values) = golden.values();
    let found_status = driver.follow(steps).or_error()?;
    let found_values = driver.values().or_error()?;
    let value = (0..values.len()).find(|&index| values[index] != found_values[index]).map(|index| {
        let unit = index / layout.row();
        let place = index % layout.row();
        let what = match layout.role(unit, place) {
            Role::InputWeight => format!("the weight from input {place} to hidden unit {unit}"),
            Role::Threshold => format!("the threshold of hidden unit {unit}"),
            Role::OutputWeight => format!("the weight from hidden unit {unit} to the output"),
            Role::OutputThreshold => "the threshold of the output".into(),
        };
        (unit, what, [values[index], found_values[index]].map(f64::from))
    });
    let totals = [
        ("the energy", [status.energy, found_status.energy].map(real_energy)),
        ("the count of presentations", [status.presentations as f64, found_status.presentations as f64]),
    ];
    let total = totals.into_iter().find(|(_, [expected, actual])| expected != actual);
    let first = value.or(total.map(|(what, numbers)| (layout.hidden, what.into(), numbers)));
    Ok(first.map(|(unit, what, [expected, actual])| TrainerMismatch {
        run,
        sweep,
        unit,
        what,
        expected,
        actual,
    }))
}
