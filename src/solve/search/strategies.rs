//! The strategies that a request leaves open.

use crate::options::{Order, RunOptions, Schedule};
use crate::problem::Annealer;
use lehr_engine::methods::{Request, SearchMethod, Strategy};

/// Each with its method. There is at least one, if the request's method suits its plan.
pub(super) fn open_to(
    annealer: &Annealer,
    options: &RunOptions,
    has_wide_vectors: bool,
) -> Vec<(SearchMethod, Strategy)> {
    let request = Request {
        noise: annealer.options.noise,
        rule: annealer.options.rule,
        has_wide_vectors,
        encoding: annealer.options.encoding,
        shuffled: options.order == Order::Random,
        is_named: options.method.is_some(),
    };
    let cools_as_usual =
        options.temp.is_none() && options.schedule == Schedule::Geometric && !request.shuffled;
    let is_open = |method: &SearchMethod| match options.method {
        Some(named) => *method == named,
        None => cools_as_usual || method.definition().has_temperature,
    };
    let strategies_of = |method: SearchMethod| {
        let strategies = (method.definition().strategies)(&annealer.plan, request);
        strategies.into_iter().map(move |strategy| (method, strategy))
    };
    SearchMethod::ALL.iter().copied().filter(is_open).flat_map(strategies_of).collect()
}
