//! The experiments of J. Engel, "Teaching Feed-Forward Neural Networks by Simulated Annealing" (1988).

use super::{Data, TrainOptions, Trainer, TrainerOptions, TrainingMethod};
use crate::error::Result;
use crate::options::job;
use crate::output::RESULT_VERSION;
use crate::progress::Progress;
use lehr_model::plan::PLAN_VERSION;
use serde::Serialize;

/// The paper names no last temperature. Here a rise of one wrong answer no longer passes.
const COLD: f64 = 0.3;
/// Nor does it limit the search at T = 0. This is over the 2,000,000 presentations at which it gave up.
const GREEDY_SWEEPS: u32 = 50_000;

/// The task, its hidden units, the schedule unless T is 0, and what the paper found: how often, and after how many
/// presentations. A schedule is the first temperature, the cooling factor and the sweeps of a step.
type Setting = (&'static str, usize, Option<(f64, f64, u32)>, &'static str, &'static str);

const SETTINGS: [Setting; 11] = [
    ("xor", 2, None, "about 50% of starts", "100 to 300"),
    ("xor", 4, None, "90% of starts", ""),
    ("xor", 2, Some((1.0, 0.9, 20)), "always", "about 400"),
    ("parity:4", 4, None, "2.5% to 3.3% of starts", ""),
    ("parity:4", 4, Some((3.3, 0.95, 20)), "always", "about 15,000"),
    ("clumps:4", 4, None, "", "2,400"),
    ("clumps:5", 5, None, "", "1,012,500"),
    ("clumps:6", 6, None, "never", "over 2,000,000"),
    ("clumps:4", 4, Some((10.0, 0.9, 40)), "80% or more", "19,000"),
    ("clumps:5", 5, Some((20.0, 0.95, 40)), "80% or more", "131,000"),
    ("clumps:6", 6, Some((33.0, 0.993, 40)), "80% or more", "652,000"),
];

/// The paper's figures beside lehr's. It serialises as `lehr train --paper --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    format_version: u32,
    plan_version: u32,
    /// The seed that was given or drawn.
    pub seed: u64,
    /// The runs of each experiment.
    pub runs: u32,
    /// XOR, parity, and then the paper's tables 1 and 2.
    pub experiments: Vec<Experiment>,
}

/// One task, with the paper's settings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Experiment {
    /// As `--task` names it.
    pub task: &'static str,
    /// The hidden units.
    pub hidden: usize,
    /// Annealing, or the search at T = 0.
    pub method: TrainingMethod,
    /// How often the paper found a perfect net, if it says.
    pub paper_solved: &'static str,
    /// The presentations that it took, if it says.
    pub paper_presentations: &'static str,
    /// The share of runs that found a perfect net, from 0 to 1.
    pub solved: f64,
    /// The share of random starts that did, in a search at T = 0.
    pub starts_solved: Option<f64>,
    /// The mean of those runs.
    pub presentations: Option<f64>,
}

impl Comparison {
    /// Makes so many runs of each experiment in software.
    pub fn with_paper(
        runs: u32,
        seed: Option<u64>,
        threads: Option<usize>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let seed = job::seed(seed);
        let effort = TrainOptions { runs, seed: Some(seed), threads, ..TrainOptions::default() };
        let experiments = SETTINGS
            .into_iter()
            .map(|setting| experiment(setting, effort.clone(), progress))
            .collect::<Result<_>>()?;
        Ok(Self { format_version: RESULT_VERSION, plan_version: PLAN_VERSION, seed, runs, experiments })
    }
}

fn experiment(setting: Setting, mut options: TrainOptions, progress: &dyn Progress) -> Result<Experiment> {
    let (task, hidden, schedule, paper_solved, paper_presentations) = setting;
    let mut net = TrainerOptions { hidden: Some(hidden), ..TrainerOptions::default() };
    match schedule {
        Some((hot, cooling, sweeps)) => {
            options.temp = Some([hot, COLD]);
            net.cooling = Some(cooling);
            net.sweeps_per_step = Some(sweeps);
        }
        None => {
            options.method = TrainingMethod::Greedy;
            options.sweeps = Some(GREEDY_SWEEPS);
        }
    }
    let runs = Trainer::new(Data::task(task)?, net, progress)?.train(&options, progress)?.runs;
    let perfect = || runs.iter().filter(|run| run.energy == 0.0);
    let solved = perfect().count() as f64;
    Ok(Experiment {
        task,
        hidden,
        method: options.method,
        paper_solved,
        paper_presentations,
        solved: solved / runs.len() as f64,
        starts_solved: runs
            .iter()
            .map(|run| run.starts)
            .sum::<Option<u64>>()
            .map(|starts| solved / starts as f64),
        presentations: (solved > 0.0)
            .then(|| perfect().map(|run| run.presentations as f64).sum::<f64>() / solved),
    })
}
