//! Lets the core make runs back to back and score them, wherever its scores give the objective exactly.

use super::Solving;
use super::tally::Batch;
use crate::annealer::Annealer;
use crate::error::{Error, OrBlame, Result};
use lehr_firmware_host::Driver;
use lehr_model::golden::Golden;
use lehr_model::problem::Problem;
use lehr_model::score::score;
use std::ops::Range;

/// Sums of multiples of this are exact, as long as their sizes add up to less than [`LARGEST_SUM`].
const GRAIN: f64 = 1.0 / 1024.0;
const LARGEST_SUM: f64 = (1u64 << 38) as f64;
/// The best run is made twice, so with fewer sets of replicas than this it is quicker to read every state.
const FEWEST_ROUNDS: u32 = 4;

/// The objective as a straight function of the score.
pub(super) struct Yardstick {
    at_zero: f64,
    step: f64,
}

impl Yardstick {
    /// There is one where no step from the file's numbers to the score, or to the objective, rounds.
    fn of(annealer: &Annealer) -> Option<Self> {
        let (model, plan) = (annealer.problem.model(), &annealer.plan);
        let (terms, offset) = match model {
            Problem::MaxCut(graph) => (&graph.edges, 0.0),
            Problem::Quadratic(model) => (&model.terms, model.offset),
            _ => return None,
        };
        let numbers = terms.iter().map(|term| term.weight).chain([offset]);
        let (network, scale) = (&plan.network, plan.quantisation.scale);
        let plain = numbers.clone().chain([2.0 * scale]).all(|number| number % GRAIN == 0.0)
            && numbers.map(f64::abs).sum::<f64>() < LARGEST_SUM;
        let (couplings, fields) = model.energy().into_terms();
        let pairs = (0..plan.units()).flat_map(|unit| network.links(unit).filter(move |link| link.0 > unit));
        let whole =
            pairs.map(|link| i64::from(link.1)).chain((0..plan.units()).map(|unit| network.field(unit)));
        let real = couplings.iter().map(|coupling| coupling.weight).chain(fields);
        if !plain || !real.eq(whole.map(|steps| steps as f64 * scale / 2.0)) {
            return None;
        }
        let step = -model.sense().sign() * scale;
        let all_off = annealer.decode(&vec![0; plan.units()]).1.objective?;
        Some(Self { at_zero: all_off - step * score(network, &vec![false; plan.units()]) as f64, step })
    }

    fn objective(&self, score: u32) -> f64 {
        self.at_zero + self.step * f64::from(score)
    }
}

impl Solving<'_> {
    /// How to read the core's scores, and the most runs in a batch, if this job gains by them.
    pub(super) fn scored_on_chip(&self, driver: &mut Driver) -> Result<Option<(Yardstick, u32)>> {
        if self.options.all_assignments
            || self.settles()
            || (self.job.runs.len() as u32).div_ceil(driver.replicas()) < FEWEST_ROUNDS
        {
            return Ok(None);
        }
        let limit = driver.batch_limit(&self.job.recipe).or_blame()?;
        Ok((limit > 0).then(|| Yardstick::of(self.annealer)).flatten().map(|yardstick| (yardstick, limit)))
    }

    /// Makes all the runs in batches of up to `limit`, and returns the cycles that they took.
    pub(super) fn in_batches(&self, driver: &mut Driver, yardstick: &Yardstick, limit: u32) -> Result<u64> {
        let (mut cycles, mut record) = (0, None);
        for runs in self.job.batches(limit).take_while(|runs| self.tally.wants(runs.start)) {
            let mut objectives = Vec::new();
            let outcome = self.listen(driver, runs.clone(), yardstick, &mut objectives);
            let (mut batch, mut best) = (Batch::default(), None);
            for (run, objective) in runs.zip(objectives) {
                let wanted = self.tally.list(&mut batch, run, self.job.recipe.sweeps(), objective);
                if wanted && self.annealer.problem.sense().prefers(Some(objective), record) {
                    (best, record) = (Some(run), Some(objective));
                }
            }
            if let Some(run) = best {
                // Ctrl-C may have ended the simulator, and whoever pressed it would not wait for one.
                let levels = if outcome.is_err() || self.tally.interrupted() {
                    Golden::finish(&self.annealer.plan, &self.job.recipe, run)
                } else {
                    self.repeat(driver, run, &mut cycles)?
                };
                if self.tally.show(&mut batch, &levels).objective != record {
                    return Err(Error::check(format!(
                        "the core gave run {run} a score that its state does not have"
                    )));
                }
            }
            self.tally.add(batch);
            cycles += outcome?;
        }
        Ok(cycles)
    }

    /// Gathers objectives for as long as more are wanted, and returns the cycles that the core was busy.
    fn listen(
        &self,
        driver: &mut Driver,
        runs: Range<u32>,
        yardstick: &Yardstick,
        objectives: &mut Vec<f64>,
    ) -> Result<u64> {
        let mut running = driver.begin_batch(&self.job.recipe, runs.clone()).or_blame()?;
        let mut reached = false;
        while !running.is_done() && !reached && self.tally.wants(runs.start + objectives.len() as u32) {
            for score in driver.collect(&mut running, driver.cycles_between_pauses()).or_blame()? {
                let objective = yardstick.objective(score);
                reached |= self.tally.reaches_target(Some(objective));
                objectives.push(objective);
                self.progress.advance(self.job.recipe.sweeps());
            }
        }
        if objectives.is_empty() {
            self.tally.add_unfinished(&driver.levels(0).or_blame()?);
        }
        driver.cycles().or_blame()
    }

    /// Makes a run again for its final state, which is cheaper than for the core to keep the best.
    fn repeat(&self, driver: &mut Driver, run: u32, cycles: &mut u64) -> Result<Vec<u32>> {
        driver.begin(&self.job.recipe, run).or_blame()?;
        driver.sweep(u64::MAX).or_blame()?;
        *cycles += driver.cycles().or_blame()?;
        driver.levels(0).or_blame()
    }
}
