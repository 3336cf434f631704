//! A trained net as a circuit.

use super::{INPUT_BITS, sign_bit, signed};
use lehr_learning::net::Net;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "A trained net, without a clock. Each input has two bits: 01 for +1, 10 for -1, and 00 for
no evidence. `positive` is high where the output unit gives +1. Weights and thresholds are
constants in two's complement, which synthesis folds into the logic.";

const UNIT_SUMMARY: &str = "Gives +1 if the weighted sum of its inputs is above its threshold, and else -1.";

#[derive(LogicBlock)]
pub struct Classifier {
    header: Header,
    pub input: Vec<Wire<In>>,
    pub positive: Signal<Out, Bit>,
    hidden_unit: Vec<ThresholdUnit>,
    output_unit: ThresholdUnit,
    _net: Net,
    _wiring: Wiring,
}

impl Classifier {
    pub fn new(net: &Net) -> Self {
        let reach = |weights: &[i32], threshold: &i32| {
            weights.iter().chain([threshold]).map(|value| u64::from(value.unsigned_abs())).sum::<u64>()
        };
        let rows = net.hidden_weights.iter().zip(&net.hidden_thresholds);
        let hidden_reach =
            rows.clone().map(|(weights, threshold)| reach(weights, threshold)).max().unwrap_or(0);
        let output_reach = reach(&net.output_weights, &net.output_threshold);
        let mut classifier = Self {
            header: Header::new("net", SUMMARY),
            input: Wire::several(net.hidden_weights[0].len(), INPUT_BITS),
            positive: Signal::default(),
            hidden_unit: rows
                .map(|(weights, _)| ThresholdUnit::new("hidden_unit", weights.len(), hidden_reach))
                .collect(),
            output_unit: ThresholdUnit::new("output_unit", net.output_weights.len(), output_reach),
            _net: net.clone(),
            _wiring: Wiring::default(),
        };
        classifier._wiring = classifier.record();
        classifier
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
wired_logic!(Classifier);

#[derive(LogicBlock)]
pub struct ThresholdUnit {
    header: Header,
    pub input: Vec<Wire<In>>,
    pub weight: Vec<Wire<In>>,
    pub threshold: Wire<In>,
    pub on: Signal<Out, Bit>,
    sign: Constant,
    term: Vec<Wire<Local>>,
    shortfall: Wire<Local>,
}

impl ThresholdUnit {
    /// `reach` bounds the magnitudes of the weights and the threshold, all together.
    pub fn new(name: &str, inputs: usize, reach: u64) -> Self {
        let width = 1 + bits_for(reach);
        Self {
            header: Header::new(name, UNIT_SUMMARY),
            input: Wire::several(inputs, INPUT_BITS),
            weight: Wire::several(inputs, width),
            threshold: Wire::new(width),
            on: Signal::default(),
            sign: sign_bit(width),
            term: Wire::several(inputs, width),
            shortfall: Wire::new(width),
        }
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
            } else {
                self.term[i].next = self.weight[i].val() * self.input[i].val().get_bit(0);
            }
            self.shortfall.next = self.shortfall.val() - self.term[i].val();
        }
        self.on.next = (self.shortfall.val() & self.sign.val()).any();
    }
}
