//! The [`Replicas`] trait, the engines that need no circuit, and the methods that run on any engine.
//!
//! This crate is internal to `lehr`, which is the stable interface.

pub mod anneal;
mod branching;
mod error;
mod golden;
mod members;
pub mod methods;
mod permutations;
mod random;
mod replicas;
mod rows;
pub mod sample;
mod shared;
mod simd;
pub mod slices;
pub mod software;
mod states;
pub mod threads;
pub mod verify;
mod walks;

pub use error::{EngineError, Result};
pub use golden::GoldenReplicas;
pub use random::Random;
pub use replicas::{Replicas, Watcher, scores_one_by_one};
pub use states::States;
