//! What can go wrong with a serial port.

use super::LinkError;
use super::ports::other_users;
use crate::BusError;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// What a file that is no terminal answers when it is asked for its settings, on every Unix.
const ENOTTY: i32 = 25;

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct PortError {
    pub path: PathBuf,
    pub fault: PortFault,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PortFault {
    #[error("there is no such port; the board may be unplugged")]
    Absent,
    #[error("this is not a serial port")]
    NotSerial,
    #[error(
        "you may not open this port; on Linux, join the group that `ls -lL` shows for it, and log in again. \
         That is plugdev under openFPGALoader's udev rules, and otherwise usually dialout"
    )]
    Forbidden,
    #[error("the port is busy: another program is using it{}", listed(" (", .0, ")"))]
    Busy(Vec<String>),
    #[error("the port cannot run at {baud} baud: {cause}")]
    Baud { baud: u32, cause: io::Error },
    #[error("the port has gone: the board was unplugged, or its emulator has ended")]
    Unplugged,
    /// With the programs that have the port open without a lock, and may be taking the replies.
    #[error("{}{cause}", listed("another program is using the port (", others, "), and "))]
    Link { cause: LinkError, others: Vec<String> },
    #[error(transparent)]
    Other(io::Error),
}

impl PortFault {
    pub(super) fn opening(path: &Path, cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::NotFound => Self::Absent,
            ErrorKind::PermissionDenied => Self::Forbidden,
            ErrorKind::ResourceBusy => Self::busy(path),
            ErrorKind::IsADirectory => Self::NotSerial,
            _ if cause.raw_os_error() == Some(ENOTTY) => Self::NotSerial,
            _ => Self::Other(cause),
        }
    }

    pub(super) fn busy(path: &Path) -> Self {
        Self::Busy(other_users(path))
    }
}

fn listed(before: &str, programs: &[String], after: &str) -> String {
    if programs.is_empty() { String::new() } else { format!("{before}{}{after}", programs.join("; ")) }
}

impl From<PortError> for BusError {
    fn from(error: PortError) -> Self {
        Self::Carrier(Box::new(error))
    }
}
