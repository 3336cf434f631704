//! What a trainer core is built for. Everything else loads through its registers.

use crate::layout::{Layout, MOST_HIDDEN};
use crate::plan::{PENALTY_BITS, TrainingPlan, WRONG_COST};
use lehr_model::bits_for;
use serde::{Deserialize, Serialize};

/// The number of patterns whose inputs share one word of a memory.
pub const GROUP: usize = 16;
const MOST_PATTERNS: usize = 4096;
const MOST_VALUES: usize = 1 << 16;
/// The most cached sums. That is far beyond any FPGA, fits a few gigabytes, and keeps an energy within 32 bits.
const MOST_SUMS: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub layout: Layout,
    pub patterns: usize,
    /// Whether it counts ties, which takes room and time.
    pub ties: bool,
}

impl Shape {
    pub fn of(plan: &TrainingPlan) -> Self {
        Self { layout: plan.layout, patterns: plan.patterns.count(), ties: plan.rules.tie_penalty > 0 }
    }

    pub fn check(&self) -> Result<(), String> {
        self.layout.check()?;
        for (count, things, most) in [
            (self.patterns, "patterns", MOST_PATTERNS),
            (self.layout.hidden, "hidden units", MOST_HIDDEN),
            (self.layout.values(), "weights and thresholds", MOST_VALUES),
            (self.patterns.saturating_mul(self.layout.hidden), "hidden sums", MOST_SUMS),
        ] {
            if !(1..=most).contains(&count) {
                return Err(format!("a trainer core holds 1 to {most} {things}, not {count}"));
            }
        }
        Ok(())
    }

    /// Whether a core of this shape can take a plan.
    pub fn holds(&self, plan: &TrainingPlan) -> bool {
        let needed = Self::of(plan);
        *self == Self { ties: self.ties || needed.ties, ..needed }
    }

    /// What the core's PLAN register reads as.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&serde_json::to_vec(self).expect("a shape is plain data"))
    }

    pub fn groups(&self) -> usize {
        self.patterns.div_ceil(GROUP)
    }

    /// The width of every weight, threshold and sum.
    pub fn value_bits(&self) -> usize {
        self.layout.sum_bits(self.layout.inputs.max(self.layout.hidden))
    }

    /// The width of a place in a row.
    pub fn place_bits(&self) -> usize {
        bits_for(self.layout.row() as u64 - 1)
    }

    /// The width of a place in the whole net.
    pub fn index_bits(&self) -> usize {
        bits_for(self.layout.values() as u64 - 1)
    }

    pub fn most_ties(&self) -> usize {
        usize::from(self.ties) * self.patterns * (self.layout.hidden + 1)
    }

    pub fn energy_bits(&self) -> usize {
        let penalties = ((self.most_ties() + self.layout.values()) as u64) << PENALTY_BITS;
        bits_for(WRONG_COST * self.patterns as u64 + penalties)
    }
}
