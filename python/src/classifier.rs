//! A trained net, for the scikit-learn classifier.

use crate::error::raise;
use crate::interrupt::interruptible;
use clap::ValueEnum;
use lehr::internal::{Data, TrainOptions, Trainer, TrainerOptions, TrainingEnergy};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::path::PathBuf;

/// The attributes of `lehr.sklearn.Training`.
#[derive(FromPyObject)]
pub struct Training {
    energy: Option<String>,
    hidden: Option<usize>,
    margin: Option<u32>,
    weights: [i32; 2],
    weight_cost: Option<f64>,
    runs: u32,
    sweeps: Option<u32>,
    seed: u64,
    threads: usize,
}

#[pyclass(frozen, module = "lehr._native")]
pub struct Classifier(lehr::internal::Classifier);

/// The rows of an array of two dimensions.
fn rows(py: Python, array: &PyBuffer<f64>) -> PyResult<Vec<Vec<f64>>> {
    let width = match *array.shape() {
        [_, width] if width > 0 => width,
        _ => return Err(PyValueError::new_err("the array needs rows and columns")),
    };
    Ok(array.to_vec(py)?.chunks(width).map(<[_]>::to_vec).collect())
}

#[pymethods]
impl Classifier {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        lehr::internal::Classifier::from_json(json).map(Self).map_err(raise)
    }

    /// What pickle gives to the constructor.
    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    #[staticmethod]
    fn train(
        py: Python,
        array: PyBuffer<f64>,
        targets: Vec<usize>,
        classes: Vec<String>,
        names: Option<Vec<String>>,
        training: Training,
    ) -> PyResult<Self> {
        let Training { energy, hidden, margin, weights, weight_cost, runs, sweeps, seed, threads } = training;
        let mut net = TrainerOptions::default();
        let mut effort = TrainOptions::default();
        net.energy = energy
            .map(|name| TrainingEnergy::from_str(&name, true))
            .transpose()
            .map_err(PyValueError::new_err)?;
        net.hidden = hidden;
        net.margin = margin;
        net.weights = Some(weights);
        net.weight_cost = weight_cost;
        effort.runs = runs;
        effort.sweeps = sweeps;
        effort.seed = Some(seed);
        effort.threads = Some(threads);
        let rows = rows(py, &array)?;
        let trained = interruptible(py, |progress| {
            Trainer::new(Data::of_numbers(&rows, &targets, classes, names)?, net, progress)?
                .train(&effort, progress)
        });
        trained?.map(|trained| Self(trained.classifier)).map_err(raise)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// The sum of each class, for each row.
    fn sums(&self, py: Python, array: PyBuffer<f64>) -> PyResult<Vec<Vec<i32>>> {
        let rows = rows(py, &array)?;
        py.detach(|| Ok(self.0.predict_numbers(&rows)?.sums())).map_err(raise)
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).map_err(raise)
    }

    fn export(&self, py: Python, dir: PathBuf, array: PyBuffer<f64>) -> PyResult<()> {
        let rows = rows(py, &array)?;
        py.detach(|| self.0.predict_numbers(&rows)?.export(dir, &())).map_err(raise)
    }
}
