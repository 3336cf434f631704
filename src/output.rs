//! What every result and every written file has in common.

use crate::error::{Error, Result};
use std::path::Path;

/// The version of the layout of every result that lehr prints as JSON.
pub(crate) const RESULT_VERSION: u32 = 1;
/// The most values that one result holds.
pub(crate) const MOST_VALUES: u64 = 100_000_000;

/// A reader sees the old text or the new one, and never a part. A file that lehr has read is refused.
pub(crate) fn write_atomically(path: &Path, text: &str) -> Result<()> {
    lehr_files::write(path, text).map_err(Error::at(path))
}
