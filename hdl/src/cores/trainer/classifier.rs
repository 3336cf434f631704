//! A trained net as a circuit.

use super::{INPUT_BITS, sign_bit, signed};
use lehr_learning::net::Net;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// A trained net, as combinational logic. Weights and thresholds are constants in two's complement,
/// which synthesis folds into the logic.
#[circuit(name = "net", wired)]
pub struct Classifier {
    /// 01 for +1, 10 for -1, and 00 for a missing value.
    pub input: Vec<Wire<In>>,
    /// High if the output unit gives +1.
    pub positive: Signal<Out, Bit>,
    hidden_unit: Vec<ThresholdUnit>,
    output_unit: ThresholdUnit,
    _net: Net,
}

impl Classifier {
    pub fn new(net: &Net) -> Self {
        let bound = |weights: &[i32], threshold: &i32| {
            weights.iter().chain([threshold]).map(|value| u64::from(value.unsigned_abs())).sum::<u64>()
        };
        let rows = net.hidden_weights.iter().zip(&net.hidden_thresholds);
        let hidden_bound =
            rows.clone().map(|(weights, threshold)| bound(weights, threshold)).max().unwrap_or(0);
        let output_bound = bound(&net.output_weights, &net.output_threshold);
        Self::from(ClassifierFields {
            input: Wire::several(net.hidden_weights[0].len(), INPUT_BITS),
            hidden_unit: rows
                .map(|(weights, _)| ThresholdUnit::new("hidden_unit", weights.len(), hidden_bound))
                .collect(),
            output_unit: ThresholdUnit::new("output_unit", net.output_weights.len(), output_bound),
            _net: net.clone(),
        })
    }
}

impl Wired for Classifier {
    fn wire(&mut self, wiring: &mut Wiring) {
        let net = &self._net;
        for ((unit, weights), &threshold) in
            self.hidden_unit.iter_mut().zip(&net.hidden_weights).zip(&net.hidden_thresholds)
        {
            wiring.drive_each(&mut unit.input, &self.input);
            unit.load(wiring, weights, threshold);
        }
        for (input, unit) in self.output_unit.input.iter_mut().zip(&self.hidden_unit) {
            wiring.pack(input, [Tap::from(&unit.on), Tap::from(&unit.on).inverted()]);
        }
        self.output_unit.load(wiring, &net.output_weights, net.output_threshold);
        wiring.drive(&mut self.positive, &self.output_unit.on);
    }
}

/// Gives +1 if the weighted sum of its inputs is above its threshold, and -1 otherwise.
#[circuit]
pub struct ThresholdUnit {
    /// 01 for +1, 10 for -1, and 00 for 0.
    pub input: [Wire<In, INPUT_BITS>; inputs],
    /// The signed weight of the input with this number.
    pub weight: [Wire<In, width>; inputs],
    /// The signed threshold.
    pub threshold: Wire<In, width>,
    /// High for +1.
    pub on: Signal<Out, Bit>,
    sign: Constant,
    term: [Wire<Local, width>; inputs],
    /// The threshold minus the weighted sum.
    shortfall: Wire<Local, width>,
}

impl ThresholdUnit {
    /// `bound` is at least the sum of the absolute values of the weights and the threshold.
    pub fn new(name: &'static str, inputs: usize, bound: u64) -> Self {
        let width = 1 + bits_for(bound);
        Self::from(ThresholdUnitFields { width, inputs, sign: sign_bit(width) }).named(name)
    }

    fn load(&mut self, wiring: &mut Wiring, weights: &[i32], threshold: i32) {
        let width = self.threshold.width();
        wiring.drive_each(&mut self.weight, weights.iter().map(|&weight| signed(weight, width)));
        wiring.drive(&mut self.threshold, signed(threshold, width));
    }
}

impl Logic for ThresholdUnit {
    #[hdl_gen]
    fn update(&mut self) {
        self.shortfall.next = self.threshold.val();
        for i in 0..self.input.len() {
            if self.input[i].val().get_bit(1) {
                self.term[i].next = !self.weight[i].val() + 1;
            } else if self.input[i].val().get_bit(0) {
                self.term[i].next = self.weight[i].val();
            } else {
                self.term[i].next = 0.into();
            }
            self.shortfall.next = self.shortfall.val() - self.term[i].val();
        }
        self.on.next = (self.shortfall.val() & self.sign.val()).any();
    }
}
