//! The assignment in an earlier result.

use super::Document;
use crate::encodings::Label;
use crate::text::{Fault, ReadError, read_text};
use serde::Deserialize;
use std::collections::HashMap;
use std::path::Path;

#[derive(Deserialize)]
#[serde(expecting = "the result of `lehr solve`, in JSON")]
struct Earlier {
    assignment: Vec<i32>,
    #[serde(default)]
    variables: Vec<Label>,
}

/// Values go by name if the result names the same variables, and otherwise by their order.
pub fn read_assignment(path: &Path, document: &Document) -> Result<Vec<i32>, ReadError> {
    let text = read_text(path)?;
    let Earlier { assignment, variables } =
        serde_json::from_str(&text).map_err(|error| Fault::of_json(&text, &error).in_file(path))?;
    let value_of: HashMap<_, _> = variables.into_iter().zip(&assignment).collect();
    let named = |variable| value_of.get(&document.names.label(variable)).map(|&&value| value);
    let by_name: Option<Vec<_>> = (0..document.problem.variables()).map(named).collect();
    Ok(by_name.filter(|values| values.len() == assignment.len()).unwrap_or(assignment))
}
