//! The fabric: one circuit for each unit of a plan, wired as its graph is.

mod fold;
mod gap;
mod graph;
mod prober;
mod state;
mod stream;

pub use fold::{Fold, Picker};
pub use gap::Gap;
pub use prober::Prober;
pub use state::State;
pub use stream::Stream;

use crate::parts::{Broadcast, Decoder};
use crate::shape::{Form, Shape};
use crate::units::{Lookahead, LookupUnit};
use graph::Graph;
use lehr_model::plan::Plan;
use lehr_model::registers::{ADDRESS_BITS, CLAMP, Packing, STATE};
use lehr_netlist::prelude::*;

/// The slots that share one copy of each broadcast signal.
const SLOTS_A_REGION: usize = 16;

const SUMMARY: &str =
    "One circuit for each unit, wired as the graph is. Instances that end in a unit's number, from 0,
belong to that unit; stream, lookahead and probe instances belong to a slot, whose units
have different colours and take turns.";

/// The control inputs take effect [`Broadcast::LATENCY`] cycles late, all alike.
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
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    /// One cycle behind `write` and `address`.
    pub data: Wire<In>,
    /// The words of the STATE window.
    pub states: Vec<Wire<Out>>,
    restarts: Broadcast,
    stirs: Broadcast,
    mixes: Broadcast,
    keys: Broadcast,
    draws: Broadcast,
    colours: Broadcast,
    commits: Broadcast,
    commit_colours: Broadcast,
    heats: Vec<Broadcast>,
    state_word: Vec<Decoder>,
    clamp_word: Vec<Decoder>,
    stream: Vec<Stream>,
    lookahead: Vec<Lookahead>,
    unit: Vec<LookupUnit>,
    gap: Vec<Gap>,
    probe: Vec<Prober>,
    state: Vec<State>,
    _graph: std::sync::Arc<Graph>,
    _wiring: Wiring,
}

