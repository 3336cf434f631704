//! What differs between families of FPGA. A family is one file here that implements [`Backend`].

mod ecp5;

use crate::board::Board;
use crate::pll::Pll;
use crate::project::Paths;
use crate::tools::Tool;
use serde::Deserialize;
use std::fmt;

/// FPGAs that share their primitives and their tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Family {
    Ecp5,
}

impl Family {
    pub(crate) fn backend(self) -> &'static dyn Backend {
        match self {
            Self::Ecp5 => &ecp5::Ecp5,
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ecp5 => "ECP5",
        })
    }
}

/// nextpnr's names for the cells that a report counts.
pub(crate) struct Cells {
    pub lut: &'static str,
    pub flip_flop: &'static str,
    pub block_ram: &'static str,
    pub multiplier: &'static str,
}

pub(crate) trait Backend {
    /// Says why the family's tools could not build for a board.
    fn check(&self, board: &Board) -> Result<(), String>;

    /// Every legal setting; of those with one frequency, the best comes first.
    fn pll_settings(&self, oscillator_mhz: f64) -> Vec<Pll>;

    /// Verilog that drives `clock` and `locked` from `oscillator`.
    fn pll_instance(&self, board: &Board, pll: Pll) -> String;

    fn pin_file_extension(&self) -> &'static str;

    fn pin_file(&self, board: &Board) -> String;

    /// The Yosys command, short of its top module and its output.
    fn synthesis(&self) -> &'static str;

    /// The family's nextpnr, with the arguments that name the device, the pin file and the output.
    fn place_and_route(&self, board: &Board, paths: &Paths) -> (Tool, Vec<String>);

    fn pack(&self, paths: &Paths) -> (Tool, Vec<String>);

    fn cells(&self) -> Cells;
}
