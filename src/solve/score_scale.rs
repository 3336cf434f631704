//! From the whole-number score that an engine gives a state to the state's objective.

use crate::problem::Annealer;
use lehr_model::score::score;
use lehr_problems::encodings::Problem;

/// Sums of multiples of this are exact, as long as their sizes add up to less than [`LARGEST_SUM`].
const GRAIN: f64 = 1.0 / 1024.0;
const LARGEST_SUM: f64 = (1u64 << 38) as f64;

/// The objective as a linear function of the score.
pub(super) struct ScoreScale {
    at_zero: f64,
    step: f64,
}

impl ScoreScale {
    /// None unless every step from the file's numbers to the score, and on to the objective, is exact.
    pub fn of(annealer: &Annealer) -> Option<Self> {
        let model = annealer.problem.model();
        let plan = &annealer.plan;
        let (terms, offset) = match model {
            Problem::MaxCut(graph) => (&graph.edges, 0.0),
            Problem::Quadratic(model) => (&model.terms, model.offset),
            _ => return None,
        };
        let numbers = terms.iter().map(|term| term.weight).chain([offset]);
        let network = &plan.network;
        let scale = plan.quantisation.scale;
        let plain = numbers.clone().chain([2.0 * scale]).all(|number| number % GRAIN == 0.0)
            && numbers.map(f64::abs).sum::<f64>() < LARGEST_SUM;
        let (couplings, fields) = model.energy().into_terms();
        let pairs = (0..plan.units()).flat_map(|unit| network.links(unit).filter(move |link| link.0 > unit));
        let whole =
            pairs.map(|link| i64::from(link.1)).chain((0..plan.units()).map(|unit| network.field(unit)));
        let real = couplings.iter().map(|coupling| coupling.weight).chain(fields);
        if !plain || !real.eq(whole.map(|steps| steps as f64 * scale / 2.0)) {
            return None;
        }
        let step = -model.sense().sign() * scale;
        let all_off = annealer.decode(&vec![0; plan.units()]).1.objective?;
        Some(Self { at_zero: all_off - step * score(network, &vec![false; plan.units()]) as f64, step })
    }

    pub fn objective(&self, score: u64) -> f64 {
        self.at_zero + self.step * score as f64
    }
}
