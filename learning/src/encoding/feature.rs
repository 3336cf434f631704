//! The inputs that one column gives.

use crate::table::Cell;
use lehr_problems::text::excerpt;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Numbers are cut into this many parts of equal size.
const PARTS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub column: usize,
    #[serde(flatten)]
    pub kind: Kind,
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
    /// Cuts between equal shares of the numbers, and the one that best parts the two classes.
    pub(super) fn cuts(mut numbers: Vec<(f64, bool)>) -> Self {
        numbers.sort_by(|left, right| left.0.total_cmp(&right.0));
        let (count, positives) = (numbers.len(), numbers.iter().filter(|(_, target)| *target).count());
        // Each place at which the value changes, with Gini's impurity for a cut there.
        let (mut gaps, mut below) = (Vec::new(), 0);
        for at in 1..count {
            below += usize::from(numbers[at - 1].1);
            if numbers[at - 1].0 < numbers[at].0 {
                let impurity =
                    |positives: usize, all: usize| (positives * (all - positives)) as f64 / all as f64;
                gaps.push((at, impurity(below, at) + impurity(positives - below, count - at)));
            }
        }
        let places: BTreeSet<_> = if gaps.len() <= PARTS {
            gaps.iter().map(|&(at, _)| at).collect()
        } else {
            let even =
                (1..PARTS).map(|part| gaps.iter().min_by_key(|(at, _)| at.abs_diff(part * count / PARTS)));
            let best = gaps.iter().min_by(|left, right| left.1.total_cmp(&right.1));
            even.chain([best]).flatten().map(|&(at, _)| at).collect()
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
                // A net of 0.1.0 has the single quotes of its table in its categories.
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

/// A number of few digits near the middle of two, which is never the higher one.
fn between(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    let mut roundings = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse::<f64>().ok());
    roundings.find(|cut| (cut - middle).abs() <= high / 20.0 - low / 20.0 && *cut < high).unwrap_or(low)
}
