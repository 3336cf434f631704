//! What differs between families of FPGA. A family is one file here that implements [`Backend`].

mod ecp5;
mod ecp5_script;
mod generic;
mod gowin;
pub(crate) mod ice40;
mod xilinx7;

use crate::board::Board;
use crate::pll::{Dividers, Pll};
use crate::project::{Paths, Project};
use crate::tools::Tool;
use serde::Deserialize;
use std::fmt;
use std::ops::RangeInclusive;

/// At its usual weight, nextpnr's placer scatters the few control cells among the many of a large fabric.
const TIMING_WEIGHT: &[&str] = &["--placer-heap-timingweight", "30"];

/// FPGAs that share their primitives and their tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Family {
    #[serde(alias = "iCE40", alias = "ICE40")]
    Ice40,
    #[serde(alias = "ECP5")]
    Ecp5,
    #[serde(alias = "Gowin", alias = "GOWIN")]
    Gowin,
    #[serde(alias = "xilinx", alias = "Xilinx")]
    Xilinx7,
    /// Any other part. Its maker's tools build the Verilog.
    Generic,
}

impl Family {
    /// The size of one block RAM, parity bits included.
    pub fn block_ram_bits(self) -> u32 {
        self.traits().block_ram_bits
    }

    /// The width of each factor of one hard multiplier.
    pub fn multiplier_bits(self) -> u32 {
        self.traits().multiplier_bits
    }

    /// Whether open tools place and route for it. If not, a project is an export for its maker's tools.
    pub fn has_open_flow(self) -> bool {
        matches!(self.backend().flow(), Flow::Open(_))
    }

    pub(crate) fn traits(self) -> Traits {
        self.backend().traits()
    }

    pub(crate) fn backend(self) -> &'static dyn Backend {
        match self {
            Self::Ice40 => &ice40::Ice40,
            Self::Ecp5 => &ecp5::Ecp5,
            Self::Gowin => &gowin::Gowin,
            Self::Xilinx7 => &xilinx7::Xilinx7,
            Self::Generic => &generic::Generic,
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.traits().name)
    }
}

/// What holds for every device of a family.
pub(crate) struct Traits {
    pub name: &'static str,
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
    /// They are part of the logic cells, and only the log counts them, in lines with these endings.
    Logged(&'static [&'static str]),
}

pub(crate) trait Backend {
    fn traits(&self) -> Traits;

    /// Says why the family's tools could not build for a board.
    fn check(&self, board: &Board) -> Result<(), String>;

    fn flow(&self) -> Flow;

    fn relative_speed(&self, board: &Board) -> f64;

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

/// What follows synthesis.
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
    fn vivado_script(&self, _project: &Project) -> Option<String> {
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

fn check_oscillator(board: &Board, input_mhz: RangeInclusive<f64>) -> Result<(), String> {
    if input_mhz.contains(&board.oscillator_mhz) {
        return Ok(());
    }
    let (least, most) = input_mhz.into_inner();
    Err(format!(
        "`oscillator_mhz`: the {} family takes {least} to {most} MHz, not {}",
        board.family, board.oscillator_mhz
    ))
}

/// The settings of a PLL whose feedback is taken from its output, so that the output divider sets only the
/// VCO's frequency. `loops` are pairs of input and feedback divider, with small input dividers first: the
/// faster the phase detector, the less jitter.
fn settings_with_output_feedback(
    board: &Board,
    loops: impl Iterator<Item = (u32, u32)>,
    output_dividers: &[u32],
    [detector_mhz, vco_mhz, output_mhz]: [&RangeInclusive<f64>; 3],
    best_vco_mhz: f64,
) -> Vec<Pll> {
    let setting = |(input, feedback): (u32, u32)| {
        let mhz = board.oscillator_mhz * f64::from(feedback) / f64::from(input);
        let vco = |divider: &u32| mhz * f64::from(*divider);
        let off_centre = |divider: &u32| (vco(divider) - best_vco_mhz).abs();
        let legal = output_dividers.iter().copied().filter(|divider| vco_mhz.contains(&vco(divider)));
        let output = legal.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)))?;
        output_mhz
            .contains(&mhz)
            .then_some(Pll { mhz, dividers: Some(Dividers::new(input, feedback, output)) })
    };
    let locks = |&(input, _): &(u32, u32)| detector_mhz.contains(&(board.oscillator_mhz / f64::from(input)));
    loops.filter(locks).filter_map(setting).collect()
}

fn pin_file_title(board: &Board) -> String {
    format!("Pins of the {}. rx and tx are seen from the FPGA.", board.name)
}

/// An unplugged serial line must not float.
fn is_pulled_up(port: &str) -> bool {
    port == "rx"
}

/// In SDC, which XDC takes too.
fn clock_constraints(period_ns: &str) -> String {
    format!(
        "
create_clock -name oscillator -period {period_ns} [get_ports oscillator]

# The serial line and the LED have no clock.
set_false_path -from [get_ports rx]
set_false_path -to [get_ports {{tx led}}]
"
    )
}

/// How the script of an [`Export`] ends. Without their boundaries, all cells are counted in one module.
fn check_and_count(statistics: &str) -> String {
    format!(
        "setattr -mod -unset keep_hierarchy\nsetattr -unset keep_hierarchy\nflatten\nhierarchy -check\ncheck -assert\n\
         tee -q -o {statistics} stat -json\n"
    )
}
