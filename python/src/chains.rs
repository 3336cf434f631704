//! Persistent chains.

use crate::error::raise;
use crate::interrupt::interruptible;
use lehr::{PlanOptions, Vartype};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

#[pyclass(module = "lehr._native")]
pub struct Chains(lehr::internal::Chains);

#[pymethods]
impl Chains {
    /// `ends` has the two ends of one edge after another.
    #[new]
    fn new(
        py: Python,
        spin: bool,
        variables: usize,
        ends: PyBuffer<u32>,
        chains: u32,
        prob_bits: Option<u32>,
        seed: u64,
    ) -> PyResult<Self> {
        let vartype = if spin { Vartype::Spin } else { Vartype::Binary };
        let edges = ends.to_vec(py)?.as_chunks().0.iter().map(|&[i, j]| (i as usize, j as usize)).collect();
        let mut options = PlanOptions::default();
        options.prob_bits = prob_bits;
        let made =
            py.detach(|| lehr::internal::Chains::new(vartype, variables, edges, chains, options, Some(seed)));
        made.map(Self).map_err(raise)
    }

    fn set_weights(&mut self, py: Python, linear: PyBuffer<f64>, quadratic: PyBuffer<f64>) -> PyResult<()> {
        let linear = linear.to_vec(py)?;
        let quadratic = quadratic.to_vec(py)?;
        py.detach(|| self.0.set_weights(&linear, &quadratic)).map_err(raise)
    }

    #[getter]
    fn quantisation_error(&self) -> f64 {
        self.0.quantisation_error()
    }

    fn read_states(&self, py: Python, into: PyBuffer<i8>) -> PyResult<()> {
        into.copy_from_slice(py, self.0.states())
    }

    fn set_states(&mut self, py: Python, states: PyBuffer<i8>) -> PyResult<()> {
        self.0.set_states(&states.to_vec(py)?).map_err(raise)
    }

    fn set_clamped(&mut self, variables: Vec<usize>) -> PyResult<()> {
        self.0.set_clamped(&variables).map_err(raise)
    }

    fn sweep(&mut self, py: Python, sweeps: u32, temp: f64, threads: Option<usize>) -> PyResult<()> {
        interruptible(py, |progress| self.0.sweep(sweeps, temp, threads, progress))?.map_err(raise)
    }
}
