//! Runs one tool, and keeps its log.

use crate::flow::{FlowError, io_at, remove};
use crate::project::{BUILD_FOLDER, Step};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

/// An error quotes this many lines from the end of a log.
const QUOTED_LINES: usize = 12;

/// Sees each line that a tool prints, and stops the tool by returning an error.
type Watcher<'a> = &'a dyn Fn(&str) -> Result<(), FlowError>;

impl Step {
    /// Runs the tool in `dir` to its end, and returns all that it printed.
    pub fn run(&self, dir: &Path, watcher: Watcher) -> Result<String, FlowError> {
        let mut command = self.tool.command(dir, BUILD_FOLDER)?;
        let mut start = || {
            let (printed, pipe) = io::pipe()?;
            Ok((command.args(&self.arguments).stdout(pipe.try_clone()?).stderr(pipe).spawn()?, printed))
        };
        let (mut child, printed) = start().map_err(|error: io::Error| self.tool.unusable(&error))?;
        // The command's copies of the pipe would keep the log open after the tool has exited.
        drop(command);
        let log = keep_log(printed, &dir.join(&self.log), watcher);
        if log.is_err() {
            // If this fails, the tool has ended already.
            child.kill().ok();
        }
        let status = child.wait().map_err(io_at(dir))?;
        let log = log?;
        if status.success() && dir.join(&self.output).exists() {
            return Ok(log);
        }
        remove(&dir.join(&self.output))?;
        let cause =
            if status.success() { format!("it did not write {}", self.output) } else { status.to_string() };
        Err(self.failure(dir, cause, &log))
    }

    pub fn failure(&self, dir: &Path, cause: String, log: &str) -> FlowError {
        let (tool, last_lines) = (self.tool.name(), last_lines(log));
        FlowError::ToolFailed { tool, cause, last_lines, log: dir.join(&self.log) }
    }
}

pub(crate) fn last_lines(log: &str) -> String {
    let lines: Vec<_> = log.trim_end().lines().collect();
    lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n")
}

fn keep_log(printed: io::PipeReader, path: &Path, watcher: Watcher) -> Result<String, FlowError> {
    let mut file = File::create(path).map_err(io_at(path))?;
    let mut log = String::new();
    for bytes in BufReader::new(printed).split(b'\n') {
        let line = String::from_utf8_lossy(&bytes.map_err(io_at(path))?).into_owned() + "\n";
        file.write_all(line.as_bytes()).map_err(io_at(path))?;
        watcher(&line)?;
        log += &line;
    }
    Ok(log)
}
