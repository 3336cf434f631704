//! The files in `answers/`: each line `$ ARGUMENTS` is followed by a line of JSON with what 0.1.0 answered.

use crate::support::Desk;
use serde_json::Value;
use std::fs;

/// Names the binary of a release, which then runs in place of this one and fills in the missing answers.
/// An answer that is there is never replaced.
pub const RECORD: &str = "LEHR_RECORD";

/// Checks what `observe` makes of each command in a file, and reports all that differ.
pub fn check(name: &str, observe: impl Fn(&Desk, &str) -> Value) {
    let (desk, path) = (crate::desk(), crate::fixture(&format!("answers/{name}.txt")));
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains("\n$ "), "{name}.txt has no commands");
    let recording = std::env::var_os(RECORD).is_some();
    let (mut lines, mut completed, mut faults) = (text.lines().peekable(), String::new(), Vec::new());
    while let Some(line) = lines.next() {
        completed += &format!("{line}\n");
        let Some(arguments) = line.strip_prefix("$ ") else { continue };
        let actual = observe(&desk, arguments);
        match lines.peek().filter(|next| next.starts_with('{')) {
            Some(answer) => {
                let changes = changes(&serde_json::from_str(answer).unwrap(), &actual);
                faults.extend(changes.iter().map(|change| format!("lehr {arguments}: {change}")));
            }
            None if recording => completed += &format!("{actual}\n"),
            None => faults.push(format!("lehr {arguments}: no answer is recorded; set {RECORD}")),
        }
    }
    if recording {
        fs::write(path, completed).unwrap();
    }
    assert!(faults.is_empty(), "these differ from answers/{name}.txt:\n{}", faults.join("\n"));
}

/// Where `new` has lost or changed something of `old`. It may have more keys.
pub fn changes(old: &Value, new: &Value) -> Vec<String> {
    let within = |place: String, old, new: Option<&Value>| match new {
        Some(new) => changes(old, new).iter().map(|change| format!("/{place}{change}")).collect(),
        None => vec![format!("/{place} is gone")],
    };
    // Temperatures come from the platform's logarithm, whose last digit may differ.
    let close = |old: f64, new: f64| (old - new).abs() <= 1e-12 * old.abs();
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().flat_map(|(key, old)| within(key.clone(), old, new.get(key))).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().enumerate().flat_map(|(at, old)| within(at.to_string(), old, new.get(at))).collect()
        }
        _ if old == new => Vec::new(),
        _ if old.is_f64() && new.is_f64() && close(old.as_f64().unwrap(), new.as_f64().unwrap()) => {
            Vec::new()
        }
        _ => vec![format!(" was {old} and is {new}")],
    }
}

#[test]
fn a_new_key_is_the_only_change_that_passes() {
    use serde_json::json;
    let old = json!({ "runs": [{ "cut": 1.5 }], "seed": u64::MAX, "fault": null });
    let changed = |key: &str, value| {
        let mut new = old.clone();
        new[key] = value;
        changes(&old, &new)
    };
    assert!(changed("runs", json!([{ "cut": 1.5, "more": 1 }])).is_empty());
    assert_eq!(changed("runs", json!([{ "cut": 1.500001 }])), ["/runs/0/cut was 1.5 and is 1.500001"]);
    assert_eq!(changed("runs", json!([{ "value": 1.5 }])), ["/runs/0/cut is gone"]);
    assert_eq!(changed("runs", json!([{ "cut": 1.5 }, { "cut": 1.5 }])).len(), 1);
    assert_eq!(changed("seed", json!(u64::MAX - 1)).len(), 1);
    assert_eq!(changes(&json!({ "fault": null }), &json!({})), ["/fault is gone"]);
}
