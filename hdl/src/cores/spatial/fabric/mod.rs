//! The fabric: one circuit for each unit of a plan, wired as its graph is.

mod gap;
mod graph;
mod lfsr_ram;
mod loadable_unit;
mod probe_pipeline;
mod random_stream;
mod scan_driver;
mod slots;
mod state_register;
mod state_window;
mod term_gate;
mod threshold_mux;
mod votes;
mod weight_row;

pub use gap::Gap;
pub(crate) use graph::colour_of;
pub use lfsr_ram::{LfsrRam, LfsrRamSlots};
pub use loadable_unit::LoadableUnit;
pub use probe_pipeline::ProbePipeline;
pub use random_stream::RandomStream;
pub use scan_driver::ScanDriver;
pub use state_register::StateRegister;
pub use state_window::StateWindow;
pub(crate) use term_gate::GATE_LATENCY;
pub use threshold_mux::ThresholdMux;
pub(crate) use votes::Votes;
pub use weight_row::WeightRow;

use crate::control::DATA_BITS;
use crate::cores::spatial::Shape;
use crate::parts::{Broadcast, Optional, Relay, RelayTree};
use graph::Graph;
use lehr_model::plan::Plan;
use lehr_model::registers::Packing;
use lehr_netlist::prelude::*;
use slots::Probes;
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
    /// The bit that it takes in.
    pub key: Signal<In, Bit>,
    /// The units of `colour` take a random word.
    pub draw: Signal<In, Bit>,
    /// The colour that is being probed.
    pub colour: Wire<In>,
    /// The units of `commit_colour` take their new levels.
    pub commit: Signal<In, Bit>,
    /// The colour that commits.
    pub commit_colour: Wire<In>,
    /// The inverse temperature, or the threshold of each size of gap.
    pub temperature: Vec<Wire<In>>,
    pub index: Wire<In>,
    pub write_states: Signal<In, Bit>,
    pub write_clamps: Signal<In, Bit>,
    pub data: Wire<In>,
    pub word: Wire<Out>,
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
        let (units, colour_bits, (temperatures, temperature_bits)) =
            (plan.units(), shape.colour_bits(), shape.temperature());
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
            colour: Wire::new(colour_bits),
            commit_colour: Wire::new(colour_bits),
            temperature: Wire::several(temperatures, temperature_bits),
            index: Wire::new(window.index.width()),
            data: Wire::new(window.data.width()),
            word: Wire::new(DATA_BITS),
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

    /// From `index` to `word`.
    pub fn read_latency(&self) -> usize {
        self.window.latency()
    }

    fn wire_broadcasts(&mut self, wiring: &mut Wiring) {
        for (broadcast, source) in [
            (&mut self.restarts, Tap::from(&self.restart)),
            (&mut self.stirs, Tap::from(&self.stir)),
            (&mut self.mixes, Tap::from(&self.mix)),
            (&mut self.keys, Tap::from(&self.key)),
            (&mut self.draws, Tap::from(&self.draw)),
            (&mut self.colours, Tap::from(&self.colour)),
            (&mut self.commits, Tap::from(&self.commit)),
            (&mut self.commit_colours, Tap::from(&self.commit_colour)),
        ] {
            connect!(wiring, broadcast => { clock: &self.clock, source: source });
        }
        for (relay_tree, temperature) in self.temperature_tree.iter_mut().zip(&self.temperature) {
            connect!(wiring, relay_tree => { clock: &self.clock, source: temperature });
        }
        let mut leaves = vec![0; self.temperature.len()];
        for (relay, &(_, temperature)) in self.temperature_relay.iter_mut().zip(&self._relayed) {
            let branch = self
                .temperature_tree
                .get(temperature)
                .map(|relay_tree| Tap::from(relay_tree.branch_of(leaves[temperature])));
            connect!(wiring, relay => { clock: &self.clock, source: branch.unwrap_or(Tap::from(&self.temperature[temperature])) });
            leaves[temperature] += 1;
        }
    }

    /// The nearest copy of each `temperature` that a slot needs.
    fn temperatures_for(&self, graph: &Graph, slot: usize) -> Vec<Tap> {
        let relay = |temperature| {
            self._relayed.partition_point(|&relayed| relayed < (slot / SLOTS_A_REGION, temperature))
        };
        graph
            .temperatures_of(slot)
            .into_iter()
            .map(|temperature| Tap::from(&self.temperature_relay[relay(temperature)].copy))
            .collect()
    }

    fn wire_window(&mut self, wiring: &mut Wiring, graph: &Graph) {
        connect!(wiring, self.window => {
            clock: &self.clock, index: &self.index, data: &self.data,
            write_states: &self.write_states, write_clamps: &self.write_clamps,
        });
        for (word, states) in self.window.states.iter_mut().zip(self.state.chunks(graph.packing.per_word())) {
            wiring.pack(word, states.iter().map(|state| Tap::from(&state.level)));
        }
        wiring.drive(&mut self.word, &self.window.word);
    }

    fn wire_stream(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize) {
        let region = slot / SLOTS_A_REGION;
        connect!(wiring, self.stream[slot] => {
            clock: &self.clock,
            restart: &self.restarts.copy[region],
            origin: graph.taps.origin(slot),
            stir: &self.stirs.copy[region],
            mix: &self.mixes.copy[region],
            key: &self.keys.copy[region],
            draw: &self.draws.copy[region],
            colour: &self.colours.copy[region],
        });
        wiring.drive_each(&mut self.stream[slot].own_colour, graph.colours_in(slot));
    }

    fn wire_lfsr_ram(&mut self, wiring: &mut Wiring) {
        let Some(lfsr_ram) = &mut self.lfsr_ram.0 else { return };
        connect!(wiring, lfsr_ram => {
            clock: &self.clock, restart: &self.restarts.copy[0], stir: &self.stirs.copy[0], draw: &self.draws.copy[0],
        });
        for (place, &slot) in self._in_ram.slots.iter().enumerate() {
            wiring.drive(&mut lfsr_ram.to_ram[place], &self.stream[slot].to_ram[0]);
            wiring.drive(&mut self.stream[slot].from_ram[0], &lfsr_ram.from_ram[place]);
        }
    }

    fn wire_state(&mut self, wiring: &mut Wiring, graph: &Graph, unit: usize, region: usize) {
        let ((word, bit), (clamp_word, clamp_bit)) = (graph.packing.place(unit), Packing::CLAMPS.place(unit));
        connect!(wiring, self.state[unit] => {
            clock: &self.clock,
            clear: &self.restarts.copy[region],
            load: &self.window.load_states[word],
            loaded: self.window.data_for(unit).slice(bit, graph.packing.value_bits),
            load_clamp: &self.window.load_clamps[clamp_word],
            loaded_clamp: self.window.data_for(unit).slice(clamp_bit, 1),
            commit: &self.commits.copy[region],
            colour: &self.commit_colours.copy[region],
            own_colour: graph.colour_of[unit],
        });
    }
}

impl Wired for Fabric {
    fn wire(&mut self, wiring: &mut Wiring) {
        let graph = self._graph.clone();
        self.wire_broadcasts(wiring);
        self.wire_window(wiring, &graph);
        self.wire_lfsr_ram(wiring);
        self.wire_terms(wiring, &graph.network);
        self.wire_loadable_units(wiring, &graph);
        for (slot, units) in graph.slots.iter().enumerate() {
            self.wire_stream(wiring, &graph, slot);
            self.wire_slot(wiring, &graph, slot);
            units.iter().for_each(|&unit| self.wire_state(wiring, &graph, unit, slot / SLOTS_A_REGION));
        }
    }
}
