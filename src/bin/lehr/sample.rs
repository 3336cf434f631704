//! `lehr sample`.

use crate::args::{EngineArgs, ProblemArgs, ReportArgs, StartArgs, title};
use crate::console::{Console, Exit, columns, lines, rounded};
use crate::flags::with_flags;
use lehr::{PlanOptions, Report, Result, SampleOptions, Samples, Summary};
use std::num::NonZeroUsize;

/// Draw from the Boltzmann distribution, with error bars for its averages
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lehr sample examples/and-gate.json --temp 0.3 --samples 20 --clamp out=0
  lehr sample examples/torus.txt --temp 0.4 --tempering --runs 256 --samples 1000 --summary")]
pub struct Args {
    /// The temperature, in the units of the objective
    #[arg(long, value_name = "T", allow_negative_numbers = true, required_unless_present = "temps")]
    temp: Option<f64>,
    /// Several temperatures, each with its own chains. The rows are those of the coldest
    #[arg(long, value_name = "A,B,...", allow_hyphen_values = true, conflicts_with = "temp")]
    #[arg(value_delimiter = ',', value_parser = |text: &str| text.trim().parse::<f64>())]
    temps: Vec<f64>,
    /// How many to draw from each chain
    #[arg(long, value_name = "K")]
    samples: u32,
    /// Sweeps to leave out at the start [default: 1000]
    #[arg(long, value_name = "SWEEPS")]
    burn_in: Option<u32>,
    /// Sweeps from one sample to the next [default: 5]
    #[arg(long, value_name = "SWEEPS")]
    thin: Option<u32>,
    /// Neighbouring temperatures swap states. With one temperature, lehr chooses the others above it
    #[arg(long)]
    tempering: bool,
    /// Print the statistics alone, with no rows, in constant memory
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    /// Independent chains at each temperature [default: 1]
    #[arg(long, value_name = "R", help_heading = "Runs")]
    runs: Option<u32>,
    /// The same seed and --prob-bits give the same samples on every engine [default: drawn]
    #[arg(long, value_name = "X", help_heading = "Runs")]
    seed: Option<u64>,
    /// Threads of the software engine; they never change a result [default: all cores]
    #[arg(long, value_name = "J", help_heading = "Runs")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    start: StartArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        self.report.check()?;
        let annealer = self.problem.annealer(PlanOptions::default(), console)?;
        let mut options = SampleOptions::new(self.temp.unwrap_or_default(), self.samples);
        options.temps = self.temps;
        options.tempering = self.tempering;
        options.summary_only = self.summary;
        options.chains = self.runs.unwrap_or(options.chains);
        options.burn_in = self.burn_in.unwrap_or(options.burn_in);
        options.thin = self.thin.unwrap_or(options.thin);
        options.run.seed = self.seed;
        options.run.threads = self.threads.map(usize::from);
        self.engine.apply(&mut options.run);
        self.start.apply(annealer.problem(), &mut options.run)?;
        console.catch_interrupt();
        let mut samples = annealer.sample(&options, console)?;
        samples.warnings.iter_mut().for_each(|warning| *warning = with_flags(warning));
        let exit = console.print_work(&samples, || text(&samples, self.summary), samples.interrupted);
        samples.warnings.iter().for_each(|warning| console.warn(warning));
        let title = title(self.problem.file.as_deref(), "A problem");
        self.report.write(console, exit, || Report::of_samples(&title, &annealer, &samples))
    }
}

/// Rows of numbers, and comments that tools such as NumPy's `loadtxt` pass over.
fn text(samples: &Samples, summary_only: bool) -> String {
    let seed = format!("# seed {}", samples.seed);
    if summary_only {
        return format!("{}\n{seed}", table(&samples.summary, " "));
    }
    let row = |values: &Vec<f64>| values.iter().map(|&value| rounded(value, 6)).collect::<Vec<_>>().join(" ");
    let summary = (samples.chains > 1 || samples.summary.len() > 1).then(|| table(&samples.summary, "#"));
    let comments = [format!("# mean {}", row(&samples.mean))].into_iter().chain(summary).chain([seed]);
    lines(samples.samples.iter().map(row).chain(comments))
}

/// A line a temperature, each after `mark`.
fn table(summaries: &[Summary], mark: &str) -> String {
    let swaps = if summaries.iter().any(|at| at.swap_rate.is_some()) { "swap_rate" } else { "" };
    let cells = |at: &Summary| {
        let cell = |value: Option<f64>, digits| value.map_or("nan".into(), |value| rounded(value, digits));
        [
            format!("{mark} {}", rounded(at.temp, 12)),
            cell(at.energy, at.energy_digits()),
            cell(at.energy_error, 2),
            cell(at.magnetisation, 6),
            cell(at.magnetisation_error, 2),
            cell(at.r_hat, 4),
            cell(at.effective_samples.map(f64::round), 3),
            if swaps.is_empty() { String::new() } else { cell(at.swap_rate, 2) },
        ]
    };
    let headings =
        ["# temp", "energy", "error", "magnetisation", "error", "r_hat", "effective_samples", swaps];
    columns(headings, summaries.iter().map(cells))
}
