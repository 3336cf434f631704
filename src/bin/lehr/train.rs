//! `lehr train`.

use crate::args::{HardwareArgs, ReportArgs, TrainerArgs, temperatures, title};
use crate::console::{Console, Exit};
use crate::train_text;
use lehr::internal::{Comparison, TrainOptions, Trained, TrainerOptions, TrainingMethod};
use lehr::{Engine, Progress, Report, Result};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "Examples:
  lehr train --task clumps:7
  lehr train examples/prototypes.csv --label works --folds 5 --save net.json --export out/net
  lehr train --paper";
const PAPER_RUNS: u32 = 100;

/// Anneal the weights of a feed-forward net
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("core", |core| core.hide(true)))]
pub struct Args {
    /// A table whose rows have classes, separated by commas, semicolons, tabs or spaces
    #[arg(value_name = "DATA")]
    file: Option<PathBuf>,
    /// Repeat the experiments of Engel's paper, and print its figures beside these
    #[arg(long, conflicts_with_all = [
        "file", "task", "energy", "margin", "hidden", "weights", "thresholds", "weight_cost", "tie_penalty",
        "move_size", "cooling", "sweeps_per_step", "test", "folds", "method", "sigmoid", "temp", "sweeps", "first_run",
        "engine", "vcd", "save", "export", "svg", "report",
    ])]
    paper: bool,
    /// Write the best net and its encoding, for `lehr predict`
    #[arg(long, value_name = "NET")]
    save: Option<PathBuf>,
    /// Write the best net as Verilog, with a test bench
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Draw the best net
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    trainer: TrainerArgs,
    /// Score the best net on this table, which has no say in training
    #[arg(long, value_name = "FILE", help_heading = "Training data")]
    test: Option<PathBuf>,
    /// Also cross-validate, over so many parts of the data
    #[arg(long, value_name = "K", help_heading = "Training data")]
    folds: Option<usize>,
    #[command(flatten)]
    runs: SearchArgs,
    #[command(flatten)]
    hardware: HardwareArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Runs")]
struct SearchArgs {
    /// The way to search [default: anneal]
    #[arg(long, ignore_case = true)]
    method: Option<TrainingMethod>,
    /// Give the mean field sigmoid units, of slope 1 or this one [default: step units]
    #[arg(long, value_name = "SLOPE", num_args = 0..=1, default_missing_value = "1")]
    sigmoid: Option<f64>,
    /// HOT:COLD, or one temperature: the first with --cooling, and else the only one [default: from the data]
    #[arg(long, value_parser = temperatures, allow_hyphen_values = true)]
    temp: Option<[f64; 2]>,
    /// The most sweeps of each run [default: those of the schedule]
    #[arg(long, value_name = "S")]
    sweeps: Option<u32>,
    /// Independent runs, of which the one of lowest energy is the best [default: 8, or 100 with --paper]
    #[arg(long, value_name = "R")]
    runs: Option<u32>,
    /// The same seed gives the same net on every engine [default: drawn]
    #[arg(long, value_name = "X")]
    seed: Option<u64>,
    /// The number of the first run; a run depends on the seed and its number alone [default: 0]
    #[arg(long, value_name = "K")]
    first_run: Option<u32>,
    /// What makes the runs [default: software]
    #[arg(long, ignore_case = true)]
    engine: Option<Engine>,
    /// Threads of the software engine; they never change a result [default: all cores]
    #[arg(long, value_name = "J")]
    threads: Option<NonZeroUsize>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let options = self.options();
        if self.paper {
            let runs = self.runs.runs.unwrap_or(PAPER_RUNS);
            let comparison = Comparison::with_paper(runs, options.seed, options.threads, console)?;
            return Ok(console.print(&comparison, || train_text::comparison(&comparison), Exit::Done));
        }
        self.report.check()?;
        let trainer = self.trainer.trainer(self.file.as_deref(), TrainerOptions::default(), console)?;
        console.catch_interrupt();
        let trained = trainer.train(&options, console)?;
        let written = self.write(&trained, console);
        // A file that cannot be written must not cost the result.
        let exit = console.print_work(&trained, || train_text::trained(&trained), trained.interrupted);
        let title = title(self.file.as_deref(), self.trainer.task.as_deref().unwrap_or_default());
        written.and(self.report.write(console, exit, || Ok(Report::of_training(&title, &trained))))
    }

    fn options(&self) -> TrainOptions {
        let SearchArgs { method, sigmoid, temp, sweeps, runs, seed, first_run, engine, threads } = self.runs;
        let mut options = TrainOptions::default();
        options.sigmoid = sigmoid;
        options.temp = temp;
        options.sweeps = sweeps;
        options.seed = seed;
        options.method = method.unwrap_or(options.method);
        options.runs = runs.unwrap_or(options.runs);
        options.first_run = first_run.unwrap_or(options.first_run);
        options.engine = engine.unwrap_or(options.engine);
        options.threads = threads.map(usize::from);
        options.test = self.test.clone();
        options.folds = self.folds;
        options.hardware = self.hardware.options();
        options
    }

    fn write(&self, trained: &Trained, console: &Console) -> Result<()> {
        let place = |path: &PathBuf| if trained.interrupted { spare(path, console) } else { path.clone() };
        let saved = self.save.iter().try_for_each(|path| trained.classifier.save(place(path)));
        let drawn = self.svg.iter().try_for_each(|path| trained.classifier.draw(place(path)));
        saved.and(drawn).and(self.export.iter().try_for_each(|dir| trained.export(place(dir), console)))
    }
}

/// Where a partial result goes: to `path` if that holds nothing, and else to a free name beside it.
fn spare(path: &Path, console: &Console) -> PathBuf {
    let holds_work = path.is_file() || path.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    if !holds_work {
        return path.into();
    }
    // A folder such as `.` has a name only in its full path.
    let named =
        if path.file_name().is_some() { path.into() } else { path.canonicalize().unwrap_or(path.into()) };
    let numbered = |copy: u32| {
        let mut name = named.file_stem().unwrap_or_default().to_owned();
        name.push(if copy == 1 { ".partial".into() } else { format!(".partial-{copy}") });
        if let Some(extension) = named.extension() {
            name.push(".");
            name.push(extension);
        }
        named.with_file_name(name)
    };
    let free =
        (1..).map(numbered).find(|path| path.symlink_metadata().is_err()).expect("some number is free");
    console.note(&format!(
        "{} is left as it was; the partial net goes to {}",
        path.display(),
        free.display()
    ));
    free
}
