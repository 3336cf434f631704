//! `--engine board` against `lehr emulate`.

mod array;
mod bench;
mod discovery;
mod failures;
mod first_hour;
mod loadable;
mod loading;
mod partial;
mod programmable;
mod search;

use crate::graphs;
use crate::support::Desk;
use bench::{Running, Stranger, open_port};
use lehr::{Annealer, BoardLink, Engine, PlanOptions, Problem, RunOptions};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::io::Write;
use std::sync::mpsc;

const BRIEFLY: &str = "graph --seed 5 --sweeps 30 --runs 2";

/// A desk with a graph, and an emulator of its spatial core.
fn torus_on_a_board() -> (Desk, Running, String) {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    desk.json("verilog graph --board icebreaker --out out");
    let (emulator, port) = desk.emulate("out");
    (desk, emulator, port)
}

#[test]
fn one_emulator_serves_solve_verify_and_doctor_in_turn() {
    let (desk, _emulator, port) = torus_on_a_board();
    desk.solves_on(&port, BRIEFLY);
    desk.solves_on(&port, "graph --seed 6 --sweeps 20000 --clamp 3=1");
    let verdict = desk.json(&format!("verify {BRIEFLY} --engine board --port {port}"));
    assert!(verdict["sweeps_compared"] == 60 && verdict["cycles"].as_u64() > Some(60), "{verdict}");
    let test = desk.json(&format!("doctor --port {port}"));
    assert_eq!((&test["version"], &test["port"]), (&1.into(), &port.into()));
}

/// A reply then takes far longer than a host waits for a board.
#[test]
fn the_files_themselves_can_be_emulated_at_their_own_baud_rate() {
    let desk = Desk::with("graph", graphs::torus(3, 3, 1));
    desk.json("verilog graph --hopfield --board icebreaker --clock 12 --baud 2500000 --out out");
    let (emulator, port) = desk.emulate("out --engine icarus");
    desk.solves_on(&port, "graph --hopfield --seed 5 --sweeps 2");
    assert!(emulator.stop().contains("at 1000000 baud; the real board would understand only 2500000"));
}

#[test]
fn a_folder_without_a_board_cannot_be_emulated() {
    let desk = Desk::with("graph", graphs::ONE_VERTEX);
    desk.json("verilog graph --out out");
    desk.lehr("emulate out").fails(2, &["no UART", "--board"]);
    desk.lehr("emulate absent").fails(2, &["lehr.json"]);
}

#[test]
fn a_bad_cable_changes_no_result() {
    let (desk, _emulator, port) = torus_on_a_board();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (faults, counted) = mpsc::channel();
    let cable = Stranger::cable(&port, move |bytes| {
        let mut damage = |&byte: &u8| match random.random_range(0..1200) {
            kind @ 0..4 => {
                _ = faults.send(());
                [vec![], vec![byte, byte], vec![byte ^ 0x10], vec![random.random(), byte]][kind].clone()
            }
            _ => vec![byte],
        };
        bytes.iter().flat_map(&mut damage).collect()
    });
    desk.solves_on(&cable.port, "graph --seed 5 --sweeps 10 --runs 12");
    assert!(counted.try_iter().count() >= 8);
}

#[test]
fn the_next_command_works_after_noise_and_after_half_a_frame() {
    let (desk, _emulator, port) = torus_on_a_board();
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let noise: Vec<u8> = (0..3000).map(|_| random.random()).collect();
    for leftover in [&noise[..], &[0x7E, 9, 0, 0, 0, 5, 0, 0, 0x80, 2, 0x7D]] {
        open_port(&port).write_all(leftover).unwrap();
        desk.solves_on(&port, BRIEFLY);
    }
}

/// Starts an anneal that would last for hours, through a cable that shows when it is under way.
fn endless_anneal(desk: &Desk, port: &str) -> (Running, Stranger) {
    let (traffic, seen) = mpsc::channel();
    let cable = Stranger::cable(port, move |bytes| {
        _ = traffic.send(bytes.iter().filter(|&&byte| byte == 0x7E).count());
        bytes.into()
    });
    let arguments = format!("solve graph --sweeps 1000000000 --engine board --port {}", cable.port);
    let host = Running::start(&mut desk.command(&arguments));
    // Four delimiters a request, and far more requests than it takes to load a schedule.
    let mut delimiters = 0;
    while delimiters < 4 * 60 {
        delimiters += seen.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
    }
    (host, cable)
}

#[test]
fn the_next_command_works_after_a_host_that_was_killed_in_mid_run() {
    let (desk, _emulator, port) = torus_on_a_board();
    let (host, cable) = endless_anneal(&desk, &port);
    drop(host);
    desk.solves_on(&cable.port, BRIEFLY);
}

#[test]
fn an_open_link_serves_many_calls_and_keeps_others_out() {
    let (desk, _emulator, port) = torus_on_a_board();
    let annealer =
        Annealer::new(Problem::read(desk.path("graph"), None).unwrap(), PlanOptions::default()).unwrap();
    let link = BoardLink::open(Some(port.as_ref()), None).unwrap();
    let solve = |seed, engine, link: Option<&BoardLink>| {
        let mut options = RunOptions::default();
        options.seed = Some(seed);
        options.sweeps = 5;
        options.engine = engine;
        options.hardware.link = link.cloned();
        annealer.solve(&options, &()).unwrap().assignment
    };
    std::thread::scope(|scope| {
        for seed in 0..3 {
            let solve = &solve;
            let link = &link;
            scope.spawn(move || {
                assert_eq!(solve(seed, Engine::Board, Some(link)), solve(seed, Engine::Software, None))
            });
        }
    });
    desk.lehr(&format!("doctor --port {port}")).fails(3, &["busy"]);
    drop(link);
    desk.solves_on(&port, BRIEFLY);
}

#[test]
fn options_that_an_engine_would_ignore_are_refused() {
    let desk = Desk::with("graph", graphs::ONE_VERTEX);
    desk.lehr("solve graph --port absent").fails(2, &["--engine board"]);
    desk.lehr("verify graph --baud 9600").fails(2, &["--engine board"]);
    desk.lehr("solve graph --engine board --port absent --vcd wave").fails(2, &["no waveform"]);
    desk.lehr("solve graph --engine board --port absent --baud 0").fails(2, &["300 baud"]);
}
