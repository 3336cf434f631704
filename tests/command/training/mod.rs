//! `lehr train`, `lehr predict` and the trainer core.

mod classes;
mod hardware;
mod tables;
mod tasks;

use crate::support::Desk;
use serde_json::Value;

/// A net's answer, from its JSON alone.
fn fires(net: &Value, inputs: &[i64]) -> bool {
    let above = |weights: &Value, inputs: &[i64], threshold: &Value| {
        let sum: i64 =
            inputs.iter().enumerate().map(|(at, input)| weights[at].as_i64().unwrap() * input).sum();
        sum > threshold.as_i64().unwrap()
    };
    let state = |unit| {
        if above(&net["hidden_weights"][unit], inputs, &net["hidden_thresholds"][unit]) { 1 } else { -1 }
    };
    let hidden: Vec<_> = (0..net["hidden_weights"].as_array().unwrap().len()).map(state).collect();
    above(&net["output_weights"], &hidden, &net["output_threshold"])
}

/// A desk with the example table, as `table.csv`.
fn with_table() -> Desk {
    Desk::with("table.csv", include_str!("../../../examples/prototypes.csv"))
}

/// What a seed decides.
fn bits(result: &Value) -> [&Value; 3] {
    ["runs", "net", "energy"].map(|key| &result[key])
}
