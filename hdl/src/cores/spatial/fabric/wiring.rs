//! The connections of a fabric, other than those within a slot.

use super::graph::Graph;
use super::slots::inverted_if;
use super::{Fabric, SLOTS_A_REGION};
use lehr_model::energy;
use lehr_model::loadable::ScanChains;
use lehr_model::network::Network;
use lehr_model::registers::Packing;
use lehr_model::term::TermKind;
use lehr_netlist::prelude::*;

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

impl Fabric {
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
        let (word, bit) = graph.packing.place(unit);
        let (clamp_word, clamp_bit) = Packing::CLAMPS.place(unit);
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

    /// Connects each gate to the states of its term, and to the inputs of its unit's gap that follow the links.
    fn wire_terms(&mut self, wiring: &mut Wiring, network: &Network) {
        let mut products = self.gates.product.iter_mut();
        let mut parities = self.gates.parity.iter_mut();
        for unit in 0..network.units() {
            for (input, term) in (network.degree(unit)..).zip(network.terms_of(unit)) {
                let (clock, others, output) = match term.kind {
                    TermKind::Product => {
                        products.next().map(|it| (&mut it.clock, &mut it.other, &it.decides))
                    }
                    TermKind::Parity => parities.next().map(|it| (&mut it.clock, &mut it.other, &it.odd)),
                }
                .expect("each unit of a term has a gate");
                let value = |bit: energy::Bit| {
                    inverted_if(bit.negated, (&self.state[bit.unit as usize].level).into())
                };
                wiring.drive(clock, &self.clock);
                wiring.drive_each(others, term.others(unit).map(value));
                let gap = &mut self.probes.gap[unit];
                let step = term.pull(term.bit_of(unit)).step;
                wiring.drive(&mut gap.level[input], inverted_if(step < 0, output.into()));
                wiring.drive(&mut gap.weight[input], step.unsigned_abs());
            }
        }
    }

    /// Threads the chains through the units, and gives each unit its neighbours.
    fn wire_loadable_units(&mut self, wiring: &mut Wiring, graph: &Graph) {
        let Some(scan) = &mut self.scan.0 else { return };
        connect!(wiring, scan.shifts => { clock: &self.clock, source: &scan.shift });
        connect!(wiring, scan.scan_words => { clock: &self.clock, source: &scan.scan_word });
        for (chain, units) in ScanChains::spans(self.state.len()).enumerate() {
            let mut bit = Tap::from(&scan.scan_words.copy[0]).slice(chain, 1);
            for index in units {
                let unit = &mut self.probes.loadable_unit[index];
                let region = graph.slot_of[index] as usize / SLOTS_A_REGION;
                connect!(wiring, unit => { clock: &self.clock, shift: &scan.shifts.copy[region], scan_in: bit });
                let linked = graph.network.links(index).map(|(other, _)| &self.state[other].level);
                wiring.drive_each(&mut unit.neighbour, linked);
                bit = unit.scan_out.first().map_or(Tap::low(), Tap::from);
            }
        }
    }
}
