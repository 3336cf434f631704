//! A constrained model, from plain lists.

use lehr::{ConstrainedModel, Problem, Sense};

/// A name, and the range of an integer or else None for a spin.
pub type Variable = (String, Option<(i32, i32)>);
pub type Terms = Vec<(f64, Vec<usize>)>;
/// A name, a sum and its bounds.
pub type Row = (String, Terms, f64, f64);

pub fn problem(variables: Vec<Variable>, objective: Terms, rows: Vec<Row>) -> lehr::Result<Problem> {
    let mut model = ConstrainedModel::new(Sense::Min);
    for (name, range) in variables {
        match range {
            Some((least, most)) => model.integer(name, least..=most),
            None => model.spin(name),
        };
    }
    model.add_objective(objective);
    rows.into_iter().for_each(|(name, sum, least, most)| model.constrain(name, sum, least..=most));
    model.build()
}
