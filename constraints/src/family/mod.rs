//! What differs between families of FPGA. A family is one file here that implements [`Backend`].

mod backend;
mod common;
mod ecp5;
pub(crate) mod ecp5_block_ram;
mod ecp5_script;
mod generic;
mod gowin;
pub(crate) mod ice40;
mod xilinx7;

pub(crate) use backend::{Backend, Cells, Export, FlipFlops, Flow, OpenFlow, Traits};

use crate::board::{Board, Family};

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

impl Board {
    /// Roughly the clock that a design reaches here, as a share of what it reaches on the slowest ECP5.
    pub fn relative_speed(&self) -> f64 {
        self.family.backend().relative_speed(self)
    }
}
