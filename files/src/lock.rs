//! Keeps two commands from writing one folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

/// A lock on a folder itself, which leaves no file. It holds until it is dropped or the process ends.
#[derive(Debug)]
#[must_use]
pub struct FolderLock(Option<File>);

impl FolderLock {
    /// Makes the folder if need be. Fails at once if another command holds it.
    pub fn take(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let handle = File::open(folder).ok();
        match handle.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => Err(io::Error::other(
                "another lehr command is writing this folder; wait for it, or choose another folder",
            )),
            // Some network file systems have no locks, and must still be usable.
            _ => Ok(Self(handle)),
        }
    }
}

impl Drop for FolderLock {
    /// Closing is not enough: a tool that another thread is starting holds a copy of the handle for a moment.
    fn drop(&mut self) {
        _ = self.0.as_ref().map(File::unlock);
    }
}
