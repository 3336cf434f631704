//! Which outside programs are there.

use serde::Serialize;
use std::path::PathBuf;

/// An outside program that some engine or build needs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tool {
    /// The program's usual name.
    pub name: &'static str,
    /// What needs it.
    pub purpose: &'static str,
    /// Where it was found.
    pub path: Option<PathBuf>,
    /// What it says of its version. There is none if it does not run.
    pub version: Option<String>,
    /// How to install it.
    pub install: String,
}

/// Looks for every outside program.
pub fn tools() -> Vec<Tool> {
    let tool = |lehr_constraints::tools::ToolStatus { name, purpose, path, version, install }| Tool {
        name,
        purpose,
        path,
        version,
        install,
    };
    lehr_constraints::tools::survey().into_iter().map(tool).collect()
}
