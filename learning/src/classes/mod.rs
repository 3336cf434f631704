//! Nets with one sum for each class, which answer with the class of the largest sum.
//!
//! A [`ClassPlan`] says what to train. The golden trainer defines the bits of its runs, and
//! [`FastClassTrainer`] gives the same ones.

pub mod defaults;
mod fast;
mod plan;

pub use fast::FastClassTrainer;
pub use plan::{ClassPlan, LARGEST_MARGIN, Loss};
