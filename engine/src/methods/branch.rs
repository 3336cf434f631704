//! [Branching](crate::branching) as a method of the search.

use super::costs::Costs;
use super::definition::{Definition, Growth, Request, Strategy};
use crate::Replicas;
use crate::branching::{Run, Tables};
use crate::software::Software;
use crate::walks::Walks;
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;

/// A sweep takes this many nominal nanoseconds, and this many more for each entry of the program.
const LEAST_SWEEP: usize = 20_000;
const SWEEP_PER_ENTRY: usize = 40;
/// The nominal nanoseconds for each entry, to make the tables.
const SETUP_PER_ENTRY: usize = 200;
/// The nominal nanoseconds of the first attempt of a search, unless the program is very small or very large.
const FIRST_ATTEMPT: usize = 30_000_000;
/// A short run says little of what a long one finds, so the method keeps a good part of the time while it is behind.
const SHARE: f64 = 8.0;
/// The entries that a link adds to the program.
const ENTRIES_PER_LINK: usize = 8;
/// With more links than this, a search leaves the method out unless they are few beside the rows.
const MOST_SEARCHED_LINKS: usize = 20_000;

pub(super) const DEFINITION: Definition = Definition {
    name: "branch",
    help: "Branch on variables and learn from conflicts, in place of anneals; for constraints and hard clauses",
    has_temperature: false,
    in_hardware: false,
    rounds: None,
    lacks,
    replicas,
    strategies,
};

fn lacks(plan: &Plan) -> Option<&'static str> {
    (!plan.has_rows() || plan.rows.permutation.is_some())
        .then_some("a model with constraints or a formula with hard clauses, in the native encoding")
}

fn replicas<'a>(software: &'a Software<'a>, _: &Recipe) -> Box<dyn Replicas + Send + 'a> {
    let plan = software.plan();
    let sweep_work = sweep_nanoseconds(plan) as u64;
    Box::new(Walks::new(plan, move |recipe, given, random| {
        let clamps = &recipe.clamps;
        let tables = software.branching.get(clamps, || Tables::new(plan, clamps));
        Box::new(Run::new(tables, given, random, sweep_work))
    }))
}

fn entries(plan: &Plan) -> usize {
    plan.units() + plan.rows.entries() + ENTRIES_PER_LINK * plan.network.link_count()
}

fn sweep_nanoseconds(plan: &Plan) -> usize {
    LEAST_SWEEP + SWEEP_PER_ENTRY * entries(plan)
}

fn strategies(plan: &Plan, request: Request) -> Vec<Strategy> {
    let strategy = Strategy {
        share: SHARE,
        first_sweeps: (FIRST_ATTEMPT / sweep_nanoseconds(plan)).clamp(4, 64) as u32,
        useful_sweeps: 1000.0,
        growth: Growth::STEEP,
        setup_seconds: (SETUP_PER_ENTRY * entries(plan)) as f64 * 1e-9,
        ..Costs::of(plan).strategy(1, sweep_nanoseconds(plan) as f64)
    };
    // Each link becomes a variable of its own, which bounds the cost poorly.
    let links = plan.network.link_count();
    let is_linear = links <= plan.rows.entries() / 2;
    let is_open = request.rule.is_none()
        && (is_linear || links <= MOST_SEARCHED_LINKS)
        && !plan.rows.are_disjoint_choices(plan.units());
    let strategy = if is_linear { strategy } else { strategy.minor() };
    Vec::from_iter(((request.is_named || is_open) && lacks(plan).is_none()).then_some(strategy))
}
