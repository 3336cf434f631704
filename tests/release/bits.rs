//! Under plan version 1, a seed gives the bits that it gave in 0.1.0.

use crate::answers::check;
use crate::interfaces::macros;
use crate::json;
use crate::support::Desk;
use serde_json::{Value, json};

fn pick(result: &Value, keys: &str) -> Value {
    keys.split(' ')
        .filter_map(|key| Some((key, result.get(key).filter(|it| !it.is_null())?.clone())))
        .collect()
}

/// The best objective, the schedule and the cycles, with a checksum of every run's final state.
fn final_states(desk: &Desk, arguments: &str) -> Value {
    if arguments.starts_with("verify") {
        return pick(&json(desk, arguments), "match sweeps_compared objective cycles");
    }
    let result = json(desk, &format!("{arguments} --all"));
    let state = |run: &Value| json!([run["run"], run["valid"], run["assignment"].as_array().unwrap()]);
    let states: Vec<_> = result["runs"].as_array().unwrap().iter().map(state).collect();
    let checksum = crc32fast::hash(json!([result["assignment"], states]).to_string().as_bytes());
    let mut answer = pick(&result, "objective temp sweeps cycles quantisation_error");
    answer["states"] = format!("{checksum:08x}").into();
    answer
}

#[test]
fn final_states_in_software() {
    check("software", final_states);
}

#[test]
fn final_states_and_cycles_of_each_core() {
    check("cores", final_states);
}

#[test]
fn samples() {
    check("samples", |desk, arguments| pick(&json(desk, arguments), "samples mean"));
}

#[test]
fn trained_nets() {
    let keys =
        "net energy runs inputs classes temp train_accuracy test_accuracy cv_accuracy converged cycles";
    check("nets", |desk, arguments| pick(&json(desk, arguments), keys));
}

#[test]
fn plan_fingerprints() {
    check("plans", |desk, arguments| {
        let written = json(desk, arguments);
        let mut answer = pick(&written, "plan_version units cycles_per_sweep");
        answer["fingerprint"] = macros(desk, &written)["LEHR_PLAN_FINGERPRINT"].as_str().unwrap().into();
        answer
    });
}
