//! Solving and sampling every kind of problem, through the command.

mod algebraic;
mod constraints;
mod encodings;
mod files;
mod models;
mod optima;
mod options;
mod rows;
mod sampling;
mod stopping;
#[path = "../support/mod.rs"]
mod support;
mod tours;
