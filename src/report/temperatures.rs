//! The summary of sampling, against temperature.

use super::chart::Plot;
use super::ink::{BLUE, EMBER, Px, figure, segments};
use super::page::or_none;
use super::scale::Scale;
use crate::sample::Summary;
use lehr_problems::words::rounded;
use maud::{Markup, html};

const PLOT_HEIGHT: f64 = 160.0;
/// Above each plot, for its name.
const HEADROOM: f64 = 40.0;
/// Half the width of the ends of an error bar.
const CAP: f64 = 5.0;

/// The mean objective above the magnetisation, if there is one, each with its error bars.
pub fn chart(summaries: &[Summary], objective_name: &str) -> Markup {
    let mut summaries: Vec<_> = summaries.iter().collect();
    summaries.sort_by(|one, other| one.temp.total_cmp(&other.temp));
    let points = |of: fn(&Summary) -> [Option<f64>; 2]| -> Vec<[f64; 3]> {
        summaries.iter().filter_map(|at| Some([at.temp, of(at)[0]?, of(at)[1].unwrap_or(0.0)])).collect()
    };
    let mut panels = vec![(objective_name, BLUE, points(|at| [at.energy, at.energy_error]))];
    let sizes = points(|at| [at.magnetisation, at.magnetisation_error]);
    panels.extend((!sizes.is_empty()).then_some(("magnetisation", EMBER, sizes)));
    let temps = Scale::over(summaries.iter().map(|at| at.temp)).with_fractions();
    let marks = html! {
        @for (index, (name, colour, points)) in panels.iter().enumerate() {
            @let ends = points.iter().flat_map(|[_, mean, error]| [mean - error, mean + error]);
            @let top = HEADROOM + index as f64 * (PLOT_HEIGHT + HEADROOM);
            @let plot = Plot::new(temps, Scale::over(ends).with_fractions(), top, PLOT_HEIGHT);
            (plot.grid(name, colour))
            (with_error_bars(&plot, points, colour))
            @if index + 1 == panels.len() { (plot.x_axis("temperature")) }
        }
    };
    let height = panels.len() as f64 * (PLOT_HEIGHT + HEADROOM) + 50.0;
    figure(&format!("The mean {objective_name} at each temperature"), height, marks)
}

/// Each point is a temperature, a mean and its error.
fn with_error_bars(plot: &Plot, points: &[[f64; 3]], colour: &str) -> Markup {
    let bar = |&[temp, mean, error]: &[f64; 3]| {
        let [[x, low], [_, high]] = [mean - error, mean + error].map(|end| plot.at([temp, end]));
        [[[x, low], [x, high]], [[x - CAP, low], [x + CAP, low]], [[x - CAP, high], [x + CAP, high]]]
    };
    let means: Vec<_> = points.iter().map(|&[temp, mean, _]| [temp, mean]).collect();
    html! {
        (plot.curve(&means, colour))
        path.errors d=(segments(points.iter().flat_map(bar))) stroke=(colour) {}
        @for [x, y] in means.iter().map(|&mean| plot.at(mean)) {
            circle cx=(Px(x)) cy=(Px(y)) r="3" fill=(colour) {}
        }
    }
}

/// The same figures as numbers.
pub fn table(summaries: &[Summary], objective_name: &str) -> Markup {
    let tempered = summaries.iter().any(|at| at.swap_rate.is_some());
    html! {
        table.numbers {
            tr {
                th { "temperature" } th { (objective_name) } th { "magnetisation" } th { "R-hat" }
                th { "effective samples" } @if tempered { th { "swap rate" } }
            }
            @for at in summaries {
                tr {
                    th { (rounded(at.temp, 6)) }
                    td { (with_error(at.energy, at.energy_digits(), at.energy_error)) }
                    td { (with_error(at.magnetisation, 5, at.magnetisation_error)) }
                    td { (or_none(at.r_hat, 4)) }
                    td { (or_none(at.effective_samples.map(f64::round), 3)) }
                    @if tempered { td { (or_none(at.swap_rate, 2)) } }
                }
            }
        }
    }
}

fn with_error(mean: Option<f64>, digits: usize, error: Option<f64>) -> String {
    or_none(mean, digits) + &error.map_or(String::new(), |error| format!(" ± {}", rounded(error, 2)))
}
