//! Checks the Verilog of a stream wrapper, which shows the best run of each packet and no other states.

use super::{Verdict, VerifyOptions};
use crate::connect::{self, SimTarget};
use crate::design::Exchange;
use crate::error::{OrError, Result};
use crate::options::Job;
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_model::recipe::Recipe;
use lehr_model::registers::Packing;
use lehr_sim::StreamPort;
use std::time::Instant;

/// Sends as many packets as make the runs, each with the next seed, and compares their answers and their latency.
pub(super) fn verify(
    annealer: &Annealer,
    options: &VerifyOptions,
    target: &SimTarget,
    progress: &dyn Progress,
) -> Result<Verdict> {
    let job = Job::new(annealer, &options.runs)?;
    let core = target.core.design();
    let replicas = core.throughput().replicas;
    let exchange = |packet: u32| {
        let recipe = Recipe { seed: job.recipe.seed.wrapping_add(packet.into()), ..job.recipe.clone() };
        Exchange::new(core, &annealer.plan, &recipe)
    };
    exchange(0)?;
    let device = connect::device(target, options.runs.engine, &options.runs.hardware, progress)?;
    let mut port = StreamPort::new(device).or_error()?;
    let mut verdict = Verdict::before_any_run(options.runs.engine, job.recipe.seed);
    let began = Instant::now();
    progress.begin("comparing", None);
    for packet in 0..(job.runs.len() as u32).div_ceil(replicas) {
        let Exchange { request, answer, latency } = exchange(packet)?;
        let expected: Vec<_> = answer.iter().copied().map(Some).collect();
        verdict.fault = match port.exchange(&request, 2 * (latency + request.len() as u64)).or_error()? {
            None => Some(format!("the stream does not answer packet {packet}")),
            Some(found) if found.words != expected => {
                let spell = |word: &Option<u32>| word.map_or("x".into(), |word| format!("{word:#x}"));
                let [found, expected] =
                    [&found.words, &expected].map(|words| Vec::from_iter(words.iter().map(spell)).join(" "));
                Some(format!(
                    "the stream answers packet {packet} with {found}, and the golden model with {expected}"
                ))
            }
            Some(found) => (found.latency != latency).then(|| {
                format!("the stream answers packet {packet} in {} cycles, not {latency}", found.latency)
            }),
        };
        if verdict.fault.is_some() {
            break;
        }
        verdict.sweeps_compared += job.recipe.sweeps() * u64::from(replicas);
        let objective = annealer
            .decode(&Packing { value_bits: 1 }.unpack(&answer[2..], annealer.plan.units()))
            .1
            .objective;
        if annealer.problem.sense().prefers(objective, verdict.objective) {
            verdict.objective = objective;
        }
    }
    port.0.finish().or_error()?;
    verdict.seconds = began.elapsed().as_secs_f64();
    verdict.cycles = port.0.cycles();
    verdict.matched = verdict.fault.is_none();
    Ok(verdict)
}
