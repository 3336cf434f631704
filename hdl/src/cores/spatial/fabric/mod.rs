//! The fabric: one circuit for each unit of a plan, wired as its graph is.

mod gap;
mod graph;
mod lfsr_ram;
mod loadable_unit;
mod probe_pipeline;
mod probes;
mod random_stream;
mod scan_driver;
mod slots;
mod state_register;
mod state_window;
mod term_gate;
mod threshold_mux;
mod weight_row;
mod wiring;

pub use gap::Gap;
pub use lfsr_ram::{LfsrRam, LfsrRamSlots};
pub use loadable_unit::LoadableUnit;
pub use probe_pipeline::ProbePipeline;
pub use random_stream::RandomStream;
pub use scan_driver::ScanDriver;
pub use state_register::StateRegister;
pub use state_window::StateWindow;
pub(crate) use term_gate::GATE_LATENCY;
pub use threshold_mux::ThresholdMux;
pub use weight_row::WeightRow;

use crate::control::DATA_BITS;
use crate::cores::spatial::Shape;
use crate::parts::{Broadcast, Optional, Relay, RelayTree};
use graph::Graph;
use lehr_model::plan::Plan;
use lehr_netlist::prelude::*;
use probes::Probes;
use std::collections::BTreeSet;
use term_gate::TermGates;

/// The slots that share one copy of each broadcast signal.
const SLOTS_A_REGION: usize = 16;

/// One circuit for each unit, wired as the graph is. An instance that ends in a unit's number, from 0, belongs
/// to that unit. Streams, rank encoders, look-aheads and probes belong to a slot, whose units have different
/// colours and take turns. The control inputs all take effect equally late, and `temperature` one cycle sooner.
#[circuit(wired)]
pub struct Fabric {
    pub clock: Signal<In, Clock>,
    /// Clears the states, and returns the random sources to their origins.
    pub restart: Signal<In, Bit>,
    /// A step of the seeding hash.
    pub stir: Signal<In, Bit>,
    /// That step mixes, as all but the last do.
    pub mix: Signal<In, Bit>,
    /// The bit that the step takes in.
    pub key: Signal<In, Bit>,
    /// The units of `colour` take a random word.
    pub draw: Signal<In, Bit>,
    /// The colour that is being probed.
    pub colour: Wire<In, colour_bits>,
    /// The units of `commit_colour` take their new levels.
    pub commit: Signal<In, Bit>,
    /// The colour that commits.
    pub commit_colour: Wire<In, colour_bits>,
    /// The inverse temperature, or the threshold of each size of gap.
    pub temperature: Vec<Wire<In>>,
    pub index: Wire<In>,
    pub write_states: Signal<In, Bit>,
    pub write_clamps: Signal<In, Bit>,
    pub data: Wire<In>,
    pub word: Wire<Out, DATA_BITS>,
    pub scan: Optional<ScanDriver>,
    restarts: Broadcast,
    stirs: Broadcast,
    mixes: Broadcast,
    keys: Broadcast,
    draws: Broadcast,
    colours: Broadcast,
    commits: Broadcast,
    commit_colours: Broadcast,
    temperature_tree: Vec<RelayTree>,
    temperature_relay: Vec<Relay>,
    window: StateWindow,
    stream: Vec<RandomStream>,
    lfsr_ram: Optional<LfsrRam>,
    gates: TermGates,
    probes: Probes,
    state: Vec<StateRegister>,
    /// The region and the `temperature` of each relay, in order.
    _relayed: Vec<(usize, usize)>,
    _tiers: usize,
    _in_ram: LfsrRamSlots,
    _graph: std::sync::Arc<Graph>,
}

impl Fabric {
    pub fn new(plan: &Plan, shape: &Shape, lfsr_rams: usize) -> Self {
        let graph = Graph::new(plan, shape);
        let units = plan.units();
        let colour_bits = shape.colour_bits();
        let (temperatures, temperature_bits) = shape.temperature();
        let regions = graph.slots.len().div_ceil(SLOTS_A_REGION);
        let tiers = RelayTree::tiers(regions);
        let broadcast = |width| Broadcast::new(width, regions, tiers);
        let window = StateWindow::new(units, graph.packing, tiers);
        let needs = |slot| {
            graph
                .temperatures_of(slot)
                .into_iter()
                .map(move |temperature| (slot / SLOTS_A_REGION, temperature))
        };
        let relayed: BTreeSet<_> = (0..graph.slots.len()).flat_map(needs).collect();
        let mut leaves = vec![0; temperatures];
        relayed.iter().for_each(|&(_, temperature)| leaves[temperature] += 1);
        let in_ram = LfsrRamSlots::new(plan, lfsr_rams);
        let stream = |(slot, units): (usize, &Vec<usize>)| {
            RandomStream::new(plan.taps, units.len(), colour_bits, in_ram.slots.contains(&slot))
        };
        Self::from(FabricFields {
            colour_bits,
            temperature: Wire::several(temperatures, temperature_bits),
            index: Wire::new(window.index.width()),
            data: Wire::new(window.data.width()),
            scan: Optional(shape.weight_bits.map(|_| ScanDriver::new(units, regions, tiers))),
            restarts: broadcast(1),
            stirs: broadcast(1),
            mixes: broadcast(1),
            keys: broadcast(1),
            draws: broadcast(1),
            colours: broadcast(colour_bits),
            commits: broadcast(1),
            commit_colours: broadcast(colour_bits),
            temperature_tree: leaves
                .into_iter()
                .filter(|_| tiers > 0)
                .map(|leaves| RelayTree::new(temperature_bits, leaves, tiers))
                .collect(),
            temperature_relay: relayed.iter().map(|_| Relay::new(temperature_bits)).collect(),
            window,
            stream: graph.slots.iter().enumerate().map(stream).collect(),
            lfsr_ram: Optional::when(in_ram.rams() > 0, || LfsrRam::new(plan, &in_ram)),
            gates: TermGates::new(&plan.network),
            probes: Probes::new(plan, &graph),
            state: (0..units).map(|_| StateRegister::new(shape.level_bits, colour_bits)).collect(),
            _relayed: relayed.into_iter().collect(),
            _tiers: tiers,
            _in_ram: in_ram,
            _graph: graph.into(),
        })
    }

    /// The cycles from a control input to its effect.
    pub fn control_latency(&self) -> usize {
        Broadcast::LATENCY + self._tiers
    }

    /// The cycles from `index` to `word`.
    pub fn read_latency(&self) -> usize {
        self.window.latency()
    }
}
