//! What one call of the annealer is told.

use crate::error::{HardwareError, raise};
use clap::ValueEnum;
use lehr::{Order, RunOptions, Schedule};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

/// An open board.
#[pyclass(frozen, module = "lehr._native")]
pub struct BoardLink(Mutex<Option<lehr::BoardLink>>);

#[pymethods]
impl BoardLink {
    #[new]
    fn new(py: Python, port: Option<PathBuf>, baud: Option<u32>) -> PyResult<Self> {
        let link = py.detach(|| lehr::BoardLink::open(port.as_deref(), baud)).map_err(raise)?;
        Ok(Self(Some(link).into()))
    }

    /// Frees the port now, though a traceback may hold this object for long.
    fn close(&self) {
        self.slot().take();
    }
}

impl BoardLink {
    fn slot(&self) -> MutexGuard<'_, Option<lehr::BoardLink>> {
        self.0.lock().expect("nothing panics with the lock held")
    }

    fn share(&self) -> PyResult<lehr::BoardLink> {
        self.slot().clone().ok_or_else(|| HardwareError::new_err("the link to the board was closed"))
    }
}

/// The fields of `lehr.reads.Reads`.
#[derive(FromPyObject)]
pub struct Reads {
    seed: u64,
    first: u32,
    count: Option<u32>,
    sweeps: Option<u32>,
    temp: Option<[f64; 2]>,
    temperatures: Option<PyBuffer<f64>>,
    shuffled: bool,
    starts: Option<PyBuffer<i32>>,
    clamps: Vec<(usize, i32)>,
    threads: Option<usize>,
    engine: String,
    core: Option<String>,
    links: Vec<Py<BoardLink>>,
    time_limit: Option<f64>,
    target: Option<f64>,
    keep_best: Option<usize>,
}

impl Reads {
    pub fn options(self, py: Python) -> PyResult<RunOptions> {
        let mut options = RunOptions::default();
        options.all_assignments = self.keep_best.is_none();
        options.keep_best = self.keep_best;
        let limit = self.time_limit.map(Duration::try_from_secs_f64).transpose();
        options.time_limit =
            limit.map_err(|_| PyValueError::new_err("time_limit is a number of seconds, 0 or more"))?;
        options.target = self.target;
        options.seed = Some(self.seed);
        options.first_run = self.first;
        options.runs = self.count.unwrap_or(options.runs);
        options.sweeps = self.sweeps.unwrap_or(options.sweeps);
        options.temp = self.temp;
        if let Some(temperatures) = self.temperatures {
            options.schedule = Schedule::Temperatures(temperatures.to_vec(py)?);
        }
        options.order = if self.shuffled { Order::Random } else { Order::Fixed };
        if let Some(starts) = self.starts {
            let width = starts.shape().last().map_or(1, |&width| width.max(1));
            options.starts = starts.to_vec(py)?.chunks(width).map(<[_]>::to_vec).collect();
        }
        options.clamps = self.clamps;
        options.threads = self.threads;
        options.engine = named(&self.engine)?;
        options.hardware.core = self.core.as_deref().map(named).transpose()?;
        let mut links = self.links.iter().map(|link| link.get().share());
        options.hardware.link = links.next().transpose()?;
        options.hardware.more_links = links.collect::<PyResult<_>>()?;
        Ok(options)
    }
}

/// What the command line calls each value.
pub fn names<T: ValueEnum>() -> Vec<String> {
    T::value_variants().iter().filter_map(T::to_possible_value).map(|value| value.get_name().into()).collect()
}

fn named<T: ValueEnum>(name: &str) -> PyResult<T> {
    T::from_str(name, true).map_err(PyValueError::new_err)
}
