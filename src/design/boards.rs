//! The boards that lehr knows.

use crate::error::{Error, OrError, Result};
use crate::progress::Progress;
use lehr_constraints::Board;
use serde::Serialize;

/// A board and what its FPGA holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BoardInfo {
    /// What `--board` takes.
    pub name: String,
    /// The family of its FPGA.
    pub family: String,
    /// The part number of its FPGA.
    pub device: String,
    /// What its PLL starts from.
    pub oscillator_mhz: f64,
    /// Whether lehr makes its bitstream. If not, it exports a folder for the FPGA maker's tools.
    pub open_flow: bool,
    /// LUTs, of four inputs or on a Xilinx part of six.
    pub luts: u32,
    /// Flip-flops.
    pub ffs: u32,
    /// Block RAMs.
    pub brams: u32,
    /// The size of one block RAM.
    pub bram_bits: u32,
    /// Hard multipliers.
    pub dsps: u32,
}

impl BoardInfo {
    /// A built-in board, or the board in a `.toml` file.
    pub fn named(name: &str) -> Result<Self> {
        Board::named(name).map(Self::of).or_error()
    }

    /// Like [`Self::named`], but a file is also checked against its chip, with the tools that are installed.
    pub fn checked(name: &str, progress: &dyn Progress) -> Result<Self> {
        let board = Board::named(name).or_error()?;
        if !Board::all().contains(&board) {
            progress.begin("checking the board against its chip", None);
            let unchecked = board.check_against_chip().map_err(Error::at(name.as_ref()))?;
            unchecked.iter().for_each(|note| progress.note(note));
        }
        Ok(Self::of(board))
    }

    fn of(board: Board) -> Self {
        Self {
            name: board.name,
            family: board.family.to_string(),
            device: board.device,
            oscillator_mhz: board.oscillator_mhz,
            open_flow: board.family.has_open_flow(),
            luts: board.luts,
            ffs: board.flip_flops,
            brams: board.block_rams,
            bram_bits: board.family.block_ram_bits(),
            dsps: board.multipliers,
        }
    }
}

/// The built-in boards.
pub fn boards() -> Vec<BoardInfo> {
    Board::all().into_iter().map(BoardInfo::of).collect()
}
