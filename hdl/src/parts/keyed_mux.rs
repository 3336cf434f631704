//! A pipelined multiplexer.

use lehr_netlist::prelude::*;

/// `chosen` follows `values` by one cycle and `key` by two.
#[derive(LogicBlock)]
pub struct KeyedMux {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub key: Wire<In>,
    pub labels: Vec<Wire<In>>,
    pub values: Vec<Wire<In>>,
    pub chosen: Wire<Out>,
    selected: Vec<Flag>,
    merged: Wire<Local>,
    held: Register,
}

impl KeyedMux {
    pub fn new(choices: usize, key_bits: usize, width: usize) -> Self {
        let summary = "Passes on the value whose label equals `key`, or zero.\nLatency 1 from a value and 2 from `key`.";
        Self {
            header: Header::new(format!("keyed_mux_of_{choices}_w{width}"), summary),
            clock: Signal::default(),
            key: Wire::new(key_bits),
            labels: Wire::several(choices, key_bits),
            values: Wire::several(choices, width),
            chosen: Wire::new(width),
            selected: (0..choices).map(|_| Flag::default()).collect(),
            merged: Wire::new(width),
            held: Register::new(width),
        }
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
