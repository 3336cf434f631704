//! Boards as workers of a search.

use super::bench::{Running, Stranger};
use crate::graphs;
use crate::support::{Desk, Outcome, objectives};
use serde_json::Value;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

/// A desk with a small graph, and a folder with an array core that has generations.
fn desk() -> Desk {
    let desk = Desk::with("graph", graphs::random(14, 0.3, -3..=3, 1));
    desk.json("verilog --core array --board hx8k-breakout --out out");
    desk
}

fn attempts(board: &Value) -> u64 {
    board["attempts"].as_u64().unwrap()
}

#[test]
fn two_boards_share_a_search_and_killing_one_loses_no_answer() {
    let desk = desk();
    let (doomed, first_port) = desk.emulate("out");
    let (_emulator, second_port) = desk.emulate("out");
    let (traffic, seen) = mpsc::channel();
    // A request of this length to this address is the command that seeds an attempt.
    let seeds = |bytes: &[u8]| bytes.windows(8).filter(|it| it == &[5, 0, 0, 0x80, 1, 0, 0, 0]).count();
    let cable = Stranger::cable(&first_port, move |bytes| {
        (0..seeds(bytes)).for_each(|_| _ = traffic.send(()));
        bytes.into()
    });
    let ports = format!("--port {} --port {second_port} --baud 12000000", cable.port);
    let mut command =
        desk.command(&format!("solve graph --time-limit 600 --threads 1 --engine board {ports} --json"));
    let mut host = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    (0..4).for_each(|_| seen.recv_timeout(Duration::from_secs(300)).unwrap());
    drop(doomed);
    let note = std::io::BufRead::lines(std::io::BufReader::new(host.stderr.as_mut().unwrap())).next();
    assert!(note.unwrap().unwrap().contains(&format!("goes on without the board on {}", cable.port)));
    desk.shell(&format!("kill -INT {}", host.id())).exits(0);

    let result = Outcome::within(Duration::from_secs(60), host).json();
    let [first, second] = [0, 1].map(|board| &result["boards"][board]);
    assert!(attempts(first) >= 3 && first["failure"].is_string(), "{first}");
    assert!(attempts(second) >= 1 && second["failure"].is_null(), "{second}");
    for board in [first, second] {
        assert!(objectives(&result).contains(&board["objective"].as_f64().unwrap()));
        assert!(board["objective"].as_f64() <= result["objective"].as_f64());
    }
    assert_eq!((&result["engine"], &result["interrupted"]), (&"board".into(), &true.into()));
}

#[test]
fn a_search_goes_on_if_any_board_can_take_part_and_leaves_it_ready() {
    let desk = desk();
    desk.write("large", graphs::torus(40, 40, 1));
    let (_emulator, port) = desk.emulate("out");
    let search = format!("--time-limit 0.3 --threads 1 --engine board --port absent --port {port}");
    let outcome = desk.lehr(&format!("solve graph {search} --json"));
    let outcome = outcome.fails(0, &["goes on without one of its boards", "absent"]);
    assert!(!outcome.err.contains("no effect"), "{}", outcome.err);
    assert_eq!(outcome.json()["objective"], desk.json("solve graph")["objective"]);
    desk.solves_on(&port, "graph --rule metropolis --generations 3 --sweeps 4 --runs 40");

    desk.lehr(&format!("solve large --time-limit 1 --engine board --port {port}")).fails(1, &["has 1600"]);
    desk.lehr("solve graph --time-limit 1 --engine board --port absent --port gone").fails(3, &["absent"]);
    desk.lehr(&format!("solve graph {search} --runs 5")).fails(2, &["several boards", "--time-limit"]);
    desk.lehr(&format!("solve graph {search} --tabu")).fails(2, &["--engine software"]);
}

#[test]
fn ctrl_c_keeps_the_best_state_of_the_generations_so_far() {
    let desk = desk();
    let (_emulator, port) = desk.emulate("out");
    let (traffic, seen) = mpsc::channel();
    let cable = Stranger::cable(&port, move |bytes| {
        let generations = bytes.windows(6).filter(|it| it == &[5, 0, 0, 0x80, 16, 0]).count();
        (0..generations).for_each(|_| _ = traffic.send(()));
        bytes.into()
    });
    let job = "graph --sweeps 2 --runs 32 --generations 4000000000";
    let mut host = Running::start(
        &mut desk.command(&format!("solve {job} --engine board --port {} --json", cable.port)),
    );
    (0..2).for_each(|_| seen.recv_timeout(Duration::from_secs(300)).unwrap());
    desk.shell(&format!("kill -INT {}", host.0.id())).exits(0);
    let result: Value = serde_json::from_reader(host.0.stdout.take().unwrap()).unwrap();
    assert_eq!(
        (&result["objective"], &result["interrupted"]),
        (&desk.json("solve graph")["objective"], &true.into())
    );
}
