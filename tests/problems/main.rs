//! Solving and sampling every kind of problem, through the command.

mod algebraic;
mod branching;
mod budgets;
mod constraints;
mod encodings;
mod exact;
mod files;
mod formulas;
mod graph_files;
mod hard_clauses;
mod models;
mod mps;
mod optima;
mod options;
mod own_problem;
mod pairwise;
mod permutations;
mod plain;
mod plans;
mod programmable;
mod reals;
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
