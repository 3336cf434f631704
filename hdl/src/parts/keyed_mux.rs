//! A pipelined multiplexer.

use lehr_netlist::prelude::*;

/// A pipelined multiplexer, which passes on the value whose label equals `key`, or zero.
#[circuit(inline)]
pub struct KeyedMux {
    pub clock: Signal<In, Clock>,
    /// The label to choose.
    pub key: Wire<In, key_bits>,
    /// The label of each value.
    pub labels: Vec<Wire<In>>,
    /// The values to choose from.
    pub values: Vec<Wire<In>>,
    /// Follows `values` by one cycle and `key` by two.
    pub chosen: Wire<Out, width>,
    selected: Vec<Flag>,
    merged: Wire<Local, width>,
    held: Register<width>,
}

impl KeyedMux {
    pub fn new(choices: usize, key_bits: usize, width: usize) -> Self {
        Self::from(KeyedMuxFields {
            key_bits,
            width,
            labels: Wire::several(choices, key_bits),
            values: Wire::several(choices, width),
            selected: (0..choices).map(|_| Flag::default()).collect(),
        })
    }
}

impl Logic for KeyedMux {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.merged.next = 0.into();
        for i in 0..self.values.len() {
            self.selected[i].clock.next = self.clock.val();
            self.selected[i].d.next = self.key.val() == self.labels[i].val();
            self.merged.next = self.merged.val() | (self.values[i].val() * self.selected[i].q.val());
        }
        self.held.d.next = self.merged.val();
        self.chosen.next = self.held.q.val();
    }
}
