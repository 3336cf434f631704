//! The best objective so far, against time.

use super::chart::Plot;
use super::ink::{BLUE, figure};
use super::page::section;
use super::scale::Scale;
use crate::solve::Solution;
use lehr_problems::words::{counted, rounded};
use maud::{Markup, html};

/// None unless a valid answer was improved on.
pub fn section_of(solution: &Solution, objective_name: &str) -> Option<Markup> {
    let valid = solution.improvements.iter().filter_map(|it| Some([it.seconds, it.score.attained()?]));
    let points: Vec<_> = valid.collect();
    let end = solution.seconds.max(points.get(1..)?.last()?[0]);
    // Each objective holds until the next is found.
    let ends = points.iter().skip(1).map(|point| point[0]).chain([end]);
    let steps: Vec<_> =
        points.iter().zip(ends).flat_map(|(&point, until)| [point, [until, point[1]]]).collect();
    let seconds = Scale::over([0.0, end]).with_fractions();
    let plot = Plot::new(seconds, Scale::over(points.iter().map(|point| point[1])), 34.0, 170.0);
    let marks =
        html! { (plot.grid(objective_name, BLUE)) (plot.curve(&steps, BLUE)) (plot.x_axis("seconds")) };
    let caption = format!(
        "The best was found after {} s, and {} in all. A long flat end suggests that more time would gain little.",
        rounded(solution.found_after, 2),
        counted(solution.found_times, "time")
    );
    let description = format!("The best {objective_name} so far, against time");
    Some(section("The best so far", &caption, &figure(&description, plot.bottom() + 50.0, marks)))
}
