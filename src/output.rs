//! What every result and every written file has in common.

use crate::error::{Error, Result};
use std::fs;
use std::io::Write;
use std::path::Path;

/// The version of the layout of every result that lehr prints as JSON.
pub(crate) const RESULT_VERSION: u32 = 1;
/// The most values that one result holds.
pub(crate) const MOST_VALUES: u64 = 100_000_000;

/// A reader sees the old text or the new one, and never a part.
pub(crate) fn write_atomically(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let beside = path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
        // Unlike the default temporary file, this one gets the permissions of any other.
        let mut file = tempfile::Builder::new().make_in(beside, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(Error::at(path))
}
