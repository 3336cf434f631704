//! The buses, and how each of the written files speaks them.

use crate::design::{Core, netlist};
use crate::error::Result;
use lehr_hdl::shell::bus::{AxiLite, Wishbone};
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
}

impl BusKind {
    /// The core inside this bus's wrapper.
    pub(crate) fn netlist(self, core: &Core, prefix: &str) -> Result<Netlist> {
        let core = core.design().block()?;
        match self {
            Self::Wishbone => netlist(&Wishbone::new(core), prefix),
            Self::AxiLite => netlist(&AxiLite::new(core), prefix),
        }
    }

    pub(crate) fn protocol(self) -> Protocol {
        match self {
            Self::Wishbone => Protocol::Wishbone,
            Self::AxiLite => Protocol::AxiLite,
        }
    }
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
        match bus {
            None => dialect!("native"),
            Some(BusKind::Wishbone) => dialect!("wishbone"),
            Some(BusKind::AxiLite) => dialect!("axi_lite"),
        }
    }
}
