//! The blocks that hold state. They are written by hand, and elaboration knows them by their `hdl()` tag.

use crate::prelude::*;
use rust_hdl_core::ast::Verilog;
use std::sync::Arc;

pub(crate) const REGISTER_TAG: &str = "register";
pub(crate) const POWER_ON_TAG: &str = "power-on register";
// A memory's tag is followed by a colon and its first contents in hexadecimal.
pub(crate) const RAM_TAG: &str = "ram";
pub(crate) const UNCONTESTED_RAM_TAG: &str = "uncontested ram";
pub(crate) const ROM_TAG: &str = "rom";

fn memory_tag(kind: &str, words: &[u64]) -> Verilog {
    let words: Vec<_> = words.iter().map(|word| format!("{word:x}")).collect();
    Verilog::Custom(format!("{kind}:{}", words.join(" ")))
}

fn assert_fits(words: &[u64], address_bits: usize, width: usize) {
    assert!(words.len() <= 1 << address_bits, "the table is longer than its address reaches");
    assert!(words.iter().all(|&word| word <= crate::ir::mask(width)), "an entry does not fit {width} bits");
}

/// Clocks each register and makes it hold its value unless the body says otherwise.
#[macro_export]
macro_rules! dff_setup {
    ($self:ident, $clock:ident, $($register:ident),+) => {
        $(
            $self.$register.clock.next = $self.$clock.val();
            $self.$register.d.next = $self.$register.q.val();
        )+
    };
}

/// `q` takes `d` at each rising edge. It starts undefined, so the enclosing block has to reset it.
#[derive(LogicBlock)]
pub struct Register {
    pub clock: Signal<In, Clock>,
    pub d: Wire<In>,
    pub q: Wire<Out>,
    _tag: &'static str,
}

impl Register {
    pub fn new(width: usize) -> Self {
        Self { clock: Signal::default(), d: Wire::new(width), q: Wire::new(width), _tag: REGISTER_TAG }
    }

    pub fn several(count: usize, width: usize) -> Vec<Self> {
        (0..count).map(|_| Self::new(width)).collect()
    }

    /// A register that is zero when the FPGA is configured, from which a reset can be made.
    pub fn zero_at_power_on(width: usize) -> Self {
        Self { _tag: POWER_ON_TAG, ..Self::new(width) }
    }
}

impl Logic for Register {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            self.q.next = self.d.val();
        }
    }

    fn hdl(&self) -> Verilog {
        Verilog::Custom(self._tag.into())
    }
}

/// A [`Register`] of one bit.
pub type Flag = State<Bit>;

/// A [`Register`] for an enum that derives `LogicState`. The variants are numbered in their order.
#[derive(LogicBlock, Default)]
pub struct State<T: Synth> {
    pub clock: Signal<In, Clock>,
    pub d: Signal<In, T>,
    pub q: Signal<Out, T>,
}

impl<T: Synth> Logic for State<T> {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            self.q.next = self.d.val();
        }
    }

    fn hdl(&self) -> Verilog {
        Verilog::Custom(REGISTER_TAG.into())
    }
}

/// A memory with a write port and a read port. A read takes one cycle and sees the word before any write
/// at the same edge.
#[derive(LogicBlock)]
pub struct Ram {
    pub clock: Signal<In, Clock>,
    pub address: Wire<In>,
    pub write: Signal<In, Bit>,
    pub write_address: Wire<In>,
    pub write_data: Wire<In>,
    pub data: Wire<Out>,
    _words: Vec<Word>,
    _preset: Vec<u64>,
    _tag: &'static str,
}

impl Ram {
    pub fn new(address_bits: usize, width: usize) -> Self {
        Self {
            clock: Signal::default(),
            address: Wire::new(address_bits),
            write: Signal::default(),
            write_address: Wire::new(address_bits),
            write_data: Wire::new(width),
            data: Wire::new(width),
            _words: vec![Word::default(); 1 << address_bits],
            _preset: Vec::new(),
            _tag: RAM_TAG,
        }
    }

    /// A RAM for a block that never uses a word read in the cycle that writes it. Synthesis then adds no bypass
    /// around the block RAM.
    pub fn uncontested(address_bits: usize, width: usize) -> Self {
        Self { _tag: UNCONTESTED_RAM_TAG, ..Self::new(address_bits, width) }
    }

    /// Sets the contents of the lowest addresses when the FPGA is configured. The others start undefined.
    pub fn preset(mut self, words: Vec<u64>) -> Self {
        let width = self.data.width();
        assert_fits(&words, self.address.width(), width);
        self._words.iter_mut().zip(&words).for_each(|(place, &word)| *place = Word::new(word, width));
        Self { _preset: words, ..self }
    }
}

impl Logic for Ram {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            self.data.next = self._words[self.address.val().value() as usize];
            if self.write.val() {
                self._words[self.write_address.val().value() as usize] = self.write_data.val();
            }
        }
    }

    fn hdl(&self) -> Verilog {
        memory_tag(self._tag, &self._preset)
    }
}

/// A table. A read takes one cycle; addresses past the contents read as zero.
#[derive(LogicBlock)]
pub struct Rom {
    pub clock: Signal<In, Clock>,
    pub address: Wire<In>,
    pub data: Wire<Out>,
    _words: Arc<[u64]>,
}

impl Rom {
    pub fn new(address_bits: usize, width: usize, words: Arc<[u64]>) -> Self {
        assert_fits(&words, address_bits, width);
        Self {
            clock: Signal::default(),
            address: Wire::new(address_bits),
            data: Wire::new(width),
            _words: words,
        }
    }
}

impl Logic for Rom {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            let word = self._words.get(self.address.val().value() as usize).copied().unwrap_or(0);
            self.data.next = Word::new(word, self.data.width());
        }
    }

    fn hdl(&self) -> Verilog {
        memory_tag(ROM_TAG, &self._words)
    }
}
