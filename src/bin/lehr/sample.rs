//! `lehr sample`.

use crate::args::{EngineArgs, ProblemArgs, ReportArgs, StartArgs, title};
use crate::console::{Console, Exit, lines, rounded};
use lehr::{PlanOptions, Report, Result, SampleOptions, Samples};

/// Draw from the Boltzmann distribution at one temperature
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lehr sample examples/and-gate.json --temp 0.3 --samples 20 --clamp out=0"
)]
pub struct Args {
    /// The temperature, in the units of the objective
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    temp: f64,
    /// How many to draw
    #[arg(long, value_name = "K")]
    samples: u32,
    /// Sweeps to leave out at the start [default: 1000]
    #[arg(long, value_name = "SWEEPS")]
    burn_in: Option<u32>,
    /// Sweeps from one sample to the next [default: 5]
    #[arg(long, value_name = "SWEEPS")]
    thin: Option<u32>,
    #[command(flatten)]
    problem: ProblemArgs,
    /// The same seed gives the same samples on every engine [default: drawn]
    #[arg(long, value_name = "X", help_heading = "Runs")]
    seed: Option<u64>,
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
        let mut options = SampleOptions::new(self.temp, self.samples);
        options.burn_in = self.burn_in.unwrap_or(options.burn_in);
        options.thin = self.thin.unwrap_or(options.thin);
        options.run.seed = self.seed;
        self.engine.apply(&mut options.run);
        self.start.apply(annealer.problem(), &mut options.run)?;
        console.catch_interrupt();
        let samples = annealer.sample(&options, console)?;
        let exit = console.print_work(&samples, || text(&samples), samples.interrupted);
        let title = title(self.problem.file.as_deref(), "A problem");
        self.report.write(console, exit, || Report::of_samples(&title, &annealer, &samples))
    }
}

/// Rows of numbers, and comments that tools such as NumPy's `loadtxt` pass over.
fn text(samples: &Samples) -> String {
    let row = |values: &Vec<f64>| values.iter().map(|&value| rounded(value, 6)).collect::<Vec<_>>().join(" ");
    let comments = [format!("# mean {}", row(&samples.mean)), format!("# seed {}", samples.seed)];
    lines(samples.samples.iter().map(row).chain(comments))
}
