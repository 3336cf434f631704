//! A trained net of class sums, as a pipeline that takes one row of inputs in every cycle.
//!
//! ```text
//! inputs -> (WeightedSum -> Activation, for each hidden unit) -> WeightedSum, for each class -> ArgMax
//! ```

mod arg_max;
mod layer;
mod pair_adder;
mod pipeline;
mod weighted_sum;

pub use pipeline::PipelinedNet;
