//! Branching: decide one variable after another, propagate the rows, and learn a clause from each conflict.
//!
//! It finds valid states where single moves cannot, as in circuits and partitions. A valid state is then improved by
//! solving parts of it again. A sweep is a fixed amount of work, and temperatures mean nothing to it. It uses whole
//! numbers and the operations on floats that IEEE 754 defines exactly, so a seed gives the same run on every machine.

mod activity;
mod cuts;
mod learning;
mod literal;
mod neighbourhoods;
mod parts;
mod program;
mod propagator;
mod relaxation;
mod repair;
mod run;
mod simplex;
mod solver;
mod tables;

pub(crate) use run::Run;
pub(crate) use tables::Tables;
