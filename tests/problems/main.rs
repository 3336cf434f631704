//! Solving and sampling every kind of problem, through the command.

mod algebraic;
mod budgets;
mod constraints;
mod encodings;
mod exact;
mod files;
mod formulas;
mod models;
mod optima;
mod options;
mod own_problem;
mod plain;
mod plans;
mod programmable;
mod rows;
mod sampling;
mod search;
mod statistics;
mod stopping;
#[path = "../support/mod.rs"]
mod support;
mod tempering;
mod tours;
mod valid_samples;
mod validity;
