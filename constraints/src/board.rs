//! What lehr knows of a board.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

/// An FPGA, its oscillator, and the pins that lehr uses.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    pub(crate) format: u32,
    pub name: String,
    pub family: Family,
    pub device: String,
    pub package: String,
    /// ECP5: the slowest grade when left out.
    pub speed_grade: Option<u32>,
    /// Gowin: the silicon inside the part, such as `GW1N-9C`.
    pub die: Option<String>,
    /// iCE40: the oscillator is on the PLL's own pad.
    #[serde(default)]
    pub pll_pad: bool,
    pub oscillator_mhz: f64,
    pub luts: u32,
    pub flip_flops: u32,
    pub block_rams: u32,
    /// iCE40 UltraPlus: single-port RAMs of 256 kbit.
    #[serde(default)]
    pub large_rams: u32,
    pub multipliers: u32,
    /// The highest speed of the USB bridge, if that is known.
    pub fastest_baud: Option<u32>,
    /// The speed that every core is built for by default, if that is not lehr's choice.
    pub baud: Option<u32>,
    /// The clock that the array core meets, if that is not what the family's speed suggests.
    pub array_mhz: Option<f64>,
    /// The name that `openFPGALoader -b` knows it by.
    pub loader: Option<String>,
    pub pins: Pins,
    #[serde(default)]
    pub advice: Advice,
}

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

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ice40 => "iCE40",
            Self::Ecp5 => "ECP5",
            Self::Gowin => "Gowin",
            Self::Xilinx7 => "Xilinx 7",
            Self::Generic => "generic",
        })
    }
}

/// What the board's owner has to know. It appears in messages, and never in a script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advice {
    /// Advice to show before the SRAM is loaded.
    pub sram: Option<String>,
    /// Advice to show before the flash is written.
    pub flash: Option<String>,
    /// Advice on the serial link.
    pub link: Option<String>,
}

/// The pins that lehr uses. `rx` and `tx` are seen from the FPGA.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pins {
    pub oscillator: Pin,
    pub rx: Pin,
    pub tx: Pin,
    pub led: Pin,
    /// Outputs that stay at their active level, by name.
    #[serde(default)]
    pub held: BTreeMap<String, Pin>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// The ball or lead of the package.
    pub site: String,
    /// The I/O standard, such as `LVCMOS33`.
    pub standard: String,
    /// A pin that is active low is inverted on its way in or out.
    #[serde(default)]
    pub active: Level,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    High,
    Low,
}

/// An unknown or invalid board, or a clock that it cannot make.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    #[error("unknown board `{name}`; choose {}, or give the path of a .toml file", known.join(", "))]
    Unknown { name: String, known: Vec<String> },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("the {board} cannot make a clock of {mhz} MHz or less{}",
        slowest_mhz.map_or(String::new(), |slowest| format!("; its slowest is {slowest:.3} MHz, with or without a PLL")))]
    NoClock { board: String, mhz: f64, slowest_mhz: Option<f64> },
}

impl Pins {
    /// Each pin with the name of its port on the outermost module.
    pub(crate) fn by_port(&self) -> Vec<(String, &Pin)> {
        let own = self.own().map(|(port, pin)| (port.to_owned(), pin));
        own.into_iter().chain(self.held_by_port()).collect()
    }

    /// The prefix keeps a user's name apart from the other ports and from Verilog's keywords.
    pub(crate) fn held_by_port(&self) -> impl Iterator<Item = (String, &Pin)> {
        self.held.iter().map(|(name, pin)| (format!("held_{name}"), pin))
    }

    pub(crate) fn own(&self) -> [(&'static str, &Pin); 4] {
        [("oscillator", &self.oscillator), ("rx", &self.rx), ("tx", &self.tx), ("led", &self.led)]
    }
}
