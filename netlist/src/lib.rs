//! A back end for rust-hdl: signals whose widths are chosen at run time, elaboration into one strict
//! netlist, and a Verilog printer. It knows nothing of annealing.
//!
//! rust-hdl's own Verilog leaves widths and precedence to Verilog's rules, which differ from those of its
//! simulator. Here every value is unsigned, both operands of an operator have the same width, and so has
//! the result, so there is nothing left for the two to disagree on.
//!
//! This crate is internal to `lehr`, which is the stable interface.

mod atoms;
mod elaborate;
pub mod ir;
mod primitives;
pub mod verilog;
mod wiring;
mod word;

pub use elaborate::{ElaborationError, elaborate};

/// All that a circuit needs.
pub mod prelude {
    pub use crate::atoms::{Constant, Header, Wire};
    pub use crate::primitives::{Flag, Ram, Register, Rom};
    pub use crate::wiring::{Tap, Wired, Wiring};
    pub use crate::word::{Word, bits};
    pub use crate::{connect, dff_setup, wired_logic};
    pub use rust_hdl_core::prelude::{
        Bit, Block, Clock, In, Local, Logic, LogicBlock, Out, Signal, ast, block, clock, hdl_gen, logic,
        probe, simulate,
    };
}
