//! What to train, and its energy.

use crate::layout::{Layout, Span};
use crate::net::Net;
use crate::patterns::Patterns;
use crate::plan::{ENERGY_SCALE, Objective, Rules, WRONG_COST};
use crate::streams::ALWAYS;

pub const LARGEST_MARGIN: u32 = 4095;

/// What a pattern costs. Its *lead* is the sum of its own class minus the largest sum of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// A wrong answer's cost, unless the lead is above zero.
    Errors,
    /// The amount by which the lead falls short of this margin.
    Margin(u32),
}

impl Loss {
    /// The loss of a pattern whose own class leads by `lead`, in multiples of [`Self::scale`].
    #[inline]
    pub(super) fn of(self, lead: i32) -> i32 {
        match self {
            Self::Errors => i32::from(lead <= 0),
            Self::Margin(margin) => (margin as i32 - lead).max(0),
        }
    }

    /// The fixed-point energy of a loss of 1.
    pub(super) fn scale(self) -> u64 {
        if self == Self::Errors { WRONG_COST } else { ENERGY_SCALE }
    }

    pub fn margin(self) -> Option<u32> {
        if let Self::Margin(margin) = self { Some(margin) } else { None }
    }
}

/// With a seed, a run number and a schedule, this decides every bit of a run.
///
/// A sweep visits the hidden units and then the classes: first each one's weights, and then its threshold.
#[derive(Clone, Debug)]
pub struct ClassPlan {
    pub patterns: Patterns,
    pub classes: usize,
    /// The sizes of the net. With no hidden units, the classes sum the inputs themselves.
    pub layout: Layout,
    pub loss: Loss,
    /// Ties have no penalty of their own.
    pub rules: Rules,
}

impl ClassPlan {
    /// The weights of each hidden unit, and then of each class.
    pub(super) fn fan_ins(&self) -> impl Iterator<Item = usize> + use<> {
        let Layout { inputs, hidden, .. } = self.layout;
        std::iter::repeat_n(inputs, hidden).chain(std::iter::repeat_n(self.layout.summed(), self.classes))
    }

    /// The fixed-point chance that a sweep makes a move from an input's weight that is zero.
    ///
    /// While it is hot, a net that tried them all would use two weights in three, and would freeze with many that only
    /// cancel each other. So a unit tries about as many as it is likely to need: a class, enough to reach its margin.
    pub(super) fn input_chance(&self) -> u32 {
        let Layout { inputs, hidden, weights, .. } = self.layout;
        let needed = match self.loss {
            Loss::Margin(margin) if hidden == 0 => {
                u64::from(margin / weights.reach().max(1)).pow(2) * self.classes as u64 / 6
            }
            _ => 3 * self.patterns.count().isqrt() as u64,
        };
        (needed.max(4) * u64::from(ALWAYS) / inputs as u64).min(ALWAYS.into()) as u32
    }

    pub fn net(&self, values: &[i32]) -> Net {
        let Layout { inputs, hidden, .. } = self.layout;
        let layer = |values: &[i32], weights: usize| {
            values.chunks_exact(weights + 1).map(|row| (row[..weights].to_vec(), row[weights])).unzip()
        };
        let (first, second) = values.split_at(hidden * (inputs + 1));
        let (hidden_weights, hidden_thresholds) = layer(first, inputs);
        let (class_weights, class_thresholds) = layer(second, self.layout.summed());
        Net {
            hidden_weights,
            hidden_thresholds,
            output_weights: Vec::new(),
            output_threshold: 0,
            class_weights,
            class_thresholds,
        }
    }
}

impl Objective for ClassPlan {
    fn rules(&self) -> Rules {
        self.rules
    }

    fn spans(&self) -> Vec<Vec<Span>> {
        let Layout { weights, thresholds, .. } = self.layout;
        self.fan_ins().map(|count| [vec![weights; count], vec![thresholds]].concat()).collect()
    }

    fn chance_from_zero(&self, unit: usize, place: usize) -> u32 {
        let Layout { inputs, hidden, .. } = self.layout;
        if (unit < hidden || hidden == 0) && place < inputs { self.input_chance() } else { ALWAYS }
    }

    fn energy(&self, values: &[i32]) -> u64 {
        let net = self.net(values);
        let loss = |(inputs, class)| {
            let mut sums = net.sums(inputs);
            let own = sums.swap_remove(class);
            self.loss.of(own - sums.into_iter().max().expect("there are two classes or more")) as u64
        };
        self.loss.scale() * self.patterns.iter().map(loss).sum::<u64>()
            + u64::from(self.rules.weight_cost) * net.nonzero_weights() as u64
    }
}
