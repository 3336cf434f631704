//! What a search method says of itself.

use crate::Replicas;
use crate::software::Software;
use lehr_model::plan::{Encoding, Noise, Plan, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::rule::Rule;

/// One row of the table of methods.
pub struct Definition {
    pub name: &'static str,
    /// What the help says of the method's flag.
    pub help: &'static str,
    /// Whether the method follows a schedule of temperatures.
    pub has_temperature: bool,
    /// Whether circuits have the method too.
    pub in_hardware: bool,
    /// Some if the method goes on in [rounds](Replicas::round) after an anneal with shared noise.
    pub rounds: Option<Rounds>,
    /// What the method needs of a plan, in words, if this plan lacks it.
    pub lacks: fn(&Plan) -> Option<&'static str>,
    /// The software engine that makes the method's runs on one thread.
    pub replicas: for<'a> fn(&'a Software<'a>, &Recipe) -> Box<dyn Replicas + Send + 'a>,
    /// The ways in which a search may use the method on a problem with this plan. There may be none.
    pub strategies: fn(&Plan, Request) -> Vec<Strategy>,
}

/// What a method with rounds says of them.
#[derive(Clone, Copy)]
pub struct Rounds {
    /// The length of the first anneal, unless the user gives one. That of a round follows from it.
    pub usual_sweeps: u32,
    /// A search begins afresh once so many rounds, and as many as came before them, have found nothing better.
    pub patience: u32,
}

/// What the user has fixed for a search. What was left out is None.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub noise: Option<Noise>,
    pub rule: Option<Rule>,
    pub encoding: Option<Encoding>,
    /// Whether sweeps probe in random order.
    pub shuffled: bool,
    /// Whether the user named this method, which then has to offer a strategy.
    pub is_named: bool,
    /// Whether a vector holds two groups of runs, and the search may depend on that.
    pub has_wide_vectors: bool,
}

impl Request {
    /// Whether groups of runs with shared noise can take the plan as it is encoded.
    pub(super) fn may_share(self, plan: &Plan) -> bool {
        let has_pairs = plan.options.unit == UnitKind::BOLTZMANN && plan.encoding() == Encoding::Pairwise;
        has_pairs && self.noise != Some(Noise::Private) && !self.shuffled
    }
}

/// [`Definition::lacks`] of a method with rounds.
pub(super) fn lacks_shared_noise(plan: &Plan) -> Option<&'static str> {
    (plan.noise() != Noise::Shared).then_some("‹noise=shared›")
}

/// One way in which a search uses a method.
///
/// Its times are nominal: they follow from the plan alone, so every machine counts the same work. A processor of
/// 3 GHz with AVX2 takes about that long.
#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    pub noise: Noise,
    pub rule: Rule,
    pub encoding: Encoding,
    /// The runs that one attempt makes side by side.
    pub runs: u32,
    /// Its share of the time until results say otherwise, where 1 is that of a strategy that is likely to win.
    pub share: f64,
    pub first_sweeps: u32,
    /// It begins with a smaller share if the budget does not hold so many of its sweeps.
    pub useful_sweeps: f64,
    pub growth: Growth,
    /// The seconds that its first attempt spends on tables.
    pub setup_seconds: f64,
    /// The seconds of one sweep of all its runs.
    pub sweep_seconds: f64,
    /// The seconds of a round, as a share of those of the anneal before it. 0 if it has no rounds.
    pub round_share: f64,
}

/// What the length of a strategy's attempts is multiplied by.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    /// From each attempt to the next.
    pub always: f64,
    /// Once more after an attempt that beats the strategy's best score.
    pub after_a_record: f64,
}

impl Growth {
    pub(super) const USUAL: Self = Self { always: 1.2, after_a_record: 2.0 };
    /// For runs whose results scatter by far more than a longer run gains, so that many of them are worth more.
    pub(super) const SLOW: Self = Self { always: 1.05, ..Self::USUAL };
    /// For runs that build on all that they have found, so that one long run is worth more than several short ones.
    pub(super) const STEEP: Self = Self { always: 3.0, after_a_record: 2.0 };
    /// For attempts with rounds, which set many records each and are long already.
    pub(super) const WITH_ROUNDS: Self = Self { always: 1.4, after_a_record: 1.0 };
}

impl Strategy {
    /// The same strategy with the share of one that wins on few problems.
    pub(super) fn minor(self) -> Self {
        self.with_part(0.05)
    }

    /// The same strategy with this part of its share.
    pub(super) fn with_part(self, part: f64) -> Self {
        Self { share: part * self.share, ..self }
    }
}
