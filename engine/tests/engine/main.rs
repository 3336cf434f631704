//! The engines against the golden model.

#[allow(dead_code, reason = "the model's own tests use the rest")]
#[path = "../../../model/tests/mathematics/nets.rs"]
mod nets;
mod rounds;
mod shared;
mod software;
mod tempering;
mod terms;
mod threads;
