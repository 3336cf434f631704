//! What a family has to tell lehr.

use crate::board::Board;
use crate::paths::Paths;
use crate::pll::{Dividers, Pll};
use crate::tools::Tool;

/// What holds for every device of a family.
pub(crate) struct Traits {
    pub pin_file_extension: &'static str,
    /// openFPGALoader tells the format by it.
    pub bitstream_extension: &'static str,
    pub yosys: Tool,
    pub block_ram_bits: u32,
    pub multiplier_bits: u32,
}

/// nextpnr's names for the cells that a report counts.
pub(crate) struct Cells {
    pub lut: &'static str,
    pub flip_flops: FlipFlops,
    pub block_ram: &'static str,
    pub multipliers: &'static [&'static str],
}

pub(crate) enum FlipFlops {
    Cell(&'static str),
    /// Flip-flops are part of the logic cells, and only the log counts them, in lines with these endings.
    Logged(&'static [&'static str]),
}

pub(crate) trait Backend {
    fn traits(&self) -> Traits;

    /// Says why the family's tools could not build for a board.
    fn check(&self, board: &Board) -> Result<(), String>;

    fn flow(&self) -> Flow;

    /// The board's speed as a share of the slowest ECP5's. A family that was not measured counts as equal.
    fn relative_speed(&self, _board: &Board) -> f64 {
        1.0
    }

    /// Every legal setting; of those with one frequency, the best comes first.
    fn pll_settings(&self, board: &Board) -> Vec<Pll>;

    /// Verilog that drives `clock` and `locked` from `oscillator`.
    fn pll_instance(&self, board: &Board, mhz: f64, dividers: Dividers) -> String;

    fn pin_file(&self, board: &Board) -> String;

    /// The Yosys command, short of its top module and its output.
    fn synthesis(&self, board: &Board) -> String;

    /// The Yosys commands from the sources that are read to the netlist.
    fn script(&self, board: &Board, _clock_mhz: f64, top: &str, netlist: &str) -> String {
        format!("{} -top {top} -json {netlist}\n", self.synthesis(board))
    }
}

/// The steps after synthesis: open tools, or an export for the maker's.
#[derive(Clone, Copy)]
pub(crate) enum Flow {
    Open(&'static dyn OpenFlow),
    Export(&'static dyn Export),
}

/// A family that lehr only exports for. Its script checks the design, and writes Yosys's statistics as its netlist.
pub(crate) trait Export {
    /// How many LUTs, flip-flops, block RAMs and multipliers a cell of this type takes.
    fn resources(&self, cell: &str) -> [u32; 4];

    /// A Tcl script with which Vivado makes the bitstream.
    fn vivado_script(
        &self,
        _board: &Board,
        _paths: &Paths,
        _sources: &[&String],
        _top: &str,
    ) -> Option<String> {
        None
    }
}

/// A family that nextpnr places and routes for.
pub(crate) trait OpenFlow: Sync {
    fn cells(&self) -> Cells;

    /// The family's nextpnr, with the arguments that name the device, the pin file and the output.
    fn place_and_route(&self, board: &Board, paths: &Paths) -> (Tool, Vec<String>);

    /// The arguments that choose and tune nextpnr's placer.
    fn placer(&self, _large_fabric: bool) -> &'static [&'static str] {
        &[]
    }

    fn pack(&self, board: &Board, paths: &Paths) -> (Tool, Vec<String>);
}
