//! The fabric: one circuit for each unit of a plan, wired as its graph is.

mod gap;
mod graph;
mod lfsr_ram;
mod probe_pipeline;
mod random_stream;
mod slots;
mod state_register;
mod state_window;
mod threshold_mux;
mod votes;

pub use gap::Gap;
pub(crate) use graph::colour_of;
pub use lfsr_ram::{LfsrRam, LfsrRamSlots};
pub use probe_pipeline::ProbePipeline;
pub use random_stream::RandomStream;
pub use state_register::StateRegister;
pub use state_window::StateWindow;
pub use threshold_mux::ThresholdMux;
pub(crate) use votes::Votes;

use crate::control::DATA_BITS;
use crate::cores::spatial::Shape;
use crate::parts::{Broadcast, Optional, Relay, RelayTree};
use crate::units::{CountingUnit, Lookahead, LookupUnit, RankEncoder};
use graph::Graph;
use lehr_model::plan::Plan;
use lehr_model::registers::Packing;
use lehr_netlist::prelude::*;
use std::collections::BTreeSet;

/// The slots that share one copy of each broadcast signal.
const SLOTS_A_REGION: usize = 16;

const SUMMARY: &str =
    "One circuit for each unit, wired as the graph is. Instances that end in a unit's number, from 0,
belong to that unit; stream, rank encoder, lookahead and probe instances belong to a slot, whose units
have different colours and take turns.";

/// The control inputs take effect [`Fabric::control_latency`] cycles late, all alike, and `heat` a cycle sooner.
#[derive(LogicBlock)]
pub struct Fabric {
    header: Header,
    pub clock: Signal<In, Clock>,
    /// Clears the states and returns the random sources to their origins.
    pub restart: Signal<In, Bit>,
    pub stir: Signal<In, Bit>,
    pub mix: Signal<In, Bit>,
    pub key: Signal<In, Bit>,
    pub draw: Signal<In, Bit>,
    pub colour: Wire<In>,
    pub commit: Signal<In, Bit>,
    pub commit_colour: Wire<In>,
    pub heat: Vec<Wire<In>>,
    /// This and the ports below are those of its [`StateWindow`].
    pub index: Wire<In>,
    pub write_states: Signal<In, Bit>,
    pub write_clamps: Signal<In, Bit>,
    pub data: Wire<In>,
    pub word: Wire<Out>,
    restarts: Broadcast,
    stirs: Broadcast,
    mixes: Broadcast,
    keys: Broadcast,
    draws: Broadcast,
    colours: Broadcast,
    commits: Broadcast,
    commit_colours: Broadcast,
    heat_trunk: Vec<RelayTree>,
    heat_relay: Vec<Relay>,
    window: StateWindow,
    stream: Vec<RandomStream>,
    lfsr_ram: Optional<LfsrRam>,
    rank_encoder: Vec<RankEncoder>,
    unit: Vec<LookupUnit>,
    lookahead: Vec<Lookahead>,
    counting_unit: Vec<CountingUnit>,
    gap: Vec<Gap>,
    probe: Vec<ProbePipeline>,
    state: Vec<StateRegister>,
    /// The region and the `heat` of each relay, in order.
    _relayed: Vec<(usize, usize)>,
    _tiers: usize,
    _spooled: LfsrRamSlots,
    _graph: std::sync::Arc<Graph>,
    _wiring: Wiring,
}

