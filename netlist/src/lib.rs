//! A back end for rust-hdl: signals whose widths are chosen at run time, elaboration into one strict
//! netlist, and a Verilog printer. It knows nothing of annealing.
//!
//! rust-hdl's own Verilog leaves widths and precedence to Verilog's rules, which differ from those of its
//! simulator. Here every value is unsigned, both operands of an operator have the same width, and so has
//! the result, so there is nothing left for the two to disagree on.
//!
//! # Writing a block
//!
//! `#[circuit]` derives rust-hdl's `LogicBlock` and carries the doc comments into the Verilog. It also
//! declares `<Name>Fields`, with what a constructor has to choose. A block with nothing to choose gets `Default`.
//!
//! - A `Signal`, `Flag` or `State` needs no choice.
//! - `Wire<In, 8>` and `Register<{ DATA_BITS + 1 }>` state their widths. `Constant<ESCAPE, 8>` states a value and
//!   a width, and `Constant<SIGN_AT>` is just wide enough for its value.
//! - A child such as `Delay<8, 2>` is made by `Delay::new(8, 2)`, and `[Wire<In, 8>; 4]` is a `Vec` of four wires.
//! - A name in lower case among those is a parameter, as in Verilog: the constructor gives it once for all fields.
//! - The constructor gives any other field whole.
//!
//! ```
//! use lehr_netlist::prelude::*;
//!
//! #[derive(Clone, Copy, Debug, PartialEq, LogicState)]
//! enum Phase {
//!     Empty,
//!     Full,
//! }
//!
//! /// Holds the first word that it sees after reset.
//! #[circuit]
//! struct Capture {
//!     pub clock: Signal<In, Clock>,
//!     pub reset: Signal<In, Bit>,
//!     /// Sampled in the cycle after reset.
//!     pub data: Wire<In, width>,
//!     pub first: Wire<Out, width>,
//!     phase: State<Phase>,
//!     word: Register<width>,
//! }
//!
//! impl Logic for Capture {
//!     #[hdl_gen]
//!     fn update(&mut self) {
//!         dff_setup!(self, clock, phase, word);
//!         match self.phase.q.val() {
//!             Phase::Empty => {
//!                 self.word.d.next = self.data.val();
//!                 self.phase.d.next = Phase::Full;
//!             }
//!             Phase::Full => {}
//!         }
//!         if self.reset.val() {
//!             self.phase.d.next = Phase::Empty;
//!         }
//!         self.first.next = self.word.q.val();
//!     }
//! }
//!
//! let fields = CaptureFields { width: 8 };
//! let netlist = lehr_netlist::elaborate(&Capture::from(fields), "my_").unwrap();
//! let file = &lehr_netlist::verilog::files(&netlist)[0];
//! assert_eq!(file.name, "my_capture.v");
//! assert!(file.text.contains("// Sampled in the cycle after reset."));
//! ```
//!
//! | option of `#[circuit(..)]` | effect |
//! |---|---|
//! | `name = "x"` | names the module, which otherwise takes the struct's name in snake case |
//! | `new(a, b)` | declares `new(a: usize, b: usize)`, for a block that has only these parameters to choose |
//! | `wired` | implements `Logic` from the block's [`Wired`](prelude::Wired) connections |
//! | `keep` | synthesis keeps each instance apart, where it would merge equal ones |
//! | `inline` | the block is printed inside its parent and gets no file |
//!
//! [`Circuit`](prelude::Circuit) names or comments one instance. `clock` and `reset` have standard comments,
//! and a port without one takes that of a child's port of the same name to which it is connected.
//!
//! The arms of a `match` are variants or `_`. They must have no guards, which rust-hdl drops without a word.
//!
//! This crate is internal to `lehr`, which is the stable interface.

mod atoms;
mod elaborate;
mod header;
pub mod ir;
mod primitives;
pub mod verilog;
mod wiring;
mod word;

pub use elaborate::{ElaborationError, elaborate};

/// All that a circuit needs.
pub mod prelude {
    pub use crate::atoms::{Constant, Wire};
    pub use crate::header::{Circuit, Header};
    pub use crate::ir::Boundary;
    pub use crate::primitives::{Flag, Ram, Register, Rom, State};
    pub use crate::wiring::{Tap, Wired, Wiring};
    pub use crate::word::{Word, bits};
    pub use crate::{connect, dff_setup};
    pub use lehr_netlist_macros::circuit;
    // What `#[derive(LogicState)]` expands to.
    pub use rust_hdl_core::prelude::{
        Bit, Block, Clock, In, Local, Logic, LogicBlock, Out, Signal, ast, block, clock, hdl_gen, logic,
        probe, simulate,
    };
    pub use rust_hdl_core::prelude::{
        Bits, LogicState, Synth, ToBits, TypeDescriptor, TypeKind, VCDValue, VerilogLiteral, clog2, synth,
        type_descriptor,
    };
}
