//! The way from the host to the scan chains of a loadable fabric.

use super::graph::Graph;
use super::{Fabric, SLOTS_A_REGION};
use crate::parts::Broadcast;
use lehr_model::loadable::ScanChains;
use lehr_netlist::prelude::*;

/// The port by which a fabric takes weights, and the broadcasts that carry them to its scan chains.
pub struct ScanDriver {
    /// Shifts every chain.
    pub shift: Signal<In, Bit>,
    /// The bit that enters each chain.
    pub scan_word: Wire<In>,
    shifts: Broadcast,
    scan_words: Broadcast,
}
crate::control::group!(ScanDriver: shift, scan_word, shifts, scan_words);

impl ScanDriver {
    pub(super) fn new(units: usize, regions: usize, tiers: usize) -> Self {
        let chains = ScanChains::spans(units).len();
        Self {
            shift: Signal::default(),
            scan_word: Wire::new(chains),
            shifts: Broadcast::new(1, regions, tiers),
            scan_words: Broadcast::new(chains, 1, tiers),
        }
    }
}

impl Fabric {
    /// Threads the chains through the units, and gives each unit its neighbours.
    pub(super) fn wire_loadable_units(&mut self, wiring: &mut Wiring, graph: &Graph) {
        let Some(scan) = &mut self.scan.0 else { return };
        connect!(wiring, scan.shifts => { clock: &self.clock, source: &scan.shift });
        connect!(wiring, scan.scan_words => { clock: &self.clock, source: &scan.scan_word });
        for (chain, units) in ScanChains::spans(self.state.len()).enumerate() {
            let mut bit = Tap::from(&scan.scan_words.copy[0]).slice(chain, 1);
            for index in units {
                let (unit, region) =
                    (&mut self.probes.loadable_unit[index], graph.slot_of[index] as usize / SLOTS_A_REGION);
                connect!(wiring, unit => { clock: &self.clock, shift: &scan.shifts.copy[region], scan_in: bit });
                let linked = graph.network.links(index).map(|(other, _)| &self.state[other].level);
                wiring.drive_each(&mut unit.neighbour, linked);
                bit = unit.scan_out.first().map_or(Tap::low(), Tap::from);
            }
        }
    }
}
