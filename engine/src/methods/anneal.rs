//! Simulated annealing: independent runs that cool once.

use super::costs::Costs;
use super::definition::{Definition, Growth, Request, Strategy};
use lehr_model::plan::{Noise, Plan};
use lehr_model::rule::Rule;

/// Generations begin with an anneal too, so plain anneals of groups get a little less time than they do.
const PART_OF_GROUPS: f64 = 0.7;
/// The share of the less likely strategy where there are only two.
const PART_OF_A_SECOND: f64 = 0.125;

pub(super) const DEFINITION: Definition = Definition {
    name: "anneal",
    help: "",
    has_temperature: true,
    in_hardware: true,
    rounds: None,
    lacks: |_| None,
    replicas: |software, recipe| software.replicas(recipe),
    strategies,
};

fn strategies(plan: &Plan, request: Request) -> Vec<Strategy> {
    let costs = Costs::of(plan);
    let shared = costs.shared(request);
    // Under the Metropolis rule the runs of a group that meet stay together, which on small nets is soon.
    let with_coins = Strategy { rule: request.rule.unwrap_or(Rule::Boltzmann), ..shared }.minor();
    if plan.has_rows() {
        // Penalties for a choice of one among a few are mild, and hundreds of runs then find some colourings sooner.
        let is_open = request.noise.is_none() && request.encoding.is_none() && !request.shuffled;
        let tries_penalties = is_open && plan.rows.are_disjoint_choices(plan.units());
        let with_penalties =
            Strategy { setup_seconds: costs.planning_seconds(), share: PART_OF_A_SECOND, ..with_coins };
        return [costs.with_rows()].into_iter().chain(tries_penalties.then_some(with_penalties)).collect();
    }
    if request.shuffled {
        return vec![costs.golden()];
    }
    let single = costs.single();
    if !request.may_share(plan) {
        return vec![costs.lanes(), single.with_part(PART_OF_A_SECOND)];
    }
    let mut strategies = vec![shared.with_part(PART_OF_GROUPS)];
    strategies.extend(request.rule.is_none().then_some(with_coins));
    if request.noise != Some(Noise::Shared) {
        let rule = request.rule.unwrap_or(Rule::Metropolis);
        strategies.push(if costs.is_dense() {
            Strategy { rule, growth: Growth::SLOW, ..single }
        } else {
            single.minor()
        });
    }
    strategies
}
