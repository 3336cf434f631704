//! The page of samples.

use super::chart::{Bar, MOST_POINTS, Moment, TraceChart, bars};
use super::histogram::histogram;
use super::ink::figure;
use super::page::{Page, Tile, describe, facts, name_of, objective_name, or_none, section};
use super::{Report, drawing, temperatures};
use crate::error::Result;
use crate::problem::{Annealer, Problem};
use crate::sample::Samples;
use lehr_problems::encodings::Values;
use lehr_problems::words::{counted, rounded};
use maud::{Markup, html};

const MOST_BARS: usize = 32;

impl Report {
    /// Shows what `annealer` drew. The objective of an ensemble's sample is that of its rounded values.
    pub fn of_samples(title: &str, annealer: &Annealer, samples: &Samples) -> Result<Self> {
        let problem = &annealer.problem;
        let name = objective_name(&annealer.problem);
        let rows = &samples.samples;
        let objective = |row: &Vec<f64>| Ok(problem.evaluate(&assignment(problem, row))?.objective);
        let objectives = rows.iter().map(objective).collect::<Result<Vec<_>>>()?;
        let first_chain =
            samples.rows_of_chains.first().map(|&rows| trace(&objectives[..rows], samples.temp, name));
        let objectives: Vec<_> = objectives.into_iter().flatten().collect();
        let summary = &samples.summary;
        let drawing = drawing::of(problem);
        let chart = temperatures::chart(summary, name);
        let many = summary.len() > 1;
        let coldest = summary.iter().find(|at| at.temp == samples.temp);
        let (energy, count) = coldest.map_or((None, 0), |at| (at.energy, at.samples));
        let settings = [
            ("seed", samples.seed.to_string()),
            ("engine", name_of(&samples.engine)),
            ("quantisation error", rounded(samples.quantisation_error, 2)),
        ];
        let sections = html! {
            @for warning in &samples.warnings { p.warning { "Warning: " (warning) "." } }
            @if many { (section("Against temperature", "A bar is one standard error either way.", &chart)) }
            (section("Summary", "Errors allow for autocorrelation. R-hat is near 1 where the chains agree.", &temperatures::table(summary, name)))
            @if let Some(trace) = &first_chain {
                (section(if samples.chains > 1 { "The first chain" } else { "The chain" }, "A drift at the start calls for a longer burn-in, and slow swings for more thinning.", trace))
            }
            @if !objectives.is_empty() {
                (section("Spread over samples", "How often each value came up.", &histogram(&objectives, None, name, "sample")))
            }
            @if !samples.mean.is_empty() { (means(problem, samples)) }
            @if let Some(last) = rows.last() {
                (section("The last sample", &drawing.caption(), &drawing.figure(&assignment(problem, last))))
            }
            (facts("Settings", &settings))
        };
        let temp_note = match many {
            true => format!("the coldest of {}", summary.len()),
            false => "in the units of the objective".into(),
        };
        let page = Page {
            command: "sample",
            title,
            summary: format!("{}, sampled with {}.", describe(problem), annealer.plan.options.unit),
            tiles: vec![
                Tile::new(name, or_none(energy, 6), format!("the mean of {}", counted(count, "sample")))
                    .alarming_if(!samples.warnings.is_empty()),
                Tile::new("temperature", rounded(samples.temp, 6), temp_note),
                Tile::new(
                    "samples",
                    count.max(rows.len() as u64),
                    format!("from {}", counted(samples.chains, "chain")),
                ),
            ],
            warning: samples.interrupted.then_some("The work was interrupted. These are the samples so far."),
            sections,
        };
        Ok(Self { page: page.render(), figure: first_chain.filter(|_| !many).unwrap_or(chart) })
    }
}

/// The objectives along one chain.
fn trace(objectives: &[Option<f64>], temperature: f64, name: &str) -> Markup {
    let moment = |(index, objective): (usize, &Option<f64>)| Moment {
        step: (index + 1) as f64,
        temperature,
        objective: objective.unwrap_or(f64::NAN),
    };
    let moments: Vec<_> =
        objectives.iter().enumerate().step_by(objectives.len() / MOST_POINTS + 1).map(moment).collect();
    let chart = TraceChart { moments: &moments, marked: &[], objective_name: name, step_name: "sample" };
    figure(&format!("The {name} of the samples, in order"), TraceChart::HEIGHT, chart.marks(0.0))
}

/// An ensemble reads as on above one half.
fn assignment(problem: &Problem, row: &[f64]) -> Vec<i32> {
    let nearest = |(variable, &mean): (usize, &f64)| match problem.model().values_of(variable) {
        Values::OneOf(_) | Values::Range(..) => mean as i32,
        values if 2.0 * mean > f64::from(values.lowest() + 1) => 1,
        values => values.lowest(),
    };
    row.iter().enumerate().map(nearest).collect()
}

/// Nothing for colours and cities, whose numbers have no mean worth knowing.
fn means(problem: &Problem, samples: &Samples) -> Markup {
    let model = problem.model();
    if let Values::OneOf(_) = model.values() {
        return html! {};
    }
    let ends = (0..model.variables()).flat_map(|variable| model.values_of(variable).ends());
    let [lowest, highest] = [ends.clone().fold(0, i32::min), ends.fold(1, i32::max)].map(f64::from);
    let picture = if samples.mean.len() <= MOST_BARS {
        let bar = |(name, &mean): (&crate::Label, &f64)| Bar {
            name: name.to_string(),
            span: [0.0, mean].map(|value| (value - lowest) / (highest - lowest)),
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
    section("Means", &format!("The mean of each variable, from {lowest} to {highest}."), &picture)
}
