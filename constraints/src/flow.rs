//! Runs a project's commands.

use crate::project::{BUILD_FOLDER, Project, Step};
use crate::report::{Report, shortage};
use crate::tools::MissingTool;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// An error quotes this many lines from the end of a log.
const QUOTED_LINES: usize = 12;

/// Why there is no report.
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
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

fn io_at(path: &Path) -> impl FnOnce(io::Error) -> FlowError {
    move |cause| FlowError::Io { path: path.into(), cause }
}

impl Project {
    /// Finds every tool that a build needs.
    pub fn check_tools(&self) -> Result<(), FlowError> {
        self.steps().iter().try_for_each(|step| Ok(step.tool.find().map(drop)?))
    }

    /// Builds in `dir`, which holds the sources and [`Project::files`]. `stage` hears of each stage as it starts.
    ///
    /// Missed timing is no error: it gives a report without a bitstream.
    pub fn build(&self, dir: &Path, stage: &mut dyn FnMut(&str)) -> Result<Report, FlowError> {
        self.check_tools()?;
        self.clear_outputs(dir)?;
        let [synthesise, mut route, pack] = self.steps();
        // Unlike make, the caller wants the figures of a design that is too slow.
        route.arguments.push("--timing-allow-fail".into());
        let cells = self.board.family.backend().cells();

        stage(synthesise.stage);
        run(&synthesise, dir, &mut |_| Ok(()))?;

        stage(route.stage);
        // nextpnr counts cells before it places them, and can take very long to give up by itself.
        let last_lines = run(&route, dir, &mut |line| shortage(line, &cells).map_or(Ok(()), Err))?;
        let json = fs::read_to_string(dir.join(&self.paths.report)).map_err(|error| error.to_string());
        let mut report = json
            .and_then(|json| Report::parse(&json, &cells, self.pll.mhz()))
            .map_err(|cause| failure(&route, dir, format!("no usable report: {cause}"), last_lines))?;

        if report.timing_met {
            stage(pack.stage);
            run(&pack, dir, &mut |_| Ok(()))?;
            report.bitstream = Some(dir.join(&pack.output));
        } else {
            // make would take it for a good one and pack it.
            remove(&dir.join(&route.output))?;
        }
        Ok(report)
    }

    fn clear_outputs(&self, dir: &Path) -> Result<(), FlowError> {
        let folder = dir.join(BUILD_FOLDER);
        fs::create_dir_all(&folder).map_err(io_at(&folder))?;
        self.outputs().iter().try_for_each(|output| remove(&dir.join(output)))
    }
}

fn remove(path: &Path) -> Result<(), FlowError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(io_at(path)(error)),
        _ => Ok(()),
    }
}

/// Sees each line that a tool prints, and stops the tool by returning an error.
type Watcher<'a> = &'a mut dyn FnMut(&str) -> Result<(), FlowError>;

/// Runs a step to its end and returns the last lines of its log.
fn run(step: &Step, dir: &Path, watcher: Watcher) -> Result<String, FlowError> {
    let program = step.tool.find()?;
    let start = || {
        let (printed, pipe) = io::pipe()?;
        let mut command = Command::new(&program);
        command.args(&step.arguments).current_dir(dir).stdin(Stdio::null());
        Ok((command.stdout(pipe.try_clone()?).stderr(pipe).spawn()?, printed))
    };
    let (mut child, printed) =
        start().map_err(|error: io::Error| step.tool.unusable(&program, &error.to_string()))?;
    let last_lines = keep_log(printed, &dir.join(step.log()), watcher);
    if last_lines.is_err() {
        // If this fails, the tool has ended already.
        child.kill().ok();
    }
    let status = child.wait().map_err(io_at(&program))?;
    let last_lines = last_lines?;
    if status.success() && dir.join(&step.output).exists() {
        return Ok(last_lines);
    }
    remove(&dir.join(&step.output))?;
    let cause =
        if status.success() { format!("it did not write {}", step.output) } else { status.to_string() };
    Err(failure(step, dir, cause, last_lines))
}

fn keep_log(printed: io::PipeReader, path: &Path, watcher: Watcher) -> Result<String, FlowError> {
    let mut log = File::create(path).map_err(io_at(path))?;
    let mut last_lines = VecDeque::new();
    for bytes in BufReader::new(printed).split(b'\n') {
        let line = String::from_utf8_lossy(&bytes.map_err(io_at(path))?).into_owned() + "\n";
        log.write_all(line.as_bytes()).map_err(io_at(path))?;
        watcher(&line)?;
        if last_lines.len() == QUOTED_LINES {
            last_lines.pop_front();
        }
        last_lines.push_back(line);
    }
    Ok(String::from_iter(last_lines).trim_end().into())
}

fn failure(step: &Step, dir: &Path, cause: String, last_lines: String) -> FlowError {
    FlowError::ToolFailed { tool: step.tool.name(), cause, last_lines, log: dir.join(step.log()) }
}
