//! The engines, and the options of those that run a circuit.

use crate::error::{Error, IntoError, Result};
use crate::options::BoardLink;
use lehr_firmware_host::DriverError;
use serde::Serialize;
use std::path::PathBuf;

/// What makes the runs. All engines give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// The golden model, made fast.
    Software,
    /// The circuit, cycle by cycle, in lehr's own simulator.
    Sim,
    /// The Verilog, in Icarus.
    Icarus,
    /// The Verilog, in Verilator.
    Verilator,
    /// The netlist after synthesis for a board, with the models of its cells, in Icarus.
    Gates,
    /// A board, or its emulator, on a serial port.
    Board,
}

impl Engine {
    /// A driver's error as the user sees it. An unexpected core is a fault in a simulation, and on a board it is
    /// the wrong bitstream.
    pub(crate) fn to_error(self, error: DriverError) -> Error {
        use DriverError::{Capacity, Layout, NoChoices, NotLehr, OtherPlan, Version};
        match (self, &error) {
            (Self::Board, NotLehr(_) | Version(_) | OtherPlan { .. } | Layout(_) | Capacity | NoChoices) => {
                Error::tool(format!("the board holds the wrong bitstream: {error}"))
            }
            _ => error.into_error(),
        }
    }
}

/// A kind of circuit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CoreKind {
    /// One circuit a unit, made for one problem.
    #[default]
    Spatial,
    /// A full matrix in RAM and a probe a cycle, for any small, dense problem in microseconds.
    Programmable,
    /// Anneals the weights of a net, with all its training patterns side by side.
    Trainer,
    /// Hundreds of runs at once with shared noise, made once for a board and loaded with any sparse problem.
    Array,
}

impl CoreKind {
    /// What `--core` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spatial => "spatial",
            Self::Programmable => "programmable",
            Self::Trainer => "trainer",
            Self::Array => "array",
        }
    }
}

/// How many copies of its fabric a spatial core has. They make consecutive runs side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replicas {
    /// So many, from 1 to 1,024.
    Count(u32),
    /// As many as the board can be expected to hold.
    Max,
}

impl std::str::FromStr for Replicas {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("max") {
            return Ok(Self::Max);
        }
        text.parse().map(Self::Count).map_err(|_| Error::input("replicas are a whole number, or max"))
    }
}

/// Which circuit an engine runs, and how it is reached and watched.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HardwareOptions {
    /// The spatial core when left out.
    pub core: Option<CoreKind>,
    /// The name or file of the board that the core is made for.
    pub board: Option<String>,
    /// The copies of a spatial core's fabric, one when left out; or the runs of an array or programmable core.
    pub replicas: Option<Replicas>,
    /// The units that an array core or a programmable core holds, in place of the board's or the problem's.
    pub units: Option<usize>,
    /// Where a simulated engine writes its waveform.
    pub vcd: Option<PathBuf>,
    /// The serial port of [`Engine::Board`]. Left out, it is the only USB serial port.
    pub port: Option<PathBuf>,
    /// The speed that the board's UART was built for. Left out, the usual speeds are tried.
    pub baud: Option<u32>,
    /// A board that is open already, in place of `port` and `baud`.
    pub link: Option<BoardLink>,
    /// The serial ports of further boards, each of which is one more worker of a search.
    pub more_ports: Vec<PathBuf>,
    /// Further boards that are open already.
    pub more_links: Vec<BoardLink>,
}

impl HardwareOptions {
    pub(crate) fn has_more_boards(&self) -> bool {
        !(self.more_ports.is_empty() && self.more_links.is_empty())
    }

    /// Refuses what the engine would ignore.
    pub(crate) fn validate(&self, engine: Engine) -> Result<()> {
        let names_a_port = self.port.is_some() || self.baud.is_some();
        Err(Error::input(match engine {
            Engine::Software if self.vcd.is_some() => "the software engine has no waveform; add ‹engine=sim›",
            Engine::Board if self.vcd.is_some() => "a board has no waveform; give ‹vcd› to `lehr emulate`",
            Engine::Board if names_a_port && self.link.is_some() => {
                "an open link takes no other port or baud rate"
            }
            Engine::Board => return Ok(()),
            _ if names_a_port || self.link.is_some() || self.has_more_boards() => {
                "a port is for a board; add ‹engine=board›"
            }
            _ => return Ok(()),
        }))
    }
}
