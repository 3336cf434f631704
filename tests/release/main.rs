//! What release 0.1.0 does, which every later release must do too.
//!
//! Only the `lehr` crate and the command are used, so the released binary can answer the same commands.

mod answers;
mod api;
mod bits;
mod interfaces;
mod stored;
#[allow(dead_code, reason = "other targets use the rest")]
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::{Desk, Outcome};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release").join(name)
}

/// A folder with the problems, and with the files that 0.1.0 stored.
fn desk() -> Desk {
    let desk = Desk::new();
    for folder in ["inputs", "stored"] {
        for file in fs::read_dir(fixture(folder)).unwrap().map(Result::unwrap) {
            desk.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
    }
    desk
}

/// Every call of the command is made here. One that would draw a seed is given one, and plans are of version 1.
fn command(desk: &Desk, arguments: &str) -> Command {
    let program = std::env::var_os(answers::RECORD).unwrap_or(env!("CARGO_BIN_EXE_lehr").into());
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(desk.path(""));
    let draws =
        ["solve ", "sample ", "verify ", "train ", "bench "].iter().any(|name| arguments.starts_with(name));
    if draws && !arguments.contains("--seed ") {
        command.args(["--seed", "7"]);
    }
    let plans = ["solve ", "sample ", "verify ", "verilog ", "build ", "info ", "bench "];
    // A folder or a board has to select its own version, and the released binary knows no other.
    let selects = arguments.contains("--verilog ") || arguments.contains("--engine board");
    let recording = std::env::var_os(answers::RECORD).is_some();
    if plans.iter().any(|name| arguments.starts_with(name)) && !selects && !recording {
        command.args(["--plan-version", "1"]);
    }
    command
}

#[track_caller]
fn json(desk: &Desk, arguments: &str) -> Value {
    Outcome::of(command(desk, arguments).arg("--json")).exits(0).json()
}

fn read(desk: &Desk, name: &str) -> String {
    fs::read_to_string(desk.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}
