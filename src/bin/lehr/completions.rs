//! `lehr completions`.

use crate::console::{Console, Exit};
use clap_complete::Shell;
use lehr::Result;
use serde_json::json;

/// Print the script with which a shell completes lehr's commands and options
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(lehr completions bash)")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self, mut command: clap::Command, console: &Console) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "lehr", &mut script);
        let script = String::from_utf8_lossy(&script);
        Ok(console.print(&json!({ "script": script }), || script.trim_end().into(), Exit::Done))
    }
}