impl Fabric {
    pub fn new(plan: &Plan, shape: &Shape) -> Self {
        let graph = Graph::new(plan, shape);
        let (units, colour_bits, packing) = (plan.units(), shape.colour_bits(), Packing::states(plan));
        let broadcast = |width| Broadcast::new(width, graph.slots.len().div_ceil(SLOTS_A_REGION));
        let decoders = |packing: Packing| (0..packing.words(units)).map(|_| Decoder::default()).collect();
        let word_bits = |first: usize| packing.per_word().min(units - first) * shape.level_bits;
        let (heats, heat_bits) = shape.heat();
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
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(word_bits(0).max(units.min(Packing::CLAMPS.per_word()))),
            states: (0..units).step_by(packing.per_word()).map(|first| Wire::new(word_bits(first))).collect(),
            restarts: broadcast(1),
            stirs: broadcast(1),
            mixes: broadcast(1),
            keys: broadcast(1),
            draws: broadcast(1),
            colours: broadcast(colour_bits),
            commits: broadcast(1),
            commit_colours: broadcast(colour_bits),
            heats: (0..heats).map(|_| broadcast(heat_bits)).collect(),
            state_word: decoders(packing),
            clamp_word: decoders(Packing::CLAMPS),
            stream: graph.slots.iter().map(|slot| Stream::new(plan.taps, slot.len(), colour_bits)).collect(),
            lookahead: Vec::new(),
            unit: Vec::new(),
            gap: Vec::new(),
            probe: Vec::new(),
            state: (0..units).map(|_| State::new(shape.level_bits, colour_bits)).collect(),
            _graph: graph.into(),
            _wiring: Wiring::default(),
        };
        let slots = fabric._graph.slots.iter();
        if let Form::Lookahead(sizes) = &shape.form {
            fabric.lookahead = slots.map(|_| Lookahead::new(shape.prob_bits, sizes.len())).collect();
            fabric.unit = (0..units).map(|_| LookupUnit::new(shape.most_links, sizes.len())).collect();
        } else {
            let curve = plan.sigmoid();
            let gap = |unit| Gap::new(plan.network.degree(unit), shape.level_bits, shape.gap_bits());
            fabric.probe = slots.map(|slot| Prober::new(shape, &curve, slot.len())).collect();
            fabric.gap = (0..units).map(gap).collect();
        }
        fabric._wiring = fabric.record();
        fabric
    }

    fn wire_broadcasts(&mut self, wiring: &mut Wiring) {
        let control = [
            (&mut self.restarts, Tap::from(&self.restart)),
            (&mut self.stirs, Tap::from(&self.stir)),
            (&mut self.mixes, Tap::from(&self.mix)),
            (&mut self.keys, Tap::from(&self.key)),
            (&mut self.draws, Tap::from(&self.draw)),
            (&mut self.colours, Tap::from(&self.colour)),
            (&mut self.commits, Tap::from(&self.commit)),
            (&mut self.commit_colours, Tap::from(&self.commit_colour)),
        ];
        let heats = self.heats.iter_mut().zip(self.heat.iter().map(Tap::from));
        for (broadcast, source) in control.into_iter().chain(heats) {
            connect!(wiring, broadcast => { clock: &self.clock, source: source });
        }
    }

    fn wire_windows(&mut self, wiring: &mut Wiring, graph: &Graph) {
        for (decoders, window) in [(&mut self.state_word, STATE), (&mut self.clamp_word, CLAMP)] {
            for (decoder, own) in decoders.iter_mut().zip(u64::from(window.address)..) {
                connect!(wiring, decoder => {
                    clock: &self.clock, write: &self.write, address: &self.address, own_address: own,
                });
            }
        }
        for (word, states) in self.states.iter_mut().zip(self.state.chunks(graph.packing.per_word())) {
            wiring.pack(word, states.iter().map(|state| Tap::from(&state.level)));
        }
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

    fn wire_lookahead(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize) {
        let lookahead = &mut self.lookahead[slot];
        connect!(wiring, lookahead => { clock: &self.clock, word: &self.stream[slot].word });
        let thresholds = self.heats.iter().map(|heat| &heat.copy[slot / SLOTS_A_REGION]);
        wiring.drive_each(&mut lookahead.threshold, thresholds);
        for &index in &graph.slots[slot] {
            let (unit, (positive, has_size)) = (&mut self.unit[index], graph.truth_tables(index));
            connect!(wiring, unit => { positive: positive, coin: &lookahead.coin });
            wiring.drive_each(&mut unit.has_size, has_size);
            wiring.drive_each(&mut unit.below, &lookahead.below);
            let linked = graph.network.links(index).map(|(other, _)| Tap::from(&self.state[other].level));
            let inputs = linked.chain(std::iter::repeat(Tap::low())).take(unit.neighbours.width());
            wiring.pack(&mut unit.neighbours, inputs);
            wiring.drive(&mut self.state[index].probed, &unit.level);
        }
    }

    fn wire_probe(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize) {
        let (probe, region) = (&mut self.probe[slot], slot / SLOTS_A_REGION);
        connect!(wiring, probe => {
            clock: &self.clock, colour: &self.colours.copy[region], word: &self.stream[slot].word,
        });
        wiring.drive_each(&mut probe.own_colour, graph.colours_in(slot));
        wiring.drive_each(&mut probe.heat, self.heats.iter().map(|heat| &heat.copy[region]));
        wiring.drive_each(&mut probe.draw.0, [&self.draws.copy[region]]);
        for (place, &unit) in graph.slots[slot].iter().enumerate() {
            let gap = &mut self.gap[unit];
            connect!(wiring, gap => { clock: &self.clock, offset: graph.offset(unit) });
            for (link, (other, weight)) in graph.network.links(unit).enumerate() {
                let level = Tap::from(&self.state[other].level);
                wiring.drive(&mut gap.level[link], if weight < 0 { level.inverted() } else { level });
                wiring.drive(&mut gap.weight[link], 2 * u64::from(weight.unsigned_abs()));
            }
            wiring.drive(&mut probe.gap[place], &gap.total);
            wiring.drive(&mut self.state[unit].probed, &probe.level);
        }
    }

    fn wire_state(&mut self, wiring: &mut Wiring, graph: &Graph, unit: usize, region: usize) {
        let ((word, bit), (clamp_word, clamp_bit)) = (graph.packing.place(unit), Packing::CLAMPS.place(unit));
        connect!(wiring, self.state[unit] => {
            clock: &self.clock,
            clear: &self.restarts.copy[region],
            load: &self.state_word[word].selected,
            loaded: Tap::from(&self.data).slice(bit, graph.packing.value_bits),
            load_clamp: &self.clamp_word[clamp_word].selected,
            loaded_clamp: Tap::from(&self.data).slice(clamp_bit, 1),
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
        self.wire_windows(wiring, &graph);
        for (slot, units) in graph.slots.iter().enumerate() {
            self.wire_stream(wiring, &graph, slot);
            match graph.shape.form {
                Form::Lookahead(_) => self.wire_lookahead(wiring, &graph, slot),
                _ => self.wire_probe(wiring, &graph, slot),
            }
            units.iter().for_each(|&unit| self.wire_state(wiring, &graph, unit, slot / SLOTS_A_REGION));
        }
    }
}
wired_logic!(Fabric);
