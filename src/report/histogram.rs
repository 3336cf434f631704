//! How often each value came up.

use super::chart::Plot;
use super::ink::{BLUE, Px, SOFT, TEXT, figure};
use super::scale::{NOISE, Scale};
use lehr_problems::words::{counted, rounded};
use maud::{Markup, html};

const MOST_BINS: f64 = 40.0;
/// The axis has room for this many bins at least, so that a few do not become slabs.
const LEAST_BINS: usize = 15;

struct Bins {
    start: f64,
    width: f64,
    /// The values of each, in order.
    contents: Vec<Vec<f64>>,
}

impl Bins {
    /// Each bin spans a whole number of the least difference between values. Otherwise, objectives that are
    /// all even, say, would fill the bins unevenly.
    fn of(values: &[f64]) -> Self {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let (low, high) = (sorted[0], sorted[sorted.len() - 1]);
        let size = low.abs().max(high.abs());
        let differences = sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > NOISE * size);
        let lone = if low.fract() == 0.0 { (size * 1e-6).max(1.0) } else { size / 100.0 };
        let grain = differences.reduce(f64::min).unwrap_or(lone);
        let width = grain * (((high - low) / grain + 1.0).round() / MOST_BINS).ceil();
        let start = low - grain / 2.0;
        let bin = |value: f64| ((value - start) / width) as usize;
        let mut contents = vec![Vec::new(); bin(high) + 1];
        sorted.into_iter().for_each(|value| contents[bin(value)].push(value));
        Self { start, width, contents }
    }
}

/// `values`, of which there is at least one, each belong to one `thing`. The bin of `best` stands out.
pub fn histogram(values: &[f64], best: Option<f64>, value_name: &str, thing: &str) -> Markup {
    let Bins { start, width, contents } = Bins::of(values);
    let edge = |bin: f64| start + bin * width;
    let spare = LEAST_BINS.saturating_sub(contents.len()) as f64;
    // An axis of counts does not run below zero.
    let before = (spare / 2.0).min(if contents[0][0] >= 0.0 { (start / width).max(0.0) } else { spare });
    let after = contents.len() as f64 + spare - before;
    let x = Scale::over(values.iter().copied()).between(edge(-before), edge(after));
    let y = Scale::over(contents.iter().map(|bin| bin.len() as f64).chain([0.0]));
    let plot = Plot::new(x, y, 34.0, 150.0);
    let marks = html! {
        (plot.grid(&format!("{thing}s"), TEXT))
        @for (index, bin) in (0..).zip(&contents).filter(|(_, bin)| !bin.is_empty()) {
            @let [left, top] = plot.at([edge(f64::from(index) + 0.06), bin.len() as f64]);
            @let [right, _] = plot.at([edge(f64::from(index) + 0.94), 0.0]);
            @let [low, high] = [bin[0], bin[bin.len() - 1]].map(|value| rounded(value, 10));
            rect.bin x=(Px(left)) y=(Px(top)) width=(Px(right - left)) height=(Px(plot.bottom() - top))
                fill=(if best.is_some_and(|best| bin.contains(&best)) { BLUE } else { SOFT }) {
                title { (counted(bin.len(), thing)) " at " (low) @if high != low { " to " (high) } }
            }
        }
        (plot.x_axis(value_name))
    };
    figure(&format!("Histogram of the {value_name} over {thing}s"), plot.bottom() + 50.0, marks)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(values: &[f64]) -> Vec<usize> {
        Bins::of(values).contents.iter().map(Vec::len).collect()
    }

    #[test]
    fn evenly_spread_values_fill_the_bins_evenly() {
        let even: Vec<_> = (0..120).map(|step| f64::from(2 * step)).collect();
        assert_eq!(counts(&even), [3; 40]);
        assert_eq!(counts(&[556.0, 560.0, 562.0, 560.0]), [1, 0, 2, 1]);
    }

    #[test]
    fn rounding_noise_makes_no_second_bin() {
        assert_eq!(counts(&[0.1 + 0.2, 0.3]), [2]);
        assert_eq!(counts(&[0.0]), [1]);
        assert_eq!(counts(&[1e150; 2]), [2]);
    }
}
