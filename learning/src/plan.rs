//! What to train: the patterns, the size of the net, and the energy to lower.

use crate::layout::{Layout, Span};
use crate::patterns::Patterns;
pub use crate::schedule::ENERGY_SCALE;
use crate::streams::ALWAYS;
use serde::{Deserialize, Serialize};

/// The squared error of a wrong answer, which is off by 2.
pub const WRONG_COST: u64 = 4 * ENERGY_SCALE;
/// The width of a fixed-point penalty.
pub const PENALTY_BITS: usize = 12;
pub const LARGEST_PENALTY: u32 = (1 << PENALTY_BITS) - 1;
/// The most values that one move changes.
pub const LARGEST_MOVE: u32 = 8;

/// How moves are made and judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// The fixed-point energy of each unit and pattern whose sum equals the threshold.
    pub tie_penalty: u32,
    /// The fixed-point energy of each weight that is not zero.
    pub weight_cost: u32,
    /// The most values that a move changes.
    pub move_size: u32,
    /// Whether a run stops presenting once its energy is zero.
    pub stop_at_zero: bool,
}

impl Rules {
    pub const PAPER: Self = Self { tie_penalty: 0, weight_cost: 0, move_size: 1, stop_at_zero: true };
}

/// What the golden trainer needs to know of a plan.
pub trait Objective {
    fn rules(&self) -> Rules;

    /// What each value may be, by unit and in the order of a sweep. A move stays within one unit.
    fn spans(&self) -> Vec<Vec<Span>>;

    /// The fixed-point chance that a sweep makes a move from this place of a unit, if the value there is zero.
    fn chance_from_zero(&self, _unit: usize, _place: usize) -> u32 {
        ALWAYS
    }

    /// The fixed-point energy, from a pass of every pattern through the whole net.
    fn energy(&self, values: &[i32]) -> u64;
}

/// A net with one output unit. With a seed, a run number and a schedule, this decides every bit of a run.
#[derive(Clone, Debug)]
pub struct TrainingPlan {
    pub patterns: Patterns,
    pub layout: Layout,
    pub rules: Rules,
}

impl Objective for TrainingPlan {
    fn rules(&self) -> Rules {
        self.rules
    }

    fn spans(&self) -> Vec<Vec<Span>> {
        let layout = self.layout;
        let row =
            |unit| (0..layout.places(unit)).map(|place| layout.span(layout.role(unit, place))).collect();
        (0..=layout.hidden).map(row).collect()
    }

    fn energy(&self, values: &[i32]) -> u64 {
        let Layout { inputs, .. } = self.layout;
        let rows = values.chunks_exact(self.layout.row());
        let mut wrong = 0;
        let mut ties = 0;
        for (pattern, target) in self.patterns.iter() {
            let mut output = -values[values.len() - 1];
            for row in rows.clone() {
                let sum: i32 =
                    row.iter().zip(pattern).map(|(weight, &input)| weight * i32::from(input)).sum();
                ties += u64::from(sum == row[inputs]);
                output += row[inputs + 1] * if sum > row[inputs] { 1 } else { -1 };
            }
            ties += u64::from(output == 0);
            wrong += u64::from(usize::from(output > 0) != target);
        }
        let weights = rows.flat_map(|row| row[..inputs].iter().chain(&row[inputs + 1..]));
        let used = weights.filter(|&&weight| weight != 0).count() as u64;
        WRONG_COST * wrong
            + u64::from(self.rules.tie_penalty) * ties
            + u64::from(self.rules.weight_cost) * used
    }
}

/// A fixed-point energy as a real number.
pub fn real_energy(energy: u64) -> f64 {
    energy as f64 / ENERGY_SCALE as f64
}
