//! Knows a file by any path or link, and remembers which files are inputs.

use crate::paths::{destination, is_standard_stream};
use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// What marks a file, whatever its path. The time and length tell it from a later one that got its inode.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity {
    inode: Option<(u64, u64)>,
    modified: Option<SystemTime>,
    length: u64,
}

impl Identity {
    /// The identity of a regular file. Pipes and devices have none, since writing to them destroys nothing.
    pub fn of(metadata: &Metadata) -> Option<Self> {
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            Some((metadata.dev(), metadata.ino()))
        };
        #[cfg(not(unix))]
        let inode = None;
        metadata.is_file().then(|| Self { inode, modified: metadata.modified().ok(), length: metadata.len() })
    }

    pub fn at(path: &Path) -> Option<Self> {
        Self::of(&fs::metadata(path).ok()?)
    }

    pub fn is_input(&self) -> bool {
        inputs().contains(self)
    }
}

/// The files that this process has read, in one set so that no writer needs to be told of them.
fn inputs() -> MutexGuard<'static, BTreeSet<Identity>> {
    static INPUTS: Mutex<BTreeSet<Identity>> = Mutex::new(BTreeSet::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks a file as an input, which this process will not replace. Reading a file does so too.
pub fn protect(path: &Path) {
    let metadata = match is_standard_stream(path) {
        true => duplicate(std::io::stdin()).and_then(|file| file.metadata().ok()),
        false => fs::metadata(path).ok(),
    };
    inputs().extend(metadata.as_ref().and_then(Identity::of));
}

/// Lets a file that was read be replaced, for one that is meant to be read and written again.
pub fn release(path: &Path) {
    if let Some(identity) = Identity::at(path) {
        inputs().remove(&identity);
    }
}

/// Whether two paths lead to one regular file, or would once it is written.
pub fn same_file(left: &Path, right: &Path) -> bool {
    if left.exists() {
        return Identity::at(left).is_some_and(|identity| Some(identity) == Identity::at(right));
    }
    let place = |path| destination(path).ok().flatten();
    place(left).is_some_and(|left| Some(left) == place(right))
}

/// A second handle on a standard stream, which shares its position.
#[cfg(unix)]
pub(crate) fn duplicate(stream: impl std::os::fd::AsFd) -> Option<File> {
    stream.as_fd().try_clone_to_owned().ok().map(File::from)
}

#[cfg(windows)]
pub(crate) fn duplicate(stream: impl std::os::windows::io::AsHandle) -> Option<File> {
    stream.as_handle().try_clone_to_owned().ok().map(File::from)
}
