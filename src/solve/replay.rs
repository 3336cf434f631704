//! The arguments of `lehr solve` that make one run again, alone and in software.

use crate::options::{Job, Order, RunOptions, Schedule};
use crate::problem::Annealer;
use lehr_engine::methods::SearchMethod;
use lehr_model::plan::{USUAL_PROB_BITS, UnitKind};
use lehr_model::rule::Rule;

/// It leaves out what only a command line knows: how the file is read, and other files.
pub(super) fn arguments(annealer: &Annealer, options: &RunOptions, job: &Job, run: u32) -> Vec<String> {
    let plan = &annealer.plan;
    let penalty = annealer.has_implied_penalty.then(|| annealer.problem.penalty()).flatten();
    let chosen = plan.options;
    let unit = match chosen.unit {
        UnitKind::Hopfield => Some("--hopfield".into()),
        UnitKind::Ensemble(size) => (size > 1).then(|| format!("--ensemble {size}")),
        _ => Some("--ensemble inf".into()),
    };
    let seed = job.recipe.seed;
    let sweeps = job.recipe.sweeps();
    let has_temperature = chosen.unit != UnitKind::Hopfield && job.method.definition().has_temperature;
    let cools = has_temperature && job.temp.hot != job.temp.cold;
    let method = match job.method.definition().rounds {
        Some(_) => (job.recipe.rounds > 0).then(|| format!("--{} {}", job.method.name(), job.recipe.rounds)),
        None => (job.method != SearchMethod::Anneal).then(|| format!("--{}", job.method.name())),
    };
    let arguments = [
        Some(format!("--seed {seed} --first-run {run} --runs 1 --sweeps {sweeps}")),
        Some(if chosen.dense {
            "--core programmable".into()
        } else {
            format!("--noise {}", chosen.noise.name())
        }),
        Some(format!("--encoding {}", chosen.encoding.name())),
        (chosen.rule != Rule::Boltzmann).then(|| format!("--rule {}", chosen.rule.name())),
        penalty.map(|penalty| format!("--penalty {penalty:?}")),
        unit,
        chosen.weight_bits.map(|bits| format!("--weight-bits {bits}")),
        (chosen.prob_bits != USUAL_PROB_BITS).then(|| format!("--prob-bits {}", chosen.prob_bits)),
        options.temp.filter(|_| has_temperature).map(|[hot, cold]| format!("--temp {hot:?}:{cold:?}")),
        (cools && options.schedule == Schedule::Linear).then(|| "--schedule linear".into()),
        chosen.loadable.then(|| "--loadable".into()),
        // Only the board knows the links that the file lacks.
        (plan.added_links > 0).then(|| "--engine board".into()),
        (options.order == Order::Random).then(|| "--order random".into()),
        method,
    ];
    arguments.iter().flatten().flat_map(|words| words.split(' ')).map(String::from).collect()
}
