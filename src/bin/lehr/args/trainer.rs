//! The options that describe a net and its data, for `train` and for the commands that take `--core trainer`.

use lehr::internal::{Data, Spellings, TableOptions, Trainer, TrainerOptions, TrainingEnergy};
use lehr::{CoreKind, Error, Progress, Result};
use std::path::Path;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Training data")]
pub struct HeaderArgs {
    /// The table's first row names its columns [default: judged from the table]
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The table's first row is data
    #[arg(long)]
    no_header: bool,
}

impl HeaderArgs {
    pub fn choice(&self) -> Option<bool> {
        (self.header || self.no_header).then_some(self.header)
    }
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Training data")]
pub struct TrainerArgs {
    /// xor, parity:N or clumps:N, in place of a table
    #[arg(long, value_name = "TASK", conflicts_with_all = ["file", "label", "ignore", "header", "no_header", "spellings"])]
    pub task: Option<String>,
    /// The column of the classes, by name or by number from 1 [default: the last]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    ignore: Vec<String>,
    #[command(flatten)]
    header: HeaderArgs,
    /// Whether Yes and yes, or 3.1 and 3.10, are one class or category [default: judged from each column]
    #[arg(long, ignore_case = true)]
    spellings: Option<Spellings>,
    /// What training lowers [default: from the data]
    #[arg(long, ignore_case = true, help_heading = "Net")]
    energy: Option<TrainingEnergy>,
    /// By how much the sum of a row's own class should lead the others [default: from the data]
    #[arg(long, value_name = "M", help_heading = "Net")]
    margin: Option<u32>,
    /// Hidden units, or 0 for no hidden layer [default: from the data]
    #[arg(long, value_name = "H", help_heading = "Net")]
    hidden: Option<usize>,
    /// The whole numbers that a weight may take [default: -1:1]
    #[arg(long, value_name = "LO:HI", value_parser = span, allow_hyphen_values = true, help_heading = "Net")]
    weights: Option<[i32; 2]>,
    /// The whole numbers that a threshold may take [default: from the data]
    #[arg(long, value_name = "LO:HI", value_parser = span, allow_hyphen_values = true, help_heading = "Net")]
    thresholds: Option<[i32; 2]>,
    /// The energy of each weight that is not zero; a wrong answer costs 4 [default: from the data, 2 for the errors of a table, 0 for a task]
    #[arg(long, value_name = "E", allow_negative_numbers = true, help_heading = "Net")]
    weight_cost: Option<f64>,
    /// The energy of each unit and pattern whose sum equals the threshold [default: 0]
    #[arg(long, value_name = "E", allow_negative_numbers = true, help_heading = "Net")]
    tie_penalty: Option<f64>,
    /// The most weights of one unit that a move changes, up to 8 [default: 1]
    #[arg(long, value_name = "K", help_heading = "Net")]
    move_size: Option<u32>,
    /// What each step multiplies the temperature by [default: 0.95]
    #[arg(long, value_name = "GAMMA", allow_negative_numbers = true, help_heading = "Net")]
    cooling: Option<f64>,
    /// Sweeps at each temperature [default: from the data]
    #[arg(long, value_name = "N", help_heading = "Net")]
    sweeps_per_step: Option<u32>,
}

impl TrainerArgs {
    /// Reads the data. `options` are the defaults.
    pub fn trainer(
        &self,
        file: Option<&Path>,
        mut options: TrainerOptions,
        progress: &dyn Progress,
    ) -> Result<Trainer> {
        options.energy = self.energy.or(options.energy);
        options.margin = self.margin;
        options.hidden = self.hidden.or(options.hidden);
        options.weights = self.weights.or(options.weights);
        options.thresholds = self.thresholds.or(options.thresholds);
        options.weight_cost = self.weight_cost.or(options.weight_cost);
        options.tie_penalty = self.tie_penalty.or(options.tie_penalty);
        options.move_size = self.move_size.or(options.move_size);
        options.cooling = self.cooling;
        options.sweeps_per_step = self.sweeps_per_step;
        let mut table = TableOptions::default();
        table.label = self.label.clone();
        table.ignore = self.ignore.clone();
        table.header = self.header.choice();
        table.spellings = self.spellings;
        let data = match (&self.task, file) {
            (Some(task), _) => Data::task(task)?,
            (None, Some(file)) => Data::read(file, &table, progress)?,
            (None, None) => return Err(Error::input("name a table of data, or a --task such as xor")),
        };
        Trainer::new(data, options, progress)
    }

    /// The trainer, if the core, these options or a folder of Verilog ask for one.
    pub fn for_core(
        &self,
        core: Option<CoreKind>,
        file: Option<&Path>,
        verilog: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Option<Trainer>> {
        let written = verilog.map(TrainerOptions::written_in).transpose()?.flatten();
        let wanted = core == Some(CoreKind::Trainer) || *self != Self::default() || written.is_some();
        let mut options = written.unwrap_or_default();
        options.energy = self.margin.is_none().then_some(TrainingEnergy::Errors);
        wanted.then(|| self.trainer(file, options, progress)).transpose()
    }
}

fn span(text: &str) -> std::result::Result<[i32; 2], &'static str> {
    let ends = text
        .split_once(':')
        .and_then(|(low, high)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]));
    ends.ok_or("expected two whole numbers as LO:HI, such as -3:3")
}
