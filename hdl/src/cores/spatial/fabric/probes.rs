//! The circuits between a slot's random words and the states of its units, in each form.

use super::graph::Graph;
use super::{Gap, LoadableUnit, ProbePipeline};
use crate::control::group;
use crate::cores::spatial::Form;
use crate::units::{CountingUnit, Lookahead, LookupUnit, RankEncoder};
use lehr_model::loadable::ScanChains;
use lehr_model::plan::Plan;
use lehr_netlist::prelude::*;

/// The circuits that probe units. A fabric has only those of its form.
#[derive(Default)]
pub(super) struct Probes {
    pub rank_encoder: Vec<RankEncoder>,
    pub unit: Vec<LookupUnit>,
    pub lookahead: Vec<Lookahead>,
    pub counting_unit: Vec<CountingUnit>,
    pub gap: Vec<Gap>,
    pub probe: Vec<ProbePipeline>,
    pub loadable_unit: Vec<LoadableUnit>,
}
group!(Probes: rank_encoder, unit, lookahead, counting_unit, gap, probe, loadable_unit);

impl Probes {
    pub fn new(plan: &Plan, graph: &Graph) -> Self {
        let shape = &graph.shape;
        let slots = 0..graph.slots.len();
        let mut probes = Self::default();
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
