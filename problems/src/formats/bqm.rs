//! dimod's binary quadratic models, as the JSON of `to_serializable()`.

use super::Document;
use crate::MAX_COEFFICIENT;
use crate::encodings::{Edge, Label, MAX_TERMS, MAX_VARIABLES, Names, Problem, Quadratic, Vartype};
use crate::text::{Fault, all_lines, excerpt};
use serde::Deserialize;
use serde_json::json;
use std::collections::HashSet;

#[derive(Deserialize)]
#[serde(expecting = "the JSON object of a dimod BinaryQuadraticModel")]
struct Bqm {
    variable_labels: Vec<Label>,
    variable_type: String,
    #[serde(default)]
    offset: f64,
    linear_biases: Vec<f64>,
    quadratic_biases: Vec<f64>,
    quadratic_head: Vec<u32>,
    quadratic_tail: Vec<u32>,
    num_variables: Option<usize>,
    num_interactions: Option<usize>,
}

pub(super) fn parse(text: &str) -> Result<Document, Fault> {
    let bqm: Bqm = serde_json::from_str(text).map_err(|error| Fault::of_json(text, &error))?;
    let vartype = bqm.check().map_err(|(key, cause)| {
        let line = all_lines(text).find(|line| line.text.contains(&format!("\"{key}\"")));
        Fault { line: line.map(|line| line.number), cause: format!("{key} {cause}") }
    })?;
    let pairs = bqm.quadratic_head.into_iter().zip(bqm.quadratic_tail);
    let couplings = pairs.zip(bqm.quadratic_biases).map(|(ends, weight)| Edge { ends, weight });
    let terms = Quadratic::linear_terms(bqm.linear_biases).chain(couplings).collect();
    let model = Quadratic { offset: bqm.offset, ..Quadratic::new(bqm.variable_labels.len(), vartype, terms) };
    Ok(Document::new(Problem::Quadratic(model), Names::Labels(bqm.variable_labels)))
}

impl Bqm {
    /// A fault is a key, and what is wrong with it.
    fn check(&self) -> Result<Vartype, (&'static str, String)> {
        let (variables, terms) = (self.variable_labels.len(), self.quadratic_biases.len());
        for (key, count, limit) in
            [("variable_labels", variables, MAX_VARIABLES), ("quadratic_biases", terms, MAX_TERMS)]
        {
            if count > limit {
                return Err((key, format!("has {count} entries, more than the limit of {limit}")));
            }
        }
        for (key, count, expected, things) in [
            ("num_variables", self.num_variables.unwrap_or(variables), variables, "labels"),
            ("linear_biases", self.linear_biases.len(), variables, "labels"),
            ("num_interactions", self.num_interactions.unwrap_or(terms), terms, "quadratic biases"),
            ("quadratic_head", self.quadratic_head.len(), terms, "quadratic biases"),
            ("quadratic_tail", self.quadratic_tail.len(), terms, "quadratic biases"),
        ] {
            if count != expected {
                return Err((key, format!("counts {count}, and there are {expected} {things}")));
            }
        }
        for (key, ends) in
            [("quadratic_head", &self.quadratic_head), ("quadratic_tail", &self.quadratic_tail)]
        {
            if let Some(end) = ends.iter().find(|&&end| end as usize >= variables) {
                return Err((key, format!("{end} is out of range; there are {variables} variables")));
            }
        }
        if let Some((end, _)) = self.quadratic_head.iter().zip(&self.quadratic_tail).find(|(i, j)| i == j) {
            return Err(("quadratic_tail", format!("joins variable {end} to itself")));
        }
        for (key, values) in [
            ("offset", &[self.offset][..]),
            ("linear_biases", &self.linear_biases),
            ("quadratic_biases", &self.quadratic_biases),
        ] {
            if let Some(value) = values.iter().find(|value| value.abs() > MAX_COEFFICIENT) {
                return Err((key, format!("{value:e} is beyond the limit of {MAX_COEFFICIENT:e}")));
            }
        }
        let mut seen = HashSet::new();
        if let Some(label) = self.variable_labels.iter().find(|&label| !seen.insert(label)) {
            return Err(("variable_labels", format!("has `{}` twice", excerpt(&label.to_string()))));
        }
        let unknown =
            || ("variable_type", format!("is SPIN or BINARY, not `{}`", excerpt(&self.variable_type)));
        Vartype::named(&self.variable_type).ok_or_else(unknown)
    }
}

/// `linear` has a bias for each variable.
pub(super) fn print(model: &Quadratic, linear: &[f64], couplings: &[Edge], names: &Names) -> String {
    let column = |of: fn(&Edge) -> u32| couplings.iter().map(of).collect::<Vec<_>>();
    let object = json!({
        "type": "BinaryQuadraticModel",
        "version": { "bqm_schema": "3.0.0" },
        "use_bytes": false,
        "index_type": "int32",
        "bias_type": "float64",
        "num_variables": linear.len(),
        "num_interactions": couplings.len(),
        "variable_labels": names.labels(linear.len()),
        "variable_type": model.vartype.name().to_uppercase(),
        "offset": model.offset,
        "info": {},
        "linear_biases": linear,
        "quadratic_biases": couplings.iter().map(|coupling| coupling.weight).collect::<Vec<_>>(),
        "quadratic_head": column(|coupling| coupling.ends.0),
        "quadratic_tail": column(|coupling| coupling.ends.1),
    });
    format!("{object}\n")
}
