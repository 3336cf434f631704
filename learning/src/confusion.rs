//! Which classes a net takes for which.

use crate::net::Net;
use crate::patterns::Patterns;

/// The number of patterns by their true class, and then by the net's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion(pub Vec<Vec<usize>>);

impl Confusion {
    pub fn new(classes: usize) -> Self {
        Self(vec![vec![0; classes]; classes])
    }

    /// Adds a net's answers to these patterns to the counts.
    pub fn with(mut self, net: &Net, patterns: &Patterns) -> Self {
        patterns.iter().for_each(|(inputs, class)| self.0[class][net.class(inputs)] += 1);
        self
    }

    /// The share of all patterns that are answered rightly, if there are any.
    pub fn accuracy(&self) -> Option<f64> {
        share(self.0.iter().enumerate().map(|(class, row)| row[class]).sum(), self.0.iter().flatten().sum())
    }

    /// The same share of each class's own patterns.
    pub fn class_accuracy(&self) -> Vec<Option<f64>> {
        self.0.iter().enumerate().map(|(class, row)| share(row[class], row.iter().sum())).collect()
    }
}

fn share(right: usize, all: usize) -> Option<f64> {
    (all > 0).then(|| right as f64 / all as f64)
}
