//! A model with its plan.

use crate::constrained::{self, Row, Terms, Variable};
use crate::error::raise;
use crate::interrupt::interruptible;
use crate::reads::Reads;
use lehr::{Kind, Noise, PlanOptions, Problem, Rule, RunOptions, Solution, UnitKind, Vartype};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

#[pyclass(frozen, module = "lehr._native")]
pub struct Annealer(lehr::Annealer);

#[pymethods]
impl Annealer {
    #[new]
    fn new(
        py: Python,
        spin: bool,
        linear: PyBuffer<f64>,
        quadratic: (PyBuffer<u32>, PyBuffer<u32>, PyBuffer<f64>),
        machine: Machine,
    ) -> PyResult<Self> {
        let vartype = if spin { Vartype::Spin } else { Vartype::Binary };
        let linear = linear.to_vec(py)?;
        let pairs = quadratic.0.to_vec(py)?.into_iter().zip(quadratic.1.to_vec(py)?);
        let terms = pairs.zip(quadratic.2.to_vec(py)?).map(|((i, j), bias)| (i as usize, j as usize, bias));
        let options = machine.plan_options();
        let plan = || lehr::Annealer::new(Problem::quadratic(vartype, &linear, terms, 0.0)?, options);
        py.detach(plan).map(Self).map_err(raise)
    }

    /// Each term is its variables and their coefficient.
    #[staticmethod]
    fn of_polynomial(
        py: Python,
        spin: bool,
        variables: usize,
        terms: Vec<(Vec<usize>, f64)>,
        machine: Machine,
    ) -> PyResult<Self> {
        let vartype = if spin { Vartype::Spin } else { Vartype::Binary };
        let options = machine.plan_options();
        let plan = || lehr::Annealer::new(Problem::polynomial(vartype, variables, terms)?, options);
        py.detach(plan).map(Self).map_err(raise)
    }

    #[getter]
    fn default_temp(&self) -> [f64; 2] {
        self.0.info().temp
    }

    #[staticmethod]
    fn of_constrained(
        py: Python,
        variables: Vec<Variable>,
        objective: Terms,
        rows: Vec<Row>,
        machine: Machine,
    ) -> PyResult<Self> {
        let options = machine.plan_options();
        let plan = || lehr::Annealer::new(constrained::problem(variables, objective, rows)?, options);
        py.detach(plan).map(Self).map_err(raise)
    }

    #[getter]
    fn quantisation_error(&self) -> f64 {
        self.0.info().quantisation_error
    }

    #[getter]
    fn lost_couplings(&self) -> usize {
        self.0.lost_couplings()
    }

    /// Whether each constraint holds, a byte each, for one state after another.
    fn satisfied(&self, py: Python, states: Vec<Vec<i32>>) -> PyResult<Vec<u8>> {
        let judge = |state: &Vec<i32>| self.0.problem().satisfied(state);
        let verdicts = py.detach(|| states.iter().map(judge).collect::<lehr::Result<Vec<_>>>());
        Ok(verdicts.map_err(raise)?.into_iter().flatten().map(u8::from).collect())
    }

    /// The values of the real variables in each state.
    fn reals(&self, py: Python, states: Vec<Vec<i32>>) -> PyResult<Vec<Vec<f64>>> {
        let values =
            |state: &Vec<i32>| Ok(self.0.problem().reals(state)?.into_iter().map(|real| real.1).collect());
        py.detach(|| states.iter().map(values).collect::<lehr::Result<_>>()).map_err(raise)
    }

    /// The final state of one read after another, a signed byte a variable, or four for a constrained model.
    fn anneal(&self, py: Python, reads: Reads) -> PyResult<Vec<u8>> {
        let options = reads.options(py)?;
        let bytes = interruptible(py, |progress| {
            let solution = self.0.solve(&options, progress)?;
            let values = states(solution, &options).into_iter().flatten();
            Ok(match self.0.problem().kind() {
                Kind::Constrained => values.flat_map(i32::to_ne_bytes).collect(),
                _ => values.map(|value| value as u8).collect(),
            })
        });
        bytes?.map_err(raise)
    }
}

/// The fields of `lehr.machine.Machine` that go into a plan. An `ensemble` of None is an infinite one.
#[derive(FromPyObject)]
struct Machine {
    ensemble: Option<u32>,
    weight_bits: Option<u32>,
    prob_bits: Option<u32>,
    noise: Option<String>,
    metropolis: Option<bool>,
}

impl Machine {
    fn plan_options(self) -> PlanOptions {
        let mut options = PlanOptions::default();
        options.unit = self.ensemble.map_or(UnitKind::HopfieldTank, UnitKind::Ensemble);
        options.weight_bits = self.weight_bits;
        options.prob_bits = self.prob_bits;
        options.rule = self.metropolis.map(|it| if it { Rule::Metropolis } else { Rule::Boltzmann });
        options.noise = Noise::ALL.iter().copied().find(|noise| Some(noise.name()) == self.noise.as_deref());
        options
    }
}

/// The states of the runs: all in order, or the best few. Without any, the best state so far.
fn states(solution: Solution, options: &RunOptions) -> Vec<Vec<i32>> {
    let has_better = solution.runs.is_empty() || (options.keep_best.is_some() && solution.keeps_start());
    let of_runs = solution.runs.into_iter().flat_map(|run| run.assignment);
    let all = has_better.then_some(solution.assignment).into_iter().chain(of_runs);
    all.take(options.keep_best.unwrap_or(usize::MAX)).collect()
}
