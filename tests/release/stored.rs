//! Each folder in `stored/` holds files that the release of that commit wrote. They open whole, and work.

use crate::desk_with;
use crate::support::Desk;
use lehr::internal::{Classifier, TrainerOptions};
use lehr::{PlanOptions, Problem, UnitKind, Written};
use serde_json::{Value, json};
use std::fs;

const FIRST: &str = "stored/575320b";
const SECOND: &str = "stored/28987c0";
/// Each net with its release and its table. The first two are of format 1, and the last of format 2.
const NETS: [(&str, &str, &str); 3] =
    [(FIRST, "net", "table.csv"), (SECOND, "net", "table.csv"), (SECOND, "classes-net", "grades.csv")];

fn read(desk: &Desk, name: &str) -> String {
    fs::read_to_string(desk.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn parsed(desk: &Desk, name: &str) -> Value {
    serde_json::from_str(&read(desk, name)).unwrap()
}

/// `new` may have more keys than `old`, and differs in nothing else.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value) {
    match (old, new) {
        (Value::Object(old), _) => old.iter().for_each(|(key, old)| assert_keeps(old, &new[key])),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_keeps(old, new));
        }
        _ => assert_eq!(old, new),
    }
}

#[test]
fn a_net_gives_the_same_answers_and_is_saved_again_with_nothing_lost() {
    for (release, name, table) in NETS {
        let desk = desk_with(&[release]);
        let net = format!("{name}.json");
        assert_keeps(
            &parsed(&desk, &format!("{name}-answer.json")),
            &desk.json(&format!("predict {net} {table}")),
        );
        Classifier::read(desk.path(&net)).unwrap().save(desk.path("again.json")).unwrap();
        assert_keeps(&parsed(&desk, &net), &parsed(&desk, "again.json"));
    }
}

#[test]
fn a_board_file_describes_the_same_board() {
    for release in [FIRST, SECOND] {
        let desk = desk_with(&[release]);
        assert_keeps(&parsed(&desk, "board-answer.json"), &desk.json("boards board.toml"));
    }
}

#[test]
fn a_result_starts_a_run_from_its_assignment() {
    for release in [FIRST, SECOND] {
        let desk = desk_with(&[release]);
        for (file, stored) in [("torus.txt", "torus-result.json"), ("cities.tsp", "tour-result.json")] {
            let problem = Problem::read(desk.path(file), None).unwrap();
            let assignment = problem.read_assignment(desk.path(stored)).unwrap();
            let result = parsed(&desk, stored);
            assert_eq!(json!(assignment), result["assignment"]);
            assert_eq!(problem.evaluate(&assignment).unwrap().objective, result["objective"].as_f64());
            assert_eq!(
                desk.json(&format!("solve {file} --start {stored} --runs 1 --sweeps 2"))["valid"],
                true
            );
        }
    }
}

/// A folder with a stored manifest alone.
fn folder_with(release: &str, manifest: &str) -> Desk {
    let desk = desk_with(&[release]);
    desk.write("out/lehr.json", read(&desk, &format!("{manifest}-manifest.json")));
    desk
}

/// A stored manifest, beside today's Verilog for the same options.
fn with_new_verilog(release: &str, manifest: &str, options: &str) -> Desk {
    let desk = desk_with(&[release]);
    desk.json(&format!("verilog {options} --out out"));
    desk.write("out/lehr.json", read(&desk, &format!("{manifest}-manifest.json")));
    desk
}

/// A stored manifest, beside the Verilog that was written with it.
fn with_own_verilog(release: &str, name: &str) -> Desk {
    let desk = folder_with(release, name);
    desk.write("out/rtl/all.v", read(&desk, &format!("{name}.v")));
    desk
}

#[track_caller]
fn verifies(desk: &Desk, options: &str) {
    let verdict = desk.json(&format!("verify {options} --verilog out --sweeps 2"));
    assert!(verdict["match"] == true && verdict["sweeps_compared"] == 2, "{options}: {verdict}");
}

#[test]
fn the_manifest_of_each_annealing_core_verifies() {
    for (release, manifest, problem, options) in [
        (
            FIRST,
            "spatial",
            "triangle.txt",
            "--ensemble 3 --weight-bits 5 --prob-bits 9 --replicas 2 --name tri",
        ),
        (FIRST, "programmable", "triangle.txt", "--core programmable --board icebreaker --prob-bits 8"),
        (FIRST, "bus", "triangle.txt", "--bus axi-lite"),
        (SECOND, "wide", "wide.coo", ""),
        (SECOND, "clauses", "clauses.cnf", ""),
        (SECOND, "loadable", "triangle.txt", "--loadable --weight-bits 4"),
        (SECOND, "programmable", "triangle.txt", "--core programmable"),
        (SECOND, "bus", "triangle.txt", "--bus wishbone"),
    ] {
        verifies(&with_new_verilog(release, manifest, &format!("{problem} {options}")), problem);
    }
    verifies(&with_new_verilog(SECOND, "array", "--core array"), "triangle.txt");
}

