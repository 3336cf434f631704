//! The buses, and how each of the written files speaks them.

use crate::design::cores::CoreDesign;
use crate::design::{Core, netlist};
use crate::error::{Error, Result};
use lehr_hdl::cores::programmable::Shape;
use lehr_hdl::shell::bus::{AxiLite, Wishbone};
use lehr_hdl::shell::stream::AxiStream;
use lehr_netlist::ir::Netlist;
use lehr_sim::Protocol;
use serde::{Deserialize, Serialize};

/// A standard bus that a core can be wrapped for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BusKind {
    /// Wishbone B4, classic or pipelined.
    Wishbone,
    /// AXI4-Lite.
    #[value(alias = "axi4-lite")]
    AxiLite,
    /// AXI4-Stream, for the programmable core: problems come in, and answers go out.
    #[value(alias = "axi4-stream", alias = "axis")]
    AxiStream,
}

impl BusKind {
    /// The core inside this bus's wrapper.
    pub(crate) fn netlist(self, core: &Core, prefix: &str) -> Result<Netlist> {
        let block = core.design().block()?;
        match self {
            Self::Wishbone => netlist(&Wishbone::new(block), prefix),
            Self::AxiLite => netlist(&AxiLite::new(block), prefix),
            Self::AxiStream => netlist(&AxiStream::new(&shape_of(core.design())?), prefix),
        }
    }

    /// How the registers are reached. A stream has none.
    pub(crate) fn protocol(self) -> Option<Protocol> {
        match self {
            Self::Wishbone => Some(Protocol::Wishbone),
            Self::AxiLite => Some(Protocol::AxiLite),
            Self::AxiStream => None,
        }
    }
}

/// The sizes of a core that the stream wrapper takes.
pub(super) fn shape_of(core: &dyn CoreDesign) -> Result<Shape> {
    core.matrix().ok_or_else(|| {
        Error::input("‹bus=axi-stream› is for ‹core=programmable›, which takes a matrix as it is")
    })
}

/// The parts of the written files that differ between the native port and the buses.
pub(super) struct Dialect {
    /// The Verilog tasks `set_reset` and `transfer`.
    pub tasks: &'static str,
    /// The C++ functions of the same names.
    pub functions: &'static str,
    /// The data sheet's table of ports, and the rules for them.
    pub sheet: &'static str,
}

macro_rules! dialect {
    ($stem:literal) => {
        Dialect {
            tasks: include_str!(concat!("ports/", $stem, ".v")),
            functions: include_str!(concat!("ports/", $stem, ".cpp")),
            sheet: include_str!(concat!("ports/", $stem, ".md")),
        }
    };
}

impl Dialect {
    pub fn of(bus: Option<BusKind>) -> Self {
        match bus.and_then(BusKind::protocol) {
            None => dialect!("native"),
            Some(Protocol::Wishbone) => dialect!("wishbone"),
            Some(Protocol::AxiLite) => dialect!("axi_lite"),
        }
    }
}
