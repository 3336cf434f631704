//! The options of the runs: their schedule, start, number and engine.

use super::HardwareArgs;
use crate::console::counted;
use lehr::{Engine, Error, Order, Problem, Progress, Result, RunOptions, Schedule};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// The seed, schedule and start, which decide the bits of a run.
#[derive(clap::Args)]
#[command(next_help_heading = "Runs")]
pub struct AnnealArgs {
    /// Sweeps of each run [default: a search chooses; else 1000 to solve, 100 to verify, 20 in a test bench]
    #[arg(long, value_name = "S", value_parser = sweeps, allow_negative_numbers = true)]
    sweeps: Option<u32>,
    /// The same seed gives the same bits on every engine [default: drawn, or 1 in a test bench]
    #[arg(long, value_name = "X")]
    seed: Option<u64>,
    /// HOT:COLD, or one constant temperature, in the units of the objective [default: from the problem]
    #[arg(long, value_parser = temperatures, allow_hyphen_values = true)]
    temp: Option<[f64; 2]>,
    /// `geometric`, `linear`, or a file with one temperature a sweep [default: geometric]
    #[arg(long, value_name = "S")]
    schedule: Option<PathBuf>,
    #[command(flatten)]
    start: StartArgs,
}

impl AnnealArgs {
    pub fn apply(&self, options: &mut RunOptions) {
        options.sweeps = self.sweeps.unwrap_or(options.sweeps);
        options.seed = self.seed.or(options.seed);
        options.temp = self.temp;
    }

    /// The file that lists the temperatures, unless the schedule is a curve.
    pub fn schedule_file(&self) -> Option<&Path> {
        let is_curve =
            |name: &Path| ["linear", "geometric"].iter().any(|it| name.as_os_str().eq_ignore_ascii_case(it));
        self.schedule.as_deref().filter(|name| !is_curve(name))
    }

    /// Applies the options that name files or variables, once the problem is known.
    pub fn load(&self, problem: &Problem, options: &mut RunOptions, progress: &dyn Progress) -> Result<()> {
        options.schedule = match (self.schedule_file(), &self.schedule) {
            (_, Some(name)) if name.as_os_str().eq_ignore_ascii_case("linear") => Schedule::Linear,
            (Some(path), _) => Schedule::read_with_notes(path, progress).map_err(|error| {
                Error::input(format!("--schedule is geometric, linear or a file: {error}"))
            })?,
            _ => Schedule::Geometric,
        };
        if let (Schedule::Temperatures(list), Some(sweeps)) = (&options.schedule, self.sweeps)
            && list.len() != sweeps as usize
        {
            let listed = counted(list.len(), "sweep");
            return Err(Error::input(format!("the schedule lists {listed}, and --sweeps asks for {sweeps}")));
        }
        self.start.apply(problem, options)
    }
}

/// Refuses 0, which the library would take for "left out". So does [`runs`].
pub fn sweeps(text: &str) -> std::result::Result<u32, String> {
    let sweeps = text.parse().ok().filter(|&sweeps| sweeps > 0);
    sweeps.ok_or_else(|| format!("a run needs at least one sweep, and has at most {}", u32::MAX))
}

pub fn runs(text: &str) -> std::result::Result<u32, String> {
    let runs = text.parse().ok().filter(|&runs| runs > 0);
    runs.ok_or_else(|| format!("the number of runs is 1 to {}, not {text}", RunOptions::MOST_RUNS))
}

pub fn temperatures(text: &str) -> std::result::Result<[f64; 2], &'static str> {
    let (hot, cold) = text.split_once(':').unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().map_err(|_| "expected a number, or two as HOT:COLD");
    Ok([number(hot)?, number(cold)?])
}

#[derive(clap::Args)]
#[command(next_help_heading = "Runs")]
pub struct RunArgs {
    #[command(flatten)]
    pub anneal: AnnealArgs,
    /// Independent runs [default: a search chooses; else 1]
    #[arg(long, value_name = "R", value_parser = runs, allow_negative_numbers = true)]
    runs: Option<u32>,
    /// Threads of the software engine; they never change a result [default: all cores]
    #[arg(long, value_name = "J")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl RunArgs {
    pub fn apply(&self, options: &mut RunOptions) {
        self.anneal.apply(options);
        self.engine.apply(options);
        options.runs = self.runs.unwrap_or(options.runs);
        options.threads = self.threads.map(usize::from);
    }
}

/// Where runs are made, and from which number.
#[derive(clap::Args)]
#[command(next_help_heading = "Runs")]
pub struct EngineArgs {
    /// The number of the first run; a run depends on the seed and its number alone
    #[arg(long, value_name = "K", default_value_t = 0)]
    first_run: u32,
    /// The order of the probes of a sweep
    #[arg(long, ignore_case = true, default_value = "fixed")]
    order: Order,
    /// What makes the runs [default: software, or sim to verify]
    #[arg(long, ignore_case = true)]
    engine: Option<Engine>,
    #[command(flatten)]
    hardware: HardwareArgs,
}

impl EngineArgs {
    pub fn apply(&self, options: &mut RunOptions) {
        options.first_run = self.first_run;
        options.order = self.order;
        options.engine = self.engine.unwrap_or(options.engine);
        options.hardware = self.hardware.options();
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Runs")]
pub struct StartArgs {
    /// Start from the assignment of an earlier --json result, and by default cool from halfway down
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Hold variables, as the file numbers or names them; the value of a city is its position, from 0
    #[arg(long, value_name = "VAR=VALUE,...", allow_hyphen_values = true)]
    clamp: Vec<String>,
}

impl StartArgs {
    pub fn apply(&self, problem: &Problem, options: &mut RunOptions) -> Result<()> {
        options.starts.extend(self.start.as_ref().map(|path| problem.read_assignment(path)).transpose()?);
        for (name, value) in self.clamp.iter().flat_map(|list| clamps(list)) {
            let bad = |cause| Error::input(format!("--clamp: {cause}"));
            let value = value.ok_or_else(|| bad(format!("expected VAR=VALUE, found `{name}`")))?;
            let variable =
                problem.variable(name).ok_or_else(|| bad(format!("no variable is called `{name}`")))?;
            let whole = value.parse().map_err(|_| bad(format!("`{value}` is not a whole number")))?;
            options.clamps.push((variable, whole));
        }
        Ok(())
    }
}

/// Each name with its value. Only a comma after a value separates, since a label such as `[0,1]` has its own.
fn clamps(mut list: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    std::iter::from_fn(move || {
        let (name, rest) = list.split_once('=').map_or((list, None), |(name, rest)| (name, Some(rest)));
        let split = rest.map(|rest| rest.split_once(',').unwrap_or((rest, "")));
        list = split.map_or("", |(_, rest)| rest);
        (rest.is_some() || !name.trim().is_empty())
            .then(|| (name.trim(), split.map(|(value, _)| value.trim())))
    })
}
