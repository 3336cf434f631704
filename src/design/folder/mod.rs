//! Writes an output folder without ever destroying what lehr did not write.

mod manifest;

pub(crate) use manifest::{BoardSetting, Manifest};

use crate::design::Core;
use crate::error::{Error, Result};
use crate::progress::Progress;
use lehr_files::{FolderLock, Staged};
use serde::Serialize;
use serde::de::IgnoredAny;
use std::collections::BTreeSet;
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
    /// Replaces what lehr wrote in `dir` before, unless another command is writing there.
    pub fn write(self, dir: &Path, progress: &dyn Progress) -> Result<()> {
        self.write_locked(dir, &lock(dir)?, &|_| false, progress).map(drop)
    }

    /// Nothing is touched if a foreign file or an input is in the way, or if the disk cannot take it all.
    ///
    /// What earlier tools wrote is removed, unless it is to be `spared`. Returns the paths of what was spared.
    pub fn write_locked(
        self,
        dir: &Path,
        _: &FolderLock,
        spared: &dyn Fn(&str) -> bool,
        progress: &dyn Progress,
    ) -> Result<Vec<PathBuf>> {
        let Self { mut manifest, files, outputs } = self;
        manifest.files =
            files.iter().map(|(path, text)| (path.clone(), crc32fast::hash(text.as_bytes()))).collect();
        manifest.outputs = outputs.into_iter().collect();
        let manifest_path = dir.join(manifest::FILE_NAME);
        let earlier = exists(&manifest_path).then(|| Manifest::<IgnoredAny>::read_as(dir)).transpose()?;
        lehr_files::release(&manifest_path);
        let ours = |path: &String| {
            earlier.as_ref().is_some_and(|old| old.files.contains_key(path) || old.outputs.contains(path))
        };
        if let Some(path) = manifest.paths().find(|path| !ours(path) && exists(&dir.join(path))) {
            return Err(Error::at(&dir.join(path))(
                "lehr did not write this file and will not replace it; move it, or choose another folder",
            ));
        }
        let (unchanged, changed): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|(name, text)| fs::read(dir.join(name)).is_ok_and(|old| old == text.as_bytes()));
        let earlier_outputs = earlier.iter().flat_map(|earlier| &earlier.outputs);
        let spared: Vec<_> =
            earlier_outputs.filter(|name| spared(name) && exists(&dir.join(name))).cloned().collect();
        manifest.outputs.extend(spared.clone());
        let unchanged: BTreeSet<_> =
            unchanged.into_iter().map(|(name, _)| name).chain(spared.clone()).collect();
        let outdated = earlier.iter().flat_map(Manifest::paths).filter(|&name| !unchanged.contains(name));
        let outdated: Vec<_> = outdated.filter(|name| exists(&dir.join(name))).collect();
        for path in outdated.iter().map(|name| dir.join(name)) {
            lehr_files::refuse_input(&path).map_err(Error::at(&path))?;
        }
        for path in manifest.paths() {
            let parent = dir.join(Path::new(path).parent().unwrap_or(Path::new("")));
            fs::create_dir_all(&parent).map_err(Error::at(&parent))?;
        }
        // The manifest goes first, so that an interrupted write leaves no file that it does not claim.
        let json = serde_json::to_string(&manifest).map_err(Error::at(&manifest_path))?;
        let stage = |(name, text): (String, String)| {
            let path = dir.join(name);
            Ok((Staged::write(&path, text.as_bytes()).map_err(Error::at(&path))?, path))
        };
        let texts = [(manifest::FILE_NAME.into(), json + "\n")].into_iter().chain(changed);
        let staged = texts.map(stage).collect::<Result<Vec<_>>>()?;
        for name in outdated {
            let hash = earlier.as_ref().and_then(|earlier| earlier.files.get(name));
            make_way(&dir.join(name), hash, manifest.files.contains_key(name), progress)?;
        }
        staged.into_iter().try_for_each(|(file, path)| file.commit().map_err(Error::at(&path)))?;
        Ok(spared.iter().map(|name| dir.join(name)).collect())
    }
}

/// Keeps other commands from writing a folder, for as long as the result lives.
pub(crate) fn lock(dir: &Path) -> Result<FolderLock> {
    FolderLock::take(dir).map_err(Error::at(dir))
}

/// Moves aside a file of an earlier manifest if it was edited, and removes it unless a new one will replace it.
fn make_way(path: &Path, hash: Option<&u32>, replaced: bool, progress: &dyn Progress) -> Result<()> {
    let unedited = |&hash: &u32| fs::read(path).is_ok_and(|bytes| crc32fast::hash(&bytes) == hash);
    if !hash.is_none_or(unedited) {
        let mut candidates = (1..).map(|copy| {
            let mut name = path.as_os_str().to_owned();
            name.push(format!(".edited-{copy}"));
            PathBuf::from(name)
        });
        let aside = candidates.find(|path| !exists(path)).expect("some number is free");
        fs::rename(path, &aside).map_err(Error::at(path))?;
        progress.note(&format!("{} was edited, and is kept as {}", path.display(), aside.display()));
    } else if !replaced {
        fs::remove_file(path).map_err(Error::at(path))?;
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
