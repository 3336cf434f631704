//! The serial link from a board's UART pins to a core's register port. `docs/link.md` has the protocol.
//!
//! ```text
//! rx -> UartReceiver    -> Unstuffer -> Deframer -> Executor <-> core
//! tx <- UartTransmitter <- Stuffer   <- Framer   <-----'
//! ```
//!
//! A byte lasts at least 40 cycles, so the checksums go a bit at a time and every step has a cycle to itself.

mod baud_timer;
mod crc32;
mod deframer;
mod executor;
mod framer;
mod power_on_reset;
mod protocol;
mod shell;
mod status_led;
mod stuffer;
mod uart_receiver;
mod uart_transmitter;
mod unstuffer;

pub use baud_timer::BaudTimer;
pub use crc32::Crc32;
pub use deframer::Deframer;
pub use executor::Executor;
pub use framer::Framer;
pub use power_on_reset::PowerOnReset;
pub use shell::Shell;
pub use status_led::StatusLed;
pub use stuffer::Stuffer;
pub use uart_receiver::UartReceiver;
pub use uart_transmitter::UartTransmitter;
pub use unstuffer::Unstuffer;
