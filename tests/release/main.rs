//! What must not change by accident: the bits of a seed, and the files that earlier releases stored.

mod bits;
mod stored;
#[allow(dead_code, reason = "other targets use the rest")]
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;
use support::Desk;

/// A desk with the problems of `inputs/`, and the files of these other folders beside it.
fn desk_with(folders: &[&str]) -> Desk {
    let desk = Desk::new();
    for folder in ["inputs"].iter().chain(folders) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release").join(folder);
        for file in fs::read_dir(path).unwrap().map(Result::unwrap) {
            desk.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
    }
    desk
}
