//! How the columns of a table become the inputs of a net.

mod apply;
mod column;
mod feature;
mod fit;
mod numbers;

pub use apply::Encoded;
pub use feature::{Cutting, Feature, Kind};
pub use fit::Labelled;

use crate::layout::MOST_CLASSES;
use crate::table::title;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// More cuts than a rating of 1 to 5 has.
const MANY_CUTS: usize = 5;

/// How the columns of a table become a net's inputs and classes. Columns count from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoding {
    /// The columns of the training table, used or not.
    pub columns: usize,
    pub names: Option<Vec<String>>,
    pub label: usize,
    /// The names of the classes, as the training table spelt them. One output unit gives -1 for the first, and +1
    /// for the second.
    pub classes: Vec<String>,
    /// The features, in the order of the inputs.
    pub features: Vec<Feature>,
}

impl Encoding {
    /// The encoding of a task: one column for each input, which is +1 if above zero, and then the label.
    pub fn of_bits(inputs: usize) -> Self {
        let bit = |column| Feature { column, kind: Kind::Cuts(vec![0.0]), exact: Vec::new() };
        let features = (0..inputs).map(bit).collect();
        Self {
            columns: inputs + 1,
            names: None,
            label: inputs,
            classes: vec!["-1".into(), "1".into()],
            features,
        }
    }

    pub fn inputs(&self) -> usize {
        self.features.iter().map(|feature| feature.kind.inputs()).sum()
    }

    /// Whether most of its columns are numbers with many values, unlike categories, counts and ratings.
    pub fn is_of_measurements(&self) -> bool {
        let is_measurement =
            |feature: &&Feature| matches!(&feature.kind, Kind::Cuts(cuts) if cuts.len() >= MANY_CUTS);
        2 * self.features.iter().filter(is_measurement).count() > self.features.len()
    }

    /// The name of each input, which says when it is +1.
    pub fn input_names(&self) -> Vec<String> {
        if *self == Self::of_bits(self.features.len()) {
            return (0..self.features.len()).map(|bit| format!("bit {bit}")).collect();
        }
        let names =
            |feature: &Feature| feature.kind.input_names(&title(self.names.as_deref(), feature.column));
        self.features.iter().flat_map(names).collect()
    }

    /// Whether it is one that fitting could have made.
    pub fn check(&self) -> Result<(), &'static str> {
        let columns = || self.features.iter().map(|feature| feature.column);
        if self.names.as_ref().is_some_and(|names| names.len() != self.columns) {
            Err("its names are not one a column")
        } else if columns().chain([self.label]).any(|column| column >= self.columns) {
            Err("it uses a column that its table did not have")
        } else if !columns().is_sorted_by(|left, right| left < right)
            || columns().any(|column| column == self.label)
        {
            Err("its columns are out of order, or one is used twice")
        } else if !(2..=MOST_CLASSES).contains(&self.classes.len()) {
            Err("it has too few classes or too many")
        } else if self.classes.iter().collect::<BTreeSet<_>>().len() < self.classes.len() {
            Err("two of its classes are the same")
        } else {
            Ok(())
        }
    }
}
