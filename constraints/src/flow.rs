//! Runs a project's commands.

use crate::project::{BUILD_FOLDER, Memory, Project};
use crate::report::Report;
use crate::step::last_lines;
use crate::tools::{MissingTool, Tool};
use std::fs;
use std::io;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

/// Why a build or a load failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FlowError {
    /// A name, path or board that cannot be written into scripts.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    MissingTool(#[from] MissingTool),
    #[error("the design does not fit: it needs {needed} {resource} and the device has {available}")]
    DoesNotFit { resource: String, needed: u32, available: u32 },
    #[error("{tool} failed ({cause}); its log, {}, ends:\n{last_lines}", log.display())]
    ToolFailed { tool: &'static str, cause: String, last_lines: String, log: PathBuf },
    #[error("openFPGALoader could not load the board; check its cable, and that you may use it:\n{0}")]
    NotLoaded(String),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

pub(crate) fn io_at(path: &Path) -> impl FnOnce(io::Error) -> FlowError {
    move |cause| FlowError::Io { path: path.into(), cause }
}

impl Project {
    /// Finds every tool that a build needs.
    pub fn check_tools(&self) -> Result<(), FlowError> {
        self.steps("1").iter().try_for_each(|step| Ok(step.tool.check()?))
    }

    /// Builds in `dir`, which holds the sources and [`Project::files`]. `stage` is called as each stage starts.
    ///
    /// It places and routes with each seed from 1 to `seeds`, and keeps the fastest result. Missed timing is no
    /// error: it gives a report without a bitstream.
    pub fn build(
        &self,
        dir: &Path,
        seeds: NonZeroU32,
        stage: &mut dyn FnMut(&str),
    ) -> Result<Report, FlowError> {
        self.check_tools()?;
        self.clear_outputs(dir)?;
        let [synthesise, route, pack] = self.steps("1");
        stage(synthesise.stage);
        synthesise.run(dir, &|_| Ok(()))?;

        stage(route.stage);
        let mut report = self.best_placement(dir, seeds.get())?;

        if report.timing_met {
            stage(pack.stage);
            pack.run(dir, &|_| Ok(()))?;
            report.bitstream = Some(dir.join(&pack.output));
        } else {
            // Otherwise make would treat the placement as good, and pack it.
            remove(&dir.join(&route.output))?;
        }
        Ok(report)
    }

    /// Checks for what [`Project::load`] needs, so that a missing tool shows before a long build.
    pub fn check_loader(&self) -> Result<(), FlowError> {
        self.loader(Memory::Sram)?;
        Ok(Tool::LOADER.check()?)
    }

    /// Sends the bitstream that was built in `dir` to the board.
    pub fn load(&self, dir: &Path, memory: Memory) -> Result<(), FlowError> {
        let output = Tool::LOADER.run(dir, BUILD_FOLDER, &self.loader(memory)?)?;
        if output.status.success() {
            return Ok(());
        }
        Err(FlowError::NotLoaded(last_lines(&String::from_utf8_lossy(
            &[output.stdout, output.stderr].concat(),
        ))))
    }

    fn loader(&self, memory: Memory) -> Result<[&str; 4], FlowError> {
        self.loader_arguments(memory).ok_or_else(|| {
            FlowError::Refused(format!(
                "the file of the {} has no `loader`; add its name from `openFPGALoader --list-boards`",
                self.board.name
            ))
        })
    }

    fn clear_outputs(&self, dir: &Path) -> Result<(), FlowError> {
        let folder = dir.join(BUILD_FOLDER);
        fs::create_dir_all(&folder).map_err(io_at(&folder))?;
        self.outputs().iter().try_for_each(|output| remove(&dir.join(output)))
    }
}

pub(crate) fn remove(path: &Path) -> Result<(), FlowError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(io_at(path)(error)),
        _ => Ok(()),
    }
}