impl Fabric {
    pub fn new(plan: &Plan, shape: &Shape, spool_rams: usize) -> Self {
        let graph = Graph::new(plan, shape);
        let (units, colour_bits, (heats, heat_bits)) = (plan.units(), shape.colour_bits(), shape.heat());
        let regions = graph.slots.len().div_ceil(SLOTS_A_REGION);
        let tiers = RelayTree::tiers(regions);
        let broadcast = |width| Broadcast::new(width, regions, tiers);
        let window = StateWindow::new(units, graph.packing, tiers);
        let needs = |slot| graph.heats_of(slot).into_iter().map(move |heat| (slot / SLOTS_A_REGION, heat));
        let relayed: BTreeSet<_> = (0..graph.slots.len()).flat_map(needs).collect();
        let mut leaves = vec![0; heats];
        relayed.iter().for_each(|&(_, heat)| leaves[heat] += 1);
        let spooled = LfsrRamSlots::new(plan, spool_rams);
        let stream = |(slot, units): (usize, &Vec<usize>)| {
            RandomStream::new(plan.taps, units.len(), colour_bits, spooled.slots.contains(&slot))
        };
        let mut fabric = Self {
            header: Header::new("fabric", SUMMARY),
            clock: Signal::default(),
            restart: Signal::default(),
            stir: Signal::default(),
            mix: Signal::default(),
            key: Signal::default(),
            draw: Signal::default(),
            colour: Wire::new(colour_bits),
            commit: Signal::default(),
            commit_colour: Wire::new(colour_bits),
            heat: Wire::several(heats, heat_bits),
            index: Wire::new(window.index.width()),
            write_states: Signal::default(),
            write_clamps: Signal::default(),
            data: Wire::new(window.data.width()),
            word: Wire::new(DATA_BITS),
            restarts: broadcast(1),
            stirs: broadcast(1),
            mixes: broadcast(1),
            keys: broadcast(1),
            draws: broadcast(1),
            colours: broadcast(colour_bits),
            commits: broadcast(1),
            commit_colours: broadcast(colour_bits),
            heat_trunk: leaves
                .into_iter()
                .filter(|_| tiers > 0)
                .map(|leaves| RelayTree::new(heat_bits, leaves, tiers))
                .collect(),
            heat_relay: relayed.iter().map(|_| Relay::new(heat_bits)).collect(),
            window,
            stream: graph.slots.iter().enumerate().map(stream).collect(),
            lfsr_ram: Optional::when(spooled.rams() > 0, || LfsrRam::new(plan, &spooled)),
            rank_encoder: Vec::new(),
            unit: Vec::new(),
            lookahead: Vec::new(),
            counting_unit: Vec::new(),
            gap: Vec::new(),
            probe: Vec::new(),
            state: (0..units).map(|_| StateRegister::new(shape.level_bits, colour_bits)).collect(),
            _relayed: relayed.into_iter().collect(),
            _tiers: tiers,
            _spooled: spooled,
            _graph: graph.into(),
            _wiring: Wiring::default(),
        };
        fabric.fill_slots(plan);
        fabric._wiring = fabric.record();
        fabric
    }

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
        for (relay_tree, heat) in self.heat_trunk.iter_mut().zip(&self.heat) {
            connect!(wiring, relay_tree => { clock: &self.clock, source: heat });
        }
        let mut leaves = vec![0; self.heat.len()];
        for (relay, &(_, heat)) in self.heat_relay.iter_mut().zip(&self._relayed) {
            let branch =
                self.heat_trunk.get(heat).map(|relay_tree| Tap::from(relay_tree.branch_of(leaves[heat])));
            connect!(wiring, relay => { clock: &self.clock, source: branch.unwrap_or(Tap::from(&self.heat[heat])) });
            leaves[heat] += 1;
        }
    }

    /// The nearest copy of each `heat` that a slot needs.
    fn heats_for(&self, graph: &Graph, slot: usize) -> Vec<Tap> {
        let relay = |heat| self._relayed.partition_point(|&relayed| relayed < (slot / SLOTS_A_REGION, heat));
        graph.heats_of(slot).into_iter().map(|heat| Tap::from(&self.heat_relay[relay(heat)].copy)).collect()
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

    fn wire_spool(&mut self, wiring: &mut Wiring) {
        let Some(lfsr_ram) = &mut self.lfsr_ram.0 else { return };
        connect!(wiring, lfsr_ram => {
            clock: &self.clock, restart: &self.restarts.copy[0], stir: &self.stirs.copy[0], draw: &self.draws.copy[0],
        });
        for (place, &slot) in self._spooled.slots.iter().enumerate() {
            wiring.drive(&mut lfsr_ram.spooled[place], &self.stream[slot].spooled[0]);
            wiring.drive(&mut self.stream[slot].returned[0], &lfsr_ram.returned[place]);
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
        self.wire_spool(wiring);
        for (slot, units) in graph.slots.iter().enumerate() {
            self.wire_stream(wiring, &graph, slot);
            self.wire_slot(wiring, &graph, slot);
            units.iter().for_each(|&unit| self.wire_state(wiring, &graph, unit, slot / SLOTS_A_REGION));
        }
    }
}
wired_logic!(Fabric);
