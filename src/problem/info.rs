//! What a problem became.

use crate::output::RESULT_VERSION;
use crate::problem::{Annealer, Format, Kind, Sense};
use lehr_model::loadable::Capacity;
use lehr_model::plan::{Encoding, PLAN_VERSION};
use serde::Serialize;

/// The outcome of [`Annealer::info`]. It serialises as `lehr info --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Info {
    format_version: u32,
    /// The version of the arithmetic, which fixes what a seed gives.
    pub plan_version: u32,
    /// Native if the plan holds clauses, parities, products or rows as they are.
    pub encoding: Encoding,
    /// The layout of the problem's file, if it came from one.
    pub format: Option<Format>,
    /// What the problem asks for.
    pub kind: Kind,
    /// Which way is better.
    pub sense: Sense,
    /// The variables, vertices or cities of the problem.
    pub variable_count: usize,
    /// The units of the net.
    pub units: usize,
    /// The linked pairs of units.
    pub links: usize,
    /// The linear rows that the plan holds as they are.
    pub rows: usize,
    /// The most links of one unit.
    pub max_degree: usize,
    /// The groups of units that a sweep probes in turn.
    pub colours: usize,
    /// The bits that the largest weight takes, with its sign; or that a loadable core gives each weight and field.
    pub weight_bits: usize,
    /// The largest change that rounding made to a coefficient, as a share of the largest coefficient.
    pub quantisation_error: f64,
    /// The couplings that were rounded to zero.
    pub lost_couplings: usize,
    /// The weight of the constraints in the pairwise encoding.
    pub penalty: Option<f64>,
    /// The first and last temperature of the default schedule.
    pub temp: [f64; 2],
    /// Whether runs steer their own temperature by default, so that `temp` is only an estimate.
    pub steered: bool,
}

impl Annealer {
    /// The size of the net, what rounding did to it, and its default temperatures.
    pub fn info(&self) -> Info {
        let network = self.plan.wiring();
        let temp = self.default_temp();
        Info {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            encoding: self.plan.encoding(),
            format: self.problem.format(),
            kind: self.problem.kind(),
            sense: self.problem.sense(),
            variable_count: self.problem.model().variables(),
            units: network.units(),
            links: network.link_count(),
            rows: self.plan.rows.rows.len(),
            max_degree: (0..network.units()).map(|unit| network.degree(unit)).max().unwrap_or(0),
            colours: self.plan.colours.len(),
            weight_bits: Capacity::of(&self.plan).map_or(self.plan.weight_bits(), |core| core.weight_bits)
                as usize,
            quantisation_error: self.plan.quantisation.error,
            lost_couplings: self.lost_couplings(),
            penalty: self.problem.penalty(),
            temp: [temp.hot, temp.cold],
            steered: self.plan.has_rows(),
        }
    }
}
