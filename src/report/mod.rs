//! Pages that show what a run or a build did.
//!
//! All markup comes from maud's templates, which escape whatever they are given.

mod build;
mod chart;
mod drawing;
mod histogram;
mod history;
mod improvements;
mod ink;
mod page;
mod sample;
mod scale;
mod solve;
mod temperatures;
mod train;

use crate::error::Result;
use crate::output::write_atomically;
use maud::Markup;
use std::path::Path;

/// One HTML page, with no script and nothing to fetch, and its main figure.
///
/// ```
/// use lehr::{Annealer, PlanOptions, Problem, Report, RunOptions};
///
/// let annealer = Annealer::new(Problem::read("examples/torus.txt", None)?, PlanOptions::default())?;
/// let options = RunOptions::default();
/// let solution = annealer.solve(&options, &())?;
/// let report = Report::of_solution("A torus", &annealer, &options, &solution, &())?;
/// assert!(report.html().contains("<h1>A torus</h1>"));
/// # Ok::<(), lehr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Report {
    page: Markup,
    figure: Markup,
}

impl Report {
    /// The whole page.
    pub fn html(&self) -> &str {
        &self.page.0
    }

    /// The main figure alone: the trace of a run, or the resources of a build.
    pub fn svg(&self) -> &str {
        &self.figure.0
    }

    /// Writes the page, or the main figure if the name ends in `.svg`.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let figure_alone = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"));
        let text = if figure_alone { self.svg() } else { self.html() };
        write_atomically(path, &format!("{text}\n"))
    }
}
