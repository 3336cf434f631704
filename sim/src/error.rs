//! What can go wrong in a simulation.

use lehr_constraints::tools::MissingTool;
use lehr_firmware_host::BusError;
use std::io;
use std::path::Path;
use std::time::Duration;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// The paths of the signals on the loop, each of which reads the next.
    #[error("combinational loop: {}", .0.join(" <- "))]
    Loop(Vec<String>),
    #[error("the circuit has no {kind} called {name}")]
    NoSuchSignal { kind: &'static str, name: String },
    #[error(transparent)]
    MissingTool(#[from] MissingTool),
    /// The tool would not compile the sources.
    #[error("{tool} rejected the Verilog:\n{errors}")]
    Rejected { tool: &'static str, errors: String },
    /// The tool accepted the sources, but could not make a program of them.
    #[error("{tool} could not build the simulation:\n{errors}")]
    Build { tool: &'static str, errors: String },
    #[error("the simulation made no progress for {} s; look for a zero-delay loop", .0.as_secs())]
    Stalled(Duration),
    /// The simulation ended by itself. This holds the last lines that it printed.
    #[error("the simulation stopped early{}{}", if .0.is_empty() { "" } else { ":\n" }, .0)]
    Stopped(String),
    #[error("cannot {action}: {cause}")]
    Io { action: String, cause: io::Error },
}

impl SimError {
    /// For `map_err`: says what could not be done to which file.
    pub(crate) fn io(verb: &str, path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action: format!("{verb} {}", path.as_ref().display()), cause }
    }
}

impl From<SimError> for BusError {
    fn from(error: SimError) -> Self {
        match error {
            SimError::NoSuchSignal { .. } | SimError::Stalled(_) | SimError::Stopped(_) => {
                Self::Circuit(error.to_string())
            }
            _ => Self::Carrier(Box::new(error)),
        }
    }
}
