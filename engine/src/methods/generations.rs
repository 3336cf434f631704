//! Generations, as [`lehr_model::generations`] defines them. The engine for shared noise makes them as its rounds.

use super::costs::Costs;
use super::definition::{Definition, Growth, Request, Rounds, Strategy, lacks_shared_noise};
use lehr_model::generations::SWEEPS_SHARE;
use lehr_model::plan::Plan;

const USUAL_SWEEPS: u32 = 160;

pub(super) const DEFINITION: Definition = Definition {
    name: "generations",
    help: "After the first anneal, make so many generations: cross each run with another, anneal the child, and keep the better",
    has_temperature: true,
    in_hardware: true,
    rounds: Some(Rounds { usual_sweeps: USUAL_SWEEPS, patience: 8 }),
    lacks: lacks_shared_noise,
    replicas: |software, recipe| software.replicas(recipe),
    strategies,
};

fn strategies(plan: &Plan, request: Request) -> Vec<Strategy> {
    let shared = Costs::of(plan).shared(request);
    Vec::from_iter(request.may_share(plan).then_some(Strategy {
        first_sweeps: USUAL_SWEEPS,
        growth: Growth::WITH_ROUNDS,
        round_share: SWEEPS_SHARE,
        ..shared
    }))
}
