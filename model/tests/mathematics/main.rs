//! The model against mathematics: nothing here takes an expected value from the code that it tests.

mod chi_square;
mod colouring;
mod lfsr;
mod nets;
mod sampling;
mod schedule;
mod settling;
mod shared;
mod sigmoid;
mod terms;
