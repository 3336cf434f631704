//! The command, as users run it, on problems that the tests make.

mod array;
mod bad_input;
mod batches;
mod bench;
#[cfg(target_os = "linux")]
mod board;
mod build;
mod completions;
mod engines;
mod export;
#[cfg(unix)]
mod files;
mod folders;
mod gates;
mod graphs;
mod ignored;
mod ip;
mod layout;
mod loadable;
mod mutations;
mod programmable;
mod readability;
mod shared_noise;
mod shell;
#[path = "../support/mod.rs"]
mod support;
mod training;
mod verilog;
mod waveform;
