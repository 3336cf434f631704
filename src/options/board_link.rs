//! A connection to a board that outlasts one call.

use crate::error::{Error, OrError, Result};
use lehr_constraints::Board;
use lehr_firmware_host::link::{Cancel, SerialBoard, candidates};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The default baud rate, which divides the oscillator of every built-in board.
pub(crate) const USUAL_BAUD: u32 = 1_000_000;
/// The baud rates that a host tries, in this order, when it is told none.
pub(crate) const TRIED_BAUDS: [u32; 4] = [USUAL_BAUD, 3_000_000, 12_000_000, 115_200];
pub(crate) const SLOWEST_BAUD: u32 = 300;

/// A default speed leaves a bit so many clock cycles, so that a build can still lower its clock.
const FEWEST_CYCLES_A_BIT: f64 = 7.0;

/// The speed of a link to a board. If it is to be `fast`, it is the fastest that a host finds unaided and that the bridge
/// and the clock allow.
pub(crate) fn usual_baud(board: &Board, fast: bool, clock_mhz: f64) -> u32 {
    let limit = board.fastest_baud.unwrap_or(USUAL_BAUD);
    let suits =
        |&baud: &u32| fast && baud <= limit && f64::from(baud) * FEWEST_CYCLES_A_BIT <= clock_mhz * 1e6;
    let fastest = TRIED_BAUDS.into_iter().filter(suits).max().unwrap_or(0);
    board.baud.unwrap_or(fastest.max(USUAL_BAUD.min(limit)))
}

/// An open and locked serial port with a board behind it.
///
/// In [`HardwareOptions::link`](crate::HardwareOptions::link) it serves any number of calls, one at a time. Clones
/// share the port, which closes with the last of them.
#[derive(Clone, Debug)]
pub struct BoardLink {
    board: Arc<Mutex<SerialBoard>>,
    port: PathBuf,
    baud: u32,
}

impl BoardLink {
    /// Opens the port, or else the only USB serial port, and greets the board. With no speed, it tries
    /// 1,000,000, 3,000,000, 12,000,000 and 115,200 baud in turn.
    pub fn open(port: Option<&Path>, baud: Option<u32>) -> Result<Self> {
        if let Some(baud @ ..SLOWEST_BAUD) = baud {
            return Err(Error::input(format!(
                "no board is built for less than {SLOWEST_BAUD} baud, such as {baud}"
            )));
        }
        let port = port.map_or_else(only_port, |port| Ok(port.into()))?;
        let board = match baud {
            Some(baud) => SerialBoard::open(&port, baud),
            None => SerialBoard::find(&port, &TRIED_BAUDS),
        }
        .or_error()?;
        Ok(Self { baud: board.baud(), board: Arc::new(Mutex::new(board)), port })
    }

    /// The port that was given or found.
    pub fn port(&self) -> &Path {
        &self.port
    }

    /// The speed of the port.
    pub fn baud(&self) -> u32 {
        self.baud
    }

    /// Gives up the port to the caller. The link must have no clone.
    pub(crate) fn into_board(self) -> SerialBoard {
        let board = Arc::into_inner(self.board).expect("the link has no clone");
        board.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for its turn. The board may have been reset or loaded anew since the last, so it is greeted.
    pub(crate) fn take_turn(&self) -> Result<MutexGuard<'_, SerialBoard>> {
        // The link recovers from a request that was broken off, whatever the cause.
        let mut board = self.board.lock().unwrap_or_else(PoisonError::into_inner);
        board.set_cancel(Cancel::default());
        board.greet().or_error()?;
        Ok(board)
    }
}

/// The serial ports that a board may be on. None of them is opened.
pub fn ports() -> Vec<PathBuf> {
    candidates()
}

/// The only USB serial port. With several, none is tried: bytes meant for a board could upset another device.
fn only_port() -> Result<PathBuf> {
    match &ports()[..] {
        [] => {
            Err(Error::tool("no USB serial port was found; plug the board in, or name its port with ‹port›"))
        }
        [port] => Ok(port.clone()),
        several => {
            let names: Vec<_> = several.iter().map(|port| port.display().to_string()).collect();
            Err(Error::input(format!(
                "the board may be on any of {}; choose with ‹port›. Of a bridge's two channels, take the second",
                names.join(", ")
            )))
        }
    }
}
