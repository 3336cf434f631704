//! A board's circuit, simulated behind a pseudo terminal.

use crate::connect::SimTarget;
use crate::connect::connection::uart_line;
use crate::error::{OrError, Result};
use crate::options::{Engine, HardwareOptions, TRIED_BAUDS};
use crate::progress::Progress;
use lehr_sim::{Terminal, UartLine};
use std::path::{Path, PathBuf};

/// How to emulate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EmulatorOptions {
    /// [`Engine::Sim`] runs the circuit of the manifest, with a faster UART. The other simulated engines run the
    /// folder's files as they now are.
    pub engine: Engine,
    /// Where to write a waveform.
    pub vcd: Option<PathBuf>,
}

impl Default for EmulatorOptions {
    fn default() -> Self {
        Self { engine: Engine::Sim, vcd: None }
    }
}

/// A simulated board that any program can open as a serial port.
pub struct Emulator {
    terminal: Terminal,
    board: UartLine,
}

impl Emulator {
    /// Powers up the top level, below its PLL, of a folder that was written for a board.
    pub fn new(dir: impl AsRef<Path>, options: &EmulatorOptions, progress: &dyn Progress) -> Result<Self> {
        let (target, baud) = SimTarget::emulating(dir.as_ref(), options.engine)?;
        let hardware = HardwareOptions { vcd: options.vcd.clone(), ..HardwareOptions::default() };
        let board = uart_line(&target, options.engine, &hardware, progress)?;
        Ok(Self { terminal: Terminal::open(baud).or_error()?.to_be_found_among(&TRIED_BAUDS), board })
    }

    /// What a host opens.
    pub fn port(&self) -> &Path {
        self.terminal.path()
    }

    /// Answers one host after another, until [`Progress::cancelled`].
    pub fn serve(mut self, progress: &dyn Progress) -> Result<()> {
        let served =
            self.terminal.serve(&mut self.board, &|| !progress.cancelled(), &|note| progress.note(note));
        served.and(self.board.finish()).or_error()
    }
}
