//! The leaves of a circuit. rust-hdl's macros accept any type that implements its traits as a signal.

use crate::header::Header;
use crate::word::Word;
use rust_hdl_core::prelude::{
    Atom, AtomKind, Block, Direction, In, Logic, PinConstraint, Probe, TypeDescriptor, TypeKind, VCDValue,
    VerilogLiteral,
};
use rust_hdl_core::signal::get_signal_id;
use std::marker::PhantomData;

/// A signal of 1 to 64 bits. Single bits that steer an `if` are rust-hdl's own `Signal<_, Bit>`.
#[derive(Debug)]
pub struct Wire<D: Direction> {
    pub next: Word,
    settled: Word,
    changed: bool,
    id: usize,
    direction: PhantomData<D>,
}

impl<D: Direction> Wire<D> {
    pub fn new(width: usize) -> Self {
        let zero = Word::new(0, width);
        Self { next: zero, settled: zero, changed: false, id: get_signal_id(), direction: PhantomData }
    }

    pub fn several(count: usize, width: usize) -> Vec<Self> {
        (0..count).map(|_| Self::new(width)).collect()
    }

    /// The signal's value. As in rust-hdl, an input shows its settled value and any other signal its latest.
    pub fn val(&self) -> Word {
        if D::KIND == In::KIND { self.settled } else { self.latest() }
    }

    pub fn width(&self) -> usize {
        self.settled.bits()
    }

    fn latest(&self) -> Word {
        Word::new(self.next.value(), self.width())
    }
}

impl<D: Direction> Logic for Wire<D> {
    fn update(&mut self) {}
}

impl<D: Direction> Block for Wire<D> {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {
        self.changed = self.settled != self.latest();
        self.settled = self.latest();
    }

    fn has_changed(&self) -> bool {
        self.changed
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        probe.visit_atom(name, &Leaf { kind: D::KIND, id: self.id, word: self.settled, header: None });
    }
}

impl<D: Direction> From<&Wire<D>> for crate::wiring::Tap {
    fn from(wire: &Wire<D>) -> Self {
        Self::signal(wire.id, wire.val())
    }
}

impl<D: Direction> crate::wiring::Sink for Wire<D> {
    fn set(&mut self, value: Word) -> usize {
        self.next = value;
        self.id
    }
}

/// A named value, which becomes a `localparam`.
#[derive(Debug)]
pub struct Constant(Word);

impl Constant {
    pub fn new(value: u64, width: usize) -> Self {
        assert_eq!(Word::new(value, width).value(), value, "the constant does not fit {width} bits");
        Self(Word::new(value, width))
    }

    /// A constant that is just wide enough, such as the distance of a shift.
    pub fn count(value: usize) -> Self {
        Self::new(value as u64, value.max(1).ilog2() as usize + 1)
    }

    pub fn val(&self) -> Word {
        self.0
    }

    fn leaf(&self) -> Leaf<'_> {
        Leaf { kind: AtomKind::Constant, id: 0, word: self.0, header: None }
    }
}

impl Header {
    fn leaf(&self) -> Leaf<'_> {
        Leaf { kind: AtomKind::Constant, id: 0, word: Word::new(self.boundary as u64, 2), header: Some(self) }
    }
}

macro_rules! unchanging_block {
    ($($type:ty),*) => {$(
        impl Logic for $type {
            fn update(&mut self) {}
        }

        impl Block for $type {
            fn connect_all(&mut self) {}
            fn update_all(&mut self) {}
            fn has_changed(&self) -> bool {
                false
            }
            fn accept(&self, name: &str, probe: &mut dyn Probe) {
                probe.visit_atom(name, &self.leaf());
            }
        }
    )*};
}
unchanging_block!(Constant, Header);

/// What a visitor is shown. A header travels as a constant, whose value is its boundary.
struct Leaf<'a> {
    kind: AtomKind,
    id: usize,
    word: Word,
    header: Option<&'a Header>,
}

impl Atom for Leaf<'_> {
    fn bits(&self) -> usize {
        self.word.bits()
    }

    // Elaboration finds undriven signals, so rust-hdl's own check has nothing to add.
    fn connected(&self) -> bool {
        true
    }

    fn changed(&self) -> bool {
        false
    }

    fn kind(&self) -> AtomKind {
        self.kind
    }

    fn descriptor(&self) -> TypeDescriptor {
        match self.header {
            Some(header) => header.descriptor(),
            None => TypeDescriptor { name: String::new(), kind: TypeKind::Bits(self.bits()) },
        }
    }

    fn vcd(&self) -> VCDValue {
        VCDValue::String(self.word.value().to_string())
    }

    fn id(&self) -> usize {
        self.id
    }

    fn verilog(&self) -> VerilogLiteral {
        self.word.value().into()
    }

    fn constraints(&self) -> Vec<PinConstraint> {
        Vec::new()
    }
}
