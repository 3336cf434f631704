//! The inputs that one column gives.

use crate::layout::MOST_INPUTS;
use crate::table::Cell;
use lehr_problems::text::excerpt;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The number of inputs at which quantiles aim, from all columns together.
const WANTED_INPUTS: usize = 512;

/// Where a column of numbers is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cutting {
    /// Thresholds at the deciles, and at the value that best separates two classes.
    DecilesAndBest,
    /// Into 6 to 24 equal shares: the fewer the columns, the more shares.
    Quantiles,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub column: usize,
    #[serde(flatten)]
    pub kind: Kind,
    /// Categories that a cell must spell exactly, such as `c` beside `C`. The others match in any case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exact: Vec<String>,
}

/// A missing value, and a category that training never saw, make every input of their column 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// An input a category, which is +1 for that one and -1 for the others. Of two, only the second has one.
    Categories(Vec<String>),
    /// An input a cut, which is +1 for a number above it and else -1.
    Cuts(Vec<f64>),
}

/// What a column made of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    Known,
    Missing,
    Unseen,
    NoNumber,
}

impl Kind {
    /// Cuts the numbers of a column, each with its class, in a table that has so many features.
    pub(super) fn cuts(mut numbers: Vec<(f64, usize)>, cutting: Cutting, features: usize) -> Self {
        numbers.sort_by(|left, right| left.0.total_cmp(&right.0));
        let count = numbers.len();
        let gaps: Vec<_> = (1..count).filter(|&at| numbers[at - 1].0 < numbers[at].0).collect();
        let (parts, best) = match cutting {
            Cutting::DecilesAndBest => (10, purest_gap(&numbers, &gaps)),
            Cutting::Quantiles => {
                ((WANTED_INPUTS / features).clamp(6, 24).min((MOST_INPUTS / features + 1).max(2)), None)
            }
        };
        let places: BTreeSet<_> = if gaps.len() < parts + usize::from(best.is_some()) {
            gaps.into_iter().collect()
        } else {
            let nearest = |part| gaps.iter().copied().min_by_key(|at| at.abs_diff(part * count / parts));
            (1..parts).filter_map(nearest).chain(best).collect()
        };
        Self::Cuts(places.into_iter().map(|at| between(numbers[at - 1].0, numbers[at].0)).collect())
    }

    pub fn inputs(&self) -> usize {
        match self {
            Self::Categories(categories) if categories.len() == 2 => 1,
            Self::Categories(categories) => categories.len(),
            Self::Cuts(cuts) => cuts.len(),
        }
    }

    pub(super) fn input_names(&self, title: &str) -> Vec<String> {
        match self {
            Self::Categories(categories) => {
                let with_inputs = &categories[categories.len() - self.inputs()..];
                with_inputs.iter().map(|category| format!("{title} = {}", excerpt(category))).collect()
            }
            Self::Cuts(cuts) => cuts.iter().map(|cut| format!("{title} > {cut}")).collect(),
        }
    }

    /// Sets the column's inputs, which start at zero.
    pub(super) fn read(&self, cell: &Cell, inputs: &mut [i8]) -> Reading {
        let sign = |on| if on { 1 } else { -1 };
        match (self, cell) {
            (Self::Cuts(cuts), Cell::Number(number)) => {
                inputs.iter_mut().zip(cuts).for_each(|(input, cut)| *input = sign(number > cut));
            }
            (Self::Cuts(_), _) if cell.is_no_number() => return Reading::NoNumber,
            (Self::Cuts(_), _) => return Reading::Missing,
            (Self::Categories(categories), _) => {
                let name = cell.to_string();
                // A net of format version 1 may have the single quotes of its table in its categories.
                let is_own = |category: &String| {
                    *category == name || category.starts_with(['\'', '"']) && Cell::alone(category) == *cell
                };
                let Some(own) = categories.iter().position(is_own) else {
                    return if cell.is_missing() { Reading::Missing } else { Reading::Unseen };
                };
                let first = categories.len() - self.inputs();
                inputs.iter_mut().zip(first..).for_each(|(input, category)| *input = sign(category == own));
            }
        }
        Reading::Known
    }
}

/// The gap in sorted numbers at which a cut leaves two classes with the least Gini impurity.
fn purest_gap(numbers: &[(f64, usize)], gaps: &[usize]) -> Option<usize> {
    let mut positives = vec![0];
    numbers.iter().for_each(|(_, class)| positives.push(positives[positives.len() - 1] + class));
    let impurity = |from: usize, to: usize| {
        let positives = positives[to] - positives[from];
        let all = to - from;
        (positives * (all - positives)) as f64 / all as f64
    };
    let after_cut = |at: usize| impurity(0, at) + impurity(at, numbers.len());
    gaps.iter().copied().min_by(|&left, &right| after_cut(left).total_cmp(&after_cut(right)))
}

/// A number of few digits near the middle of two, which is never the higher one.
fn between(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    let mut roundings = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse::<f64>().ok());
    roundings.find(|cut| (cut - middle).abs() <= high / 20.0 - low / 20.0 && *cut < high).unwrap_or(low)
}
