//! Carries one value across the chip.

use lehr_netlist::prelude::*;

/// Every copy follows `source` by [`Broadcast::LATENCY`] cycles.
#[derive(LogicBlock)]
pub struct Broadcast {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub source: Wire<In>,
    pub copy: Vec<Wire<Out>>,
    root: Register,
    relay: Vec<Relay>,
}

impl Broadcast {
    pub const LATENCY: usize = 2;

    pub fn new(width: usize, copies: usize) -> Self {
        let summary =
            "Copies a value to each region of the fabric, so that no register drives it all. Latency 2.";
        Self {
            header: Header::new(format!("broadcast_w{width}"), summary),
            clock: Signal::default(),
            source: Wire::new(width),
            copy: Wire::several(copies, width),
            root: Register::new(width),
            relay: (0..copies).map(|_| Relay::new(width)).collect(),
        }
    }
}

impl Logic for Broadcast {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, root);
        self.root.d.next = self.source.val();
        for i in 0..self.relay.len() {
            self.relay[i].clock.next = self.clock.val();
            self.relay[i].source.next = self.root.q.val();
            self.copy[i].next = self.relay[i].copy.val();
        }
    }
}

/// `copy` follows `source` by one cycle.
#[derive(LogicBlock)]
pub struct Relay {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub source: Wire<In>,
    pub copy: Wire<Out>,
    held: Register,
}

impl Relay {
    pub fn new(width: usize) -> Self {
        let summary = "A register that synthesis must not merge with its twins.";
        Self {
            header: Header::new(format!("relay_w{width}"), summary).kept(),
            clock: Signal::default(),
            source: Wire::new(width),
            copy: Wire::new(width),
            held: Register::new(width),
        }
    }
}

impl Logic for Relay {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.held.d.next = self.source.val();
        self.copy.next = self.held.q.val();
    }
}
