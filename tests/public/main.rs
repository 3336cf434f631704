//! Checks on public benchmark files, in the folder that `LEHR_DATA` names.

mod array;
mod constraints;
mod formulas;
mod gset;
mod learn;
mod link_time;
mod problems;
#[path = "../support/mod.rs"]
mod support;

use support::Desk;

/// A desk with a copy of one public file, under its own name.
fn desk_with(path: &str) -> Desk {
    let folder = std::env::var_os("LEHR_DATA").expect("LEHR_DATA names the folder of public files");
    let path = std::path::Path::new(&folder).join(path);
    let bytes = std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    Desk::with(path.file_name().unwrap().to_str().unwrap(), bytes)
}
