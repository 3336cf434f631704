//! `lehr info`.

use crate::args::ProblemArgs;
use crate::console::{Console, Exit, counted, rounded, table};
use crate::fit;
use lehr::{Info, PlanOptions, Result, Sense};

/// Show the size of a problem's net, what rounding does to it, and its default schedule
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr info examples/torus.txt --board ulx3s-85f")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Say which cores can hold it on this board, and how fast they should be
    #[arg(long, value_name = "B")]
    board: Option<String>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let annealer = self.problem.annealer(PlanOptions::default(), console)?;
        let info = annealer.info();
        if let Some(board) = &self.board {
            return Ok(fit::print(console, &info, rows(&info), &annealer.fit(board)?));
        }
        Ok(console.print(&info, || table(rows(&info)), Exit::Done))
    }
}

fn rows(info: &Info) -> Vec<(&'static str, String)> {
    let format = info.format.map_or("", |format| format.name());
    let verb = if info.sense == Sense::Min { "minimise" } else { "maximise" };
    let rounding = match info.quantisation_error {
        0.0 => "exact".into(),
        error => format!("error {}, {} lost", rounded(error, 2), counted(info.lost_couplings, "coupling")),
    };
    let (units, links) = (counted(info.units, "unit"), counted(info.links, "link"));
    let [hot, cold] = info.temp.map(|temp| rounded(temp, 3));
    let mut rows = vec![
        ("problem", format!("{format}, {}, to {verb}", counted(info.variable_count, "variable"))),
        ("net", format!("{units}, {links}, up to {} a unit", info.max_degree)),
        ("colours", info.colours.to_string()),
        ("weights", format!("{} bits, {rounding}", info.weight_bits)),
        ("temperature", format!("{hot} to {cold}")),
    ];
    rows.extend(info.penalty.map(|penalty| ("penalty", rounded(penalty, 4))));
    rows
}
