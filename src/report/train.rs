//! The page of a trained net.

use super::Report;
use super::chart::{MOST_POINTS, Moment, TraceChart};
use super::ink::figure;
use super::page::{Page, Spread, Tile, facts, name_of, section};
use crate::train::{ScoredRows, TracePoint, Trained};
use lehr_problems::words::{counted, rounded};
use maud::{Markup, PreEscaped, html};

impl Report {
    /// Shows the best net of a training, and how it was found.
    #[doc(hidden)]
    pub fn of_training(title: &str, trained: &Trained) -> Self {
        let trace = trace(&trained.trace);
        let spread = Spread {
            objectives: trained.runs.iter().map(|run| run.energy).collect(),
            best: Some(trained.energy),
            runs: trained.runs.len(),
        };
        let caption = "Solid lines are positive weights and dashed ones negative. A unit or a class shows its threshold.";
        // The drawing escapes the table's words itself.
        let net = PreEscaped(trained.classifier.svg());
        let sections = html! {
            (classes(trained))
            (section("The search", "The best run, after each of its steps.", &trace))
            (section("The best net", caption, &net))
            (spread.section("energy"))
            (settings(trained))
        };
        let page = Page {
            command: "train",
            title,
            summary: format!(
                "A net of {} and {}, trained on {} of {} classes.",
                counted(trained.inputs.len(), "input"),
                counted(trained.net.hidden_weights.len(), "hidden unit"),
                counted(trained.patterns, "pattern"),
                trained.labels.len()
            ),
            tiles: tiles(trained),
            warning: warning(trained),
            sections,
        };
        Self { page: page.render(), figure: trace }
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The confusion matrix, with each class's accuracy.
fn classes(trained: &Trained) -> Markup {
    let rows = match trained.confusion_of {
        ScoredRows::Test => "The test rows",
        ScoredRows::CrossValidation => "The cross-validated rows",
        ScoredRows::Training => "The training rows",
    };
    let matrix = html! {
        table.numbers {
            tr { th { "class" } th { "accuracy" } @for label in &trained.labels { th { (label) } } }
            @for (class, counts) in trained.confusion.iter().enumerate() {
                tr {
                    th { (trained.labels[class]) }
                    td { (trained.class_accuracy[class].map_or("none".into(), percent)) }
                    @for (answer, &count) in counts.iter().enumerate() {
                        td.right[answer == class].wrong[answer != class && count > 0] { (count) }
                    }
                }
            }
        }
    };
    section(
        "The classes",
        &format!("{rows}: a row for each true class, and a column for each answer."),
        &matrix,
    )
}

fn trace(trace: &[TracePoint]) -> Markup {
    let moment = |point: &TracePoint| Moment {
        step: point.presentations as f64,
        temperature: point.temperature,
        objective: point.energy,
    };
    // From the end, so that the last point is kept.
    let moments: Vec<_> =
        trace.iter().rev().step_by(trace.len() / MOST_POINTS + 1).rev().map(moment).collect();
    let chart =
        TraceChart { moments: &moments, marked: &[], objective_name: "energy", step_name: "presentation" };
    figure("The energy and the temperature over a run", TraceChart::HEIGHT, chart.marks(0.0))
}

fn tiles(trained: &Trained) -> Vec<Tile> {
    let shares = [
        ("training accuracy", Some(trained.train_accuracy), "on the rows that it learnt"),
        ("test accuracy", trained.test_accuracy, "on another table"),
        ("cross-validated", trained.cv_accuracy, "on rows that were held out"),
        ("zero weights", Some(trained.zero_weights), "they need no wire"),
    ];
    let share = |(name, share, note): (_, Option<f64>, _)| Some(Tile::new(name, percent(share?), note));
    let energy = Tile::new("energy", rounded(trained.energy, 8), "the best; lower is better");
    [energy].into_iter().chain(shares.into_iter().filter_map(share)).collect()
}

fn warning(trained: &Trained) -> Option<&'static str> {
    if trained.interrupted {
        return Some("The work was interrupted. This is the best net so far.");
    }
    (trained.converged == Some(false)).then_some("The mean field did not settle at every temperature.")
}

fn settings(trained: &Trained) -> Markup {
    let [hot, cold] = trained.temp.map(|temp| rounded(temp, 4));
    let rows = [
        ("seed", trained.seed.to_string()),
        ("engine", name_of(&trained.engine)),
        ("method", name_of(&trained.method)),
        ("energy", name_of(&trained.energy_kind)),
        ("margin", trained.margin.map_or("none".into(), |margin| margin.to_string())),
        ("temperature", format!("{hot} to {cold}")),
        ("weight cost", rounded(trained.weight_cost, 6)),
        ("tie penalty", rounded(trained.tie_penalty, 6)),
    ];
    facts("Settings", &rows)
}
