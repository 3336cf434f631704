//! The simulators, tried on small circuits of their own.

mod agreement;
mod external;
mod port_bus;
mod random_netlists;
mod simulator;
mod support;
mod uart_line;
mod waveform;
