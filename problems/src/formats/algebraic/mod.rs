//! Files that write a model out as sums and comparisons: OPB, LP and MPS.

mod domains;
mod draft;
pub(super) mod lp;
pub(super) mod mps;
pub(super) mod opb;
mod tokens;

/// A signature is looked for in so many lines, since all of a large graph may look like a title.
const HEAD_LINES: usize = 1000;
