//! What to sample.

use crate::error::{Error, Result};
use crate::options::{RunOptions, Schedule};
use crate::output::MOST_VALUES;
use lehr_engine::sample::Sampling;
use lehr_problems::words::rounded;

const MOST_ROWS: u64 = 10_000_000;
/// The most chains at all temperatures together. Each takes memory for a few running sums.
const MOST_CHAINS: u64 = 1_000_000;
/// A core holds a round of tempering as one schedule.
pub(super) const MOST_TEMPS: usize = 255;
/// A chosen temperature is rounded to so many digits, so that it can be typed again.
const LADDER_DIGITS: usize = 5;

/// What to draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SampleOptions {
    /// The temperature, in the units of the objective.
    pub temp: f64,
    /// Several temperatures in any order, in place of `temp`.
    pub temps: Vec<f64>,
    /// How many to draw from each chain.
    pub samples: u32,
    /// The independent chains at each temperature. They are the runs from `run.first_run` on.
    pub chains: u32,
    /// The sweeps that are left out at the start.
    pub burn_in: u32,
    /// The sweeps from one sample to the next.
    pub thin: u32,
    /// Neighbouring temperatures swap states. Given one temperature, lehr chooses the others above it.
    pub tempering: bool,
    /// Keeps the statistics and no rows, so that memory does not grow with `samples`.
    pub summary_only: bool,
    /// How the chains run. Sampling reads the engine, threads, seed, first run, order, starts and clamps.
    pub run: RunOptions,
    /// The consecutive runs that share their noise in the plan that is sampled, or 1.
    pub(super) group_runs: u32,
}

impl SampleOptions {
    /// So many samples of one chain at a temperature, five sweeps apart, after a thousand sweeps.
    pub fn new(temp: f64, samples: u32) -> Self {
        Self {
            temp,
            temps: Vec::new(),
            samples,
            chains: 1,
            burn_in: 1000,
            thin: 5,
            tempering: false,
            summary_only: false,
            run: RunOptions::default(),
            group_runs: 1,
        }
    }

    pub(super) fn sampling(&self) -> Sampling {
        Sampling { burn_in: self.burn_in.into(), thin: self.thin.into(), samples: self.samples }
    }

    /// The place of the first chain in its group of runs, and the groups that the chains are in.
    pub(super) fn groups(&self) -> (u32, u32) {
        let first_place = self.run.first_run % self.group_runs;
        (first_place, (first_place + self.chains).div_ceil(self.group_runs))
    }

    /// The most temperatures that so many chains allow.
    pub(super) fn most_temps(&self) -> usize {
        MOST_TEMPS.min((MOST_CHAINS / u64::from(self.chains.max(1))) as usize)
    }

    /// The temperatures that were given, checked, from the coldest up.
    pub(super) fn sorted_temps(&self) -> Result<Vec<f64>> {
        let mut temps = if self.temps.is_empty() { vec![self.temp] } else { self.temps.clone() };
        if let Some(bad) = temps.iter().find(|temp| !(temp.is_finite() && **temp >= 0.0)) {
            return Err(Error::input(format!("a temperature is a finite number, 0 or more, not {bad}")));
        }
        temps.iter_mut().for_each(|temp| *temp = temp.abs());
        temps.sort_by(f64::total_cmp);
        if let Some(pair) = temps.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::input(format!("‹temps› lists {} twice; ‹chains› makes more chains", pair[0])));
        }
        if self.tempering && temps[0] == 0.0 {
            return Err(Error::input("‹tempering› needs temperatures above 0"));
        }
        let count = temps.len().max(1 + usize::from(self.tempering));
        if count > MOST_TEMPS {
            return Err(Error::input(format!("‹temps› takes up to {MOST_TEMPS} temperatures, not {count}")));
        }
        if count > self.most_temps() {
            return Err(Error::input(format!(
                "sampling takes up to {MOST_CHAINS} chains in all, not {count} times {}",
                self.chains
            )));
        }
        Ok(temps)
    }

    /// The runs that make the chains of one temperature.
    pub(super) fn runs_at(&self, temp: f64, variables: usize) -> Result<RunOptions> {
        let rows = u64::from(self.samples) * u64::from(self.chains);
        let most = MOST_ROWS.min(MOST_VALUES / variables.max(1) as u64);
        if self.samples == 0 {
            return Err(Error::input("‹samples› is at least 1"));
        }
        if rows > most && !self.summary_only {
            return Err(Error::input(format!(
                "this problem takes 1 to {most} samples, not {rows}; ‹summary_only› keeps no rows, and takes more"
            )));
        }
        if self.thin == 0 {
            return Err(Error::input("‹thin› is at least 1, which keeps every sweep"));
        }
        crate::options::job::run_numbers(self.run.first_run, self.chains)?;
        let sweeps = u32::try_from(self.sampling().sweeps());
        Ok(RunOptions {
            sweeps: sweeps.map_err(|_| Error::input(format!("a run has up to {} sweeps", u32::MAX)))?,
            temp: Some([temp; 2]),
            runs: self.chains,
            method: None,
            schedule: Schedule::Geometric,
            ..self.run.clone()
        })
    }
}

/// Adds the temperatures that were chosen for tempering, from the coldest up.
pub(super) fn extend_ladder(temps: &mut Vec<f64>, above: impl IntoIterator<Item = f64>) {
    temps.extend(above.into_iter().filter_map(|temp| rounded(temp, LADDER_DIGITS).parse::<f64>().ok()));
    temps.dedup_by(|next, kept| next <= kept);
}
