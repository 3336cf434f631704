//! A model with its plan.

use crate::constrained::{self, Row, Terms, Variable};
use crate::interrupt::interruptible;
use crate::raise;
use crate::reads::Reads;
use lehr::{Kind, PlanOptions, Problem, UnitKind, Vartype};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

#[pyclass(frozen, module = "lehr._native")]
pub struct Annealer(lehr::Annealer);

#[pymethods]
impl Annealer {
    /// An `ensemble` of None is an infinite one.
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are those of the Python class")]
    fn new(
        py: Python,
        spin: bool,
        linear: PyBuffer<f64>,
        quadratic: (PyBuffer<u32>, PyBuffer<u32>, PyBuffer<f64>),
        ensemble: Option<u32>,
        weight_bits: u32,
        prob_bits: u32,
        plan_version: Option<u32>,
    ) -> PyResult<Self> {
        let vartype = if spin { Vartype::Spin } else { Vartype::Binary };
        let linear = linear.to_vec(py)?;
        let pairs = quadratic.0.to_vec(py)?.into_iter().zip(quadratic.1.to_vec(py)?);
        let terms = pairs.zip(quadratic.2.to_vec(py)?).map(|((i, j), bias)| (i as usize, j as usize, bias));
        let options = plan_options(ensemble, weight_bits, prob_bits, plan_version);
        let plan = || lehr::Annealer::new(Problem::quadratic(vartype, &linear, terms, 0.0)?, options);
        py.detach(plan).map(Self).map_err(raise)
    }

    /// Each term is its variables and their coefficient.
    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "they are those of the Python class")]
    fn of_polynomial(
        py: Python,
        spin: bool,
        variables: usize,
        terms: Vec<(Vec<usize>, f64)>,
        ensemble: Option<u32>,
        weight_bits: u32,
        prob_bits: u32,
        plan_version: Option<u32>,
    ) -> PyResult<Self> {
        let vartype = if spin { Vartype::Spin } else { Vartype::Binary };
        let options = plan_options(ensemble, weight_bits, prob_bits, plan_version);
        let plan = || lehr::Annealer::new(Problem::polynomial(vartype, variables, terms)?, options);
        py.detach(plan).map(Self).map_err(raise)
    }

    #[getter]
    fn default_temp(&self) -> [f64; 2] {
        self.0.info().temp
    }

    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "they are those of the Python class")]
    fn of_constrained(
        py: Python,
        variables: Vec<Variable>,
        objective: Terms,
        rows: Vec<Row>,
        ensemble: Option<u32>,
        weight_bits: u32,
        prob_bits: u32,
        plan_version: Option<u32>,
    ) -> PyResult<Self> {
        let options = plan_options(ensemble, weight_bits, prob_bits, plan_version);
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

    /// The final state of one read after another, a signed byte a variable, or four for a constrained model.
    fn anneal(&self, py: Python, reads: Reads) -> PyResult<Vec<u8>> {
        let options = reads.options(py)?;
        let states = interruptible(py, |progress| {
            let runs = self.0.solve(&options, progress)?.runs;
            let values = runs.into_iter().flat_map(|run| run.assignment).flatten();
            Ok(match self.0.problem().kind() {
                Kind::Constrained => values.flat_map(i32::to_ne_bytes).collect(),
                _ => values.map(|value| value as u8).collect(),
            })
        });
        states?.map_err(raise)
    }
}

fn plan_options(
    ensemble: Option<u32>,
    weight_bits: u32,
    prob_bits: u32,
    version: Option<u32>,
) -> PlanOptions {
    let mut options = PlanOptions::default();
    options.unit = ensemble.map_or(UnitKind::HopfieldTank, UnitKind::Ensemble);
    (options.weight_bits, options.prob_bits, options.version) = (weight_bits, prob_bits, version);
    options
}
