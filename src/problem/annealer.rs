//! A problem with its plan.

use crate::error::{OrError, Result};
use crate::problem::{Problem, Score};
use lehr_model::permutation::Permutation;
use lehr_model::plan::{self, Choices, Encoding, Plan, PlanError, PlanOptions, UnitKind};
use lehr_model::quantise::Quantisation;
use lehr_model::schedule::TempRange;
use lehr_problems::encodings as model;
use lehr_problems::words::counted;
use std::sync::Arc;

/// A machine for one problem: integer weights, an order of probes and random streams.
#[derive(Clone, Debug)]
pub struct Annealer {
    pub(crate) problem: Arc<Problem>,
    /// What was asked for. The plan's own options say what was chosen.
    pub(crate) options: PlanOptions,
    pub(crate) plan: Arc<Plan>,
    /// Whether lehr has put the default penalty in place of the rows of a formula, as a user does by giving one.
    pub(crate) has_implied_penalty: bool,
}

impl Annealer {
    /// Encodes, quantises and colours the problem.
    ///
    /// Where `options` leave a choice open, a core or a board that needs another one gets a plan of its own.
    pub fn new(mut problem: Problem, options: PlanOptions) -> Result<Self> {
        if let model::Problem::Tour(tour) = &mut problem.0.problem {
            tour.adapt(options.unit);
        }
        let plan = plan_of(&problem, options).or_error()?;
        Ok(Self { problem: problem.into(), options, plan: plan.into(), has_implied_penalty: false })
    }

    /// The same problem, as if these options had been asked for. It costs nothing unless they change the plan.
    pub(crate) fn replanned(&self, options: PlanOptions) -> Result<Self> {
        if options.unit != self.options.unit {
            return Self::new(Problem::clone(&self.problem), options);
        }
        // With the encoding left out both times, the problem takes the same one unless another option forbids it.
        let encoding = options.encoding.or(self.options.encoding.is_none().then(|| self.plan.encoding()));
        let wanted = encoding.map(|encoding| Choices::new(options, encoding));
        let plan = if options == self.options || wanted == Some(self.plan.options) {
            self.plan.clone()
        } else if let Some(adapted) = wanted.and_then(|wanted| self.plan.adapted_to(wanted)) {
            adapted.into()
        } else {
            plan_of(&self.problem, options).or_error()?.into()
        };
        Ok(Self { options, plan, ..self.clone() })
    }

    /// The same problem with any hard clauses as native terms, for a circuit that has those and no rows.
    pub(crate) fn with_hard_clauses_as_terms(&self) -> Result<Self> {
        let formula = match self.problem.model() {
            model::Problem::Formula(formula) if self.plan.has_rows() => formula.without_rows(),
            _ => None,
        };
        let Some(formula) = formula else { return Ok(self.clone()) };
        let mut problem = Problem::clone(&self.problem);
        problem.0.problem = model::Problem::Formula(formula);
        Ok(Self { has_implied_penalty: true, ..Self::new(problem, self.options)? })
    }

    /// [`Self::replanned`] with a change to the options that were asked for.
    pub(crate) fn changed(&self, change: impl FnOnce(&mut PlanOptions)) -> Result<Self> {
        let mut options = self.options;
        change(&mut options);
        self.replanned(options)
    }

    /// The same problem with a plan that a folder holds, if that was made with the same choices from this problem.
    pub(crate) fn with_stored_plan(&self, stored: &Arc<Plan>) -> Option<Self> {
        let model = self.problem.model();
        let native = (self.plan.encoding() == Encoding::Native).then(|| model.native_energy()).flatten();
        let is_own = stored.options == self.plan.options
            && stored.is_rounding_of(native.unwrap_or_else(|| model.energy()));
        is_own.then(|| Self { plan: stored.clone(), ..self.clone() })
    }

    /// What it was made for.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// What rounding dropped or blurred, in a sentence for the user.
    pub fn rounding_note(&self) -> Option<String> {
        let bits = self.plan.weight_bits();
        let is_rounded = self.plan.quantisation.error > 0.0;
        // Loadable weights are a few bits wide, where any rounding makes another problem.
        let is_narrow = self.options.loadable
            && self.options.weight_bits.is_some_and(|bits| bits < plan::USUAL_WEIGHT_BITS);
        let lost = self.lost_in_words().or((is_narrow && is_rounded).then(|| "the exact weights".into()))?;
        let most = plan::MAX_WEIGHT_BITS;
        Some(match self.options.weight_bits {
            Some(asked) if asked < most => format!(
                "rounding to {asked} bits lost {lost}; more ‹weight_bits›, up to {most}, may keep them"
            ),
            _ if bits == most => format!(
                "rounding lost {lost}, with ‹weight_bits› at its most; the objective still counts every term"
            ),
            _ => format!(
                "rounding lost {lost}, tiny beside the largest; the objective still counts every term"
            ),
        })
    }

