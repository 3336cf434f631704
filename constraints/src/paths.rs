//! The names of the files in a project's folder.

/// Everything that the flow writes is in this folder.
pub(crate) const BUILD_FOLDER: &str = "build";

/// The file that tells make which placement seed won, if several were tried. `make clean` keeps it.
pub(crate) const SEED_FILE: &str = "board/seed.mk";

/// The files of a project, relative to its folder.
#[derive(Clone, Debug)]
pub(crate) struct Paths {
    pub top: String,
    /// The module around the top, which only a board with held pins has.
    pub outer: Option<String>,
    pub script: String,
    pub vivado: String,
    pub netlist: String,
    pub pins: String,
    pub routed: String,
    pub report: String,
    /// The bitstream, until it is whole and takes the place of an earlier one.
    pub packed: String,
    pub bitstream: String,
}
