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

/// What went wrong, in a sentence for the user.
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

    /// For `map_err`: blames a file that the user named.
    pub(crate) fn at<E: Display>(path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| Self::input(format!("{}: {cause}", path.display()))
    }
}

/// Sorts the errors of the inner crates. `From` would make their types a part of the stable interface.
pub(crate) trait Blame {
    fn blame(self) -> Error;
}

pub(crate) trait OrBlame<T> {
    fn or_blame(self) -> Result<T>;
}

impl<T, E: Blame> OrBlame<T> for std::result::Result<T, E> {
    fn or_blame(self) -> Result<T> {
        self.map_err(E::blame)
    }
}

macro_rules! bad_input {
    ($($error:ty),*) => {$(
        impl Blame for $error {
            fn blame(self) -> Error {
                Error::input(self)
            }
        }
    )*};
}
bad_input!(ReadError, PlanError, BoardError);

impl Blame for SimError {
    fn blame(self) -> Error {
        match self {
            Self::Rejected { .. } | Self::Loop(_) => Error::check(self),
            _ => BusError::from(self).blame(),
        }
    }
}

impl Blame for BusError {
    fn blame(self) -> Error {
        match self {
            Self::Circuit(_) => Error::check(self),
            _ => Error::tool(self),
        }
    }
}

impl Blame for DriverError {
    fn blame(self) -> Error {
        match self {
            Self::Bus(error) => error.blame(),
            _ => Error::check(self),
        }
    }
}

impl Blame for FlowError {
    fn blame(self) -> Error {
        match self {
            Self::DoesNotFit { .. } => Error::check(self),
            Self::Refused(_) | Self::Io { .. } => Error::input(self),
            _ => Error::tool(self),
        }
    }
}
