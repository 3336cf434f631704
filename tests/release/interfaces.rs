//! No flag, JSON key, port or register of 0.1.0 vanishes or changes its type. New ones may appear.

use crate::answers::check;
use crate::support::{Desk, Outcome};
use crate::{command, json, read};
use serde_json::{Map, Value, json};

/// Each value is replaced by the name of its type, and each list by the type of its first item.
pub fn types(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), types(value))).collect(),
        Value::Array(items) => items.first().map_or(json!({}), |item| json!({ "[]": types(item) })),
        Value::Number(number) => if number.is_f64() { "float" } else { "integer" }.into(),
        Value::String(_) => "string".into(),
        Value::Bool(_) => "boolean".into(),
        Value::Null => Value::Null,
    }
}

#[test]
fn json_keys() {
    check("keys", |desk, arguments| types(&json(desk, arguments)));
}

#[test]
#[ignore = "slow"]
fn json_keys_of_a_build_and_of_the_paper() {
    check("slow_keys", |desk, arguments| types(&json(desk, arguments)));
}

/// Which tools and ports are found depends on the machine.
#[test]
fn json_keys_of_doctor() {
    let found = Outcome::of(command(&Desk::new(), "doctor --json").env("PATH", "")).exits(0).json();
    let tool = &found["tools"][0];
    assert!(found["ports"].is_array());
    assert!(["name", "purpose", "install"].iter().all(|key| tool[key].is_string()), "{tool}");
    assert!(
        ["path", "version"].iter().all(|key| matches!(tool.get(key), Some(Value::Null | Value::String(_))))
    );
}

#[test]
fn flags() {
    check("flags", |desk, arguments| {
        let help = Outcome::of(&mut command(desk, arguments)).exits(0).out;
        help.split("\n      --").skip(1).flat_map(flag).collect()
    });
}

/// From an option's lines of help: what follows the flag, and the flag with each of its choices.
fn flag(help: &str) -> Vec<(String, &'static str)> {
    let words: Vec<_> = help.split_whitespace().collect();
    let takes = match words[1] {
        word if word.starts_with("[<") => "optional value",
        word if word.starts_with('<') => "value",
        _ => "switch",
    };
    let text = words.join(" ");
    let choices = text.split_once("[possible values: ").and_then(|(_, rest)| rest.split(']').next());
    let choices = choices.into_iter().flat_map(|list| list.split(", "));
    let name = format!("--{}", words[0]);
    choices.map(|choice| (format!("{name} {choice}"), "choice")).chain([(name.clone(), takes)]).collect()
}

#[test]
fn top_levels_ports_and_registers() {
    check("top_levels", |desk, arguments| {
        let written = json(desk, arguments);
        // On a board, the module with the pins is around the one that `top` names.
        let on_board = files(&written).filter(|file| file.ends_with("_top.v"));
        let top = format!("rtl/{}.v", written["top"].as_str().unwrap());
        let ports: Value = on_board.chain([top.as_str()]).map(|file| (file, ports(desk, file))).collect();
        json!({ "top": written["top"], "ports": ports, "macros": macros(desk, &written) })
    });
}

#[test]
fn ports_of_an_exported_net() {
    check("exports", |desk, arguments| {
        json(desk, arguments);
        json!({ "ports": ports(desk, "rtl/lehr_net.v") })
    });
}

fn files(written: &Value) -> impl Iterator<Item = &str> {
    written["files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap())
}

/// The direction and width of each port. It is one string, since even a new port breaks an instance.
fn ports(desk: &Desk, file: &str) -> String {
    let text = read(desk, &format!("out/{file}"));
    let code = text.lines().map(|line| line.split("//").next().unwrap().trim());
    let port = |line: &str| {
        let words = line.split([' ', ',']).filter(|word| !["", "wire", "reg"].contains(word));
        words.collect::<Vec<_>>().join(" ")
    };
    let header = code.take_while(|line| !line.ends_with(");"));
    let ports: Vec<_> =
        header.filter(|line| line.starts_with("input") || line.starts_with("output")).map(port).collect();
    assert!(!ports.is_empty(), "{file} has no ports");
    ports.join(", ")
}

/// The value of each macro of the C header, which has the registers' addresses and the plan's fingerprint.
pub fn macros(desk: &Desk, written: &Value) -> Value {
    let mut macros = Map::new();
    for header in files(written).filter(|file| file.ends_with(".h")) {
        for line in read(desk, &format!("out/{header}")).lines() {
            if let ["#define", name, value, ..] = line.split_whitespace().collect::<Vec<_>>()[..] {
                macros.insert(name.into(), value.into());
            }
        }
    }
    macros.into()
}
