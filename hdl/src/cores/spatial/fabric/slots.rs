//! The connections within a slot, in each form.

use super::graph::Graph;
use super::{Fabric, SLOTS_A_REGION};
use crate::cores::spatial::Form;
use lehr_netlist::prelude::*;
use std::iter::{once, repeat};

impl Fabric {
    pub(super) fn wire_slot(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize) {
        let temperatures = self.temperatures_for(graph, slot);
        match graph.shape.form {
            Form::Lookahead(_) => self.wire_lookup(wiring, graph, slot, temperatures),
            Form::Counting(_) => self.wire_counting(wiring, graph, slot, temperatures),
            Form::Summing(_) => self.wire_summing(wiring, graph, slot, temperatures),
            Form::SharedThresholds(_) | Form::SharedBeta | Form::ThresholdRam(_) => {
                self.wire_probe(wiring, graph, slot, temperatures)
            }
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

    fn wire_lookup(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize, thresholds: Vec<Tap>) {
        let rank_encoder = &mut self.probes.rank_encoder[slot];
        connect!(wiring, rank_encoder => {
            clock: &self.clock, clear: &self.restarts.copy[slot / SLOTS_A_REGION], word: &self.stream[slot].word,
        });
        wiring.drive_each(&mut rank_encoder.threshold, thresholds);
        for &index in &graph.slots[slot] {
            let unit = &mut self.probes.unit[index];
            let (positive, size_bits) = graph.truth_tables(index);
            connect!(wiring, unit => { positive: positive, rank: &rank_encoder.rank });
            wiring.drive_each(&mut unit.size_bit, size_bits);
            let linked = graph.network.links(index).map(|(other, _)| Tap::from(&self.state[other].level));
            let inputs = linked.chain(repeat(Tap::low())).take(unit.neighbours.width());
            wiring.pack(&mut unit.neighbours, inputs);
            wiring.drive(&mut self.state[index].probed, &unit.level);
        }
    }

    fn wire_counting(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize, thresholds: Vec<Tap>) {
        let lookahead = &mut self.probes.lookahead[slot];
        let sizes = graph.sizes_in(slot);
        connect!(wiring, lookahead => { clock: &self.clock, word: &self.stream[slot].word });
        wiring.drive_each(&mut lookahead.threshold, thresholds);
        let comparisons: Vec<_> = lookahead.comparisons().collect();
        for &index in &graph.slots[slot] {
            let unit = &mut self.probes.counting_unit[index];
            let votes = graph.votes(index);
            wiring.drive(&mut unit.clock, &self.clock);
            let vote =
                |&(other, when_off): &(usize, bool)| inverted_if(when_off, (&self.state[other].level).into());
            fill(wiring, once(&mut unit.late).chain(&mut unit.early), votes.voters.iter().map(vote));
            let outcome = |mut count: usize| {
                // A count that cannot happen repeats one that can, which spares its part of the multiplexer.
                while count >= votes.gaps.len() {
                    count -= 1 << count.ilog2();
                }
                let gap = votes.gaps[count];
                let against = comparisons[sizes.partition_point(|&size| size < gap.unsigned_abs())];
                inverted_if(gap >= 0, against.into())
            };
            fill(wiring, &mut unit.outcomes, (0..).map(outcome));
            wiring.drive(&mut self.state[index].probed, &unit.level);
        }
    }

    fn wire_summing(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize, thresholds: Vec<Tap>) {
        let lookahead = &mut self.probes.lookahead[slot];
        connect!(wiring, lookahead => { clock: &self.clock, word: &self.stream[slot].word });
        wiring.drive_each(&mut lookahead.threshold, thresholds);
        for &index in &graph.slots[slot] {
            let unit = &mut self.probes.loadable_unit[index];
            wiring.drive_each(&mut unit.against, lookahead.comparisons());
            wiring.drive_each([&mut self.state[index].probed], &unit.level.0);
        }
    }

    fn wire_probe(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize, temperatures: Vec<Tap>) {
        let probe = &mut self.probes.probe[slot];
        let region = slot / SLOTS_A_REGION;
        connect!(wiring, probe => {
            clock: &self.clock, colour: &self.colours.copy[region], word: &self.stream[slot].word,
        });
        wiring.drive_each(&mut probe.own_colour, graph.colours_in(slot));
        wiring.drive_each(&mut probe.temperature, temperatures);
        wiring.drive_each(&mut probe.draw.0, [&self.draws.copy[region]]);
        for (place, &unit) in graph.slots[slot].iter().enumerate() {
            wiring.drive(&mut self.state[unit].probed, &probe.level);
            if let Some(loadable) = self.probes.loadable_unit.get(unit) {
                wiring.drive_each([&mut probe.gap[place]], &loadable.gap.0);
                continue;
            }
            let gap = &mut self.probes.gap[unit];
            connect!(wiring, gap => { clock: &self.clock, offset: graph.offset(unit) });
            for (link, (other, weight)) in graph.network.links(unit).enumerate() {
                wiring
                    .drive(&mut gap.level[link], inverted_if(weight < 0, (&self.state[other].level).into()));
                wiring.drive(&mut gap.weight[link], 2 * u64::from(weight.unsigned_abs()));
            }
            wiring.drive(&mut probe.gap[place], &gap.total);
        }
    }
}

pub(super) fn inverted_if(invert: bool, tap: Tap) -> Tap {
    if invert { tap.inverted() } else { tap }
}

/// Fills one signal after another with single bits, and then with zeros.
fn fill<'a>(
    wiring: &mut Wiring,
    sinks: impl IntoIterator<Item = &'a mut Wire<In>>,
    sources: impl Iterator<Item = Tap>,
) {
    let mut sources = sources.chain(repeat(Tap::low()));
    for sink in sinks {
        let width = sink.width();
        wiring.pack(sink, sources.by_ref().take(width));
    }
}
