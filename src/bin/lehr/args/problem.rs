//! The options that say how to read a problem, and which units anneal it.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lehr::{
    Annealer, Encoding, Error, Format, GraphProblem, Noise, PlanOptions, Problem, Progress, ReadOptions,
    Result, Rule, Sense, UnitKind, Vartype, WeightColumn,
};
use std::path::{Path, PathBuf};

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
    /// The most bits of a weight, 2 to 32 [default: as many as the problem needs and the core holds]
    #[arg(long, value_name = "B", help_heading = "Units")]
    weight_bits: Option<u32>,
    /// Build only the graph into a spatial core, and keep weights and fields in registers of --weight-bits
    #[arg(long, help_heading = "Units")]
    loadable: bool,
    /// Bits of a probability, 6 to 16 [default: 12, or a built core's; finer than any for samples in software]
    #[arg(long, value_name = "B", help_heading = "Units")]
    prob_bits: Option<u32>,
    /// Shared noise is faster, but the 256 runs of a group are not independent [default: private]
    #[arg(long, ignore_case = true, value_parser = one_of(Noise::ALL, Noise::name), help_heading = "Units")]
    noise: Option<Noise>,
    /// How a two-state unit is updated; Metropolis's rule is for software [default: a search chooses; else boltzmann]
    #[arg(long, ignore_case = true, value_parser = one_of(Rule::ALL, Rule::name), help_heading = "Units")]
    rule: Option<Rule>,
    /// Clauses, products and rows as they are, or as links with helper units [default: native where it can be]
    #[arg(long, ignore_case = true, value_parser = one_of(Encoding::ALL, Encoding::name), help_heading = "Units")]
    encoding: Option<Encoding>,
}

impl ProblemArgs {
    /// Overrides `options` with those that the user gave.
    pub fn plan_options(&self, mut options: PlanOptions) -> PlanOptions {
        options.unit = self.hopfield.then_some(UnitKind::Hopfield).or(self.ensemble).unwrap_or(options.unit);
        options.weight_bits = self.weight_bits.or(options.weight_bits);
        options.prob_bits = self.prob_bits.or(options.prob_bits);
        options.loadable |= self.loadable;
        options.noise = self.noise.or(options.noise);
        options.rule = self.rule.or(options.rule);
        options.encoding = self.encoding.or(options.encoding);
        options
    }

    /// Reads and plans the problem. `options` are the defaults.
    pub fn annealer(&self, options: PlanOptions, progress: &dyn Progress) -> Result<Annealer> {
        let options = self.plan_options(options);
        let Some(file) = &self.file else { return Err(Error::input("name the FILE of a problem")) };
        let annealer = Annealer::new(self.read.read(file, progress)?, options)?;
        annealer.rounding_note().iter().for_each(|note| progress.note(note));
        Ok(annealer)
    }
}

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
    /// The column of a list of edges or terms that holds the weights, or `none` [default: the one called so]
    #[arg(long, value_name = "NAME", value_parser = weight_column)]
    weight_column: Option<WeightColumn>,
    /// Which problem of an orlib file, from 1 [default: 1]
    #[arg(long, value_name = "K")]
    instance: Option<usize>,
    /// What to do with a graph [default: clique for a .clq file, colouring for a col file, else maxcut]
    #[arg(long, value_name = "P", ignore_case = true, value_parser = one_of(GraphProblem::ALL, GraphProblem::name))]
    problem: Option<GraphProblem>,
    /// How many colours a colouring may use
    #[arg(long, alias = "colours", value_name = "K")]
    colors: Option<usize>,
    /// The weight of the constraints in the pairwise encoding, which this selects [default: from the problem]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    penalty: Option<f64>,
}

impl ReadArgs {
    pub fn read(&self, file: &Path, progress: &dyn Progress) -> Result<Problem> {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.sense = self.maximize.then_some(Sense::Max).or(self.minimize.then_some(Sense::Min));
        options.vartype = self.vartype;
        options.weight_column = self.weight_column.clone();
        options.instance = self.instance;
        options.problem = self.problem;
        options.colors = self.colors;
        options.penalty = self.penalty;
        progress.begin("reading", None);
        let problem = Problem::read_with(file, &options)?;
        problem.notes().iter().for_each(|note| progress.note(note));
        Ok(problem)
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

fn weight_column(text: &str) -> std::result::Result<WeightColumn, std::convert::Infallible> {
    Ok(if text.eq_ignore_ascii_case("none") { WeightColumn::None } else { WeightColumn::Named(text.into()) })
}

fn ensemble(text: &str) -> std::result::Result<UnitKind, &'static str> {
    if ["inf", "infinite", "infinity"].iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return Ok(UnitKind::HopfieldTank);
    }
    text.parse().map(UnitKind::Ensemble).map_err(|_| "expected a whole number or `inf`")
}
