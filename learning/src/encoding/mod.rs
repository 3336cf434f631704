//! How the columns of a table become the inputs of a net.

mod apply;
mod feature;
mod fit;

pub use apply::Encoded;
pub use feature::{Feature, Kind};
pub use fit::Labelled;

use crate::table::title;
use serde::{Deserialize, Serialize};

/// Columns count from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoding {
    /// The columns of the training table, used or not.
    pub columns: usize,
    pub names: Option<Vec<String>>,
    pub label: usize,
    /// The labels of an output of -1 and of +1, as the training table spelt them.
    pub classes: [String; 2],
    /// In the order of the inputs.
    pub features: Vec<Feature>,
}

impl Encoding {
    /// The encoding of a task: one column for each input, which is +1 if above zero, and then the label.
    pub fn of_bits(inputs: usize) -> Self {
        let features = (0..inputs).map(|column| Feature { column, kind: Kind::Cuts(vec![0.0]) }).collect();
        Self { columns: inputs + 1, names: None, label: inputs, classes: ["-1".into(), "1".into()], features }
    }

    pub fn inputs(&self) -> usize {
        self.features.iter().map(|feature| feature.kind.inputs()).sum()
    }

    /// For each input, when it is +1.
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
        } else if self.classes[0] == self.classes[1] {
            Err("its two classes are the same")
        } else {
            Ok(())
        }
    }
}
