//! The one way to read a file, and the one way to write one.
//!
//! This crate is internal to `lehr`, which is the stable interface.

mod compression;
mod identity;
mod input;
mod lock;
mod output;
mod paths;

pub use compression::{pack, unpacked_name};
pub use identity::{protect, release, same_file};
pub use input::{decode, read, read_text};
pub use lock::FolderLock;
pub use output::{OutputFile, Staged, refuse_input, write};
pub use paths::is_standard_stream;
