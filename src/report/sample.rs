//! The page of samples.

use super::Report;
use super::chart::{Bar, MOST_POINTS, Moment, TraceChart, bars};
use super::drawing;
use super::histogram::histogram;
use super::ink::figure;
use super::page::{Page, Spread, Tile, describe, facts, name_of, objective_name, or_none, section};
use crate::error::Result;
use crate::problem::Annealer;
use crate::problem::Problem;
use crate::sample::Samples;
use lehr_problems::encodings::Values;
use lehr_problems::words::{counted, rounded};
use maud::{Markup, html};

const MOST_BARS: usize = 32;

impl Report {
    /// Shows what `annealer` drew. The objective of an ensemble's sample is that of its rounded values.
    pub fn of_samples(title: &str, annealer: &Annealer, samples: &Samples) -> Result<Self> {
        let (problem, name, rows) = (&annealer.problem, objective_name(&annealer.problem), &samples.samples);
        let objective = |row: &Vec<f64>| Ok(problem.evaluate(&assignment(problem, row))?.objective);
        let objectives = rows.iter().map(objective).collect::<Result<Vec<_>>>()?;
        let moment = |(index, objective): (usize, &Option<f64>)| Moment {
            step: (index + 1) as f64,
            temperature: samples.temp,
            objective: objective.unwrap_or(f64::NAN),
        };
        let moments: Vec<_> =
            objectives.iter().enumerate().step_by(rows.len() / MOST_POINTS + 1).map(moment).collect();
        let chart = TraceChart { moments: &moments, marked: &[], objective_name: name, step_name: "sample" };
        let trace =
            figure(&format!("The {name} of the samples, in order"), TraceChart::HEIGHT, chart.marks(0.0));
        let spread =
            Spread { objectives: objectives.into_iter().flatten().collect(), best: None, runs: rows.len() };
        let drawing = drawing::of(problem);
        let settings = [
            ("seed", samples.seed.to_string()),
            ("engine", name_of(&samples.engine)),
            ("quantisation error", rounded(samples.quantisation_error, 2)),
        ];
        let sections = html! {
            (section("The chain", "A drift at the start calls for a longer --burn-in, and slow swings for a larger --thin.", &trace))
            @if !spread.objectives.is_empty() {
                (section("Spread over samples", "How often each value came up.", &histogram(&spread.objectives, None, name, "sample")))
            }
            @if let Some(last) = rows.last() {
                (means(problem, samples))
                (section("The last sample", &drawing.caption(), &drawing.figure(&assignment(problem, last))))
            }
            (facts("Settings", &settings))
        };
        let page = Page {
            command: "sample",
            plan_version: samples.plan_version,
            title,
            summary: format!("{}, sampled with {}.", describe(problem), annealer.plan.options.unit),
            tiles: vec![
                Tile::new(
                    name,
                    or_none(spread.mean(), 6),
                    format!("the mean of {}", counted(spread.objectives.len(), "sample")),
                ),
                Tile::new("temperature", rounded(samples.temp, 6), "in the units of the objective"),
                Tile::new("samples", rows.len(), "from one chain"),
            ],
            warning: samples.interrupted.then_some("The work was interrupted. These are the samples so far."),
            sections,
        };
        Ok(Self { page: page.render(), figure: trace })
    }
}

/// An ensemble reads as on above one half.
fn assignment(problem: &Problem, row: &[f64]) -> Vec<i32> {
    let values = problem.model().values();
    let nearest = |&mean: &f64| match values {
        Values::OneOf(_) => mean as i32,
        _ if 2.0 * mean > f64::from(values.lowest() + 1) => 1,
        _ => values.lowest(),
    };
    row.iter().map(nearest).collect()
}

/// Nothing for colours and cities, whose numbers have no mean worth knowing.
fn means(problem: &Problem, samples: &Samples) -> Markup {
    let lowest = match problem.model().values() {
        Values::OneOf(_) => return html! {},
        values => f64::from(values.lowest()),
    };
    let picture = if samples.mean.len() <= MOST_BARS {
        let bar = |(name, &mean): (&crate::Label, &f64)| Bar {
            name: name.to_string(),
            span: [0.0, mean].map(|value| (value - lowest) / (1.0 - lowest)),
            text: format!("{mean:.3}"),
            alarming: false,
        };
        bars(
            "The mean of each variable",
            &samples.variables.iter().zip(&samples.mean).map(bar).collect::<Vec<_>>(),
        )
    } else {
        histogram(&samples.mean, None, "mean", "variable")
    };
    section("Means", &format!("The mean of each variable over the samples, from {lowest} to 1."), &picture)
}
