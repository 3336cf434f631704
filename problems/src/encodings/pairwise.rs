//! The pairwise form of any problem as a QUBO, with names that lead back to the problem's variables.

use super::{Edge, Label, Names, Problem, Quadratic, Values, Vartype};
use std::collections::HashSet;

impl Problem {
    /// A valid assignment, with its helper units at their best, has the problem's own objective in the QUBO.
    pub fn in_pairs(&self, names: &Names) -> Result<(Quadratic, Names), String> {
        self.check_pairwise().map_err(|cause| format!("in the pairwise encoding {cause}"))?;
        let sign = self.sense().sign();
        let (couplings, fields) = self.energy().into_terms();
        let units = fields.len();
        let terms = couplings.into_iter().chain(Quadratic::linear_terms(fields));
        let terms = terms.map(|term| Edge { weight: -sign * term.weight, ..term }).collect();
        let mut model = Quadratic::new(units, Vartype::Spin, terms).into_binary();
        model.sense = self.sense();

        // An energy has no constant, so one state whose energy is known gives the offset.
        let is_permutation = matches!(self, Self::Tour(_) | Self::Assignment(_));
        let value =
            |variable| if is_permutation { variable as i32 } else { self.values_of(variable).lowest() };
        let assignment: Vec<_> = (0..self.variables()).map(value).collect();
        let on = self.encode(&assignment);
        let is_on = |unit: u32| on.get(unit as usize) == Some(&true);
        let active = model.terms.iter().filter(|term| is_on(term.ends.0) && is_on(term.ends.1));
        model.offset = self.penalised(&assignment) - active.map(|term| term.weight).sum::<f64>();
        Ok((model, Names::Labels(self.unit_labels(names, units))))
    }

    /// The objective of an assignment in the pairwise form.
    fn penalised(&self, assignment: &[i32]) -> f64 {
        let score = self.score(assignment);
        let objective = score.objective.unwrap_or(0.0);
        match self {
            Self::Constrained(model) => model.penalised(assignment),
            Self::Formula(formula) => objective + formula.penalty().unwrap_or(0.0) * score.broken as f64,
            _ => objective,
        }
    }

    fn unit_labels(&self, names: &Names, units: usize) -> Vec<Label> {
        let own = names.labels(self.variables());
        let mut labels = match (self, self.values()) {
            (Self::Constrained(model), _) => model.unit_labels(&own),
            (_, Values::OneOf(count)) => own
                .iter()
                .flat_map(|name| (0..count).map(move |choice| format!("{name}={choice}").into()))
                .collect(),
            _ => own,
        };
        labels.extend((0..units - labels.len()).map(|helper| format!("helper {helper}").into()));
        // A variable may have a name that was made for another unit.
        let mut taken = HashSet::new();
        for label in &mut labels {
            while !taken.insert(label.clone()) {
                *label = format!("{label}'").into();
            }
        }
        labels
    }
}
