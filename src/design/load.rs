//! Loads a bitstream into a board, and asks the board whether that worked.

use crate::error::{Error, OrError, Result};
use crate::options::{BoardLink, ports};
use crate::progress::Progress;
use lehr_constraints::{Board, FlowError, Load, Loaded, Project};
use lehr_firmware_host::{Access, Bus, Script};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

/// A bridge that also programs the FPGA loses its serial port meanwhile, and a large FPGA takes a while to read its
/// flash. Both are over within this time.
const PORT_RETURNS_WITHIN: Duration = Duration::from_secs(8);
const BETWEEN_TRIES: Duration = Duration::from_millis(100);

/// What the board's file says to whoever loads it in this way.
pub(super) fn advice(board: &Board, load: Load) -> Option<String> {
    let advice = if load == Load::Flash { &board.advice.flash } else { &board.advice.sram };
    advice.as_ref().map(|advice| format!("on the {}: {advice}", board.name))
}

/// Where to ask a board whether a load worked.
pub(super) struct Link {
    /// The board's serial port. When left out, the only USB serial port.
    pub port: Option<PathBuf>,
    pub baud: u32,
}

/// Returns the port on which the board then answered as the core of `script`, if there was one to ask on.
pub(super) fn load(
    script: &Script,
    board: &Board,
    project: &Project,
    dir: &Path,
    load: Load,
    link: Link,
    progress: &dyn Progress,
) -> Result<Option<PathBuf>> {
    let advised = |error: Error| match advice(board, load) {
        Some(advice) => Error::tool(format!("{error}\n{advice}")),
        None => error,
    };
    let port = link.port.or_else(only_port);
    progress.begin("loading the board", None);
    let Loaded { words, doubtful } = project.load(dir, load).or_error().map_err(advised)?;
    let Some(port) = port.or_else(only_port) else {
        if doubtful {
            let failure = FlowError::NotLoaded(words);
            return Err(Error::tool(format!(
                "{failure}\nVersion 0.10 says that of a good load too; give ‹port›, and lehr asks the board"
            )));
        }
        say(&words, progress);
        progress
            .note("the load is not confirmed, since there is not exactly one USB serial port; give ‹port›");
        return Ok(None);
    };
    say(&words, progress);
    progress.begin("greeting the board", None);
    confirm(script, &port, link.baud).map_err(|error| {
        advised(Error::tool(format!("the board does not run the bitstream that was sent: {error}")))
    })?;
    Ok(Some(port))
}

fn confirm(script: &Script, port: &Path, baud: u32) -> Result<()> {
    let began = Instant::now();
    let link = loop {
        match BoardLink::open(Some(port), Some(baud)) {
            Err(_) if began.elapsed() < PORT_RETURNS_WITHIN => thread::sleep(BETWEEN_TRIES),
            opened => break opened?,
        }
    };
    let mut board = link.take_turn()?;
    // A script opens with the registers that tell its core from others.
    for access in &script.accesses {
        let Access::Expect(register, words) = access else { break };
        if board.read(register.address, words.len()).or_error()? != *words {
            return Err(Error::tool(format!("{}: another core answers", port.display())));
        }
    }
    Ok(())
}

fn only_port() -> Option<PathBuf> {
    <[PathBuf; 1]>::try_from(ports()).ok().map(|[port]| port)
}

fn say(words: &str, progress: &dyn Progress) {
    if !words.is_empty() {
        progress.note(&format!("openFPGALoader says:\n{words}"));
    }
}
