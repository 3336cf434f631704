//! Comments, helpers and variants of a module in the Verilog.

use lehr_netlist::prelude::*;
use lehr_netlist::{elaborate, verilog};
use std::collections::BTreeMap;

/// Counts while it is not held.
#[circuit]
struct Counter {
    clock: Signal<In, Clock>,
    /// Stops the count.
    hold: Signal<In, Bit>,
    count: Wire<Out, width>,
    step: Constant,
    value: Register<width>,
}

fn counter(width: usize, step: u64) -> Counter {
    let step = Constant::new(step, width);
    Counter::from(CounterFields { width, step })
}

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, value);
        self.value.d.next = self.value.q.val() + self.step.val();
        if self.hold.val() {
            self.value.d.next = self.value.q.val();
        }
        self.count.next = self.value.q.val();
    }
}

#[circuit(wired)]
struct Pair {
    clock: Signal<In, Clock>,
    hold: Signal<In, Bit>,
    counts: Vec<Wire<Out>>,
    sweep: Counter,
    step: Counter,
}

impl Wired for Pair {
    fn wire(&mut self, wiring: &mut Wiring) {
        connect!(wiring, self.sweep => { clock: &self.clock, hold: &self.hold });
        connect!(wiring, self.step => { clock: &self.clock, hold: Tap::from(&self.hold).inverted() });
        wiring.drive_each(&mut self.counts, [&self.sweep.count, &self.step.count]);
    }
}

fn printed(sweep: Counter, step: Counter) -> BTreeMap<String, String> {
    let counts = vec![Wire::new(sweep.count.width()), Wire::new(step.count.width())];
    let netlist = elaborate(&Pair::from(PairFields { counts, sweep, step }), "my_").unwrap();
    verilog::files(&netlist).into_iter().map(|file| (file.name, file.text)).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in\n{text}"));
}

#[test]
fn comments_reach_ports_and_instances_and_stay_comments() {
    let files = printed(counter(4, 1).commented("Counts sweeps.\rendmodule"), counter(4, 1));
    assert_eq!(Vec::from_iter(files.keys()), ["my_counter.v", "my_pair.v"]);
    let port = "  input  wire hold,   // Stops the count.\n";
    assert_has(&files["my_counter.v"], &["// Counts while it is not held.\n", port]);
    assert_has(&files["my_pair.v"], &[port, "  // Counts sweeps.\n  // endmodule\n  my_counter sweep (\n"]);
}

#[test]
fn modules_that_differ_in_a_width_take_a_parameter() {
    let files = printed(counter(4, 1), counter(9, 1));
    assert_eq!(Vec::from_iter(files.keys()), ["my_counter.v", "my_pair.v"]);
    assert_has(&files["my_counter.v"], &["#(parameter WIDTH = 9)", "reg  [WIDTH - 1:0] value;"]);
    assert_has(&files["my_pair.v"], &["my_counter #(.WIDTH(4)) sweep (", "my_counter #(.WIDTH(9)) step ("]);
}

#[test]
fn modules_that_differ_in_more_are_named_for_their_roles() {
    let files = printed(counter(4, 1), counter(9, 2));
    assert_eq!(Vec::from_iter(files.keys()), ["my_pair.v", "my_step_counter.v", "my_sweep_counter.v"]);
    assert_has(&files["my_step_counter.v"], &["localparam [8:0] STEP = 9'd2;"]);
}

#[test]
fn small_numbered_variants_are_printed_inside_their_parent_without_double_negations() {
    let files = printed(counter(4, 1).named("by_1"), counter(9, 2).named("by_2"));
    assert_eq!(Vec::from_iter(files.keys()), ["my_pair.v"]);
    let sweep = "if (!hold) sweep_count <= sweep_count + SWEEP_STEP;";
    let step = "if (hold) step_count <= step_count + STEP_STEP;";
    assert_has(
        &files["my_pair.v"],
        &["  // sweep: Counts while it is not held.\n", sweep, "  // step\n", step],
    );
}

#[circuit(wired)]
struct Row {
    clock: Signal<In, Clock>,
    hold: Signal<In, Bit>,
    counter: Vec<Counter>,
}

impl Wired for Row {
    fn wire(&mut self, wiring: &mut Wiring) {
        for counter in &mut self.counter {
            connect!(wiring, counter => { clock: &self.clock, hold: &self.hold });
        }
    }
}

#[test]
fn shared_variants_with_no_role_are_named_for_their_ports_or_else_their_first_instance() {
    let counter =
        [(4, 1), (9, 1), (9, 2)].repeat(4).into_iter().map(|(width, step)| counter(width, step)).collect();
    let files = verilog::files(&elaborate(&Row::from(RowFields { counter }), "my_").unwrap());
    let names = Vec::from_iter(files.iter().map(|file| &file.name));
    assert_eq!(
        names,
        ["my_counter_4_count.v", "my_counter_9_count_1.v", "my_counter_9_count_2.v", "my_row.v"]
    );
}
