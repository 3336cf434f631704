//! Runs one tool, and keeps its log.

use crate::error::{FlowError, io_at};
use crate::paths::BUILD_FOLDER;
use crate::tools::Tool;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

/// An error quotes at most this many lines of a log.
const QUOTED_LINES: usize = 12;

/// Sees each line that a tool prints, and stops the tool by returning an error.
type Watcher<'a> = &'a dyn Fn(&str) -> Result<(), FlowError>;

/// One run of one tool.
pub(crate) struct Step {
    pub stage: &'static str,
    pub tool: Tool,
    pub arguments: Vec<String>,
    pub inputs: Vec<String>,
    pub output: String,
    pub log: String,
}

impl Step {
    pub fn new(
        stage: &'static str,
        (tool, arguments): (Tool, Vec<String>),
        inputs: Vec<String>,
        output: &str,
    ) -> Self {
        let log = format!("{BUILD_FOLDER}/{}.log", tool.name());
        Self { stage, tool, arguments, inputs, output: output.into(), log }
    }

    /// Runs the tool in `dir` to its end, and returns all that it printed.
    pub fn run(&self, dir: &Path, watcher: Watcher) -> Result<String, FlowError> {
        let (mut child, printed) = self.tool.start(dir, BUILD_FOLDER, &self.arguments)?;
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
        FlowError::ToolFailed { tool: self.tool.name(), cause, quoted: quote(log), log: dir.join(&self.log) }
    }
}

/// The lines in which a tool names an error, or else its last. After an error, Yosys may print a whole help text.
fn quote(log: &str) -> String {
    let lines: Vec<_> = log.trim_end().lines().collect();
    let names_error = |line: &str| line.contains("ERROR") || line.to_lowercase().contains("error:");
    // Yosys shows the command that it could not parse behind this mark.
    let errors = lines.iter().copied().skip_while(|line| !names_error(line));
    let errors: Vec<_> =
        errors.filter(|line| names_error(line) || line.starts_with("> ")).take(QUOTED_LINES).collect();
    if errors.is_empty() { &lines[lines.len().saturating_sub(QUOTED_LINES)..] } else { &errors[..] }
        .join("\n")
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

pub(crate) fn remove(path: &Path) -> Result<(), FlowError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(io_at(path)(error)),
        _ => Ok(()),
    }
}
