//! Files that write a model out as sums and comparisons: OPB and LP.

mod draft;
pub(super) mod lp;
pub(super) mod opb;
mod tokens;
