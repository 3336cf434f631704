//! dimod's binary quadratic models, as the JSON of `to_serializable()`.

use super::Document;
use crate::MAX_COEFFICIENT;
use crate::encodings::{Edge, Label, MAX_TERMS, MAX_VARIABLES, Names, Problem, Quadratic, Vartype};
use crate::text::{Fault, all_lines, excerpt};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;
use std::collections::HashSet;

#[derive(Default, Deserialize)]
#[serde(expecting = "the JSON object of a dimod BinaryQuadraticModel")]
pub(super) struct Bqm {
    pub variable_labels: Vec<Label>,
    pub variable_type: String,
    #[serde(default)]
    pub offset: f64,
    pub linear_biases: Vec<f64>,
    pub quadratic_biases: Vec<f64>,
    pub quadratic_head: Vec<u32>,
    pub quadratic_tail: Vec<u32>,
    pub num_variables: Option<usize>,
    pub num_interactions: Option<usize>,
}

pub(super) fn parse(text: &str) -> Result<Document, Fault> {
    let bqm: Bqm = serde_json::from_str(text).map_err(|error| Fault::of_json(text, &error))?;
    bqm.document().map_err(|(key, cause)| {
        let line = all_lines(text).find(|line| line.text.contains(&format!("\"{key}\"")));
        Fault { line: line.map(|line| line.number), cause: format!("{key} {cause}") }
    })
}

impl Bqm {
    pub fn document(self) -> Result<Document, (&'static str, String)> {
        let vartype = self.check()?;
        let pairs = self.quadratic_head.into_iter().zip(self.quadratic_tail);
        let couplings = pairs.zip(self.quadratic_biases).map(|(ends, weight)| Edge { ends, weight });
        let terms = Quadratic::linear_terms(self.linear_biases).chain(couplings).collect();
        let model =
            Quadratic { offset: self.offset, ..Quadratic::new(self.variable_labels.len(), vartype, terms) };
        Ok(Document::new(Problem::Quadratic(model), Names::Labels(self.variable_labels)))
    }

    /// A fault is a key, and what is wrong with it.
    fn check(&self) -> Result<Vartype, (&'static str, String)> {
        let variables = self.variable_labels.len();
        let terms = self.quadratic_biases.len();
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
        Vartype::named(self.variable_type.trim()).ok_or_else(unknown)
    }
}

/// `linear` has a bias for each variable.
pub(super) fn print(model: &Quadratic, linear: &[f64], couplings: &[Edge], names: &Names) -> String {
    let variables = linear.len();
    let interactions = couplings.len();
    let vartype = model.vartype.name().to_uppercase();
    let mut text = br#"{"bias_type":"float64","index_type":"int32","info":{},"linear_biases":"#.to_vec();
    // The lists go straight into the text: as JSON values they would take several times its memory.
    append(&mut text, linear);
    let offset = json!(model.offset);
    text.extend(
        format!(r#","num_interactions":{interactions},"num_variables":{variables},"offset":{offset}"#)
            .bytes(),
    );
    text.extend(br#","quadratic_biases":"#);
    append(&mut text, couplings.iter().map(|coupling| coupling.weight));
    text.extend(br#","quadratic_head":"#);
    append(&mut text, couplings.iter().map(|coupling| coupling.ends.0));
    text.extend(br#","quadratic_tail":"#);
    append(&mut text, couplings.iter().map(|coupling| coupling.ends.1));
    text.extend(br#","type":"BinaryQuadraticModel","use_bytes":false,"variable_labels":"#);
    append(&mut text, (0..variables).map(|variable| names.label(variable)));
    text.extend(format!(r#","variable_type":"{vartype}","version":{{"bqm_schema":"3.0.0"}}}}"#).bytes());
    text.push(b'\n');
    String::from_utf8(text).expect("JSON is UTF-8")
}

fn append(text: &mut Vec<u8>, list: impl IntoIterator<Item: Serialize>) {
    serde_json::Serializer::new(text).collect_seq(list).expect("numbers and labels are plain data");
}
