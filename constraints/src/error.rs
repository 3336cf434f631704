//! Why a build or a load fails.

use crate::tools::MissingTool;
use std::io;
use std::path::{Path, PathBuf};

/// Why a build or a load failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FlowError {
    /// A name, path or board that cannot be written into scripts.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    MissingTool(#[from] MissingTool),
    #[error("the design does not fit: it needs {needed} {resource} and the device has {available}")]
    DoesNotFit { resource: String, needed: u32, available: u32 },
    #[error("{tool} failed ({cause}); its log, {}, says:\n{quoted}", log.display())]
    ToolFailed { tool: &'static str, cause: String, quoted: String, log: PathBuf },
    #[error(
        "openFPGALoader could not load the board; check its cable, and that you may use it (on Linux, the group \
         plugdev may). It says:\n{0}"
    )]
    NotLoaded(String),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

pub(crate) fn io_at(path: &Path) -> impl FnOnce(io::Error) -> FlowError {
    move |cause| FlowError::Io { path: path.into(), cause }
}
