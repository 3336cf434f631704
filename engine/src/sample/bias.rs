//! How far the rounding of probabilities and weights moves the mean energy.
//!
//! Rounded chances put more energy into each sweep than exact ones would, or less. A slightly different
//! temperature would do the same, and the variance of the energy says how far that moves its mean. The estimate is
//! exact for independent units, and otherwise gives the size of the bias.

use super::energy::{RealEnergy, relief};
use lehr_model::plan::{Noise, Plan};
use lehr_model::shared::Temperature;
use lehr_model::sigmoid::Sigmoid;

/// The variance counts as that of independent units times at most 1 plus this times the share of units that go
/// against their gaps. That leaves room for a critical point.
const MOST_COOPERATION: f64 = 100.0;

/// How much too high the mean energy is, for each cause.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bias {
    pub of_table: f64,
    pub of_weights: f64,
}

/// Sums over the free units of some sampled states, in the units of the objective.
#[derive(Clone, Copy, Debug, Default)]
pub struct GapSums {
    states: u32,
    units: u64,
    /// The units that go against their gaps.
    against: f64,
    /// The energy that rounding adds in a sweep.
    excess: Bias,
    /// The variance that the energy would have if the units were independent.
    variance: f64,
}

impl GapSums {
    /// Of one state of Boltzmann units. `real` is left out if the plan's weights are exact.
    pub fn of_state(
        plan: &Plan,
        sigmoid: &Sigmoid,
        real: Option<&RealEnergy>,
        temp: f64,
        clamped: &[bool],
        on: &[bool],
    ) -> Self {
        let network = &plan.network;
        let step = plan.gap_step();
        let beta = sigmoid.beta(temp / plan.gap_step());
        let shared = (plan.noise() == Noise::Shared).then(|| Temperature::of(sigmoid, beta));
        let real_gaps = real.map(|real| real.gaps(on));
        let mut sums = Self { states: 1, ..Self::default() };
        let chance_against = |size: f64| 1.0 / (1.0 + libm::exp(size / temp));
        for unit in (0..on.len()).filter(|&unit| !clamped[unit]) {
            let links = network.links(unit).map(|(other, weight)| (weight, 2 * i8::from(on[other]) - 1));
            let terms = network.terms_of(unit).map(|term| (term.cost, relief(term, on, unit)));
            let pulls = links.chain(terms).map(|(weight, sign)| i64::from(weight) * i64::from(sign));
            let gap = network.field(unit) + pulls.sum::<i64>();
            let size = gap.abs() as f64 * step;
            let tabled = match shared {
                Some(temperature) => temperature.chance_against(gap.abs()),
                None => {
                    f64::from(sigmoid.threshold(gap.unsigned_abs(), beta))
                        / f64::from(1 << sigmoid.prob_bits())
                }
            };
            let exact = chance_against(size);
            sums.excess.of_table += (tabled - exact) * size;
            sums.units += 1;
            sums.against += tabled;
            sums.variance += tabled * (1.0 - tabled) * size * size;
            if let Some(real_gaps) = &real_gaps {
                let real_size = if gap < 0 { -real_gaps[unit] } else { real_gaps[unit] };
                sums.excess.of_weights += (exact - chance_against(real_size)) * real_size;
            }
        }
        sums
    }

    pub fn add(&mut self, other: &Self) {
        self.states += other.states;
        self.units += other.units;
        self.against += other.against;
        self.excess.of_table += other.excess.of_table;
        self.excess.of_weights += other.excess.of_weights;
        self.variance += other.variance;
    }

    /// Given the variance of the energy. None without a state.
    pub fn bias(&self, variance: f64) -> Option<Bias> {
        let states = (self.states > 0).then_some(f64::from(self.states))?;
        let moves = variance > 0.0 && self.variance > 0.0;
        // Units move together only where they move often. Any more variance is that of jumps between minima, which
        // rounding does not feel.
        let most = 1.0 + MOST_COOPERATION * self.against / self.units.max(1) as f64;
        let factor = if moves { (variance / self.variance).min(most / states) } else { 1.0 / states };
        Some(Bias { of_table: factor * self.excess.of_table, of_weights: factor * self.excess.of_weights })
    }
}
