//! A unit or its negation, of which terms and rows are made.

/// A unit as 0 or 1, or 1 minus that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Bit {
    pub unit: u32,
    pub negated: bool,
}

impl Bit {
    /// The bit is `(1 + sign * s) / 2`.
    pub(crate) fn sign(self) -> f64 {
        if self.negated { -1.0 } else { 1.0 }
    }
}

impl From<u32> for Bit {
    fn from(unit: u32) -> Self {
        Self { unit, negated: false }
    }
}

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}
