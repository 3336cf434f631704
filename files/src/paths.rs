//! Where a path leads.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// The most symbolic links that are followed in a row, as in Linux.
const MAX_LINKS: usize = 40;

/// Whether the name is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Where the symbolic links end, since they are to stay. None for an open descriptor such as `/dev/fd/3`.
pub(crate) fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path).canonicalize()?;
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        let name = path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    Err(io::Error::other("the symbolic links go round in a loop"))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}
