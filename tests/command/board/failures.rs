//! Each way in which a board can fail to serve exits 3 and is named.

use super::bench::{Running, Stranger};
use super::{endless_anneal, torus_on_a_board};
use crate::graphs;
use crate::support::Desk;
use std::io::{Read, Write};
use std::process::Command;
use std::thread;
use std::time::Duration;

#[track_caller]
fn refused(port: &str, phrases: &[&str]) {
    let desk = Desk::with("graph", graphs::torus(4, 4, 2));
    let outcome = desk.lehr(&format!("solve graph --engine board --port {port}")).fails(3, phrases);
    assert_eq!(outcome.out, "");
}

#[test]
fn a_silent_port() {
    let stranger = Stranger::new();
    refused(&stranger.port, &[&format!("{}: the port is silent", stranger.port), "baud rate"]);
}

#[test]
fn a_port_that_is_not_there_or_is_a_file() {
    refused("absent", &["no such port", "unplugged"]);
    refused("graph", &["not a serial port"]);
    refused(".", &["not a serial port"]);
}

#[test]
fn a_board_that_is_unplugged_while_in_use() {
    let mut stranger = Stranger::new();
    let port = stranger.port.clone();
    thread::spawn(move || {
        stranger.far_end.read_exact(&mut [0; 14]).unwrap();
        drop(stranger);
    });
    refused(&port, &["unplugged"]);
}

#[test]
fn a_second_lehr_on_the_port() {
    let (desk, _emulator, port) = torus_on_a_board();
    let (mut first, cable) = endless_anneal(&desk, &port);
    refused(&cable.port, &["another program", &format!("lehr, process {}", first.0.id())]);
    assert!(first.0.try_wait().unwrap().is_none(), "the first was disturbed");
}

#[test]
fn a_second_program_that_takes_no_lock() {
    let stranger = Stranger::new();
    let cat = Running::start(Command::new("cat").arg(&stranger.port));
    refused(&stranger.port, &["another program", &format!("cat, process {}", cat.0.id())]);
}

#[test]
fn another_protocol_version() {
    let stranger = Stranger::answering(|request| {
        let mut escaped = false;
        let unescaped = request.iter().skip(1).filter_map(|&byte| {
            let mask = if std::mem::replace(&mut escaped, byte == 0x7D) { 0x20 } else { 0 };
            (!escaped).then_some(byte ^ mask)
        });
        let mut body: Vec<_> = unescaped.take(4).chain([2, 0, 29, 0]).collect();
        body.extend(crc32fast::hash(&body).to_le_bytes());
        let escape =
            |&byte: &u8| if matches!(byte, 0x7D | 0x7E) { vec![0x7D, byte ^ 0x20] } else { vec![byte] };
        [0x7E].into_iter().chain(body.iter().flat_map(escape)).chain([0x7E]).collect()
    });
    refused(&stranger.port, &["protocol version 2", "version 1"]);
}

#[test]
fn a_spatial_bitstream_of_another_problem() {
    let (desk, _emulator, port) = torus_on_a_board();
    refused(&port, &["wrong bitstream", "another problem"]);
    desk.lehr(&format!("verify graph --ensemble 4 --engine board --port {port}"))
        .fails(3, &["other options"]);
}

#[test]
fn a_spatial_bitstream_says_how_it_was_planned() {
    let desk = Desk::with("formula", "p cnf 4 2\n1 -2 3 0\nx2 3 4 0\n");
    let options = "--encoding pairwise --weight-bits 3 --prob-bits 8";
    desk.json(&format!("verilog formula {options} --board ulx3s-85f --out out"));
    let (_emulator, port) = desk.emulate("out");
    let solve = "solve formula --runs 3 --sweeps 5 --all";
    let on_board = desk.json(&format!("{solve} --engine board --port {port}"));
    assert_eq!(on_board["runs"], desk.json(&format!("{solve} {options}"))["runs"]);
    assert!(
        on_board["replay"].to_string().contains(r#""--weight-bits","3","--prob-bits","8""#),
        "{on_board}"
    );
    desk.lehr(&format!("{solve} --prob-bits 9 --engine board --port {port}")).fails(3, &["other options"]);
}

/// It never falls silent for as long as the host waits, and would take minutes to fill an attempt.
#[test]
fn a_device_that_chatters_slowly() {
    let stranger = Stranger::new();
    let mut far_end = stranger.far_end.try_clone().unwrap();
    let (_testing, ended) = std::sync::mpsc::channel::<()>();
    thread::spawn(move || {
        while ended
            .recv_timeout(Duration::from_millis(50))
            .is_err_and(|end| end == std::sync::mpsc::RecvTimeoutError::Timeout)
        {
            far_end.write_all(b"ok\n").unwrap();
        }
    });
    refused(&stranger.port, &["not a lehr board"]);
}

#[test]
fn a_board_that_fails_its_self_test() {
    let desk = Desk::with("graph", graphs::ONE_VERTEX);
    desk.json("verilog graph --hopfield --board icebreaker --clock 12 --baud 3000000 --out out");
    let sources = desk.files("out/rtl");
    let (name, _) = sources.iter().find(|(_, text)| text.contains(MAGIC)).unwrap();
    desk.edit(&format!("out/rtl/{name}"), MAGIC, "32'd5");
    let (_emulator, port) = desk.emulate("out --engine icarus");
    desk.lehr(&format!("doctor --port {port} --baud 3000000"))
        .fails(3, &["self-test", "ID reads 0x00000005"]);
}

const MAGIC: &str = "32'h6c656872";
