//! The frame and the parts that all pages share.

use super::histogram::histogram;
use super::scale::NOISE;
use crate::problem::{Kind, Problem};
use clap::ValueEnum;
use lehr_problems::words::{counted, rounded};
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A figure in large type.
pub struct Tile {
    name: String,
    value: String,
    note: String,
    alarming: bool,
}

impl Tile {
    pub fn new(name: impl ToString, value: impl ToString, note: impl ToString) -> Self {
        Self { name: name.to_string(), value: value.to_string(), note: note.to_string(), alarming: false }
    }

    pub fn alarming_if(self, alarming: bool) -> Self {
        Self { alarming, ..self }
    }
}

pub struct Page<'a> {
    pub command: &'a str,
    pub title: &'a str,
    pub summary: String,
    pub tiles: Vec<Tile>,
    pub warning: Option<&'a str>,
    pub sections: Markup,
}

impl Page<'_> {
    pub fn render(self) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    // Without it, a browser asks a server for an icon.
                    link rel="icon" href="data:,";
                    title { (self.title) " – lehr " (self.command) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    header {
                        p.command { "lehr " (self.command) }
                        h1 { (self.title) }
                        p { (self.summary) }
                    }
                    main {
                        @if let Some(warning) = self.warning { p.warning { (warning) } }
                        dl.tiles {
                            @for tile in &self.tiles {
                                div.alarming[tile.alarming] {
                                    dt { (tile.name) }
                                    dd.value.long[tile.value.len() > 10] { (tile.value) }
                                    dd { (tile.note) }
                                }
                            }
                        }
                        (self.sections)
                    }
                    footer { "lehr " (env!("CARGO_PKG_VERSION")) ", plan version " (lehr_model::plan::PLAN_VERSION) }
                }
            }
        }
    }
}

pub fn section(heading: &str, caption: &str, picture: &Markup) -> Markup {
    html! { section { h2 { (heading) } p { (caption) } figure { (picture) } } }
}

/// Names with their values.
pub fn facts(heading: &str, rows: &[(&str, String)]) -> Markup {
    html! {
        section {
            h2 { (heading) }
            dl.facts { @for (name, value) in rows { div { dt { (name) } dd { (value) } } } }
        }
    }
}

/// A list that is folded away, and cut short if it is very long.
pub fn listing(heading: &str, rows: impl ExactSizeIterator<Item = (String, String)>) -> Markup {
    const MOST_ROWS: usize = 2000;
    let count = rows.len();
    html! {
        section {
            details {
                summary { (heading) }
                @if count > MOST_ROWS { p { "The first " (MOST_ROWS) " of " (count) "; the result in JSON has them all." } }
                dl.listing { @for (name, value) in rows.take(MOST_ROWS) { div { dt { (name) } dd { (value) } } } }
            }
        }
    }
}

/// The objectives of the runs that have one, and the best of them.
pub struct Spread {
    pub objectives: Vec<f64>,
    pub best: Option<f64>,
    pub runs: usize,
}

impl Spread {
    pub fn mean(&self) -> Option<f64> {
        (!self.objectives.is_empty())
            .then(|| self.objectives.iter().sum::<f64>() / self.objectives.len() as f64)
    }

    /// The mean, and how many runs are as good as the best.
    pub fn tiles(&self) -> [Tile; 2] {
        let is_best =
            |value: &&f64| self.best.is_some_and(|best| (*value - best).abs() <= NOISE * best.abs());
        let reached = self.objectives.iter().filter(is_best).count();
        [
            Tile::new(
                "mean",
                or_none(self.mean(), 7),
                format!("of {}", counted(self.objectives.len(), "run")),
            ),
            Tile::new("reached the best", reached, format!("of {}", counted(self.runs, "run"))),
        ]
    }

    pub fn section(&self, objective_name: &str) -> Markup {
        let caption = match self.runs - self.objectives.len() {
            _ if self.runs == 1 => "One run has no spread; ask for more runs.".into(),
            0 => "Where each run ended. The dark bar holds the best.".into(),
            invalid => format!("Where each run ended, leaving out {} with no tour.", counted(invalid, "run")),
        };
        html! {
            @if !self.objectives.is_empty() {
                (section("Spread over runs", &caption, &histogram(&self.objectives, self.best, objective_name, "run")))
            }
        }
    }
}

pub fn or_none(value: Option<f64>, digits: usize) -> String {
    value.map_or("none".into(), |value| rounded(value, digits))
}

/// What the command line calls a choice.
pub fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

pub fn objective_name(problem: &Problem) -> &'static str {
    match problem.kind() {
        Kind::MaxCut => "cut",
        Kind::Quadratic | Kind::Polynomial | Kind::Constrained => "objective",
        Kind::Assignment => "cost",
        Kind::Clique | Kind::IndependentSet => "size",
        Kind::Colouring => "conflicts",
        Kind::Formula if problem.format() == Some(crate::problem::Format::Wcnf) => "unsatisfied weight",
        Kind::Formula => "unsatisfied clauses",
        Kind::Tour => "length",
    }
}

/// Such as "Max-Cut of 800 vertices".
pub fn describe(problem: &Problem) -> String {
    let (kind, one, many) = match problem.kind() {
        Kind::MaxCut => ("Max-Cut", "vertex", "vertices"),
        Kind::Quadratic => ("A quadratic model", "variable", "variables"),
        Kind::Colouring => ("A colouring", "vertex", "vertices"),
        Kind::Polynomial => ("A polynomial", "variable", "variables"),
        Kind::Formula => ("A formula", "variable", "variables"),
        Kind::Tour => ("A tour", "city", "cities"),
        Kind::Constrained => ("A constrained model", "variable", "variables"),
        Kind::Assignment => ("A quadratic assignment", "facility", "facilities"),
        Kind::Clique => ("A clique in a graph", "vertex", "vertices"),
        Kind::IndependentSet => ("An independent set in a graph", "vertex", "vertices"),
    };
    let count = problem.model().variables();
    format!("{kind} of {count} {}", if count == 1 { one } else { many })
}
