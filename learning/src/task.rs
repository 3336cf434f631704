//! The tasks of Engel's paper.

use crate::patterns::Patterns;
use lehr_problems::text::excerpt;
use std::fmt;
use std::str::FromStr;

const MOST_INPUTS: usize = 16;

/// A yes-or-no question about every string of N bits. Input `j` of pattern `p` is +1 where bit `j` of `p` is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// An odd number of bits is set.
    Parity(usize),
    /// The set bits form two or more runs. The string does not wrap.
    Clumps(usize),
}

impl Task {
    pub const XOR: Self = Self::Parity(2);

    pub fn inputs(self) -> usize {
        let (Self::Parity(inputs) | Self::Clumps(inputs)) = self;
        inputs
    }

    pub fn patterns(self) -> Patterns {
        let mut patterns = Patterns::new(self.inputs());
        for bits in 0..1u32 << self.inputs() {
            let inputs: Vec<_> =
                (0..self.inputs()).map(|j| if bits >> j & 1 == 1 { 1 } else { -1 }).collect();
            let target = match self {
                Self::Parity(_) => bits.count_ones() % 2 == 1,
                Self::Clumps(_) => (bits & !(bits << 1)).count_ones() >= 2,
            };
            patterns.push(&inputs, target.into());
        }
        patterns
    }
}

impl FromStr for Task {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let (task, fewest, size): (fn(usize) -> Self, _, _) = match text.split_once(':') {
            None if text == "xor" => return Ok(Self::XOR),
            Some(("parity", size)) => (Self::Parity, 2, size),
            Some(("clumps", size)) => (Self::Clumps, 3, size),
            _ => return Err(format!("a task is xor, parity:N or clumps:N, not `{}`", excerpt(&text))),
        };
        match size.trim().parse() {
            Ok(inputs) if (fewest..=MOST_INPUTS).contains(&inputs) => Ok(task(inputs)),
            _ => Err(format!("this task has {fewest} to {MOST_INPUTS} inputs, not `{}`", excerpt(size))),
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::XOR => write!(out, "xor"),
            Self::Parity(inputs) => write!(out, "parity:{inputs}"),
            Self::Clumps(inputs) => write!(out, "clumps:{inputs}"),
        }
    }
}
