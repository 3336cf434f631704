//! A constrained model, from plain lists.

use lehr::{ConstrainedModel, Problem, Sense};

/// A name, dimod's name for the kind of variable, and its bounds.
pub type Variable = (String, String, f64, f64);
pub type Terms = Vec<(f64, Vec<usize>)>;
/// A name, a sum and its bounds.
pub type Row = (String, Terms, f64, f64);

pub fn problem(variables: Vec<Variable>, objective: Terms, rows: Vec<Row>) -> lehr::Result<Problem> {
    let mut model = ConstrainedModel::new(Sense::Min);
    for (name, kind, least, most) in variables {
        match kind.as_str() {
            "SPIN" => model.spin(name),
            "REAL" => model.real(name, least..=most),
            _ => model.integer_within(name, least..=most),
        };
    }
    model.add_objective(objective);
    rows.into_iter().for_each(|(name, sum, least, most)| model.constrain(name, sum, least..=most));
    model.build()
}
