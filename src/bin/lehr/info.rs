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
    /// Say which cores can hold it on this board, and how long a job and a good answer should take there and in software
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
    /// The units that the array and programmable cores are built for [default: from the board]
    #[arg(long, value_name = "N", requires = "board")]
    units: Option<usize>,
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
        job.hardware.units = self.units;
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
        rows.extend(job_verdict(&fit.cores, software).map(|verdict| ("for this job", verdict)));
        rows.push(("verdict", verdict(fit)));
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
fn job_verdict(cores: &[Estimate], software_seconds: f64) -> Option<String> {
    let comparable = cores.iter().filter(|estimate| !estimate.penalties);
    let quickest = comparable.min_by(|a, b| a.job_seconds.total_cmp(&b.job_seconds))?;
    let core = quickest.core.name();
    let ratio = software_seconds / quickest.job_seconds;
    Some(if ratio > 1.0 {
        format!("the {core} core is faster than software, about {} times", rounded(ratio, 2))
    } else if quickest.anneal_seconds < software_seconds {
        format!("software is faster; the {core} core anneals faster, but its link takes the gain")
    } else {
        format!("software is faster than the {core} core")
    })
}

/// Compares the time to a good answer, and says from what length of search on a board would repay its loading.
fn verdict(fit: &Fit) -> String {
    let comparable = || fit.cores.iter().filter(|estimate| !estimate.penalties);
    let Some(fastest) = comparable().next() else {
        return "use software: this board takes the model as penalties, which gives worse answers".into();
    };
    let Some(answer) = fit.answer else { return "a brief search found no answer to compare by".into() };
    let timed = comparable().filter_map(|estimate| Some((estimate, estimate.answer_seconds?)));
    let quickest = timed.min_by(|a, b| a.1.total_cmp(&b.1));
    let core = quickest.map_or(fastest, |quickest| quickest.0);
    let name = core.core.name();
    let in_software = format!(
        "software reaches {} in {} s on {}",
        rounded(answer.objective, 15),
        rounded(answer.software_seconds, 2),
        counted(answer.threads, "thread")
    );
    let Some((_, seconds)) = quickest else {
        return format!("use software: {in_software}, and the methods of the {name} core fall short of that");
    };
    let both = format!("{in_software}, and the {name} core in about {} s with loading", rounded(seconds, 2));
    match core.speed_up {
        _ if seconds < answer.software_seconds => format!("the board pays: {both}"),
        Some(speed_up) if speed_up > 1.0 => {
            let even = core.load_seconds * speed_up / (speed_up - 1.0);
            format!("the board pays only in searches of over {} s: {both}", rounded(even, 2))
        }
        _ => format!("use software: {both}"),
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
    let build = estimate.build_units.map_or(String::new(), |units| format!(" if built with --units {units}"));
    let generations = match estimate.units_for_generations {
        Some(units) => format!(", and with generations if built with --units {units}"),
        None if estimate.generation_cycles.is_some() => ", with generations".into(),
        None => String::new(),
    };
    format!("{fits}{build}{form}{generations}; {speed}")
}
