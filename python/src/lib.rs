//! `lehr._native`: what the Python package needs of the library, in plain numbers.

mod annealer;
mod chains;
mod classifier;
mod constrained;
mod error;
mod interrupt;
mod reads;

use error::HardwareError;
use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("ENGINES", reads::names::<lehr::Engine>())?;
    module.add("CORES", reads::names::<lehr::CoreKind>())?;
    module.add("NOISES", lehr::Noise::ALL.iter().map(|noise| noise.name()).collect::<Vec<_>>())?;
    module.add("HardwareError", module.py().get_type::<HardwareError>())?;
    module.add_class::<annealer::Annealer>()?;
    module.add_class::<chains::Chains>()?;
    module.add_class::<classifier::Classifier>()?;
    module.add_class::<reads::BoardLink>()
}