    pub(crate) fn lost_in_words(&self) -> Option<String> {
        let Quantisation { lost_couplings, lost_fields, coarse, .. } = self.plan.quantisation;
        let lost = [(lost_couplings, "coupling"), (lost_fields, "linear term")];
        let parts: Vec<_> =
            lost.iter().filter(|lost| lost.0 > 0).map(|&(count, thing)| counted(count, thing)).collect();
        (!parts.is_empty())
            .then(|| parts.join(" and "))
            .or(coarse.then(|| "the differences among small terms".into()))
    }

    /// The couplings that were rounded to zero, which more weight bits may keep.
    pub fn lost_couplings(&self) -> usize {
        self.plan.quantisation.lost_couplings
    }

    /// The temperatures that cooling takes unless it is told others.
    pub(crate) fn default_temp(&self) -> TempRange {
        match self.plan.options.unit {
            UnitKind::Hopfield => TempRange { hot: 0.0, cold: 0.0 },
            _ if self.plan.has_rows() => TempRange::default_for(&self.plan),
            _ => self.problem.model().temperatures(&self.plan),
        }
    }

    /// What the levels of the units stand for, and how good that is.
    pub(crate) fn decode(&self, levels: &[u32]) -> (Vec<i32>, Score) {
        let assignment = match self.plan.rows.permutation {
            Some(_) => levels.iter().map(|&level| level as i32).collect(),
            None => self.problem.model().decode(&self.plan.round(levels)),
        };
        let score = self.problem.model().score(&assignment);
        (assignment, score)
    }

    /// The levels that stand for an assignment.
    pub(crate) fn encode(&self, assignment: &[i32]) -> Vec<u32> {
        if self.plan.rows.permutation.is_some() {
            return assignment.iter().map(|&value| value as u32).collect();
        }
        let mut units = self.problem.model().encode(assignment);
        units.resize(self.plan.units(), false);
        for product in &self.plan.rows.products {
            units[product.unit as usize] = product.holds(&units);
        }
        units.into_iter().map(|on| self.level(on)).collect()
    }

    /// The units that hold a variable at one of its values, each with its level.
    pub(crate) fn pin(&self, variable: usize, value: i32) -> Vec<(usize, u32)> {
        match self.plan.rows.permutation {
            Some(Permutation::Tour(_)) => vec![(value as usize, variable as u32)],
            Some(Permutation::Assignment(_)) => vec![(variable, value as u32)],
            None => {
                let units = self.problem.model().pin(variable, value);
                units.into_iter().map(|(unit, on)| (unit, self.level(on))).collect()
            }
        }
    }

    fn level(&self, on: bool) -> u32 {
        u32::from(on) * self.plan.top_level()
    }

    /// Whether the state with the plan's lowest energy is the problem's best, if it is valid.
    pub(crate) fn is_exact(&self) -> bool {
        let is_coarse = matches!(self.problem.model(), model::Problem::Constrained(it) if it.is_coarse());
        self.plan.quantisation.error == 0.0 && !is_coarse
    }
}

fn plan_of(problem: &Problem, mut options: PlanOptions) -> std::result::Result<Plan, PlanError> {
    plan::check(options)?;
    let model = problem.model();
    let native = match (options.encoding, plan::bar_to_native(options)) {
        (Some(Encoding::Native), Some(bar)) if model.native_energy().is_some() => {
            return Err(PlanError::NotNative(bar));
        }
        (Some(Encoding::Pairwise), _) | (_, Some(_)) => None,
        (None, _) if model.prefers_pairs() => None,
        _ => model.native_energy(),
    };
    if native.is_none() {
        if let (Some(Encoding::Native), Some(bar)) = (options.encoding, model.bar_to_native()) {
            return Err(PlanError::NotNative(bar.into()));
        }
        model.check_pairwise().map_err(PlanError::PairwiseTooLarge)?;
    }
    options.encoding = Some(if native.is_some() { Encoding::Native } else { Encoding::Pairwise });
    Plan::new(native.unwrap_or_else(|| model.energy()), options)
}
