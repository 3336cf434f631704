//! Runs the command as a user would, in a folder of its own.

use serde_json::Value;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};
use tempfile::TempDir;

pub struct Desk(TempDir);

pub struct Outcome {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A desk with one file on it.
    pub fn with(name: &str, text: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.write(name, text);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// The command with arguments that are separated by spaces, not yet started.
    ///
    /// One that would draw a seed is given one, so that a failure can be repeated.
    pub fn command(&self, arguments: &str) -> Command {
        match arguments.split_once(' ') {
            Some((name @ ("solve" | "sample" | "verify" | "train" | "bench"), rest))
                if !rest.contains("--seed") =>
            {
                self.unseeded(&format!("{name} --seed 1 {rest}"))
            }
            _ => self.unseeded(arguments),
        }
    }

    pub fn unseeded(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lehr"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn lehr(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// The result of a command that has to succeed.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.lehr(&format!("{arguments} --json")).exits(0).json()
    }
}

impl Outcome {
    /// Runs a command, and fails the test if it does not end. The slow tests place and route, so they get longer.
    pub fn of(command: &mut Command) -> Self {
        let is_slow = env::args().any(|argument| argument == "--ignored" || argument == "--include-ignored");
        let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        Self::within(Duration::from_secs(if is_slow { 7200 } else { 600 }), child.unwrap())
    }

    /// Waits for a process. After `limit`, it kills the process and fails the test.
    pub fn within(limit: Duration, child: Child) -> Self {
        let process = child.id();
        let (sender, ended) = mpsc::channel();
        thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
        let output = ended.recv_timeout(limit).unwrap_or_else(|_| {
            Command::new("sh").args(["-c", &format!("kill -KILL {process}")]).status().unwrap();
            panic!("the command did not end within {limit:?}")
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "output:\n{}\nerrors:\n{}", self.out, self.err);
        self
    }

    /// Checks the exit code, and that standard error has each of the phrases.
    #[track_caller]
    pub fn fails(self, code: i32, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(self.err.contains(phrase), "{phrase:?} is not in:\n{}", self.err);
        }
        self.exits(code)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// The objective of each run of a result.
pub fn objectives(result: &Value) -> Vec<f64> {
    result["runs"].as_array().unwrap().iter().map(|run| run["objective"].as_f64().unwrap()).collect()
}
