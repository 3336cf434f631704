//! Carries one value across the chip.

use super::Optional;
use lehr_netlist::prelude::*;

/// One register can reach so many regions in a cycle. More lie too far apart.
const MOST_NEAR_COPIES: usize = 12;
/// The placer pulls a register towards a few loads, but hardly towards many.
const FAN_OUT: usize = 4;

/// Every copy follows `source` by [`Broadcast::LATENCY`] cycles, and one more for each tier.
#[derive(LogicBlock)]
pub struct Broadcast {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub source: Wire<In>,
    pub copy: Vec<Wire<Out>>,
    root: Register,
    relay_tree: Optional<RelayTree>,
    relay: Vec<Relay>,
    _wiring: Wiring,
}

impl Broadcast {
    pub const LATENCY: usize = 2;

    pub fn new(width: usize, copies: usize, tiers: usize) -> Self {
        let summary = match tiers {
            0 => "Copies a value to each region of the fabric, so that no register drives it all. Latency 2.",
            _ => "Copies a value to each region of a large fabric. Latency 2, and that of the relay tree.",
        };
        let mut broadcast = Self {
            header: Header::new(format!("broadcast_w{width}"), summary),
            clock: Signal::default(),
            source: Wire::new(width),
            copy: Wire::several(copies, width),
            root: Register::new(width),
            relay_tree: Optional::when(tiers > 0, || RelayTree::new(width, copies, tiers)),
            relay: (0..copies).map(|_| Relay::new(width)).collect(),
            _wiring: Wiring::default(),
        };
        broadcast._wiring = broadcast.record();
        broadcast
    }
}

impl Wired for Broadcast {
    fn wire(&mut self, wiring: &mut Wiring) {
        connect!(wiring, self.root => { clock: &self.clock, d: &self.source });
        if let Some(relay_tree) = &mut self.relay_tree.0 {
            connect!(wiring, relay_tree => { clock: &self.clock, source: &self.root.q });
        }
        for (leaf, (relay, copy)) in self.relay.iter_mut().zip(&mut self.copy).enumerate() {
            let source =
                self.relay_tree.0.as_ref().map_or(&self.root.q, |relay_tree| relay_tree.branch_of(leaf));
            connect!(wiring, relay => { clock: &self.clock, source: source });
            wiring.drive(copy, &relay.copy);
        }
    }
}
wired_logic!(Broadcast);

/// Tiers of relays between a source and its leaves. Each `branch` follows `source` by a cycle a tier.
#[derive(LogicBlock)]
pub struct RelayTree {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub source: Wire<In>,
    branch: Vec<Wire<Out>>,
    relay: Vec<Relay>,
    /// The relays of each tier, from the source out.
    _tiers: Vec<usize>,
    _wiring: Wiring,
}

impl RelayTree {
    /// The tiers that so many leaves need.
    pub fn tiers(leaves: usize) -> usize {
        if leaves <= MOST_NEAR_COPIES { 0 } else { (leaves - 1).ilog(FAN_OUT) as usize }
    }

    pub fn new(width: usize, leaves: usize, tiers: usize) -> Self {
        let summary = "A tree of relays, each of which drives up to four, so that no wire crosses the chip.";
        let sizes: Vec<_> = (1..=tiers as u32).rev().map(|tier| leaves.div_ceil(FAN_OUT.pow(tier))).collect();
        let mut relay_tree = Self {
            header: Header::new(format!("relay_tree_w{width}"), summary),
            clock: Signal::default(),
            source: Wire::new(width),
            branch: Wire::several(leaves.div_ceil(FAN_OUT), width),
            relay: (0..sizes.iter().sum()).map(|_| Relay::new(width)).collect(),
            _tiers: sizes,
            _wiring: Wiring::default(),
        };
        relay_tree._wiring = relay_tree.record();
        relay_tree
    }

    pub fn branch_of(&self, leaf: usize) -> &Wire<Out> {
        &self.branch[leaf / FAN_OUT]
    }
}

impl Wired for RelayTree {
    fn wire(&mut self, wiring: &mut Wiring) {
        let (mut relays, mut above) = (self.relay.iter_mut(), vec![Tap::from(&self.source); self._tiers[0]]);
        for &size in &self._tiers {
            let mut tier = Vec::new();
            for (place, relay) in relays.by_ref().take(size).enumerate() {
                connect!(wiring, relay => { clock: &self.clock, source: above[place / FAN_OUT].clone() });
                tier.push(Tap::from(&relay.copy));
            }
            above = tier;
        }
        wiring.drive_each(&mut self.branch, above);
    }
}
wired_logic!(RelayTree);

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
