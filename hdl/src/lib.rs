//! The circuits of lehr.

pub mod board;
