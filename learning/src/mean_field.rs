//! The mean-field method of the paper's section 3, which exists in software alone.
//!
//! Each value is replaced by its thermal mean, with all others held at theirs (equation 3.1). This is
//! repeated at each temperature until nothing moves, and the last means are rounded.

use crate::layout::Role;
use crate::plan::{Objective, TrainingPlan, real_energy};
use crate::schedule::Step;
use crate::search::{RunResult, Watcher};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The means have settled when a sweep moves none further than this.
const TOLERANCE: f64 = 1e-3;
/// The largest noise that each step begins by adding, since equal hidden units would stay equal for ever.
const NOISE: f64 = 0.05;
/// A bound on the drift of cached sums, which must not turn a tie into a win.
const ROUNDING: f64 = 1e-9;

/// A unit's activation function, of its sum minus its threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Response {
    Step,
    /// `x / sqrt(1 + x^2)`, where x is this slope times the distance from the step.
    Sigmoid(f64),
}

impl Response {
    #[inline]
    fn to(self, excess: f64) -> f64 {
        match self {
            Self::Step => 1f64.copysign(excess - ROUNDING),
            Self::Sigmoid(slope) => {
                // Whole numbers fire from 1 up, so the curve is centred half way there.
                let x = slope * (excess - 0.5);
                x / (1.0 + x * x).sqrt()
            }
        }
    }
}

struct Field<'a> {
    plan: &'a TrainingPlan,
    response: Response,
    /// The values of the inputs, by input and then by pattern. A last input of -1 throughout carries the threshold.
    columns: Vec<Vec<f64>>,
    targets: Vec<f64>,
    means: Vec<f64>,
    /// Sums less thresholds, by unit and then by pattern.
    hidden: Vec<Vec<f64>>,
    output: Vec<f64>,
}

/// A presentation is one value of one weight, scored on all patterns. A step ends once the means settle.
pub fn settle(
    plan: &TrainingPlan,
    response: Response,
    steps: &[Step],
    seed: u64,
    run: u32,
    watcher: Watcher,
) -> RunResult {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(run.into());
    let mut field = Field::new(plan, response);
    let mut result = RunResult::default();
    let mut unsettled = 0;
    for step in steps {
        let temperature = step.temp.to_f64();
        field.add_noise(&mut random);
        let mut sweeps = (0..step.sweeps).map(|_| field.sweep(temperature, &mut result.status.presentations));
        unsettled += usize::from(!sweeps.any(|moved| moved < TOLERANCE));
        result.mark(temperature, real_energy(plan.energy(&field.rounded())));
        if !watcher(step.sweeps.into()) {
            break;
        }
    }
    result.values = field.rounded();
    result.status.energy = plan.energy(&result.values);
    result.unsettled = Some(unsettled);
    result
}

impl<'a> Field<'a> {
    fn new(plan: &'a TrainingPlan, response: Response) -> Self {
        let TrainingPlan { patterns, layout, .. } = plan;
        let column =
            |input| patterns.iter().map(|(row, _)| row.get(input).map_or(-1.0, |&x| f64::from(x))).collect();
        let zeros = vec![0.0; patterns.count()];
        Self {
            plan,
            response,
            columns: (0..=layout.inputs).map(column).collect(),
            targets: patterns.iter().map(|(_, target)| if target == 1 { 1.0 } else { -1.0 }).collect(),
            means: vec![0.0; layout.values()],
            hidden: vec![zeros.clone(); layout.hidden],
            output: zeros,
        }
    }

    fn role(&self, index: usize) -> Role {
        self.plan.layout.role(index / self.plan.layout.row(), index % self.plan.layout.row())
    }

    fn add_noise(&mut self, random: &mut ChaCha8Rng) {
        for index in 0..self.means.len() {
            self.shift(index, random.random_range(-NOISE..NOISE));
        }
    }

    /// Returns the furthest that a mean moved.
    fn sweep(&mut self, temperature: f64, presentations: &mut u64) -> f64 {
        let TrainingPlan { layout, rules, .. } = self.plan;
        let mut furthest = 0f64;
        for index in 0..self.means.len() {
            let role = self.role(index);
            let mean = self.means[index];
            let span = layout.span(role);
            let energy = |value: i32| {
                let weight_cost =
                    real_energy(u64::from(role.is_weight() && value != 0) * u64::from(rules.weight_cost));
                let outputs = self.outputs(index, f64::from(value) - mean).zip(&self.targets);
                weight_cost
                    + outputs.map(|(output, target)| (target - self.response.to(output)).powi(2)).sum::<f64>()
            };
            let energies: Vec<_> = (span.low..=span.high).map(energy).collect();
            let least = energies.iter().copied().fold(f64::INFINITY, f64::min);
            let odds = energies
                .iter()
                .map(|&energy| if energy == least { 1.0 } else { libm::exp((least - energy) / temperature) });
            let (total, moment) = odds.zip(span.low..).fold((0.0, 0.0), |(total, moment), (odds, value)| {
                (total + odds, moment + odds * f64::from(value))
            });
            self.shift(index, moment / total - mean);
            furthest = furthest.max((moment / total - mean).abs());
            *presentations += u64::from(span.count());
        }
        furthest
    }

    /// The output's sum in each pattern, if one mean changed.
    fn outputs(&self, index: usize, change: f64) -> impl Iterator<Item = f64> {
        let role = self.role(index);
        let row = self.plan.layout.row();
        let unit = index / row;
        let place = index % row;
        self.output.iter().enumerate().map(move |(pattern, output)| {
            let state = |shift: f64| self.response.to(self.hidden[unit][pattern] + shift);
            match role {
                Role::OutputThreshold => output - change,
                Role::OutputWeight => output + change * state(0.0),
                Role::InputWeight | Role::Threshold => {
                    let weight = self.means[unit * row + row - 1];
                    output + weight * (state(change * self.columns[place][pattern]) - state(0.0))
                }
            }
        })
    }

    fn shift(&mut self, index: usize, change: f64) {
        self.output = self.outputs(index, change).collect();
        if matches!(self.role(index), Role::InputWeight | Role::Threshold) {
            let row = self.plan.layout.row();
            let sums = self.hidden[index / row].iter_mut().zip(&self.columns[index % row]);
            sums.for_each(|(sum, input)| *sum += change * input);
        }
        self.means[index] += change;
    }

    fn rounded(&self) -> Vec<i32> {
        let round = |(index, mean): (usize, &f64)| {
            let span = self.plan.layout.span(self.role(index));
            (mean.round() as i32).clamp(span.low, span.high)
        };
        self.means.iter().enumerate().map(round).collect()
    }
}
