//! No file is lost, and none is misread.

mod inputs;
mod limits;
mod outputs;
mod signals;
mod tables;

use crate::support::{Desk, Outcome};
use std::process::Command;

impl Desk {
    /// A line of bash, in which `lehr` is the command.
    fn bash(&self, line: &str) -> Outcome {
        let script = format!("lehr() {{ \"$LEHR\" \"$@\"; }}; set -o pipefail; {line}");
        let mut bash = Command::new("bash");
        Outcome::of(
            bash.args(["-c", &script]).env("LEHR", env!("CARGO_BIN_EXE_lehr")).current_dir(self.path("")),
        )
    }
}

/// Two classes, which the name decides.
fn names_table() -> String {
    let rows = ["Müller;a;schön\n", "Möller;a;übel\n", "Müller;b;schön\n", "Möller;b;übel\n"];
    format!("name;größe;ergebnis\n{}", rows.concat().repeat(4))
}
