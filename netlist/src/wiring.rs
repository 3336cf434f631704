//! Wiring that follows a table, such as a graph, which `#[hdl_gen]` cannot express.
//!
//! A block lists its connections once, in [`Wired::wire`]. rust-hdl's simulator runs that function, and
//! elaboration reads a recording of it.

use crate::word::{Word, bits};
use rust_hdl_core::ast::{Verilog, VerilogExpression, VerilogOp, VerilogOpUnary, VerilogStatement};
use rust_hdl_core::prelude::{Atom, Bit, Clock, In, Out, Signal};

/// Marks a signal that is named by its rust-hdl id instead of its field.
pub(crate) const ID_PREFIX: char = '#';

/// A block with no logic of its own: only children and connections.
pub trait Wired: Sized {
    fn wire(&mut self, wiring: &mut Wiring);

    /// The connections, for the block to keep in a field called `_wiring`.
    fn record(&mut self) -> Wiring {
        let mut wiring = Wiring { connections: Some(Vec::new()) };
        self.wire(&mut wiring);
        wiring
    }
}

/// Drives several inputs of one block: `connect!(wiring, self.child => { input: &self.source })`.
#[macro_export]
macro_rules! connect {
    ($wiring:expr, $block:expr => { $($port:ident: $source:expr),* $(,)? }) => {{
        $(
            let source = Tap::from($source);
            $wiring.drive(&mut $block.$port, source);
        )*
    }};
}

/// Records connections. The default one records nothing, and only copies values for rust-hdl's simulator.
#[derive(Debug, Default)]
pub struct Wiring {
    connections: Option<Vec<Connection>>,
}

#[derive(Debug)]
struct Connection {
    sink: usize,
    /// The offset and width of the slice that is driven, or none for the whole signal.
    part: Option<(usize, usize)>,
    source: Term,
}

impl Wiring {
    pub fn drive(&mut self, sink: &mut impl Sink, source: impl Into<Tap>) {
        let source = source.into();
        let sink = sink.set(source.value);
        if let Some(connections) = &mut self.connections {
            connections.push(Connection { sink, part: None, source: source.term });
        }
    }

    /// Drives each sink from the source in the same place.
    pub fn drive_each<'a, S: Sink + 'a>(
        &mut self,
        sinks: impl IntoIterator<Item = &'a mut S>,
        sources: impl IntoIterator<Item: Into<Tap>>,
    ) {
        sinks.into_iter().zip(sources).for_each(|(sink, source)| self.drive(sink, source));
    }

    /// Drives a signal from several laid side by side, the first lowest.
    pub fn pack(&mut self, sink: &mut impl Sink, parts: impl IntoIterator<Item = Tap>) {
        let mut value = 0;
        let mut offset = 0;
        for part in parts {
            let width = part.value.bits();
            value |= part.value.value() << offset;
            let sink = sink.set(Word::new(value, offset + width));
            if let Some(connections) = &mut self.connections {
                connections.push(Connection { sink, part: Some((offset, width)), source: part.term });
            }
            offset += width;
        }
    }

    pub fn hdl(&self) -> Verilog {
        let statement = |connection: &Connection| {
            let base = Term::Signal(connection.sink).ast();
            let source = connection.source.ast();
            match connection.part {
                None => VerilogStatement::Assignment(base, source),
                Some((offset, width)) => {
                    let offset = Term::Literal(offset as u64).ast();
                    VerilogStatement::SliceAssignment { base, width, offset, replacement: source }
                }
            }
        };
        Verilog::Combinatorial(self.connections.iter().flatten().map(statement).collect())
    }
}

/// A signal that can be driven.
pub trait Sink {
    /// Takes a value and returns the signal's id.
    fn set(&mut self, value: Word) -> usize;
}

macro_rules! bit_signals {
    ($($signal:ty, $to_bit:expr, $from_bit:expr;)*) => {$(
        impl Sink for $signal {
            fn set(&mut self, value: Word) -> usize {
                self.next = $from_bit(value.any());
                self.id()
            }
        }

        impl From<&$signal> for Tap {
            fn from(signal: &$signal) -> Self {
                Self::signal(signal.id(), Word::from($to_bit(signal.val())))
            }
        }
    )*};
}

bit_signals! {
    Signal<In, Bit>, bool::from, bool::from;
    Signal<Out, Bit>, bool::from, bool::from;
    Signal<In, Clock>, |clock: Clock| clock.clk, |clk| Clock { clk };
}

/// The driving end of a connection: a signal, a part of one, or a constant.
#[derive(Clone, Debug)]
pub struct Tap {
    value: Word,
    term: Term,
}

impl Tap {
    pub(crate) fn signal(id: usize, value: Word) -> Self {
        Self { value, term: Term::Signal(id) }
    }

    /// One bit that is always zero.
    pub fn low() -> Self {
        Self { value: false.into(), term: Term::Literal(0) }
    }

    /// `width` bits from `offset` up, with zeros past the end of the signal.
    pub fn slice(self, offset: usize, width: usize) -> Self {
        Self {
            value: bits(self.value >> offset, width),
            term: Term::Slice(Box::new(self.term), offset, width),
        }
    }

    pub fn inverted(self) -> Self {
        Self { value: !self.value, term: Term::Not(Box::new(self.term)) }
    }
}

impl From<u64> for Tap {
    fn from(value: u64) -> Self {
        Self { value: Word::new(value, 64), term: Term::Literal(value) }
    }
}

#[derive(Clone, Debug)]
enum Term {
    Signal(usize),
    Literal(u64),
    Not(Box<Term>),
    Slice(Box<Term>, usize, usize),
}

impl Term {
    fn ast(&self) -> VerilogExpression {
        match self {
            Self::Signal(id) => VerilogExpression::Signal(format!("{ID_PREFIX}{id}")),
            Self::Literal(value) => VerilogExpression::Literal((*value).into()),
            Self::Not(term) => VerilogExpression::Unary(VerilogOpUnary::Not, Box::new(term.ast())),
            Self::Slice(term, 0, width) => VerilogExpression::Cast(Box::new(term.ast()), *width),
            Self::Slice(term, offset, width) => {
                let offset = Box::new(Self::Literal(*offset as u64).ast());
                let shifted = VerilogExpression::Binary(Box::new(term.ast()), VerilogOp::Shr, offset);
                VerilogExpression::Cast(Box::new(shifted), *width)
            }
        }
    }
}
