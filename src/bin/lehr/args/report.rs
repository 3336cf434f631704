//! `--report`, which several subcommands share.

use crate::console::{Console, Exit};
use lehr::{Error, Progress, Report, Result};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 3] = ["html", "htm", "svg"];
const DOCTYPE: &[u8] = b"<!DOCTYPE html>";

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Also write one self-contained HTML page, or its main figure if FILE ends in .svg
    #[arg(long, value_name = "FILE", help_heading = None)]
    report: Option<PathBuf>,
}

impl ReportArgs {
    /// Refuses a place that cannot take the page, before the work begins.
    pub fn check(&self) -> Result<()> {
        let Some(path) = &self.report else { return Ok(()) };
        check_writable(path).map_err(|cause| Error::input(format!("--report {}: {cause}", path.display())))
    }

    /// Writes the page, if one is wanted. The result is printed by now, so a failure here loses nothing.
    pub fn write(
        &self,
        console: &Console,
        exit: Exit,
        make: impl FnOnce() -> Result<Report>,
    ) -> Result<Exit> {
        let Some(path) = &self.report else { return Ok(exit) };
        make()?.write(path)?;
        Ok(if console.cancelled() { Exit::Interrupted } else { exit })
    }
}

fn check_writable(path: &Path) -> io::Result<()> {
    if fs::symlink_metadata(path).is_err() {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        return File::create_new(path).and_then(|_| fs::remove_file(path));
    }
    let file = File::options().read(true).append(true).open(path)?;
    let extension = path.extension().unwrap_or_default();
    let mut beginning = Vec::new();
    // A slip such as `--report problem.txt` must not cost the user a file.
    if file.metadata()?.is_file() && !EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        file.take(DOCTYPE.len() as u64).read_to_end(&mut beginning)?;
    }
    match DOCTYPE.starts_with(&beginning) {
        true => lehr_files::refuse_input(path),
        false => Err(io::Error::other("this file is not a page, so it is not replaced")),
    }
}

/// The name of a file without its folder, which a page that is passed on should not give away.
pub fn title(file: Option<&Path>, fallback: &str) -> String {
    file.and_then(Path::file_name).map_or(fallback.into(), |name| name.to_string_lossy().into())
}