#[test]
fn a_manifest_tells_the_options_of_its_plan() {
    let options = |release, manifest| {
        let desk = folder_with(release, manifest);
        let PlanOptions { unit, weight_bits, prob_bits, .. } =
            Written::plan_options(desk.path("out")).unwrap();
        (unit, weight_bits, prob_bits)
    };
    assert_eq!(options(FIRST, "spatial"), (UnitKind::Ensemble(3), Some(5), Some(9)));
    for manifest in ["wide", "programmable", "array"] {
        assert_eq!(options(SECOND, manifest), (UnitKind::BOLTZMANN, None, Some(12)));
    }
}

#[test]
fn the_manifest_of_a_trainer_core_verifies() {
    for release in [FIRST, SECOND] {
        let written_with = "--core trainer --task xor --hidden 3 --weights -2:2 --move-size 2";
        let desk = with_new_verilog(release, "trainer", written_with);
        let options = TrainerOptions::written_in(desk.path("out")).unwrap().unwrap();
        assert_eq!((options.hidden, options.weights, options.move_size), (Some(3), Some([-2, 2]), Some(2)));
        verifies(&desk, "--task xor");
    }
}

#[test]
fn the_verilog_of_a_board_verifies() {
    verifies(&with_own_verilog(FIRST, "board"), "triangle.txt");
    verifies(&with_own_verilog(FIRST, "board"), "triangle.txt --uart");
}

/// Its weights were rounded to 16 bits, and today's plan of the same problem has wider ones.
#[test]
fn a_folder_verifies_with_the_plan_that_it_holds_and_with_no_other_problem() {
    let desk = with_own_verilog(SECOND, "version-1");
    verifies(&desk, "wide.coo");
    desk.write("other.coo", read(&desk, "wide.coo").replace("0 1 40", "0 1 400"));
    desk.lehr("verify other.coo --verilog out").fails(2, &["another problem"]);
}

/// A unit has no core to run, but its manifest still says which files are lehr's to replace.
#[test]
fn the_manifest_of_a_unit_claims_its_files() {
    for release in [FIRST, SECOND] {
        let desk = folder_with(release, "unit");
        let refusal = Written::plan_options(desk.path("out")).unwrap_err().to_string();
        assert!(refusal.contains("holds lehr_unit and no core"), "{refusal}");
        desk.write("out/rtl/lehr_unit.v", "an earlier unit");
        desk.json("verilog --unit --ensemble 2 --out out");
        assert!(read(&desk, "out/rtl/lehr_unit.v").contains("module lehr_unit"));
    }
}

#[cfg(target_os = "linux")]
mod emulated {
    use super::*;
    use std::io::{BufRead, BufReader};
    use std::process::{Child, Stdio};

    struct Emulator(Child);

    impl Drop for Emulator {
        fn drop(&mut self) {
            _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    /// The emulator of the desk's folder, and the command that verifies a problem on it.
    fn emulate(desk: &Desk, engine: &str) -> (Emulator, String) {
        let mut command = desk.command(&format!("emulate out --engine {engine} --json"));
        let mut emulator = Emulator(command.stdout(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(emulator.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = serde_json::from_str::<Value>(&line).unwrap()["port"].as_str().unwrap().to_owned();
        (emulator, format!("verify triangle.txt --sweeps 3 --engine board --port {port} --baud 3000000"))
    }

    /// The built-in simulator builds its circuit from the manifest alone.
    #[test]
    fn the_manifest_of_a_board_is_emulated() {
        for release in [FIRST, SECOND] {
            let desk = folder_with(release, "board");
            let (_emulator, verify) = emulate(&desk, "sim");
            assert_eq!(desk.json(&verify)["match"], true);
        }
    }

    #[test]
    fn a_spatial_bitstream_of_an_earlier_release_is_refused() {
        let desk = with_own_verilog(FIRST, "board");
        let (_emulator, verify) = emulate(&desk, "icarus");
        desk.lehr(&verify).fails(3, &["build it again"]);
    }
}
