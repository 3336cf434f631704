//! Runs circuits: a netlist in the built-in [`Simulator`], or Verilog in an [`External`] one.
//!
//! Both are a [`Device`], a set of pins. [`PortBus`] and [`UartLine`] speak a core's and a board's protocol
//! over those pins, so the driver cannot tell a simulation from a board.
//!
//! This crate is internal to `lehr`, which is the stable interface.

mod device;
pub mod difference;
#[cfg(unix)]
mod emulator;
mod error;
mod external;
mod port_bus;
mod signal_lists;
mod simulator;
mod stream_port;
mod uart_line;
mod wrapper_bus;

pub use device::{Device, Sample, Stimulus, Until};
#[cfg(unix)]
pub use emulator::Terminal;
pub use error::SimError;
pub use external::{External, Tool};
pub use port_bus::PortBus;
pub use signal_lists::{Group, Listed};
pub use simulator::{Derived, Simulator, Waveform};
pub use stream_port::{Answer, StreamPort};
pub use uart_line::UartLine;
pub use wrapper_bus::{Protocol, WrapperBus};
