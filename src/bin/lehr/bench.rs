//! `lehr bench`.

use crate::args::{AnnealArgs, HardwareArgs, ProblemArgs};
use crate::console::{Console, Exit, columns, counted, printable, rounded};
use clap::ValueEnum;
use lehr::{Engine, Error, Noise, PlanOptions, Result, Run, RunOptions, Sense, Solution, Timing};
use lehr_engine::software::Instructions;
use lehr_model::plan::PLAN_VERSION;
use lehr_model::shared::GROUP_RUNS;
use serde::Serialize;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

const FORMAT_VERSION: u32 = 1;
/// The chance of at least one hit in the time to a target.
const CONFIDENCE: f64 = 0.99;
/// Enough for a fair estimate of the chance of a hit, and few enough for a simulation.
const SOFTWARE_RUNS: u32 = 512;
const HARDWARE_RUNS: u32 = 8;

/// Measure speed and quality, for each problem on each engine
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lehr bench examples/torus.txt examples/petersen.txt --engine software,sim"
)]
pub struct Args {
    /// The objective to reach, one for each problem [default: the best that any run finds]
    #[arg(long, value_name = "V,...", value_delimiter = ',', allow_hyphen_values = true)]
    target: Vec<f64>,
    /// The engines to measure
    #[arg(long, value_name = "E,...", value_delimiter = ',', ignore_case = true, default_value = "software")]
    engine: Vec<Engine>,
    /// Independent runs [default: 512 in software, 8 in hardware]
    #[arg(long, value_name = "R", value_parser = crate::args::runs)]
    runs: Option<u32>,
    /// Threads of the software engine [default: all cores]
    #[arg(long, value_name = "J")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    problem: ProblemArgs,
    /// More problems
    #[arg(value_name = "MORE", help_heading = None)]
    more: Vec<PathBuf>,
    #[command(flatten)]
    anneal: AnnealArgs,
    #[command(flatten)]
    hardware: HardwareArgs,
}

#[derive(Serialize)]
struct Report {
    format_version: u32,
    plan_version: u32,
    seed: Option<u64>,
    instructions: String,
    interrupted: bool,
    results: Vec<Row>,
}

/// One problem on one engine.
#[derive(Serialize)]
struct Row {
    problem: String,
    engine: Engine,
    units: usize,
    runs: usize,
    sweeps: u64,
    /// The time outside loading, annealing and reading back, which mostly goes to compiling a simulation.
    start_seconds: f64,
    seconds: f64,
    probes_per_ns: f64,
    cycles_per_second: Option<f64>,
    mean: Option<f64>,
    best: Option<f64>,
    target: Option<f64>,
    hits: usize,
    seconds_to_target: Option<f64>,
}

impl Args {
    pub fn run(mut self, console: &Console) -> Result<Exit> {
        let files: Vec<_> = self.problem.file.iter().chain(&self.more).cloned().collect();
        if ![0, files.len()].contains(&self.target.len())
            || !self.target.iter().all(|target| target.is_finite())
        {
            let given = counted(self.target.len(), "value");
            let problems = counted(files.len(), "problem");
            return Err(Error::input(format!(
                "--target takes one finite number for each problem, and was given {given} for {problems}"
            )));
        }
        let instructions = Instructions::chosen().map_err(Error::input)?.to_string();
        let mut options = RunOptions::default();
        self.anneal.apply(&mut options);
        options.threads = self.threads.map(usize::from);
        options.hardware = self.hardware.options();
        // A bad file is found before any time is spent on the others.
        let mut jobs = Vec::new();
        for file in &files {
            self.problem.file = Some(file.clone());
            let annealer = self.problem.annealer(PlanOptions::default(), console)?;
            let mut options = options.clone();
            self.anneal.load(annealer.problem(), &mut options, console)?;
            jobs.push((annealer, options));
        }
        console.catch_interrupt();
        let mut seed = options.seed;
        let mut interrupted = false;
        let mut results = Vec::new();
        for (index, (annealer, mut options)) in jobs.into_iter().enumerate() {
            let mut solved = Vec::new();
            for &engine in &self.engine {
                if interrupted {
                    break;
                }
                let default_runs = if engine == Engine::Software { SOFTWARE_RUNS } else { HARDWARE_RUNS };
                options.engine = engine;
                options.seed = seed;
                options.runs = self.runs.unwrap_or(default_runs);
                let began = Instant::now();
                let solution = annealer.solve(&options, console)?;
                seed = Some(solution.seed);
                interrupted = solution.interrupted;
                solved.extend((!interrupted).then(|| (solution, began.elapsed().as_secs_f64())));
            }
            let best =
                best_of(annealer.problem().sense(), solved.iter().map(|(solution, _)| solution.objective));
            let name = files[index].display().to_string();
            let target = self.target.get(index).copied().or(best);
            results.extend(
                solved.iter().map(|(solution, took)| Row::new(name.clone(), solution, *took, target)),
            );
        }
        let report = Report {
            format_version: FORMAT_VERSION,
            plan_version: PLAN_VERSION,
            seed,
            instructions,
            interrupted,
            results,
        };
        Ok(console.print(&report, || text(&report), Exit::unless_interrupted(interrupted)))
    }
}

