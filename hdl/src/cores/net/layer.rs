//! The sums of one layer, and what turns a hidden unit's sum into its state.

use super::weighted_sum::{Pair, WeightedSum};
use lehr_learning::patterns::INPUT_BITS;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// What the sums of a layer share, so that they can be compared.
pub struct Layer {
    /// Added to every sum, which keeps it from being negative.
    pub offset: u64,
    pub width: usize,
    pub latency: usize,
}

impl Layer {
    /// A layer of units that have these weights and thresholds.
    pub fn new<'a>(units: impl Iterator<Item = (&'a Vec<i32>, &'a i32)>) -> Self {
        let mut offset = 1;
        let mut pairs = 0;
        for (weights, threshold) in units {
            offset = offset.max(pair_offsets(weights) + u64::from(threshold.unsigned_abs()));
            pairs = pairs.max(Pair::all(weights).len());
        }
        Self { offset, width: bits_for(2 * offset), latency: WeightedSum::least_latency(pairs) }
    }

    /// Gives the weighted sum, minus the threshold, plus the layer's offset. `inputs` names what is summed.
    pub fn sum(&self, name: String, inputs: &str, weights: &[i32], threshold: i32) -> WeightedSum {
        let constant = (self.offset - pair_offsets(weights)).wrapping_add_signed(-i64::from(threshold));
        let used = weights.iter().enumerate().filter(|&(_, &weight)| weight != 0);
        let listed: Vec<_> = used.map(|(input, weight)| format!("{input} ({weight:+})")).collect();
        let listed = if listed.is_empty() { "none".into() } else { listed.join(", ") };
        WeightedSum::new(weights, constant, self.width, self.latency)
            .named(name)
            .commented(format!("Threshold {threshold}, offset {}. {inputs} (weight): {listed}.", self.offset))
    }
}

fn pair_offsets(weights: &[i32]) -> u64 {
    Pair::all(weights).iter().map(Pair::offset).sum()
}

/// Gives +1 if a hidden unit's weighted sum is above its threshold, and -1 otherwise.
#[circuit]
pub struct Activation {
    pub clock: Signal<In, Clock>,
    /// The weighted sum, minus the threshold, plus an offset.
    pub sum: Wire<In>,
    /// 01 for +1 and 10 for -1, one cycle later.
    pub state: Wire<Out, INPUT_BITS>,
    offset: Constant,
    on: Flag,
}

impl Activation {
    pub const LATENCY: usize = 1;

    pub fn new(layer: &Layer) -> Self {
        Self::from(ActivationFields {
            sum: Wire::new(layer.width),
            offset: Constant::new(layer.offset, layer.width),
        })
    }
}

impl Logic for Activation {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, on);
        self.on.d.next = self.sum.val() > self.offset.val();
        if self.on.q.val() {
            self.state.next = 1.into();
        } else {
            self.state.next = 2.into();
        }
    }
}
