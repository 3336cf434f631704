//! Writes an output folder without ever destroying what lehr did not write.

mod manifest;

pub(crate) use manifest::{BoardSetting, Manifest};

use crate::design::Core;
use crate::error::{Error, Result};
use crate::output::write_atomically;
use crate::progress::Progress;
use serde::Serialize;
use serde::de::IgnoredAny;
use std::fs;
use std::path::{Path, PathBuf};

/// The folder of synthesisable Verilog.
pub(crate) const RTL: &str = "rtl";

/// What a folder is to hold.
pub(crate) struct Contents<C = Core> {
    pub manifest: Manifest<C>,
    /// Each relative path with its text.
    pub files: Vec<(String, String)>,
    /// The relative paths that tools will write later.
    pub outputs: Vec<String>,
}

impl<C: Serialize> Contents<C> {
    /// Replaces what lehr wrote in `dir` before. Nothing is touched if a foreign file is in the way.
    pub fn write(self, dir: &Path, progress: &dyn Progress) -> Result<()> {
        let Self { mut manifest, files, outputs } = self;
        manifest.files =
            files.iter().map(|(path, text)| (path.clone(), crc32fast::hash(text.as_bytes()))).collect();
        manifest.outputs = outputs.into_iter().collect();
        let manifest_path = dir.join(manifest::FILE_NAME);
        let earlier = exists(&manifest_path).then(|| Manifest::<IgnoredAny>::read_as(dir)).transpose()?;
        let ours = |path: &String| {
            earlier.as_ref().is_some_and(|old| old.files.contains_key(path) || old.outputs.contains(path))
        };
        if let Some(path) = manifest.paths().find(|path| !ours(path) && exists(&dir.join(path))) {
            return Err(Error::at(&dir.join(path))(
                "lehr did not write this file and will not replace it; move it, or choose another folder",
            ));
        }
        for path in manifest.paths() {
            let parent = dir.join(Path::new(path).parent().unwrap_or(Path::new("")));
            fs::create_dir_all(&parent).map_err(Error::at(&parent))?;
        }
        if let Some(earlier) = &earlier {
            clear(dir, earlier, progress)?;
        }
        // The manifest goes first, so that an interrupted write leaves no file that it does not claim.
        let json = serde_json::to_string(&manifest).map_err(Error::at(&manifest_path))?;
        write_atomically(&manifest_path, &(json + "\n"))?;
        files.iter().try_for_each(|(path, text)| write_atomically(&dir.join(path), text))
    }
}

/// Removes the files of an earlier manifest, and moves aside those that were edited.
fn clear(dir: &Path, earlier: &Manifest<IgnoredAny>, progress: &dyn Progress) -> Result<()> {
    for name in earlier.paths().filter(|name| exists(&dir.join(name))) {
        let path = dir.join(name);
        let unedited = |&hash: &u32| fs::read(&path).is_ok_and(|bytes| crc32fast::hash(&bytes) == hash);
        if earlier.files.get(name).is_none_or(unedited) {
            fs::remove_file(&path).map_err(Error::at(&path))?;
        } else {
            let mut candidates = (1..).map(|copy| dir.join(format!("{name}.edited-{copy}")));
            let aside = candidates.find(|path| !exists(path)).expect("some number is free");
            fs::rename(&path, &aside).map_err(Error::at(&path))?;
            progress.note(&format!("{} was edited, and is kept as {}", path.display(), aside.display()));
        }
    }
    Ok(())
}

/// A link to nowhere exists too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The Verilog files that are in a folder's `rtl/` now.
pub(crate) fn sources(dir: &Path) -> Result<Vec<PathBuf>> {
    let rtl = dir.join(RTL);
    let entries = fs::read_dir(&rtl).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(Error::at(&rtl))?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "v"));
    paths.sort();
    if paths.is_empty() { Err(Error::at(&rtl)("there is no Verilog here")) } else { Ok(paths) }
}
