//! What lies between a slot's random words and the states of its units, in each form.

use super::graph::Graph;
use super::{Fabric, Gap, LoadableUnit, ProbePipeline, SLOTS_A_REGION};
use crate::control::group;
use crate::cores::spatial::Form;
use crate::units::{CountingUnit, Lookahead, LookupUnit, RankEncoder};
use lehr_model::loadable::ScanChains;
use lehr_model::plan::Plan;
use lehr_netlist::prelude::*;
use std::iter::{once, repeat};

/// The circuits that probe units. A fabric has only those of its form.
#[derive(Default)]
pub(super) struct Probes {
    rank_encoder: Vec<RankEncoder>,
    unit: Vec<LookupUnit>,
    lookahead: Vec<Lookahead>,
    counting_unit: Vec<CountingUnit>,
    pub gap: Vec<Gap>,
    probe: Vec<ProbePipeline>,
    pub loadable_unit: Vec<LoadableUnit>,
}
group!(Probes: rank_encoder, unit, lookahead, counting_unit, gap, probe, loadable_unit);

impl Probes {
    pub fn new(plan: &Plan, graph: &Graph) -> Self {
        let (shape, slots, mut probes) = (&graph.shape, 0..graph.slots.len(), Self::default());
        let large = graph.is_large();
        match &shape.form {
            Form::Lookahead(sizes) => {
                probes.rank_encoder =
                    slots.map(|_| RankEncoder::new(shape.prob_bits, sizes.len()).kept_if(large)).collect();
                probes.unit = for_each_unit(graph, |_| LookupUnit::new(shape.most_links, sizes.len()));
            }
            Form::Counting(_) => {
                let lookahead = |slot| {
                    let sizes = graph.sizes_in(slot);
                    let has_zero = sizes[0] == 0;
                    Lookahead::new(shape.prob_bits, sizes.len() - usize::from(has_zero), has_zero)
                        .kept_if(large)
                };
                probes.lookahead = slots.map(lookahead).collect();
                probes.counting_unit = for_each_unit(graph, |unit| {
                    let votes = graph.votes(unit);
                    CountingUnit::new(votes.voters.len(), votes.late)
                });
            }
            Form::Summing(sizes) => {
                let lookahead = |_| Lookahead::new(shape.prob_bits, sizes.len(), true).kept_if(large);
                probes.lookahead = slots.map(lookahead).collect();
            }
            Form::SharedThresholds(_) | Form::SharedBeta | Form::ThresholdRam(_) => {
                let curve = plan.sigmoid();
                let gap = |unit| Gap::new(plan.network.fan_in(unit), shape.level_bits, shape.gap_bits());
                let probe =
                    |slot: usize| ProbePipeline::new(shape, &curve, graph.slots[slot].len()).kept_if(large);
                probes.probe = slots.map(probe).collect();
                if shape.weight_bits.is_none() {
                    probes.gap = for_each_unit(graph, gap);
                }
            }
        }
        if let Some(weight_bits) = shape.weight_bits {
            let ends: Vec<_> = ScanChains::spans(plan.units()).map(|units| units.end - 1).collect();
            let unit = |unit| {
                LoadableUnit::new(shape, weight_bits, graph.network.degree(unit), ends.contains(&unit))
                    .kept_if(large)
            };
            probes.loadable_unit = for_each_unit(graph, unit);
        }
        probes
    }
}

/// The weights are folded into constants that nobody can read, so each instance's comment states them.
fn for_each_unit<C: Circuit>(graph: &Graph, make: impl Fn(usize) -> C) -> Vec<C> {
    (0..graph.network.units()).map(|unit| make(unit).commented(graph.describe(unit))).collect()
}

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

    fn wire_lookup(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize, thresholds: Vec<Tap>) {
        let rank_encoder = &mut self.probes.rank_encoder[slot];
        connect!(wiring, rank_encoder => {
            clock: &self.clock, clear: &self.restarts.copy[slot / SLOTS_A_REGION], word: &self.stream[slot].word,
        });
        wiring.drive_each(&mut rank_encoder.threshold, thresholds);
        for &index in &graph.slots[slot] {
            let (unit, (positive, size_bits)) = (&mut self.probes.unit[index], graph.truth_tables(index));
            connect!(wiring, unit => { positive: positive, rank: &rank_encoder.rank });
            wiring.drive_each(&mut unit.size_bit, size_bits);
            let linked = graph.network.links(index).map(|(other, _)| Tap::from(&self.state[other].level));
            let inputs = linked.chain(repeat(Tap::low())).take(unit.neighbours.width());
            wiring.pack(&mut unit.neighbours, inputs);
            wiring.drive(&mut self.state[index].probed, &unit.level);
        }
    }

    fn wire_counting(&mut self, wiring: &mut Wiring, graph: &Graph, slot: usize, thresholds: Vec<Tap>) {
        let (lookahead, sizes) = (&mut self.probes.lookahead[slot], graph.sizes_in(slot));
        connect!(wiring, lookahead => { clock: &self.clock, word: &self.stream[slot].word });
        wiring.drive_each(&mut lookahead.threshold, thresholds);
        let comparisons: Vec<_> = lookahead.comparisons().collect();
        for &index in &graph.slots[slot] {
            let (unit, votes) = (&mut self.probes.counting_unit[index], graph.votes(index));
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
        let (probe, region) = (&mut self.probes.probe[slot], slot / SLOTS_A_REGION);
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
