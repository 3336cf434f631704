//! What can be chosen, and its defaults.

use crate::options::{Engine, HardwareOptions};
use lehr_learning::schedule::{Cooling, Step};
use serde::Serialize;
use std::path::PathBuf;

/// The net, its energy and its cooling. Whatever is left out is chosen from the data.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TrainerOptions {
    /// What training lowers: by default whichever suits the table. Two classes get errors for a task, with `hidden`
    /// units or a `tie_penalty`, on the trainer core and under the mean field.
    pub energy: Option<TrainingEnergy>,
    /// By how much the sum of a pattern's own class should lead the others.
    pub margin: Option<u32>,
    /// The hidden units, which may be none.
    pub hidden: Option<usize>,
    /// The lowest and the highest weight; -1 and 1 when left out.
    pub weights: Option<[i32; 2]>,
    /// The lowest and the highest threshold.
    pub thresholds: Option<[i32; 2]>,
    /// The energy of each unit and pattern whose sum equals the threshold. A wrong answer costs 4.
    pub tie_penalty: Option<f64>,
    /// The energy of each weight that is not zero.
    pub weight_cost: Option<f64>,
    /// The most weights that one move changes; 1 when left out.
    pub move_size: Option<u32>,
    /// What each step multiplies the temperature by.
    pub cooling: Option<f64>,
    /// The sweeps at each temperature.
    pub sweeps_per_step: Option<u32>,
}

/// What each pattern adds to the energy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TrainingEnergy {
    /// 4 if its answer is wrong, as in Engel's paper.
    Errors,
    /// The amount by which its own class's sum fails to lead all others by the margin.
    Margin,
}

/// A way to search for weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TrainingMethod {
    /// Metropolis moves at a falling temperature.
    #[default]
    Anneal,
    /// Moves that never raise the energy, from one random start after another.
    Greedy,
    /// Each weight's thermal mean, in software alone.
    MeanField,
}

/// How to train.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainOptions {
    /// The way to search.
    pub method: TrainingMethod,
    /// Where the runs are made.
    pub engine: Engine,
    /// Drawn at random when left out.
    pub seed: Option<u64>,
    /// The number of independent runs.
    pub runs: u32,
    /// The number of the first run. A run depends on the seed and its number alone.
    pub first_run: u32,
    /// The first and last temperature. With a cooling factor, two equal ones give the first alone.
    pub temp: Option<[f64; 2]>,
    /// The most sweeps of a run. They are shared out among the steps, unless those have a length of their own.
    pub sweeps: Option<u32>,
    /// The slope of the mean field's sigmoid units; step units when left out.
    pub sigmoid: Option<f64>,
    /// A table on which the best net is scored, and which has no say in training.
    pub test: Option<PathBuf>,
    /// Also train on all but one of so many parts of the data, for each part, and score on that one.
    pub folds: Option<usize>,
    /// The threads of the software engine; all cores when left out. It never changes a result.
    pub threads: Option<usize>,
    /// The circuit of every engine but the software one.
    pub hardware: HardwareOptions,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            method: TrainingMethod::Anneal,
            engine: Engine::Software,
            seed: None,
            runs: 8,
            first_run: 0,
            temp: None,
            sweeps: None,
            sigmoid: None,
            test: None,
            folds: None,
            threads: None,
            hardware: HardwareOptions::default(),
        }
    }
}

impl TrainerOptions {
    /// The cooling that these options make of the usual one, and its steps.
    pub(super) fn schedule(
        &self,
        usual: Cooling,
        temp: Option<[f64; 2]>,
        sweeps: Option<u32>,
    ) -> Result<(Cooling, Vec<Step>), String> {
        let [hot, cold] = match temp {
            Some([hot, cold]) if hot == cold && self.cooling.is_some() => [hot, usual.cold.min(hot / 10.0)],
            temp => temp.unwrap_or([usual.hot, usual.cold]),
        };
        // One temperature gets the sweeps that all the usual ones would have had.
        let steps_in_one = if hot == cold { usual.steps().len() as u32 } else { 1 };
        let cooling = Cooling {
            hot,
            cold,
            factor: self.cooling.unwrap_or(usual.factor),
            sweeps_per_step: self.sweeps_per_step.unwrap_or(usual.sweeps_per_step * steps_in_one),
        };
        cooling.check()?;
        let steps = match sweeps {
            None => cooling.steps(),
            Some(0) => return Err("a run needs at least one sweep".into()),
            Some(sweeps) if self.sweeps_per_step.is_some() => cooling.cut(sweeps),
            Some(sweeps) => cooling.spread(sweeps),
        };
        Ok((Cooling { sweeps_per_step: steps[0].sweeps, ..cooling }, steps))
    }
}
