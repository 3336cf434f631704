//! The options that several subcommands share.

use crate::console::counted;
use crate::hardware_args::HardwareArgs;
use crate::read_args::ReadArgs;
use crate::start_args::StartArgs;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lehr::{
    Annealer, Engine, Error, Order, PlanOptions, Problem, Progress, Result, RunOptions, Schedule, UnitKind,
};
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// The problem
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
    /// Constituents of each unit, or `inf` for Hopfield-Tank units [default: 1]
    #[arg(long, value_name = "N", value_parser = ensemble, help_heading = "Units")]
    ensemble: Option<UnitKind>,
    /// Deterministic threshold units
    #[arg(long, conflicts_with = "ensemble", help_heading = "Units")]
    hopfield: bool,
    /// Bits of a weight, 2 to 16 [default: 16]
    #[arg(long, value_name = "B", help_heading = "Units")]
    weight_bits: Option<u32>,
    /// Bits of a probability, 6 to 16 [default: 12]
    #[arg(long, value_name = "B", help_heading = "Units")]
    prob_bits: Option<u32>,
}

impl ProblemArgs {
    /// The options of the units, with `options` for whatever was left out.
    pub fn plan_options(&self, mut options: PlanOptions) -> PlanOptions {
        options.unit = self.hopfield.then_some(UnitKind::Hopfield).or(self.ensemble).unwrap_or(options.unit);
        options.weight_bits = self.weight_bits.unwrap_or(options.weight_bits);
        options.prob_bits = self.prob_bits.unwrap_or(options.prob_bits);
        options
    }

    /// Reads and plans the problem, with `options` for whatever was left out.
    pub fn annealer(&self, options: PlanOptions, progress: &dyn Progress) -> Result<Annealer> {
        let options = self.plan_options(options);
        let Some(file) = &self.file else { return Err(Error::input("name the FILE of a problem")) };
        let annealer = Annealer::new(self.read.read(file, progress)?, options)?;
        if annealer.lost_couplings() > 0 {
            let lost = counted(annealer.lost_couplings(), "coupling");
            progress.note(&match options.weight_bits {
                16 => format!("rounding lost {lost}, with --weight-bits at its most; the objective still counts every term"),
                bits => format!("rounding to {bits} bits lost {lost}; more --weight-bits, up to 16, may keep them"),
            });
        }
        Ok(annealer)
    }
}

/// Parses any of `all` by its name.
pub fn one_of<T>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |text| {
        all.iter().copied().find(|&value| name(value).eq_ignore_ascii_case(&text)).ok_or("unknown name")
    })
}

fn ensemble(text: &str) -> std::result::Result<UnitKind, &'static str> {
    if ["inf", "infinite", "infinity"].iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return Ok(UnitKind::HopfieldTank);
    }
    text.parse().map(UnitKind::Ensemble).map_err(|_| "expected a whole number or `inf`")
}

/// What decides the bits of a run.
#[derive(clap::Args)]
#[command(next_help_heading = "Runs")]
pub struct RecipeArgs {
    /// Sweeps of each run [default: 1000 to solve, 100 to verify, 20 in a test bench]
    #[arg(long, value_name = "S")]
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

impl RecipeArgs {
    pub fn apply(&self, options: &mut RunOptions) {
        options.sweeps = self.sweeps.unwrap_or(options.sweeps);
        options.seed = self.seed.or(options.seed);
        options.temp = self.temp;
    }

    /// The rest of [`Self::apply`]: the options that name files or variables.
    pub fn load(&self, problem: &Problem, options: &mut RunOptions) -> Result<()> {
        options.schedule = match &self.schedule {
            Some(name) if name.as_os_str().eq_ignore_ascii_case("linear") => Schedule::Linear,
            Some(path) if !path.as_os_str().eq_ignore_ascii_case("geometric") => Schedule::read(path)
                .map_err(|error| {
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

pub fn temperatures(text: &str) -> std::result::Result<[f64; 2], &'static str> {
    let (hot, cold) = text.split_once(':').unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().map_err(|_| "expected a number, or two as HOT:COLD");
    Ok([number(hot)?, number(cold)?])
}

#[derive(clap::Args)]
#[command(next_help_heading = "Runs")]
pub struct RunArgs {
    #[command(flatten)]
    pub recipe: RecipeArgs,
    /// Independent runs [default: 1]
    #[arg(long, value_name = "R")]
    runs: Option<u32>,
    /// Threads of the software engine; they never change a result [default: all cores]
    #[arg(long, value_name = "J")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl RunArgs {
    pub fn apply(&self, options: &mut RunOptions) {
        self.recipe.apply(options);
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
