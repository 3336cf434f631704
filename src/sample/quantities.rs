//! What is measured of a sampled state, in the problem's own terms.

use crate::options::Job;
use crate::problem::Annealer;
use lehr_engine::sample::{GapSums, Objective, RealEnergy};
use lehr_engine::software::Instructions;
use lehr_model::energy::Energy;
use lehr_model::plan::{Encoding, UnitKind};
use lehr_model::sigmoid::Sigmoid;

pub(super) struct Quantities<'a> {
    pub annealer: &'a Annealer,
    /// An objective that measures many states at once. Without one, each state is decoded and scored.
    pub objective: Option<Objective<'a>>,
    /// Whether every state has the energy of its opposite. Chains may then differ in sign and still agree.
    pub symmetric: bool,
    real: Option<&'a RealEnergy>,
    sigmoid: Sigmoid,
    clamped: Vec<bool>,
}

/// The energy that the plan was made from.
pub(super) fn planned_energy(annealer: &Annealer) -> Energy {
    let model = annealer.problem.model();
    let native = (annealer.plan.encoding() == Encoding::Native).then(|| model.native_energy());
    native.flatten().unwrap_or_else(|| model.energy())
}

/// That energy, unless the plan has it exactly.
pub(super) fn real_energy(annealer: &Annealer) -> Option<RealEnergy> {
    (annealer.plan.quantisation.error > 0.0).then(|| RealEnergy::new(planned_energy(annealer)))
}

/// Whether every state of the units is as likely as its opposite.
pub(super) fn is_symmetric(annealer: &Annealer, job: &Job) -> bool {
    job.recipe.clamps.is_empty() && planned_energy(annealer).is_symmetric()
}

impl<'a> Quantities<'a> {
    pub fn new(
        annealer: &'a Annealer,
        instructions: Instructions,
        real: Option<&'a RealEnergy>,
        job: &Job,
    ) -> Self {
        let problem = &annealer.problem;
        let model = annealer.problem.model();
        let plan = &*annealer.plan;
        let is_energy = plan.units() == model.variables() && plan.top_level() == 1;
        let all_off = is_energy.then(|| annealer.decode(&vec![0; plan.units()]).1.objective).flatten();
        Self {
            annealer,
            objective: all_off
                .map(|all_off| Objective::new(plan, instructions, real, problem.sense().sign(), all_off)),
            symmetric: is_symmetric(annealer, job),
            real,
            sigmoid: Sigmoid::new(plan.options.prob_bits),
            clamped: job.recipe.clamped(plan.units()),
        }
    }

    pub fn variables(&self) -> usize {
        self.annealer.problem.model().variables()
    }

    /// A whole number for each variable, from which [`Self::value`] gives its value.
    pub fn wholes(&self, levels: &[u32]) -> Vec<i64> {
        levels[..self.variables()].iter().map(|&level| level.into()).collect()
    }

    /// The mean value of a variable in so many states, from the total of its whole numbers.
    pub fn value(&self) -> impl Fn(i64, u64) -> f64 + use<> {
        let off = self.annealer.problem.model().values().lowest();
        let top = self.annealer.plan.top_level();
        move |total, states| {
            let on = total as f64;
            let all = f64::from(top) * states as f64;
            (on + f64::from(off) * (all - on)) / all
        }
    }

    /// The mean of the variables as spins of -1 and +1, from the sum of their levels.
    pub fn magnetisation(&self) -> impl Fn(i64) -> Option<f64> + use<> {
        let all = self.variables() as f64 * f64::from(self.annealer.plan.top_level());
        move |on| (all > 0.0).then(|| (2.0 * on as f64 - all) / all)
    }

    /// The sums from which the bias of rounding is estimated. None unless the chain has a Boltzmann distribution.
    pub fn gap_sums(&self, temp: f64, levels: &[u32]) -> Option<GapSums> {
        let plan = &self.annealer.plan;
        (temp > 0.0 && plan.options.unit == UnitKind::BOLTZMANN).then(|| {
            GapSums::of_state(plan, &self.sigmoid, self.real, temp, &self.clamped, &plan.round(levels))
        })
    }
}
