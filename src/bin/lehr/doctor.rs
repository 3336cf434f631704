//! `lehr doctor`.

use crate::console::{Console, Exit, counted, lines, rounded};
use lehr::internal::{SelfTest, Tool};
use lehr::{BoardLink, Progress, Result};
use serde_json::json;
use std::path::PathBuf;

/// A round trip this long shows a USB bridge that holds replies back.
const SLOW_ROUND_TRIP_SECONDS: f64 = 0.008;

/// Say which outside tools and serial ports are found, or test a board
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr doctor")]
pub struct Args {
    /// Test the board on this serial port, or on the only one
    #[arg(long, value_name = "PATH")]
    port: Option<Option<PathBuf>>,
    /// The speed that the board was built for [default: 1000000, 3000000, 12000000 and 115200 are tried]
    #[arg(long, value_name = "B", requires = "port")]
    baud: Option<u32>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        if let Some(port) = self.port {
            let test = BoardLink::open(port.as_deref(), self.baud)?.self_test(console)?;
            return Ok(console.print(&test, || self_test_text(&test), Exit::Done));
        }
        console.begin("looking for tools", None);
        let tools = lehr::internal::tools();
        let ports = lehr::internal::ports();
        let port_line = |port: &PathBuf| format!("port     {}", port.display());
        let text = || lines(tools.iter().map(tool_line).chain(ports.iter().map(port_line)));
        // Solving and simulating need none of them, so a missing one is no failure here.
        Ok(console.print(&json!({ "tools": tools, "ports": ports }), text, Exit::Done))
    }
}

fn self_test_text(test: &SelfTest) -> String {
    let SelfTest { baud, version, plan, .. } = test;
    let core = match (test.core, test.units, test.links, test.replicas) {
        (Some(core), Some(units), Some(links), Some(replicas)) => format!(
            "{}, for {units} units and {links} links, with {replicas} replicas; it anneals correctly",
            core.name()
        ),
        _ => format!("made for one problem (plan {plan:08x}); `lehr verify FILE --engine board` tests it"),
    };
    let slow = test.round_trip_seconds > SLOW_ROUND_TRIP_SECONDS;
    format!(
        "the board passes its self-test\n\
         port        {}, {baud} baud, protocol version {version}\n\
         core        {core}\n\
         round trip  {} ms{}\n\
         bursts      {} kB/s\n\
         sent again  {}{}",
        test.port.display(),
        rounded(1e3 * test.round_trip_seconds, 2),
        if slow { "; with an FTDI bridge, a latency timer of 1 ms shortens it" } else { "" },
        rounded(test.bytes_per_second / 1e3, 2),
        counted(test.retries, "request"),
        if test.retries > 0 { "; try another cable, or a build with --baud 115200" } else { "" },
    )
}

fn tool_line(Tool { name, purpose, path, version, install, .. }: &Tool) -> String {
    match (path, version) {
        (Some(path), Some(version)) => format!("found    {name:<26}{version} ({})", path.display()),
        (Some(path), None) => format!("broken   {name:<26}{} does not run; {install}", path.display()),
        (None, _) => format!("missing  {name:<26}{purpose}; {install}"),
    }
}
