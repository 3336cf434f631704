//! The way from the host to the scan chains of a loadable fabric.

use crate::parts::Broadcast;
use lehr_model::loadable::ScanChains;
use lehr_netlist::prelude::*;

/// The port by which a fabric takes weights, and the broadcasts that carry them to its scan chains.
pub struct ScanDriver {
    /// Shifts every chain.
    pub shift: Signal<In, Bit>,
    /// The bit that enters each chain.
    pub scan_word: Wire<In>,
    pub(super) shifts: Broadcast,
    pub(super) scan_words: Broadcast,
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