fn best_of(sense: Sense, objectives: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    objectives.fold(None, |best, next| if sense.prefers(next, best) { next } else { best })
}

impl Row {
    fn new(problem: String, solution: &Solution, whole_seconds: f64, target: Option<f64>) -> Self {
        let Timing { load, anneal, read_back, .. } = solution.timing;
        let runs = solution.runs.len();
        let seconds = load + anneal + read_back;
        let objectives: Vec<_> = solution.runs.iter().filter_map(|run| run.objective).collect();
        let hit = |run: &Run| {
            run.objective.zip(target).is_some_and(|(got, target)| solution.sense.reaches(got, target))
        };
        let hits = solution.runs.iter().filter(|run| hit(run)).count();
        // Runs that share their noise are not independent, so a whole group is one trial.
        let size = if solution.noise == Noise::Shared { GROUP_RUNS } else { 1 };
        let trials: Vec<_> = solution.runs.chunk_by(|one, next| one.run / size == next.run / size).collect();
        let hit_share =
            trials.iter().filter(|runs| runs.iter().any(hit)).count() as f64 / trials.len() as f64;
        Self {
            problem,
            engine: solution.engine,
            units: solution.units,
            runs,
            sweeps: solution.sweeps,
            start_seconds: whole_seconds - seconds,
            seconds,
            probes_per_ns: solution.probes as f64 / seconds / 1e9,
            cycles_per_second: solution.cycles.map(|cycles| cycles as f64 / anneal),
            mean: (!objectives.is_empty()).then(|| objectives.iter().sum::<f64>() / objectives.len() as f64),
            best: solution.objective,
            target,
            hits,
            seconds_to_target: (hits > 0)
                .then(|| trials_to_target(hit_share) * seconds / trials.len() as f64),
        }
    }

    fn cells(&self) -> [String; 10] {
        let shown = |value: Option<f64>, digits| value.map_or("-".into(), |value| rounded(value, digits));
        [
            printable(&self.problem),
            self.engine.to_possible_value().map_or(String::new(), |value| value.get_name().into()),
            format!("{} x {}", self.runs, self.sweeps),
            rounded(self.probes_per_ns, 3),
            shown(self.cycles_per_second, 3),
            shown(self.mean, 7),
            shown(self.best, 15),
            shown(self.target, 15),
            self.hits.to_string(),
            shown(self.seconds_to_target, 3),
        ]
    }
}

/// The trials needed for at least one hit with probability [`CONFIDENCE`], if each hits with this chance.
fn trials_to_target(chance: f64) -> f64 {
    ((1.0 - CONFIDENCE).ln() / (1.0 - chance).ln()).max(1.0)
}

fn text(report: &Report) -> String {
    let headings = [
        "problem",
        "engine",
        "runs x sweeps",
        "probes/ns",
        "cycles/s",
        "mean",
        "best",
        "target",
        "hits",
        "s to target",
    ];
    let seed = report.seed.map_or(String::new(), |seed| format!("seed {seed}, "));
    format!(
        "{}\n{seed}{} instructions",
        columns(headings, report.results.iter().map(Row::cells)),
        report.instructions
    )
}
