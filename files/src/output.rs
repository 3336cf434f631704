//! Writes beside a file and then renames, so that a full disk or a kill leaves the old file whole.

use crate::identity::{Identity, duplicate};
use crate::paths::{destination, folder_of};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// A file that takes its name at [`Self::commit`], and leaves no trace if it is dropped before.
///
/// A device or a pipe is written directly.
pub struct OutputFile {
    file: File,
    staged: Option<Staged>,
}

/// A temporary file that waits to take the place of another.
pub struct Staged {
    temporary: TempPath,
    destination: PathBuf,
}

impl Staged {
    /// Writes one of several files that are replaced together. It replaces a link itself, not what the link leads to.
    pub fn write(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let (mut file, staged) = Self::create(path.into())?;
        file.write_all(bytes)?;
        staged.sync(&file).map(|()| staged)
    }

    pub fn commit(self) -> io::Result<()> {
        Ok(self.temporary.persist(self.destination)?)
    }

    fn create(destination: PathBuf) -> io::Result<(File, Self)> {
        // Unlike the default temporary file, this one gets the permissions of any other.
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".lehr-")
            .suffix(".part")
            .make_in(folder_of(&destination), |path| File::create_new(path))?
            .into_parts();
        // Some file systems have no permissions to keep.
        _ = fs::metadata(&destination).and_then(|old| file.set_permissions(old.permissions()));
        Ok((file, Self { temporary, destination }))
    }

    /// A full disk may show itself only now, and a power cut must not cost both versions.
    fn sync(&self, file: &File) -> io::Result<()> {
        if self.destination.exists() { file.sync_data() } else { Ok(()) }
    }
}

impl OutputFile {
    /// Refuses an input of this process.
    pub fn create(path: &Path) -> io::Result<Self> {
        refuse_input(path)?;
        let direct = |file| Ok(Self { file, staged: None });
        if let Some(file) = redirected_stream(path) {
            return direct(file);
        }
        // Opening the old file also refuses a folder, and a file that the user may not write.
        let old = path.try_exists()?.then(|| File::options().append(true).open(path)).transpose()?;
        match (old, destination(path)?) {
            (Some(old), None) => direct(old),
            (Some(old), _) if !old.metadata()?.is_file() => direct(old),
            (None, None) => Err(io::ErrorKind::NotFound.into()),
            (_, Some(destination)) => {
                Staged::create(destination).map(|(file, staged)| Self { file, staged: Some(staged) })
            }
        }
    }

    /// Gives the file its name.
    pub fn commit(&mut self) -> io::Result<()> {
        self.staged.take().map_or(Ok(()), |staged| staged.sync(&self.file).and_then(|()| staged.commit()))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // With a gap in it, the file must never take the old one's place.
        self.file.write(bytes).inspect_err(|error| {
            if error.kind() != io::ErrorKind::Interrupted {
                self.staged = None;
            }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Writes a whole file. A reader sees the old bytes or the new ones, and never a part.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = OutputFile::create(path)?;
    file.write_all(bytes.as_ref())?;
    file.commit()
}

/// Fails if the path leads to an input of this process.
pub fn refuse_input(path: &Path) -> io::Result<()> {
    match Identity::at(path).is_some_and(|identity| identity.is_input()) {
        true => Err(io::Error::other("this file is being read, and lehr will not replace it")),
        false => Ok(()),
    }
}

/// Standard output or error, if the shell has sent it to this file. What is printed later must follow on.
fn redirected_stream(path: &Path) -> Option<File> {
    let identity = Identity::at(path)?;
    let leads_there =
        |stream: &File| stream.metadata().is_ok_and(|of| Identity::of(&of).as_ref() == Some(&identity));
    [duplicate(io::stdout()), duplicate(io::stderr())].into_iter().flatten().find(leads_there)
}
