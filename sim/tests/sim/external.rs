//! Tools that are missing, and sources that have been edited to be wrong.

use crate::support::{Counter, external, netlist, write_sources};
use lehr_sim::{Device, External, Sample, SimError, Stimulus, Tool};
use std::process::Command;
use std::time::Duration;

fn count_with(addition: &str) -> Result<Vec<Sample>, SimError> {
    let edit = format!("{addition}\nendmodule");
    let mut counter = external(Tool::Icarus, &netlist(&Counter::new()), &[("endmodule", &edit)]);
    if addition.contains("forever") {
        counter.set_timeout(Duration::from_millis(300));
    }
    // More commands than a pipe holds.
    counter.run(&vec![Stimulus { inputs: vec![("step", 1)], cycles: 1 }; 30_000], &["count"])
}

fn start_error(tool: Tool, edits: &[(&str, &str)]) -> SimError {
    let folder = tempfile::tempdir().unwrap();
    let netlist = netlist(&Counter::new());
    External::start(tool, &write_sources(&netlist, folder.path(), edits), netlist.top(), None).err().unwrap()
}

#[test]
fn a_syntax_error_is_reported_under_the_name_of_its_file() {
    for tool in [Tool::Icarus, Tool::Verilator] {
        let error = start_error(tool, &[("assign count =", "assign count = =")]);
        assert!(
            matches!(&error, SimError::Rejected { errors, .. } if errors.contains("counter.v:")),
            "{error}"
        );
    }
}

#[test]
fn a_missing_source_is_named() {
    let error = External::start(Tool::Icarus, &["absent.v".into()], netlist(&Counter::new()).top(), None);
    assert!(error.err().unwrap().to_string().starts_with("cannot read absent.v"));
}

#[test]
fn what_the_circuit_prints_is_ignored() {
    let samples = count_with("always @(posedge clock) $write(\"ended %d\", total);").unwrap();
    assert_eq!(samples[29_999], Sample { cycle: 29_999, values: vec![Some(29_999 % 256)] });
}

#[test]
fn an_early_end_is_reported_with_the_last_words() {
    for task in ["$finish", "$stop"] {
        let error = count_with(&format!("initial #50 begin $display(\"enough\"); {task}; end")).unwrap_err();
        assert!(matches!(&error, SimError::Stopped(words) if words.contains("enough")), "{error}");
    }
}

#[test]
fn a_zero_delay_loop_is_cut_short() {
    for body in ["total = ~total;", "$display(\"busy\");"] {
        let error = count_with(&format!("initial #50 forever {body}")).unwrap_err();
        assert!(matches!(error, SimError::Stalled(_)), "{error}");
    }
}

/// The environment belongs to the whole process, so the test runs again in a child that has none of the tools.
#[test]
fn a_missing_tool_says_how_to_install_it() {
    const ABSENT: &str = "absent/verilator";
    if std::env::var("LEHR_VERILATOR").as_deref() != Ok(ABSENT) {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.arg("a_missing_tool_says").env("LEHR_VERILATOR", ABSENT).env_remove("LEHR_IVERILOG");
        let report = String::from_utf8(child.env("PATH", "absent").output().unwrap().stdout).unwrap();
        return assert!(report.contains("1 passed"), "{report}");
    }
    for (tool, name, package) in
        [(Tool::Icarus, "iverilog", "iverilog"), (Tool::Verilator, ABSENT, "verilator")]
    {
        let SimError::MissingTool(missing) = start_error(tool, &[]) else { panic!("another error") };
        let message = missing.to_string();
        assert!(message.contains(name) && message.contains(&format!("install {package}")), "{message}");
    }
}
