//! Errors, sorted by whose fault they are.

use lehr_constraints::{BoardError, FlowError};
use lehr_firmware_host::{BusError, DriverError};
use lehr_model::plan::PlanError;
use lehr_problems::text::ReadError;
use lehr_sim::SimError;
use std::fmt::Display;
use std::path::Path;

/// The result of anything in lehr that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, in a sentence for the user. It names an option by its field, as in ‹engine=sim›.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// Where the fault lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A circuit misbehaved or does not fit.
    Check,
    /// A file or an option is wrong.
    Input,
    /// An outside tool, the link or the board failed.
    Tool,
}

impl Error {
    /// Where the fault lies.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn check(message: impl Display) -> Self {
        Self { kind: ErrorKind::Check, message: message.to_string() }
    }

    /// A fault of a file or an option, for a program that checks some of its own.
    pub fn input(message: impl Display) -> Self {
        Self { kind: ErrorKind::Input, message: message.to_string() }
    }

    pub(crate) fn tool(message: impl Display) -> Self {
        Self { kind: ErrorKind::Tool, message: message.to_string() }
    }

    /// For `map_err`: a fault of a file that the user named.
    pub(crate) fn at<E: Display>(path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| Self::input(format!("{}: {cause}", path.display()))
    }
}

/// Sorts the errors of the inner crates. `From` would make their types a part of the stable interface.
pub(crate) trait IntoError {
    fn into_error(self) -> Error;
}

pub(crate) trait OrError<T> {
    fn or_error(self) -> Result<T>;
}

impl<T, E: IntoError> OrError<T> for std::result::Result<T, E> {
    fn or_error(self) -> Result<T> {
        self.map_err(E::into_error)
    }
}

macro_rules! bad_input {
    ($($error:ty),*) => {$(
        impl IntoError for $error {
            fn into_error(self) -> Error {
                Error::input(self)
            }
        }
    )*};
}
bad_input!(ReadError, PlanError, BoardError);

impl IntoError for SimError {
    fn into_error(self) -> Error {
        match self {
            Self::Rejected { .. } | Self::Loop(_) => Error::check(self),
            _ => BusError::from(self).into_error(),
        }
    }
}

impl IntoError for BusError {
    fn into_error(self) -> Error {
        match self {
            Self::Circuit(_) => Error::check(self),
            _ => Error::tool(self),
        }
    }
}

impl IntoError for DriverError {
    fn into_error(self) -> Error {
        match self {
            Self::Bus(error) => error.into_error(),
            _ => Error::check(self),
        }
    }
}

impl IntoError for FlowError {
    fn into_error(self) -> Error {
        match self {
            Self::DoesNotFit { .. } => Error::check(self),
            Self::Refused(_) | Self::Io { .. } => Error::input(self),
            _ => Error::tool(self),
        }
    }
}
