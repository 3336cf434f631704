//! The data sheets, which come from the register tables, agree with the manual's page on ports and registers.
//! The tables that the page leaves to the data sheets are known answers, in `sheets.md`.

use super::{PORTS, desk, every_core};
use crate::support::Desk;

const PAGE: &str = include_str!("../../../docs/registers.md");
const KNOWN_SHEETS: &str = include_str!("sheets.md");
const HEAD: &str = "| address | words | name | access | meaning |\n|---|---|---|---|---|\n";

fn sheet(desk: &Desk, options: &str) -> String {
    desk.json(&format!("verilog {options} --out out"));
    desk.read("out/lehr.md")
}

fn rows(sheet: &str) -> Vec<&str> {
    sheet.split_inclusive('\n').filter(|line| line.starts_with("| 0x")).collect()
}

fn name(row: &str) -> &str {
    row.split(" | ").nth(2).unwrap()
}

#[track_caller]
fn assert_on_page(text: &str) {
    assert!(PAGE.contains(text), "docs/registers.md should hold:\n{text}");
}

#[track_caller]
fn assert_known(text: &str) {
    assert!(KNOWN_SHEETS.contains(text), "tests/command/ip/sheets.md should hold:\n{text}");
}

#[test]
fn it_has_every_port() {
    let desk = desk();
    for (options, _) in PORTS {
        let sheet = sheet(&desk, &format!("graph {options}"));
        let port = sheet.split("\n## ").nth(1).unwrap();
        if options.is_empty() {
            assert_on_page(port);
        } else {
            assert_known(port);
        }
    }
}

#[test]
fn it_has_the_registers_of_every_core() {
    let desk = desk();
    let spatial = sheet(&desk, "graph");
    let spatial = rows(&spatial);
    assert_on_page(&format!("{HEAD}{}\n", spatial.concat()));
    for options in every_core().skip(1).chain(["graph --bus wishbone", "graph --loadable"]) {
        let other = sheet(&desk, options);
        let other = rows(&other);
        let lacks = |own: &&str| other.iter().all(|row| name(row) != *own);
        let lacking: Vec<_> = spatial.iter().map(|row| name(row)).filter(lacks).collect();
        let added: String = other.iter().filter(|row| !spatial.contains(row)).copied().collect();
        let lacking =
            if lacking.is_empty() { String::new() } else { format!("It lacks {}.\n\n", lacking.join(", ")) };
        assert_known(&format!("{lacking}{HEAD}{added}\n"));
    }
}

#[test]
fn no_core_uses_the_address_of_the_interrupt() {
    let desk = desk();
    for options in every_core() {
        let sheet = sheet(&desk, &format!("{options} --bus wishbone"));
        let span = |row: &str| {
            let cells: Vec<_> = row.trim_start_matches("| 0x").split(" | ").collect();
            let start = u32::from_str_radix(cells[0], 16).unwrap();
            [start, start + cells[1].parse::<u32>().unwrap()]
        };
        assert!(rows(&sheet).into_iter().flat_map(span).is_sorted(), "{options}");
    }
}
