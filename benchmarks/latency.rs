//! The time that software takes on one core for each of many small, dense problems, beside the programmable core's.
//!
//! Run it with `cargo bench --bench latency`.

use lehr::{Annealer, PlanOptions, Problem, RunOptions, Vartype};
use lehr_hdl::cores::programmable::Shape;
use lehr_hdl::shell::stream::AxiStream;
use lehr_model::programmable::Capacity;
use std::time::Instant;

const PROBLEMS: usize = 10_000;
const UNITS: usize = 64;
const RUNS: u32 = 8;
const SWEEPS: u32 = 32;
/// The post-route clock of the core on an ECP5-25F.
const CLOCK_MHZ: f64 = 100.0;

fn main() -> lehr::Result<()> {
    let mut options = RunOptions::default();
    (options.runs, options.sweeps, options.threads, options.temp) =
        (RUNS, SWEEPS, Some(1), Some([600.0, 200.0]));
    let (mut whole, mut annealing) = (Vec::new(), Vec::new());
    for _ in 0..PROBLEMS {
        let coefficient = || f64::from(rand::random_range(-127..=127));
        let fields: Vec<_> = (0..UNITS).map(|_| coefficient()).collect();
        let couplings: Vec<_> = (0..UNITS).flat_map(|i| (0..i).map(move |j| (j, i, coefficient()))).collect();
        let began = Instant::now();
        let problem = Problem::quadratic(Vartype::Spin, &fields, couplings, 0.0)?;
        let solution = Annealer::new(problem, PlanOptions::default())?.solve(&options, &())?;
        whole.push(began.elapsed().as_secs_f64() * 1e6);
        annealing.push(solution.seconds * 1e6);
    }
    let shape = Shape { capacity: Capacity::new(UNITS, RUNS as usize, 8, 0), hard_multiplier: true };
    let core = AxiStream::latency(&shape, UNITS, SWEEPS as usize) as f64 / CLOCK_MHZ;
    println!("| | median, µs | worst, µs | median over the core's |\n|---|---|---|---|");
    println!("| the core at {CLOCK_MHZ} MHz | {core:.1} | {core:.1} | 1 |");
    for (name, mut times) in [("software, from the matrix", whole), ("software, its runs alone", annealing)] {
        times.sort_by(f64::total_cmp);
        let median = times[PROBLEMS / 2];
        println!("| {name} | {median:.0} | {:.0} | {:.1} |", times[PROBLEMS - 1], median / core);
    }
    Ok(())
}
