//! The manual says what the code does.

use lehr_model::registers::{Access, Register, TABLE};

#[test]
fn the_register_page_has_every_row_of_the_table() {
    let page = include_str!("../../docs/registers.md");
    let row = |&Register { name, address, words, access, meaning }: &Register| {
        let access = match access {
            Access::Read => "r",
            Access::Write => "w",
            Access::ReadWrite => "rw",
        };
        format!("| {address:#x} | {words} | {name} | {access} | {meaning} |\n")
    };
    let table: String = TABLE.iter().map(row).collect();
    assert!(page.contains(&table), "docs/registers.md should hold:\n{table}");
}
