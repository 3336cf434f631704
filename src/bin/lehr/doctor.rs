//! `lehr doctor`.

use crate::console::{Console, Exit};
use lehr::{Progress, Result, Tool};
use serde_json::json;

/// Say which outside tools are found, and how to install the others
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr doctor")]
pub struct Args {}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        console.begin("looking for tools", None);
        let tools = lehr::tools();
        let text = || tools.iter().map(line).collect::<Vec<_>>().join("\n");
        // Solving and simulating need none of them, so a missing one is no failure here.
        Ok(console.print(&json!({ "tools": tools }), text, Exit::Done))
    }
}

fn line(Tool { name, purpose, path, version, install, .. }: &Tool) -> String {
    match (path, version) {
        (Some(path), Some(version)) => format!("found    {name:<26}{version} ({})", path.display()),
        (Some(path), None) => format!("broken   {name:<26}{} does not run; {install}", path.display()),
        (None, _) => format!("missing  {name:<26}{purpose}; {install}"),
    }
}
