//! `lehr info`.

use crate::args::ProblemArgs;
use crate::console::{Console, Exit, counted, rounded, table};
use lehr::{CoreKind, Estimate, Fit, Info, PlanOptions, Result, Sense};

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

#[derive(serde::Serialize)]
struct Output {
    #[serde(flatten)]
    info: Info,
    #[serde(skip_serializing_if = "Option::is_none")]
    fit: Option<Fit>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let annealer = self.problem.annealer(PlanOptions::default(), console)?;
        let info = annealer.info();
        let fit = self.board.map(|board| annealer.fit(&board)).transpose()?;
        let mut rows = rows(&info);
        rows.extend(fit.iter().flat_map(fit_rows));
        let unfit = fit.as_ref().filter(|fit| fit.cores.is_empty());
        let failure = unfit.map(|fit| format!("no core holds this problem on the {}", fit.board));
        Ok(console.print_check(&Output { info, fit }, || table(rows), failure))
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
        ("temperature", if info.steered { "steered".into() } else { format!("{hot} to {cold}") }),
    ];
    if info.steered {
        rows[2] = ("rows", info.rows.to_string());
    }
    rows.extend(info.penalty.filter(|_| !info.steered).map(|penalty| ("penalty", rounded(penalty, 4))));
    rows
}

fn fit_rows(fit: &Fit) -> impl Iterator<Item = (&'static str, String)> {
    let name = |core| if core == CoreKind::Spatial { "spatial" } else { "programmable" };
    let fitting = fit.cores.iter().map(move |estimate| (name(estimate.core), speed(estimate)));
    let notes = fit.cores.iter().filter_map(|estimate| Some(("note", estimate.note.clone()?)));
    let refused = fit.refused.iter().map(move |refusal| (name(refusal.core), refusal.reason.clone()));
    [("board", fit.board.clone())].into_iter().chain(fitting).chain(refused).chain(notes)
}

fn speed(estimate: &Estimate) -> String {
    let speed = format!(
        "about {} probes/ns: {}, {} a sweep, {} MHz",
        rounded(estimate.probes_per_ns, 3),
        counted(estimate.replicas, "replica"),
        counted(estimate.cycles_per_sweep, "cycle"),
        rounded(estimate.clock_mhz, 4)
    );
    let [load, read_back] = [estimate.load_seconds, estimate.read_back_seconds].map(|time| rounded(time, 2));
    match estimate.core {
        CoreKind::Spatial => format!("should fit; {speed}"),
        _ => format!("fits; {speed}; loads in {load} s and reads back in {read_back} s"),
    }
}
