//! `lehr._native`: what the Python package needs of the library, in plain numbers.

mod annealer;
mod chains;
mod classifier;
mod constrained;
mod interrupt;
mod reads;

use lehr::{Error, ErrorKind};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    lehr,
    HardwareError,
    PyRuntimeError,
    "A board, its link or a simulator failed, or the model does not fit the circuit."
);

fn raise(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input => PyValueError::new_err(error.to_string()),
        _ => HardwareError::new_err(error.to_string()),
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("ENGINES", reads::names::<lehr::Engine>())?;
    module.add("CORES", reads::names::<lehr::CoreKind>())?;
    module.add("HardwareError", module.py().get_type::<HardwareError>())?;
    module.add_class::<annealer::Annealer>()?;
    module.add_class::<chains::Chains>()?;
    module.add_class::<classifier::Classifier>()?;
    module.add_class::<reads::BoardLink>()
}
