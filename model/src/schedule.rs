//! Temperature schedules, and the default one for a plan.

use crate::plan::{Plan, UnitKind};
use crate::sigmoid::Beta;
use std::collections::VecDeque;

pub use crate::temp_range::TempRange;

/// A cooling schedule has at most this many steps, so that it loads quickly and fits a small RAM.
const MOST_STEPS: u64 = 128;
/// The quench at zero temperature takes one sweep in this many, up to [`LONGEST_QUENCH`].
const QUENCH_SHARE: u32 = 50;
const LONGEST_QUENCH: u32 = 16;
/// Small gaps are rare in a dense net, so it freezes sooner: by the cube root of its links, in multiples of this. With
/// fewer links, long anneals need the colder end to settle their last few flips.
const DENSE_LINKS: f64 = 12.0;
/// A net is as dense as its sparsest units are, but for one unit in this many.
const UNITS_AN_OUTLIER: usize = 50;

/// So many sweeps at one inverse temperature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub beta: Beta,
    pub sweeps: u32,
}

/// The sweeps of a schedule that are still to come.
#[derive(Clone, Debug, Default)]
pub struct StepQueue(VecDeque<Step>);

impl StepQueue {
    pub fn new(steps: &[Step]) -> Self {
        Self(steps.iter().copied().collect())
    }

    /// Hands `make` the next so many sweeps, or all that are left, and returns how many those were.
    pub fn take(&mut self, sweeps: u64, mut make: impl FnMut(Step)) -> u64 {
        let mut taken = 0;
        while let Some(step) = self.0.front_mut().filter(|_| taken < sweeps) {
            let part = (sweeps - taken).min(step.sweeps.into()) as u32;
            make(Step { sweeps: part, ..*step });
            step.sweeps -= part;
            taken += u64::from(part);
            if step.sweeps == 0 {
                self.0.pop_front();
            }
        }
        taken
    }
}

impl Plan {
    /// The temperature at which the net starts to order, as a share of that of Hopfield-Tank units.
    /// Averaging hides thermal noise, so an ensemble orders at up to twice that of Boltzmann units.
    pub fn ordering(&self) -> f64 {
        1.0 - 0.5 / f64::from(self.top_level()).sqrt()
    }
}

impl TempRange {
    /// From where the plan's local minima melt to where they are frozen.
    pub fn default_for(plan: &Plan) -> Self {
        match plan.temperatures {
            Some(range) => Self { hot: 2.0 * plan.ordering() * range.hot, ..range },
            None => Self::of_weights(plan),
        }
    }

    /// From where a random state starts to order to where the weakest coupling is frozen.
    fn of_weights(plan: &Plan) -> Self {
        let network = &plan.network;
        let mean_square = |unit| {
            let from_links: f64 = network.links(unit).map(|(_, weight)| f64::from(weight).powi(2)).sum();
            from_links + (network.field(unit) as f64).powi(2)
        };
        let squares: Vec<f64> = (0..plan.units()).map(mean_square).filter(|&square| square > 0.0).collect();
        let rms_gap = (squares.iter().sum::<f64>() / squares.len().max(1) as f64).sqrt().max(1.0);
        // A neighbour that changes its state moves a gap by twice the weight.
        let weakest_link = network.weight_magnitudes().min().map(|weight| 2.0 * f64::from(weight));
        let fields =
            (0..plan.units()).filter(|&unit| network.degree(unit) == 0).map(|unit| network.field(unit));
        let weakest_field = fields.filter(|&field| field != 0).map(|field| field.abs() as f64);
        let weakest = weakest_field.chain(weakest_link).reduce(f64::min).unwrap_or(1.0);
        let mut links: Vec<_> =
            (0..plan.units()).map(|unit| network.degree(unit)).filter(|&it| it > 0).collect();
        links.sort_unstable();
        let few_links = links.get(links.len() / UNITS_AN_OUTLIER).map_or(0.0, |&links| links as f64);
        let cold = 0.1 * weakest.min(2.0 * rms_gap) * libm::cbrt(few_links / DENSE_LINKS).max(1.0);
        let scale = plan.quantisation.scale;
        Self { hot: plan.ordering() * rms_gap * scale, cold: cold * scale }
    }

    fn geometric(self, progress: f64) -> f64 {
        libm::pow(self.hot, 1.0 - progress) * libm::pow(self.cold, progress)
    }

    fn linear(self, progress: f64) -> f64 {
        self.hot * (1.0 - progress) + self.cold * progress
    }

    /// The colder half of geometric cooling, which does not melt a warm start.
    pub fn colder_half(self) -> Self {
        Self { hot: self.geometric(0.5).max(self.cold), ..self }
    }
}

/// Geometric cooling over `sweeps` sweeps, the last few of them a quench unless the temperature is constant.
pub fn cooling(plan: &Plan, range: TempRange, sweeps: u32) -> Vec<Step> {
    cooling_along(TempRange::geometric, plan, range, sweeps)
}

/// As [`cooling`], but by equal differences.
pub fn linear_cooling(plan: &Plan, range: TempRange, sweeps: u32) -> Vec<Step> {
    cooling_along(TempRange::linear, plan, range, sweeps)
}

/// One sweep at each temperature.
pub fn listed(plan: &Plan, temperatures: &[f64]) -> Vec<Step> {
    let sigmoid = plan.sigmoid();
    let frozen = plan.options.unit == UnitKind::Hopfield;
    let step = |equal: &[f64]| Step {
        beta: if frozen { sigmoid.frozen() } else { sigmoid.beta(equal[0].abs() / plan.gap_step()) },
        sweeps: equal.len() as u32,
    };
    temperatures.chunk_by(|one, next| one == next).map(step).collect()
}

/// The longest quench, alone.
pub fn quench(plan: &Plan) -> Vec<Step> {
    listed(plan, &[0.0; LONGEST_QUENCH as usize])
}

fn cooling_along(curve: fn(TempRange, f64) -> f64, plan: &Plan, range: TempRange, sweeps: u32) -> Vec<Step> {
    let sigmoid = plan.sigmoid();
    let step = |temperature: f64, sweeps| Step { beta: sigmoid.beta(temperature / plan.gap_step()), sweeps };
    let mut steps = if plan.options.unit == UnitKind::Hopfield {
        vec![step(0.0, sweeps)]
    } else if range.hot == range.cold {
        vec![step(range.hot, sweeps)]
    } else {
        let quench = sweeps.div_ceil(QUENCH_SHARE).min(LONGEST_QUENCH);
        let warm = u64::from(sweeps - quench);
        let count = warm.min(MOST_STEPS - 1);
        let cooled = (0..count).map(|index| {
            let length = (index + 1) * warm / count - index * warm / count;
            step(curve(range, index as f64 / (count - 1).max(1) as f64), length as u32)
        });
        cooled.chain([step(0.0, quench)]).collect()
    };
    steps.retain(|step| step.sweeps > 0);
    steps
}
