//! The library's errors as Python's exceptions.

use lehr::{Error, ErrorKind};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    lehr,
    HardwareError,
    PyRuntimeError,
    "A board, its link or a simulator failed, or the model does not fit the circuit."
);

pub fn raise(error: Error) -> PyErr {
    let message = lehr::internal::spell_options(&error.to_string(), keyword);
    match error.kind() {
        ErrorKind::Input => PyValueError::new_err(message),
        _ => HardwareError::new_err(message),
    }
}

/// The keyword for an option that a message of the library names.
fn keyword(option: &str, value: Option<&str>) -> Option<String> {
    let name = match option {
        "order" => return Some("randomize_order".into()),
        "rule" => return Some("proposal_acceptance_criteria".into()),
        "first_run" => "first_read",
        "temp" => "beta_range",
        "baud" | "core" | "energy" | "engine" | "ensemble" | "noise" | "port" | "prob_bits"
        | "weight_bits" => option,
        _ => return None,
    };
    Some(match value {
        None => name.into(),
        Some(number) if number.parse::<u32>().is_ok() => format!("{name}={number}"),
        Some(text) => format!("{name}='{text}'"),
    })
}
