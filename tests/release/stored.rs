//! The files in `stored/` were written by 0.1.0. They open whole, and work.

use crate::answers::{changes, check};
use crate::interfaces::types;
use crate::support::{Desk, Outcome};
use crate::{command, desk, json, read};
use lehr::internal::{Classifier, TrainerOptions};
use lehr::{PlanOptions, Problem, UnitKind, Written};
use serde_json::{Value, json};

fn parsed(desk: &Desk, name: &str) -> Value {
    serde_json::from_str(&read(desk, name)).unwrap()
}

#[test]
fn a_net_and_a_board_file_give_the_same_answers() {
    check("stored", json);
}

#[test]
fn a_net_is_saved_again_with_nothing_lost() {
    let desk = desk();
    Classifier::read(desk.path("net.json")).unwrap().save(desk.path("again.json")).unwrap();
    assert_eq!(changes(&parsed(&desk, "net.json"), &parsed(&desk, "again.json")), [""; 0]);
}

#[test]
fn a_result_gives_its_assignment() {
    let desk = desk();
    for (problem, result) in [("torus.txt", "torus-result.json"), ("cities.tsp", "tour-result.json")] {
        let problem = Problem::read(desk.path(problem), None).unwrap();
        let (assignment, result) =
            (problem.read_assignment(desk.path(result)).unwrap(), parsed(&desk, result));
        assert_eq!(json!(assignment), result["assignment"]);
        assert_eq!(problem.evaluate(&assignment).unwrap().objective, result["objective"].as_f64());
    }
}

/// Puts a stored manifest into a folder, beside today's Verilog for the same options.
fn folder_with(manifest: &str, options: &str) -> Desk {
    let desk = desk();
    json(&desk, &format!("verilog {options} --out out"));
    desk.write("out/lehr.json", read(&desk, &format!("{manifest}-manifest.json")));
    desk
}

#[track_caller]
fn verifies(desk: &Desk, options: &str) {
    let verdict = json(desk, &format!("verify {options} --verilog out --sweeps 2"));
    assert_eq!((&verdict["match"], &verdict["sweeps_compared"]), (&json!(true), &json!(2)));
}

#[test]
fn the_manifest_of_a_spatial_core() {
    let desk = folder_with(
        "spatial",
        "triangle.txt --ensemble 3 --weight-bits 5 --prob-bits 9 --replicas 2 --name tri",
    );
    let PlanOptions { unit, weight_bits, prob_bits, .. } = Written::plan_options(desk.path("out")).unwrap();
    assert_eq!((unit, weight_bits, prob_bits), (UnitKind::Ensemble(3), 5, 9));
    verifies(&desk, "triangle.txt");
}

#[test]
fn the_manifest_of_a_programmable_core() {
    verifies(
        &folder_with("programmable", "--core programmable --board icebreaker --prob-bits 8"),
        "triangle.txt",
    );
}

#[test]
fn the_manifest_of_a_trainer_core() {
    let desk = folder_with("trainer", "--core trainer --task xor --hidden 3 --weights -2:2 --move-size 2");
    let options = TrainerOptions::written_in(desk.path("out")).unwrap().unwrap();
    assert_eq!((options.hidden, options.weights, options.move_size), (Some(3), Some([-2, 2]), Some(2)));
    verifies(&desk, "--task xor");
}

#[test]
fn the_manifest_of_a_bus() {
    verifies(&folder_with("bus", "triangle.txt --bus axi-lite"), "triangle.txt");
}

/// A folder as 0.1.0 wrote it for a board. Bitstreams that were built from such Verilog are still in use.
fn old_board() -> Desk {
    let desk = desk();
    desk.write("out/lehr.json", read(&desk, "board-manifest.json"));
    desk.write("out/rtl/board.v", read(&desk, "board.v"));
    desk
}

#[test]
fn the_driver_runs_the_verilog_of_the_release() {
    verifies(&old_board(), "triangle.txt");
    verifies(&old_board(), "triangle.txt --uart");
}

#[test]
fn the_keys_of_a_mismatch() {
    let desk = old_board();
    let broken = read(&desk, "board.v").replace("size < rank", "size >= rank");
    desk.write("out/rtl/board.v", broken);
    check("mismatch", |_, arguments| {
        types(&Outcome::of(command(&desk, arguments).arg("--json")).exits(1).json())
    });
}

/// A unit has no core to run, but its manifest still says which files are lehr's to replace.
#[test]
fn the_manifest_of_a_unit() {
    let desk = desk();
    desk.write("out/lehr.json", read(&desk, "unit-manifest.json"));
    let refusal = Written::plan_options(desk.path("out")).unwrap_err().to_string();
    assert!(refusal.contains("holds lehr_unit and no core"), "{refusal}");
    desk.write("out/rtl/lehr_unit.v", read(&desk, "unit.v"));
    json(&desk, "verilog --unit --ensemble 2 --out out");
    assert_ne!(read(&desk, "out/rtl/lehr_unit.v"), read(&desk, "unit.v"));
}

/// The emulator builds its circuit from the manifest alone.
#[cfg(target_os = "linux")]
#[test]
fn a_manifest_is_emulated_and_the_keys_of_a_self_test_stay() {
    use std::io::{BufRead, BufReader};
    use std::process::{Child, Stdio};

    struct Emulator(Child);
    impl Drop for Emulator {
        fn drop(&mut self) {
            _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    let start = |desk: &Desk, manifest: &str| {
        desk.write("out/lehr.json", read(desk, &format!("{manifest}-manifest.json")));
        let mut emulator =
            Emulator(command(desk, "emulate out --json").stdout(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(emulator.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (emulator, serde_json::from_str::<Value>(&line).unwrap()["port"].as_str().unwrap().to_owned())
    };
    let desk = desk();
    let (_emulator, port) = start(&desk, "board");
    let link = format!("--port {port} --baud 3000000");
    assert_eq!(json(&desk, &format!("verify triangle.txt --sweeps 3 --engine board {link}"))["match"], true);
    check("self_test", |desk, arguments| types(&json(desk, &format!("{arguments} {link}"))));
}
