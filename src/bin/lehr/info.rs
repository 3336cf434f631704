//! `lehr info`.

use crate::args::ProblemArgs;
use crate::console::{Console, Exit, counted, rounded, table};
use crate::flags::with_flags;
use lehr::{CoreKind, Estimate, Fit, Info, PlanOptions, Result, RunOptions, Sense};

/// Show the size of a problem's net, what rounding does to it, and its default schedule
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr info examples/torus.txt --board ulx3s-85f")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Say which cores can hold it on this board, and how long a job should take there and in software
    #[arg(long, value_name = "B")]
    board: Option<String>,
    /// The runs of the job to estimate
    #[arg(long, value_name = "R", requires = "board", default_value_t = Fit::USUAL_RUNS)]
    #[arg(value_parser = crate::args::runs)]
    runs: u32,
    /// The sweeps of each
    #[arg(long, value_name = "S", requires = "board", default_value_t = RunOptions::USUAL_SWEEPS)]
    #[arg(value_parser = crate::args::sweeps)]
    sweeps: u32,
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
        let mut job = RunOptions::default();
        job.runs = self.runs;
        job.sweeps = self.sweeps;
        let mut fit = self.board.map(|board| annealer.forecast(&board, &job)).transpose()?;
        if let Some(Fit { cores, refused, .. }) = &mut fit {
            let notes = cores.iter_mut().filter_map(|estimate| estimate.note.as_mut());
            let reasons = refused.iter_mut().map(|refusal| &mut refusal.reason);
            notes.chain(reasons).for_each(|text| *text = with_flags(text));
        }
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
    let units = counted(info.units, "unit");
    let links = counted(info.links, "link");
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

fn fit_rows(fit: &Fit) -> Vec<(&'static str, String)> {
    let mut rows = vec![("board", fit.board.clone())];
    rows.extend(fit.cores.iter().map(|estimate| (estimate.core.name(), speed(estimate))));
    rows.extend(fit.refused.iter().map(|refusal| (refusal.core.name(), refusal.reason.clone())));
    rows.extend(fit.cores.iter().filter_map(|estimate| Some(("note", estimate.note.clone()?))));
    if let Some(software) = fit.software_seconds {
        rows.push(("job", format!("{} of {}", counted(fit.runs, "run"), counted(fit.sweeps, "sweep"))));
        rows.extend(fit.cores.iter().map(|estimate| (estimate.core.name(), job_time(estimate))));
        rows.push(("software", format!("about {} s on this machine", rounded(software, 2))));
        rows.push(("verdict", verdict(&fit.cores, software)));
    }
    rows
}

fn job_time(estimate: &Estimate) -> String {
    let Estimate { job_seconds, load_seconds, anneal_seconds, results_seconds, baud, .. } = *estimate;
    let [job, load, anneal, results] =
        [job_seconds, load_seconds, anneal_seconds, results_seconds].map(|time| rounded(time, 2));
    format!("about {job} s: {load} to load, {anneal} to anneal and {results} to read back, at {baud} baud")
}

/// Only a core that solves the model as software does can be recommended.
fn verdict(cores: &[Estimate], software_seconds: f64) -> String {
    let comparable = cores.iter().filter(|estimate| !estimate.penalties);
    let Some(quickest) = comparable.min_by(|a, b| a.job_seconds.total_cmp(&b.job_seconds)) else {
        return "use software: this board takes the model as penalties, which gives worse answers".into();
    };
    let core = quickest.core.name();
    let ratio = software_seconds / quickest.job_seconds;
    if ratio > 1.0 {
        format!("the {core} core is faster than software, about {} times", rounded(ratio, 2))
    } else if quickest.anneal_seconds < software_seconds {
        format!(
            "software is faster for this job; the {core} core anneals faster, but its link takes the gain"
        )
    } else {
        format!("software is faster than the {core} core")
    }
}

fn speed(estimate: &Estimate) -> String {
    let speed = format!(
        "about {} probes/ns: {}, {} a sweep, {} MHz",
        rounded(estimate.probes_per_ns, 3),
        counted(estimate.replicas, "replica"),
        counted(estimate.cycles_per_sweep, "cycle"),
        rounded(estimate.clock_mhz, 4)
    );
    let fits = if estimate.core == CoreKind::Spatial { "should fit" } else { "fits" };
    let form = if estimate.penalties { ", as penalties" } else { "" };
    format!("{fits}{form}; {speed}")
}
