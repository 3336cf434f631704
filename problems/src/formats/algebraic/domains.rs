//! What an LP or MPS file says of a variable's values.

use crate::encodings::Domain;

/// Solvers write a missing bound as a number that is at least this large.
pub const INFINITE: f64 = 1e20;

#[derive(Clone, Copy, Default)]
pub struct Declaration {
    /// The lower and the upper bound, as far as the file gives them.
    pub bounds: [Option<f64>; 2],
    pub binary: bool,
    pub integer: bool,
}

impl Declaration {
    pub fn domain(self) -> Domain {
        let least = self.bounds[0].unwrap_or(0.0);
        let most = self.bounds[1].unwrap_or(f64::INFINITY);
        // Solvers write an objective's constant as a variable that is fixed at 1.
        let is_fixed = least == most && f64::from(least as i32) == least;
        match self {
            Self { binary: true, .. } => Domain::Integer([least.max(0.0), most.min(1.0)]),
            _ if self.integer || is_fixed => Domain::Integer([least, most]),
            _ => Domain::Real([least, most]),
        }
    }
}
