//! Carries one value across the chip.

use super::Optional;
use lehr_netlist::prelude::*;

/// The most regions that one register can reach in a cycle. More lie too far apart.
const MOST_NEAR_COPIES: usize = 12;
/// The placer pulls a register towards a few loads, but hardly towards many.
const FAN_OUT: usize = 4;

/// Copies a value to each region of the fabric, so that no register drives it all.
#[circuit(wired, inline)]
pub struct Broadcast {
    pub clock: Signal<In, Clock>,
    /// The value to copy.
    pub source: Wire<In, width>,
    /// Follows `source` by two cycles, and one more for each tier of the relay tree.
    pub copy: [Wire<Out, width>; copies],
    root: Register<width>,
    relay_tree: Optional<RelayTree>,
    relay: [Relay<width>; copies],
}

impl Broadcast {
    pub const LATENCY: usize = 2;

    pub fn new(width: usize, copies: usize, tiers: usize) -> Self {
        Self::from(BroadcastFields {
            width,
            copies,
            relay_tree: Optional::when(tiers > 0, || RelayTree::new(width, copies, tiers)),
        })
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

/// A tree of relays, each of which drives up to four, so that no wire crosses the chip.
#[circuit(wired, inline)]
pub struct RelayTree {
    pub clock: Signal<In, Clock>,
    /// The value to copy.
    pub source: Wire<In, width>,
    /// Follows `source` by one cycle for each tier.
    branch: Vec<Wire<Out>>,
    relay: Vec<Relay>,
    /// The relays of each tier, from the source out.
    _tier_sizes: Vec<usize>,
}

impl RelayTree {
    /// The tiers that so many leaves need.
    pub fn tiers(leaves: usize) -> usize {
        if leaves <= MOST_NEAR_COPIES { 0 } else { (leaves - 1).ilog(FAN_OUT) as usize }
    }

    pub fn new(width: usize, leaves: usize, tiers: usize) -> Self {
        let sizes: Vec<_> = (1..=tiers as u32).rev().map(|tier| leaves.div_ceil(FAN_OUT.pow(tier))).collect();
        Self::from(RelayTreeFields {
            width,
            branch: Wire::several(leaves.div_ceil(FAN_OUT), width),
            relay: (0..sizes.iter().sum()).map(|_| Relay::new(width)).collect(),
            _tier_sizes: sizes,
        })
    }

    pub fn branch_of(&self, leaf: usize) -> &Wire<Out> {
        &self.branch[leaf / FAN_OUT]
    }
}

impl Wired for RelayTree {
    fn wire(&mut self, wiring: &mut Wiring) {
        let mut relays = self.relay.iter_mut();
        let mut above = vec![Tap::from(&self.source); self._tier_sizes[0]];
        for &size in &self._tier_sizes {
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

/// A register that synthesis must not merge with its twins.
#[circuit(keep, new(width))]
pub struct Relay {
    pub clock: Signal<In, Clock>,
    /// The value to pass on.
    pub source: Wire<In, width>,
    /// Follows `source` by one cycle.
    pub copy: Wire<Out, width>,
    held: Register<width>,
}

impl Logic for Relay {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.held.d.next = self.source.val();
        self.copy.next = self.held.q.val();
    }
}
