//! What `lehr info --board` adds.

use crate::console::{Console, Exit, counted, rounded, table};
use lehr::{CoreKind, Estimate, Fit, Info};

#[derive(serde::Serialize)]
struct OnBoard<'a> {
    #[serde(flatten)]
    info: &'a Info,
    fit: &'a Fit,
}

/// Prints the rows of `info`, and one more for each core. It is a failed check if none holds the problem.
pub fn print(console: &Console, info: &Info, mut rows: Vec<(&'static str, String)>, fit: &Fit) -> Exit {
    rows.push(("board", fit.board.clone()));
    rows.extend(fit.cores.iter().map(|estimate| (name(estimate.core), text(estimate))));
    rows.extend(fit.refused.iter().map(|refusal| (name(refusal.core), refusal.reason.clone())));
    let failure = fit.cores.is_empty().then(|| format!("no core holds this problem on the {}", fit.board));
    console.print_check(&OnBoard { info, fit }, || table(rows), failure)
}

fn name(core: CoreKind) -> &'static str {
    if core == CoreKind::Spatial { "spatial" } else { "programmable" }
}

fn text(estimate: &Estimate) -> String {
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
