//! What a search method says of itself.

use crate::Replicas;
use crate::software::Software;
use lehr_model::plan::{Encoding, Noise, Plan};
use lehr_model::recipe::Recipe;

/// One row of the table of methods.
pub struct Definition {
    pub name: &'static str,
    /// Whether the method follows a schedule of temperatures.
    pub has_temperature: bool,
    /// Whether circuits have the method too.
    pub in_hardware: bool,
    /// What the method needs of a plan, in words, if this plan lacks it.
    pub lacks: fn(&Plan) -> Option<&'static str>,
    /// The software engine that makes the method's runs on one thread.
    pub replicas: for<'a> fn(&'a Software<'a>, &Recipe) -> Box<dyn Replicas + Send + 'a>,
    /// The ways in which a search may use the method on a plan that lacks nothing.
    pub strategies: fn(&Plan, Request) -> Vec<Strategy>,
}

/// What the user has fixed for a search. What was left out is None.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub noise: Option<Noise>,
    pub encoding: Option<Encoding>,
    /// Whether sweeps probe in random order.
    pub shuffled: bool,
    /// Whether the user named this method, which then has to offer a strategy.
    pub is_named: bool,
}

/// One way in which a search uses a method.
///
/// Its times are nominal: they follow from the plan alone, so every machine counts the same work. A processor of
/// 3 GHz with AVX2 takes about that long.
#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    pub noise: Noise,
    pub encoding: Encoding,
    /// The runs that one attempt makes side by side.
    pub runs: u32,
    /// Its share of the time until results say otherwise, where 1 is that of a strategy that is likely to win.
    pub share: f64,
    /// The seconds that its first attempt spends on tables.
    pub setup_seconds: f64,
    /// The seconds of one sweep of all its runs.
    pub sweep_seconds: f64,
}

impl Strategy {
    /// The share of a strategy that wins on few problems.
    pub(super) const MINOR_SHARE: f64 = 0.125;
}
