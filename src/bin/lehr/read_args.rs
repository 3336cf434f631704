//! The options that say what a problem's file does not.

use crate::args::one_of;
use lehr::{Format, Problem, Progress, ReadOptions, Result, Sense, Vartype};
use std::path::Path;

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
pub struct ReadArgs {
    /// The layout of the file [default: from its text and name]
    #[arg(long, value_name = "F", ignore_case = true, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    /// Look for the highest objective, whatever the format's custom
    #[arg(long, alias = "maximise")]
    maximize: bool,
    /// Look for the lowest objective, whatever the format's custom
    #[arg(long, alias = "minimise", conflicts_with = "maximize")]
    minimize: bool,
    /// The values of the variables of a coo file that does not say
    #[arg(long, ignore_case = true, value_parser = one_of(Vartype::ALL, Vartype::name))]
    vartype: Option<Vartype>,
    /// Which problem of an orlib file, from 1 [default: 1]
    #[arg(long, value_name = "K")]
    instance: Option<usize>,
    /// How many colours a col graph may use
    #[arg(long, alias = "colours", value_name = "K")]
    colors: Option<usize>,
    /// The weight of the constraints in a colouring or a tour [default: from the problem]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    penalty: Option<f64>,
}

impl ReadArgs {
    pub fn read(&self, file: &Path, progress: &dyn Progress) -> Result<Problem> {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.sense = self.maximize.then_some(Sense::Max).or(self.minimize.then_some(Sense::Min));
        options.vartype = self.vartype;
        options.instance = self.instance;
        options.colors = self.colors;
        options.penalty = self.penalty;
        progress.begin("reading", None);
        let problem = Problem::read_with(file, &options)?;
        problem.notes().iter().for_each(|note| progress.note(note));
        Ok(problem)
    }
}
