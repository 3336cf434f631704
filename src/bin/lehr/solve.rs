//! `lehr solve`.

use crate::args::{MethodArgs, ProblemArgs, ReportArgs, RunArgs, title};
use crate::console::{Console, Exit, counted, printable, rounded, table};
use clap::{ArgMatches, Command, parser::ValueSource};
use lehr::internal::Budget;
use lehr::{Kind, PlanOptions, Report, Result, RunOptions, Schedule, Solution};
use std::time::Duration;

const MOST_BROKEN_SHOWN: usize = 20;
/// Of more named values than this, those that are 0 are left out.
const MOST_SHOWN_WITH_ZEROS: usize = 20;

/// Search a problem for its best solution, or make the runs that --runs and --sweeps ask for
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr solve examples/torus.txt --time-limit 1")]
pub struct Args {
    /// Stop at the first run that reaches this objective
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    target: Option<f64>,
    /// Find the best answer in this time. With --sweeps or --runs, make as many of those runs as fit
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Print the assignment of every run
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    runs: RunArgs,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    /// The options that need no file to be read.
    fn options(&self) -> RunOptions {
        let mut options = RunOptions::default();
        options.target = self.target;
        options.time_limit = self.time_limit;
        options.all_assignments = self.all;
        self.method.apply(&mut options);
        self.runs.apply(&mut options);
        options
    }

    /// The budget that the library will take. It does not depend on what the files hold.
    pub fn budget(&self) -> Budget {
        let mut options = self.options();
        if self.runs.anneal.schedule_file().is_some() {
            options.schedule = Schedule::Temperatures(Vec::new());
        }
        Budget::of(&options, self.problem.plan_options(PlanOptions::default()).unit)
    }

    pub fn run(self, command: &Command, typed: &ArgMatches, console: &Console) -> Result<Exit> {
        self.report.check()?;
        let annealer = self.problem.annealer(PlanOptions::default(), console)?;
        let mut options = self.options();
        self.runs.anneal.load(annealer.problem(), &mut options, console)?;
        console.catch_interrupt();
        let mut solution = annealer.solve(&options, console)?;
        let listed = matches!(options.schedule, Schedule::Temperatures(_));
        solution.replay.iter_mut().for_each(|replay| replay.extend(input_arguments(command, typed, listed)));
        let exit = console.print_work(&solution, || text(&solution), solution.interrupted);
        let title = title(self.problem.file.as_deref(), "A problem");
        self.report
            .write(console, exit, || Report::of_solution(&title, &annealer, &options, &solution, console))
    }
}

/// The options, as they were typed, that say how to read the problem or name its variables or other files.
fn input_arguments(command: &Command, typed: &ArgMatches, lists_temperatures: bool) -> Vec<String> {
    let (name, typed) = typed.subcommand().expect("a subcommand is required");
    let mut arguments = Vec::new();
    for option in command.find_subcommand(name).into_iter().flat_map(Command::get_arguments) {
        let id = option.get_id().as_str();
        let name = option.get_long().unwrap_or_default();
        let is_input = option.get_help_heading() == Some("Problem")
            || matches!(name, "start" | "clamp")
            || (name == "schedule" && lists_temperatures);
        if is_input && !name.is_empty() && typed.value_source(id) == Some(ValueSource::CommandLine) {
            for value in typed.get_raw(id).into_iter().flatten() {
                arguments.push(format!("--{name}"));
                arguments
                    .extend(option.get_action().takes_values().then(|| value.to_string_lossy().into_owned()));
            }
        }
    }
    arguments
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, 0 or more")
}

fn text(solution: &Solution) -> String {
    let [hot, cold] = solution.temp.map(|temp| rounded(temp, 3));
    let temperature = match (solution.method.definition(), solution.steered) {
        (method, _) if !method.has_temperature => format!("none: a {} search", method.name),
        (_, true) => "steered".into(),
        _ => format!("{hot} to {cold}"),
    };
    let (objective, assignment) = match solution.kind {
        Kind::MaxCut => ("cut", "assignment"),
        Kind::Colouring => ("conflicts", "colours"),
        Kind::Formula => ("unsatisfied", "assignment"),
        Kind::Tour => ("length", "tour"),
        Kind::Assignment => ("cost", "sites"),
        Kind::Clique | Kind::IndependentSet => ("size", "assignment"),
        _ => ("objective", "assignment"),
    };
    let each_run = solution.runs.iter().filter_map(|run| {
        let values = values(solution, run.assignment.as_ref()?);
        Some((
            format!("run {}", run.run),
            format!("{}: {values}", objective_text(solution, run.objective, run.valid)),
        ))
    });
    let rows = [
        (objective, objective_text(solution, solution.objective, solution.valid)),
        ("runs", run_summary(solution)),
        ("progress", progress(solution)),
        ("temperature", temperature),
        ("seed", solution.seed.to_string()),
        (assignment, values(solution, &solution.assignment)),
    ];
    let reals = solution.reals.iter().map(|(name, value)| (printable(name), rounded(*value, 15)));
    let reals = (!solution.reals.is_empty()).then(|| ("reals", by_name(reals.collect())));
    let verdict = (!solution.valid).then(|| ("not valid", why_invalid(solution)));
    table(
        verdict
            .into_iter()
            .chain(rows)
            .chain(reals)
            .map(|(heading, text)| (heading.to_owned(), text))
            .chain(each_run),
    )
}

