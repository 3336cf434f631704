//! The options that several subcommands share.

use crate::console::counted;
use crate::hardware_args::HardwareArgs;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lehr::{Annealer, Engine, Error, Format, PlanOptions, Problem, Progress, Result, RunOptions, UnitKind};
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// The problem
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    /// The layout of the file [default: from its name and text]
    #[arg(long, ignore_case = true, value_parser = one_of(Format::ALL, Format::name), help_heading = "Problem")]
    format: Option<Format>,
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
        progress.begin("reading", None);
        let annealer = Annealer::new(Problem::read(file, self.format)?, options)?;
        if annealer.lost_couplings() > 0 {
            progress.note(&format!(
                "rounding to --weight-bits {} lost {}; the objective is still exact",
                options.weight_bits,
                counted(annealer.lost_couplings(), "coupling")
            ));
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
}

impl RecipeArgs {
    pub fn apply(&self, options: &mut RunOptions) {
        options.sweeps = self.sweeps.unwrap_or(options.sweeps);
        options.seed = self.seed.or(options.seed);
        options.temp = self.temp;
    }
}

fn temperatures(text: &str) -> std::result::Result<[f64; 2], &'static str> {
    let (hot, cold) = text.split_once(':').unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().map_err(|_| "expected a number, or two as HOT:COLD");
    Ok([number(hot)?, number(cold)?])
}

#[derive(clap::Args)]
#[command(next_help_heading = "Runs")]
pub struct RunArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// Independent runs
    #[arg(long, value_name = "R", default_value_t = 1)]
    runs: u32,
    /// What makes the runs [default: software to solve, sim to verify]
    #[arg(long, ignore_case = true)]
    engine: Option<Engine>,
    /// Threads of the software engine; they never change a result [default: all cores]
    #[arg(long, value_name = "J")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    hardware: HardwareArgs,
}

impl RunArgs {
    pub fn apply(&self, options: &mut RunOptions) {
        self.recipe.apply(options);
        options.runs = self.runs;
        options.engine = self.engine.unwrap_or(options.engine);
        options.threads = self.threads.map(usize::from);
        options.hardware = self.hardware.options();
    }
}
