//! Results on standard output; progress and messages on standard error.

use crate::flags::with_flags;
use crate::signals;
use indicatif::{ProgressBar, ProgressStyle};
use lehr::{Error, ErrorKind, Progress};
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Duration;

pub use lehr_problems::words::{counted, rounded};

const BAR: &str = "{msg} {wide_bar} {percent}% ({eta} left){prefix}";
const SPINNER: &str = "{spinner} {msg} ({elapsed}){prefix}";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    CheckFailed = 1,
    BadInput = 2,
    ToolFailed = 3,
    Interrupted = 130,
    Terminated = 143,
}

impl Exit {
    pub fn unless_interrupted(interrupted: bool) -> Self {
        if interrupted { Self::Interrupted } else { Self::Done }
    }
}

pub struct Console {
    json: bool,
    /// Hidden unless standard error is a terminal.
    bar: ProgressBar,
    /// What cut the work short after some of it was finished.
    failure: OnceLock<Error>,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json, bar: ProgressBar::new_spinner(), failure: OnceLock::new() }
    }

    /// From now on Ctrl-C and SIGTERM ask the work to stop.
    pub fn catch_interrupt(&self) {
        if let Err(error) = signals::catch(Exit::Interrupted as i32) {
            self.note(&format!("Ctrl-C will print no result: {error}"));
        }
    }

    /// Says what went wrong, if anything did, and returns the exit code.
    pub fn end(&self, outcome: lehr::Result<Exit>) -> Exit {
        let failed = self.failure.get().map(|error| self.fail(error));
        let exit = match outcome {
            Ok(Exit::Interrupted) if signals::terminated() && !signals::interrupted() => Exit::Terminated,
            Ok(exit) => exit,
            Err(error) => self.fail(&error),
        };
        failed.unwrap_or(exit)
    }

    /// Prints a result, which is marked as partial if the work was `interrupted`.
    pub fn print_work(
        &self,
        result: &impl Serialize,
        text: impl FnOnce() -> String,
        interrupted: bool,
    ) -> Exit {
        let mark = if interrupted { "\n# partial: the work was interrupted" } else { "" };
        self.print(result, || text() + mark, Exit::unless_interrupted(interrupted))
    }

    /// Prints a result as JSON or for people. Returns `exit`, unless the result could not be written.
    pub fn print(&self, result: &impl Serialize, text: impl FnOnce() -> String, exit: Exit) -> Exit {
        self.bar.finish_and_clear();
        let text =
            if self.json { serde_json::to_string(result).map_err(io::Error::from) } else { Ok(text()) };
        match text.and_then(|text| writeln!(io::stdout(), "{text}")) {
            // A closed pipe is no error: a reader such as `head` stops early.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.say("error", &format!("cannot write the result: {error}"));
                Exit::ToolFailed
            }
            _ => exit,
        }
    }

    /// Prints the result of a check, and why it failed if it did.
    pub fn print_check(
        &self,
        result: &impl Serialize,
        text: impl FnOnce() -> String,
        failure: Option<String>,
    ) -> Exit {
        let exit = self.print(result, text, if failure.is_some() { Exit::CheckFailed } else { Exit::Done });
        failure.inspect(|failure| self.say("error", failure));
        exit
    }

    /// Gives a reason to doubt a result.
    pub fn warn(&self, message: &str) {
        self.say("warning", message);
    }

    fn fail(&self, error: &Error) -> Exit {
        self.bar.finish_and_clear();
        self.say("error", &error.to_string());
        match error.kind() {
            ErrorKind::Check => Exit::CheckFailed,
            ErrorKind::Input => Exit::BadInput,
            _ => Exit::ToolFailed,
        }
    }

    fn say(&self, label: &str, message: &str) {
        let message = with_flags(message);
        // A failure to write to standard error cannot be reported anywhere.
        self.bar.suspend(|| writeln!(io::stderr(), "{label}: {message}").ok());
    }
}

impl Progress for Console {
    fn begin(&self, stage: &str, steps: Option<u64>) {
        let template = if steps.is_some() { BAR } else { SPINNER };
        self.bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        self.bar.set_message(stage.to_owned());
        self.bar.set_prefix("");
        self.bar.set_length(steps.unwrap_or(0));
        self.bar.reset();
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }

    fn improved(&self, objective: f64) {
        self.bar.set_prefix(format!(", best so far {}", rounded(objective, 10)));
    }

    fn note(&self, message: &str) {
        self.say("note", message);
    }

    fn cancelled(&self) -> bool {
        signals::interrupted() || signals::terminated() || self.failure.get().is_some()
    }

    fn cancel_after(&self, failure: &Error) {
        self.failure.get_or_init(|| failure.clone());
    }
}

/// A line for each heading and its text.
pub fn table(rows: impl IntoIterator<Item = (impl Display, String)>) -> String {
    lines(rows.into_iter().map(|(heading, text)| format!("{heading:<13}{text}")))
}

/// Columns under their headings, each as wide as its widest cell.
pub fn columns<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = [headings.map(String::from)].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let padded = |(column, cell)| format!("{cell:0$}  ", width(column));
    lines(rows.iter().map(|row| row.iter().enumerate().map(padded).collect::<String>().trim_end().into()))
}

pub fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

/// A user's text with no control characters, which could break a line or drive the terminal.
pub fn printable(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}
