//! What an LP file says of a variable's values.

use crate::encodings::Values;
use crate::text::{Fault, excerpt};

#[derive(Clone, Copy)]
pub struct Domain {
    /// The lower and the upper bound, as far as the file gives them.
    pub bounds: [Option<f64>; 2],
    pub binary: bool,
    pub integer: bool,
    /// The last line that bounds or declares it, or else the first that names it.
    pub line: usize,
}

impl Domain {
    pub fn new(line: usize) -> Self {
        Self { bounds: [None; 2], binary: false, integer: false, line }
    }

    pub fn values(self, name: &str) -> Result<Values, Fault> {
        let [mut least, mut most] = [self.bounds[0].unwrap_or(0.0), self.bounds[1].unwrap_or(f64::INFINITY)];
        if self.binary {
            least = least.max(0.0);
            most = most.min(1.0);
        }
        // Solvers write an objective's constant as a variable that is fixed at 1.
        let fixed = least == most && least.fract() == 0.0;
        let least = least.ceil();
        let most = most.floor();
        let cause = if !(self.binary || self.integer || fixed) {
            "is continuous; lehr takes only variables that are listed under Binary or General".into()
        } else if least > most {
            "has no whole number between its bounds".into()
        } else if least < i32::MIN.into() || most > i32::MAX.into() {
            format!("needs a lower and an upper bound, within {} of 0", i32::MAX)
        } else {
            return Ok(Values::Range(least as i32, most as i32));
        };
        Err(Fault { line: Some(self.line), cause: format!("variable `{}` {cause}", excerpt(name)) })
    }
}
