//! What makes a folder of Verilog ready to drop into another design: a test bench, a FuseSoC core file, a C
//! header with a driver and an example, wrappers for LiteX and Amaranth, and a data sheet.
//!
//! All are made from the netlist's ports, the register table and the script. The only text of the user's in them is
//! a [`Name`].

mod bus;
mod c_driver;
mod c_example;
mod c_header;
mod c_solver;
mod data_sheet;
mod frameworks;
pub(super) mod fusesoc;
mod name;
mod package;
pub(super) mod stream;
pub(super) mod test_bench;

pub use bus::BusKind;
pub(crate) use c_driver::CDriver;
pub(crate) use name::Name;
pub(super) use package::{NOTICE, Package, fraction_bits};
pub(crate) use stream::Exchange;

/// Each relative path with its text. `sources` are the paths of the Verilog, whose top module is `top`.
pub(super) fn files(
    package: &Package,
    driver: Option<&CDriver>,
    top: &str,
    sources: &[String],
) -> Vec<(String, String)> {
    let bench = test_bench::file(package);
    let program = [c_header::file(package), c_example::program(package), c_example::platform(package)];
    let [header, example, platform] = program.each_ref().map(|(path, _)| path.as_str());
    let example = fusesoc::Example { top: &package.module.name, header, example, platform };
    let core_file = fusesoc::file(package.name, top, sources, &bench.0, Some(example));
    let files = [bench, core_file, data_sheet::file(package)].into_iter().chain(program);
    let driver = driver.into_iter().flat_map(|driver| c_driver::files(package, driver));
    files.chain(driver).chain(frameworks::files(package, sources)).collect()
}
