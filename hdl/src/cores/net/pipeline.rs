//! The top level.

use super::arg_max::ArgMax;
use super::layer::{Activation, Layer};
use super::weighted_sum::WeightedSum;
use crate::parts::{Delay, Optional};
use lehr_learning::net::Net;
use lehr_learning::patterns::INPUT_BITS;
use lehr_netlist::prelude::*;

/// A trained net, as a pipeline that takes one row of inputs in every cycle. Each class has an adder tree. The
/// answer is the class with the largest sum, and of equals the first.
#[circuit(name = "net", wired)]
pub struct PipelinedNet {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High in each cycle in which the inputs hold a row.
    pub in_valid: Signal<In, Bit>,
    /// 01 for +1, 10 for -1, and 00 for a missing value.
    pub input: Vec<Wire<In>>,
    /// High in each cycle in which `class_index` holds an answer.
    pub out_valid: Signal<Out, Bit>,
    /// The number of the row's class, from 0.
    pub class_index: Wire<Out>,
    hidden_sum: Vec<WeightedSum>,
    activation: Vec<Activation>,
    class_sum: Vec<WeightedSum>,
    arg_max: ArgMax,
    valid: Delay,
    ignored: Optional<Ignored>,
    _net: Net,
    _latency: usize,
}

impl PipelinedNet {
    pub fn new(net: &Net) -> Self {
        let live = live_units(net);
        let classes = net.class_weights.len();
        let hidden =
            Layer::new(live.iter().map(|&unit| (&net.hidden_weights[unit], &net.hidden_thresholds[unit])));
        let last = Layer::new(net.class_weights.iter().zip(&net.class_thresholds));
        let hidden_latency = if live.is_empty() { 0 } else { hidden.latency + Activation::LATENCY };
        let latency = hidden_latency + last.latency + ArgMax::latency(classes);
        let hidden_sum = |&unit: &usize| {
            let weights = &net.hidden_weights[unit];
            let threshold = net.hidden_thresholds[unit];
            hidden.sum(format!("hidden_{unit}_sum"), "Inputs", weights, threshold)
        };
        let summed = if net.hidden_weights.is_empty() { "Inputs" } else { "Hidden units" };
        let class_sum = |class: usize| {
            last.sum(
                format!("class_{class}_sum"),
                summed,
                &net.class_weights[class],
                net.class_thresholds[class],
            )
        };
        let arg_max = ArgMax::new(classes, last.width);
        let ignored = ignored_inputs(net).len();
        Self::from(PipelinedNetFields {
            input: Wire::several(first_layer(net)[0].len(), INPUT_BITS),
            class_index: Wire::new(arg_max.index.width()),
            hidden_sum: live.iter().map(hidden_sum).collect(),
            activation: live.iter().map(|_| Activation::new(&hidden)).collect(),
            class_sum: (0..classes).map(class_sum).collect(),
            arg_max,
            valid: Delay::clearable(1, latency),
            ignored: Optional::when(ignored > 0, || Ignored::new(ignored)),
            _net: net.clone(),
            _latency: latency,
        })
    }

    /// The cycles from a row to its answer.
    pub fn latency(&self) -> usize {
        self._latency
    }
}

/// The hidden units that some class sums. The others get no circuit.
fn live_units(net: &Net) -> Vec<usize> {
    (0..net.hidden_weights.len())
        .filter(|&unit| net.class_weights.iter().any(|weights| weights[unit] != 0))
        .collect()
}

fn first_layer(net: &Net) -> &[Vec<i32>] {
    if net.hidden_weights.is_empty() { &net.class_weights } else { &net.hidden_weights }
}

/// The inputs that no circuit reads.
fn ignored_inputs(net: &Net) -> Vec<usize> {
    let layer = first_layer(net);
    let units = if net.hidden_weights.is_empty() { (0..layer.len()).collect() } else { live_units(net) };
    (0..layer[0].len()).filter(|&input| units.iter().all(|&unit| layer[unit][input] == 0)).collect()
}

impl Wired for PipelinedNet {
    fn wire(&mut self, wiring: &mut Wiring) {
        let net = &self._net;
        let feed = |wiring: &mut Wiring, sum: &mut WeightedSum, weights: &[i32], sources: &[(usize, Tap)]| {
            let used = sources.iter().filter(|&&(source, _)| weights[source] != 0);
            wiring.drive(&mut sum.clock, &self.clock);
            wiring.drive_each(&mut sum.input, used.map(|(_, tap)| tap.clone()));
        };
        let inputs: Vec<_> = self.input.iter().map(Tap::from).enumerate().collect();
        let mut states = Vec::new();
        for ((sum, activation), unit) in
            self.hidden_sum.iter_mut().zip(&mut self.activation).zip(live_units(net))
        {
            feed(wiring, sum, &net.hidden_weights[unit], &inputs);
            connect!(wiring, activation => { clock: &self.clock, sum: &sum.sum });
            states.push((unit, Tap::from(&activation.state)));
        }
        for (sum, weights) in self.class_sum.iter_mut().zip(&net.class_weights) {
            feed(wiring, sum, weights, if net.hidden_weights.is_empty() { &inputs } else { &states });
        }
        wiring.drive(&mut self.arg_max.clock, &self.clock);
        wiring.drive_each(&mut self.arg_max.sum, self.class_sum.iter().map(|class| &class.sum));
        wiring.drive(&mut self.class_index, &self.arg_max.index);
        connect!(wiring, self.valid => { clock: &self.clock, source: &self.in_valid });
        wiring.drive_each(&mut self.valid.clear, [&self.reset]);
        wiring.drive(&mut self.out_valid, &self.valid.delayed);
        let ignored = ignored_inputs(net).into_iter().map(|input| &self.input[input]);
        wiring.drive_each(self.ignored.0.iter_mut().flat_map(|ignored| &mut ignored.value), ignored);
    }
}

/// The inputs whose weights are all zero. Lint accepts a signal that nothing reads if it is called unused.
#[circuit(inline, new(inputs))]
struct Ignored {
    value: [Wire<In, INPUT_BITS>; inputs],
    unused: [Wire<Local, INPUT_BITS>; inputs],
}

impl Logic for Ignored {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.value.len() {
            self.unused[i].next = self.value[i].val();
        }
    }
}
