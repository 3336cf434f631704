//! FPGA boards as data, and the open flow from Verilog to a bitstream.
//!
//! A [`Board`], a [`Pll`] setting and some Verilog files make a [`Project`]: a folder that builds with
//! [`Project::build`] or with plain `make`.
//!
//! This crate is internal to `lehr`, which is the stable interface.

mod board;
mod board_file;
mod chip;
mod clock;
mod error;
mod family;
mod flow;
mod folder;
mod gates;
mod loader;
mod makefile;
mod paths;
mod placement;
mod plain;
mod pll;
mod project;
mod report;
mod step;
pub mod tools;
mod top;

pub use board::{Advice, Board, BoardError, Family, Level, Pin, Pins};
pub use error::FlowError;
pub use loader::{Load, Loaded};
pub use pll::Pll;
pub use project::Project;
pub use report::{CriticalPath, Report};
