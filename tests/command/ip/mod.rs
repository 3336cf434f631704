//! What `lehr verilog` writes for an FPGA engineer, under the tools that one would use on it.

mod buses;
mod manual;
mod package;
mod soc;
mod stream;
mod unit;

use crate::graphs;
use crate::support::{Desk, Outcome};
use lehr::CoreKind;

/// The options for the native port and for each bus, with the top module that they give.
const PORTS: [(&str, &str); 3] =
    [("", "core"), ("--bus wishbone", "wishbone"), ("--bus axi-lite", "axi_lite")];
const BENCH: &str = "iverilog -g2005 -o bench tb/*.v rtl/*.v && vvp -n bench";

/// Options for a small core of each kind, the spatial one first.
fn every_core() -> impl Iterator<Item = &'static str> {
    <CoreKind as clap::ValueEnum>::value_variants().iter().map(|kind| match format!("{kind:?}").as_str() {
        "Spatial" => "graph",
        "Programmable" => "graph --core programmable --board icebreaker --sweeps 4",
        "Trainer" => "--core trainer --task xor",
        "Array" => "graph --core array --sweeps 4",
        other => panic!("add the {other} core here, and its registers to tests/command/ip/sheets.md"),
    })
}

fn desk() -> Desk {
    Desk::with("graph", graphs::torus(4, 4, 1))
}

/// Runs a script with the programs of `scripts/setup-tests` on its path, and the checkout as `$LEHR`.
fn with_tools(desk: &Desk, script: &str) -> Outcome {
    let checkout = env!("CARGO_MANIFEST_DIR").replace('\'', r"'\''");
    desk.shell(&format!(
        r#"set -o pipefail
        LEHR='{checkout}'
        export PATH="${{XDG_CACHE_HOME:-$HOME/.cache}}/lehr/tests/bin:$PATH" PYTHONDONTWRITEBYTECODE=1
        {script}"#
    ))
}

/// The state of each unit after the test bench's run, from the software engine.
fn solution(desk: &Desk, options: &str) -> Vec<u32> {
    let result = desk.json(&format!("solve graph --seed 1 --sweeps 20 {options}"));
    serde_json::from_value(result["assignment"].clone()).unwrap()
}
