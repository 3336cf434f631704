//! The manual's first hour, with the emulator for a board and mocks for the tools of the build.

use super::loading::{desk, mocked};
use crate::support::Outcome;
use std::os::unix::fs::symlink;
use std::time::Instant;

const PAGE: &str = include_str!("../../../docs/first-hour.md");

fn lines_in(language: &str) -> impl Iterator<Item = &str> {
    let blocks = PAGE.split("```").skip(1).step_by(2);
    blocks.filter_map(move |block| block.strip_prefix(language)).flat_map(str::lines)
}

#[test]
fn every_command_works_and_prints_what_the_page_says() {
    let desk = desk();
    symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"), desk.path("examples")).unwrap();
    let mut printed = String::new();
    let mut board = None;
    let mut seconds = 0.0;
    for arguments in lines_in("sh").filter_map(|line| line.strip_prefix("lehr ")) {
        let mut command = desk.unseeded(arguments);
        let outcome = match arguments.strip_prefix("build ") {
            Some(design) => {
                desk.json(&format!("verilog {}", design.replace("--flash", "")));
                let (_, port) = board.insert(desk.emulate("out/core"));
                symlink(port, desk.path("dev/ttyUSB1")).unwrap();
                mocked(&desk, &mut command, &[])
            }
            None => {
                let began = Instant::now();
                let outcome = Outcome::of(command.env("LEHR_DEVICES", "dev"));
                println!("{:.1} s: lehr {arguments}", began.elapsed().as_secs_f64());
                seconds += began.elapsed().as_secs_f64();
                outcome
            }
        };
        printed += &outcome.exits(0).out;
    }
    println!("{seconds:.1} s without the build");
    let promised: Vec<_> = lines_in("output").filter(|line| !line.is_empty()).collect();
    assert!(board.is_some() && promised.len() >= 3);
    for line in promised {
        assert!(printed.lines().any(|other| other == line), "{line:?} is not in:\n{printed}");
    }
}
