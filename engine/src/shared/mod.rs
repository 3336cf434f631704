//! Groups of runs with shared noise, bit-sliced: a probe counts the neighbours that pull a unit on, and makes one
//! comparison.

mod block;
mod coins;
mod groups;
mod probe;
mod program;
mod reaches;
mod replicas;

pub(crate) use groups::{Groups, Setup, groups};
pub(crate) use program::Program;
pub(crate) use replicas::SharedReplicas;
