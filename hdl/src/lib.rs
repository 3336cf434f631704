//! The circuits of lehr, in rust-hdl.
//!
//! Imports run one way: [`cores`] and [`shell`] use [`control`] and [`units`], which use [`parts`].
//!
//! This crate is internal to `lehr`, which is the stable interface.

pub mod control;
pub mod cores;
pub mod parts;
pub mod shell;
pub mod units;
