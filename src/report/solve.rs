//! The page of a solution.

use super::history::History;
use super::page::{Page, Spread, Tile, describe, facts, listing, name_of, objective_name, or_none, section};
use super::{Report, drawing};
use crate::error::Result;
use crate::options::RunOptions;
use crate::problem::{Annealer, Kind, Problem, Sense};
use crate::progress::Progress;
use crate::solve::Solution;
use lehr_problems::words::{counted, rounded};
use maud::{Markup, html};

impl Report {
    /// Shows what `annealer` found with `options`. It makes the best run once more, to draw its trace.
    pub fn of_solution(
        title: &str,
        annealer: &Annealer,
        _options: &RunOptions,
        solution: &Solution,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let annealer = &annealer.replanned(solution.plan_options)?;
        let problem = &annealer.problem;
        let name = objective_name(&annealer.problem);
        problem.check(&solution.assignment)?;
        let best_run = solution.best_run();
        let replay = |run| History::replay(annealer, &solution.job, run, progress);
        let history = best_run.map(replay).transpose()?.flatten();
        let drawing = drawing::of(problem);
        let picture = drawing.figure(&solution.assignment);
        let trace = history.as_ref().map(|history| history.figure(&*drawing, name));
        let spread = Spread {
            objectives: solution.comparable_objectives(),
            best: solution.objective,
            runs: solution.runs.len(),
        };
        let sections = html! {
            @if let Some((trace, run)) = trace.as_ref().zip(best_run) {
                @let gaps = if problem.kind() == Kind::Tour { " Only a whole tour has a length." } else { "" };
                (section("The anneal", &format!("Run {}, the best, from start to end.{gaps}", run.run), trace))
            }
            @if !solution.broken.is_empty() {
                (listing("Broken constraints", solution.broken.iter().map(|name| (name.clone(), "broken".into()))))
            }
            (section("The best solution", &drawing.caption(), &picture))
            @if let Some(improvements) = super::improvements::section_of(solution, name) { (improvements) }
            (spread.section(name))
            (settings(annealer, solution))
            (assignment(problem, solution))
        };
        let page = Page {
            command: "solve",
            title,
            summary: format!("{}, annealed with {}.", describe(problem), annealer.plan.options.unit),
            tiles: tiles(name, solution, &spread),
            warning: warning(solution, history.as_ref()),
            sections,
        };
        Ok(Self { page: page.render(), figure: trace.unwrap_or(picture) })
    }
}

fn tiles(name: &str, solution: &Solution, spread: &Spread) -> Vec<Tile> {
    let note = match (solution.valid, solution.sense) {
        (false, _) => "a constraint is broken",
        (true, Sense::Max) => "the best; higher is better",
        (true, Sense::Min) => "the best; lower is better",
    };
    let digits = if solution.objective.is_some_and(|best| best.fract() == 0.0) { 15 } else { 8 };
    let best = Tile::new(name, or_none(solution.objective, digits), note).alarming_if(!solution.valid);
    let seconds = format!("{} s", rounded(solution.seconds, 2));
    let time = Tile::new("annealing time", seconds, format!("{} a run", counted(solution.sweeps, "sweep")));
    [best].into_iter().chain(spread.tiles()).chain([time]).collect()
}

fn warning(solution: &Solution, history: Option<&History>) -> Option<&'static str> {
    match history {
        _ if solution.runs.is_empty() => {
            Some("No run had time to end. This is the best state so far, quenched.")
        }
        _ if solution.keeps_start() => Some("No run beat the start, so this is the start."),
        None => Some("The work was interrupted. This shows the runs that had ended, and not their trace."),
        Some(history) if !history.ends_in(&solution.assignment) => Some(
            "Made again in software, the best run ends in another state. Check the engine with lehr verify.",
        ),
        Some(_) => None,
    }
}

fn settings(annealer: &Annealer, solution: &Solution) -> Markup {
    let options = annealer.plan.options;
    let [hot, cold] = solution.temp.map(|temp| rounded(temp, 4));
    let mut rows = vec![
        ("seed", solution.seed.to_string()),
        ("engine", name_of(&solution.engine)),
        (
            "temperature",
            if solution.steered { "steered by each run".into() } else { format!("{hot} to {cold}") },
        ),
        ("units", solution.units.to_string()),
        ("probes", solution.probes.to_string()),
        ("bits of a weight", annealer.plan.weight_bits().to_string()),
        ("bits of a probability", options.prob_bits.to_string()),
        ("quantisation error", rounded(solution.quantisation_error, 2)),
    ];
    rows.extend(solution.cycles.map(|cycles| ("clock cycles", cycles.to_string())));
    rows.extend(annealer.problem.penalty().map(|penalty| ("penalty", rounded(penalty, 6))));
    facts("Settings", &rows)
}

fn assignment(problem: &Problem, solution: &Solution) -> Markup {
    let names = &solution.variables;
    let values = solution.assignment.iter();
    if problem.kind() != Kind::Tour {
        return listing(
            "Assignment",
            names.iter().zip(values).map(|(name, value)| (name.to_string(), value.to_string())),
        );
    }
    let city = |&city: &i32| usize::try_from(city).map_or("none".into(), |city| names[city].to_string());
    listing(
        "Cities in order",
        values.enumerate().map(|(stop, value)| (format!("stop {}", stop + 1), city(value))),
    )
}
