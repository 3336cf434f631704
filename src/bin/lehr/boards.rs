//! `lehr boards`.

use crate::console::{Console, Exit, columns};
use lehr::Result;
use lehr::internal::BoardInfo;
use serde_json::json;

/// List the boards that lehr builds for, or check the file of another
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr boards")]
pub struct Args {
    /// A board's name or .toml file [default: all built-in boards]
    #[arg(value_name = "B")]
    boards: Vec<String>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let named =
            self.boards.iter().map(|name| BoardInfo::checked(name, console)).collect::<Result<Vec<_>>>()?;
        let boards = if named.is_empty() { lehr::internal::boards() } else { named };
        Ok(console.print(&json!({ "boards": boards }), || table(&boards), Exit::Done))
    }
}

fn table(boards: &[BoardInfo]) -> String {
    let titles =
        ["board", "family", "device", "MHz", "LUTs", "flip-flops", "block RAM", "multipliers", "flow"];
    let row = |board: &BoardInfo| {
        [
            board.name.clone(),
            board.family.clone(),
            board.device.clone(),
            board.oscillator_mhz.to_string(),
            board.luts.to_string(),
            board.ffs.to_string(),
            format!("{} x {} kbit", board.brams, board.bram_bits / 1024),
            board.dsps.to_string(),
            if board.open_flow { "open" } else { "export" }.into(),
        ]
    };
    columns(titles, boards.iter().map(row))
}
