//! Anneals a plan with linear rows: moves mend the rows that they break, and a broken row has a price that adapts.

mod best;
mod multipliers;
mod one_hot;
mod pools;
mod presolve;
mod run;
mod start;
mod state;
mod steps;
mod tables;
mod weights;

pub(crate) use tables::Tables;

use crate::walks::{Cache, Walks};
use lehr_model::plan::Plan;
use run::Run;

pub(crate) fn replicas<'a>(plan: &'a Plan, cache: &'a Cache<Tables>) -> Walks<'a> {
    Walks::new(plan, |recipe, given, random| {
        let tables = cache.get(&recipe.clamps, || Tables::new(&plan.network, &plan.rows, &recipe.clamps));
        Box::new(Run::new(&plan.network, tables, given, random, recipe))
    })
}
