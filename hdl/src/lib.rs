//! The circuits of lehr, in rust-hdl.
//!
//! A [`Core`] is a register port, a sequencer, and a fabric with one circuit for each unit of a plan.
//!
//! This crate is internal to `lehr`, which is the stable interface.

pub mod batch;
pub mod board;
pub mod bus;
pub mod control;
mod core;
pub mod fabric;
pub mod lfsr;
mod lone_unit;
mod machine;
mod native_port;
pub mod parts;
pub mod programmable;
mod shape;
pub mod sigmoid;
pub mod trainer;
pub mod units;

pub use crate::core::{Core, CoreOptions};
pub use lone_unit::LoneUnit;
pub use machine::Machine;
pub use native_port::{AnyCore, HasNativePort, NativePort};
pub use shape::{Form, Shape};
