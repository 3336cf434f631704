//! A pipelined multiplexer.

use lehr_netlist::prelude::*;

/// A pipelined multiplexer, which passes on the value whose label equals `key`, or zero.
#[circuit(inline, new(choices, key_bits, width))]
pub struct KeyedMux {
    pub clock: Signal<In, Clock>,
    /// The label to choose.
    pub key: Wire<In, key_bits>,
    /// The label of each value.
    pub labels: [Wire<In, key_bits>; choices],
    /// The values to choose from.
    pub values: [Wire<In, width>; choices],
    /// Follows `values` by one cycle and `key` by two.
    pub chosen: Wire<Out, width>,
    selected: [Flag; choices],
    merged: Wire<Local, width>,
    held: Register<width>,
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