/// An answer that many attempts reach is more likely to be the best there is.
fn progress(solution: &Solution) -> String {
    let after = rounded(solution.found_after, 2);
    match solution.found_times {
        0 => "no run that ended reached this".into(),
        1 => format!("best found after {after} s, and only once"),
        times => format!("best found after {after} s, and {times} times in all"),
    }
}

fn why_invalid(solution: &Solution) -> String {
    match solution.kind {
        _ if !solution.broken.is_empty() => {
            format!("the best answer breaks {}", broken_text(&solution.broken))
        }
        Kind::Colouring => "the best colouring has conflicts".into(),
        Kind::Formula => "the best answer leaves clauses unsatisfied".into(),
        _ => "the best answer leaves a place empty, or fills one twice".into(),
    }
}

fn objective_text(solution: &Solution, objective: Option<f64>, valid: bool) -> String {
    match (objective.map(|objective| rounded(objective, 15)), solution.kind) {
        (None, Kind::Tour) => "no valid tour".into(),
        (None, _) => "no valid assignment".into(),
        (Some(number), Kind::Constrained | Kind::Clique | Kind::IndependentSet) if !valid => {
            number + ", not valid"
        }
        (Some(number), Kind::Formula) if !valid && solution.format == Some(lehr::Format::Wcnf) => {
            number + ", not valid"
        }
        (Some(number), _) => number,
    }
}

fn broken_text(names: &[String]) -> String {
    let shown: Vec<_> = names.iter().take(MOST_BROKEN_SHOWN).map(printable).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more, which --json lists", shown.join(", ")),
    }
}

fn run_summary(solution: &Solution) -> String {
    let runs = &solution.runs;
    let varied = runs.iter().any(|run| run.sweeps != runs[0].sweeps);
    let most = runs.iter().map(|run| run.sweeps).max().unwrap_or(solution.sweeps);
    let mut parts =
        vec![format!("{} of {}{}", runs.len(), if varied { "up to " } else { "" }, counted(most, "sweep"))];
    if !matches!(solution.kind, Kind::MaxCut | Kind::Quadratic) {
        parts.push(format!("{} valid", runs.iter().filter(|run| run.valid).count()));
    }
    let objectives = solution.comparable_objectives();
    if !objectives.is_empty() {
        parts.push(format!("mean {}", rounded(objectives.iter().sum::<f64>() / objectives.len() as f64, 7)));
    }
    parts.extend(solution.keeps_start().then(|| "none as good as the start".into()));
    format!("{}, in {} s", parts.join(", "), rounded(solution.seconds, 2))
}

/// Where variables have names, or numbers with gaps, each value is printed as `name=value` and a tour by its names.
fn values(solution: &Solution, assignment: &[i32]) -> String {
    let names: Vec<_> = solution.variables.iter().map(printable).collect();
    let count_from = |first: usize| (first..).zip(&names).all(|(number, name)| name.parse() == Ok(number));
    let named = solution.format == Some(lehr::Format::Bqm) || !(count_from(0) || count_from(1));
    let values = assignment.iter().map(i32::to_string);
    match solution.kind {
        Kind::Tour if named => {
            let name = |&city: &i32| names.get(city as usize).map_or("?", String::as_str);
            assignment.iter().map(name).collect::<Vec<_>>().join(", ")
        }
        Kind::Constrained | Kind::Quadratic if named => by_name(names.into_iter().zip(values).collect()),
        _ if named => names
            .iter()
            .zip(values)
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(" "),
        _ => values.collect::<Vec<_>>().join(" "),
    }
}

/// The variables of a model as `name=value`. A large one lists only those that are not 0.
fn by_name(values: Vec<(String, String)>) -> String {
    let is_shown = |(_, value): &&(String, String)| values.len() <= MOST_SHOWN_WITH_ZEROS || value != "0";
    let shown: Vec<_> =
        values.iter().filter(is_shown).map(|(name, value)| format!("{name}={value}")).collect();
    match values.len() - shown.len() {
        0 => shown.join(" "),
        zeros if shown.is_empty() => format!("all {zeros} are 0"),
        zeros => format!("{}, and {} at 0", shown.join(" "), counted(zeros, "other")),
    }
}
