//! Whether a problem fits a board, and how fast it should run there, without building anything.

use crate::design::cores::{Logic, Throughput};
use crate::design::{Core, Planned, plan_for_new_core};
use crate::error::{Error, OrError, Result};
use crate::options::{CoreKind, HardwareOptions, usual_baud};
use crate::problem::Annealer;
use clap::ValueEnum;
use lehr_constraints::{Board, Pll};
use lehr_firmware_host::cores::Scoring;
use serde::Serialize;

/// The most words in one frame of the serial link, and the bytes that a request and its reply add to them, with
/// escapes and padding.
const WORDS_A_FRAME: usize = 252;
const BYTES_A_FRAME: usize = 22;
const PERCENT_ON_THE_WIRE: usize = 109;
/// The bits of a byte on the wire, with the start and stop bits.
const BITS_A_BYTE: f64 = 10.0;
/// About the short requests that seed a batch, start it and see it end.
const FRAMES_A_BATCH: f64 = 10.0;
/// The two words of each step of a usual schedule.
const SCHEDULE_WORDS: usize = 256;

/// The outcome of [`Annealer::fit`]. `lehr info --board B --json` prints it under `fit`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// The name of the board.
    pub board: String,
    /// The cores that can hold the problem, the fastest first.
    pub cores: Vec<Estimate>,
    /// The others.
    pub refused: Vec<Refusal>,
    /// The runs of the job that the times are for.
    pub runs: u32,
    /// The sweeps of each.
    pub sweeps: u64,
    /// What that job should take in software on this machine. Only [`Annealer::forecast`] times it.
    pub software_seconds: Option<f64>,
    /// The best answer of a brief search on all of this machine's cores. Only [`Annealer::forecast`] makes one.
    pub answer: Option<Answer>,
}

/// An answer by which software and the cores are compared.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Its objective.
    pub objective: f64,
    /// The time that software took to find it.
    pub software_seconds: f64,
    /// The threads that software had.
    pub threads: usize,
}

/// What a core should do with a problem. Only a build settles the clock, and whether a spatial core fits.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The kind of circuit.
    pub core: CoreKind,
    /// The `--units` that a build needs, if the default one does not hold the problem.
    pub build_units: Option<usize>,
    /// The clock that a build tries first.
    pub clock_mhz: f64,
    /// The units of the problem, or the most that a programmable core holds.
    pub units: usize,
    /// The width of a coupling in a programmable core.
    pub weight_bits: Option<usize>,
    /// The runs that it makes side by side.
    pub replicas: u32,
    /// About the LUTs that a build takes.
    pub luts: u32,
    /// About its flip-flops.
    pub ffs: u32,
    /// The clock cycles of a sweep, with every replica busy.
    pub cycles_per_sweep: u64,
    /// What each batch of runs takes beside its sweeps: seeding, the random start, and any scoring on the chip.
    pub fixed_cycles: u64,
    /// The probes a nanosecond at `clock_mhz`, over all replicas.
    pub probes_per_ns: f64,
    /// The speed of the serial link that a build has by default.
    pub baud: u32,
    /// The time on the wire for the problem to load.
    pub load_seconds: f64,
    /// The time on the wire for the states of all replicas to come back.
    pub read_back_seconds: f64,
    /// The time for which the job keeps the core busy.
    pub anneal_seconds: f64,
    /// The time on the wire for the job's results: the scores and the best state, or else every state.
    pub results_seconds: f64,
    /// The whole job, without the build and without the delays of a USB bridge.
    pub job_seconds: f64,
    /// The time to [`Fit::answer`], with loading. None if the core's methods did not reach it in a brief trial.
    pub answer_seconds: Option<f64>,
    /// How many times as fast the core makes its runs as all of this machine's cores make the same ones.
    pub speed_up: Option<f64>,
    /// The `--units` that give this core room for generations of the problem, if the default build has none.
    pub units_for_generations: Option<usize>,
    /// The cycles of a generation beside its anneal. None if the core cannot make generations of the problem.
    pub generation_cycles: Option<u64>,
    /// Whether the core takes as penalties the rows, clauses or products that software keeps as they are.
    /// Its answers are then usually worse, so its times cannot be compared with software's.
    pub penalties: bool,
    /// Says so if the core takes narrower weights than the problem calls for.
    pub note: Option<String>,
}

/// A core that cannot hold a problem.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// The kind of circuit.
    pub core: CoreKind,
    /// The limit that the problem is beyond.
    pub reason: String,
}

/// The size of a job.
#[derive(Clone, Copy)]
pub(crate) struct Workload {
    pub runs: u32,
    pub sweeps: u64,
}

/// Tries each annealing core against a board. Those that take any problem are built for so many `units`, if given.
///
/// `scorable` says whether a core's scores would give a problem's objective exactly.
pub(crate) fn fit(
    annealer: &Annealer,
    board: &str,
    units: Option<usize>,
    work: Workload,
    scorable: fn(&Annealer) -> bool,
) -> Result<Fit> {
    let mut options = HardwareOptions { board: Some(board.into()), ..HardwareOptions::default() };
    let board = Board::named(board).or_error()?;
    let mut cores = Vec::new();
    let mut refused = Vec::new();
    for &core in CoreKind::value_variants().iter().filter(|&&core| core != CoreKind::Trainer) {
        options.core = Some(core);
        options.units = units.filter(|_| core.takes_any_problem());
        let units = annealer.plan.units();
        let sized = HardwareOptions { units: Some(units), ..options.clone() };
        let with_units = || {
            (core.takes_any_problem() && options.units.is_none())
                .then(|| estimate(annealer, &sized, &board, work, scorable).ok())
                .flatten()
        };
        match estimate(annealer, &options, &board, work, scorable).or_else(|error| with_units().ok_or(error))
        {
            Ok(mut estimate) => {
                let would_have_them = estimate.generation_cycles.is_none()
                    && with_units().is_some_and(|sized| sized.generation_cycles.is_some());
                estimate.units_for_generations = would_have_them.then_some(units);
                cores.push(estimate);
            }
            // An option that one core cannot take may suit another.
            Err(error) => refused.push(Refusal { core, reason: error.to_string() }),
        }
    }
    cores.sort_by(|a, b| b.probes_per_ns.total_cmp(&a.probes_per_ns));
    Ok(Fit {
        board: board.name,
        cores,
        refused,
        runs: work.runs,
        sweeps: work.sweeps,
        software_seconds: None,
        answer: None,
    })
}

fn estimate(
    annealer: &Annealer,
    options: &HardwareOptions,
    board: &Board,
    work: Workload,
    scorable: fn(&Annealer) -> bool,
) -> Result<Estimate> {
    let asked_encoding = annealer.plan.encoding();
    let Planned { annealer, note } = plan_for_new_core(annealer, options).map_err(Error::check)?;
    let core = Core::new(&annealer.plan, options)?;
    let design = core.design();
    design.might_fit(board)?;
    let throughput = design.throughput();
    let baud = usual_baud(board, design.loads_long_frames(), design.usual_mhz(board));
    let clock_mhz = Pll::near(board, design.usual_mhz(board)).or_error()?.mhz();
    let (mut driver, Logic { luts, ffs }) =
        design.driver(&annealer.plan).zip(design.logic(board)).expect("the core anneals");
    let on_the_wire = |words| seconds_on_the_wire(words, baud);
    let [load_seconds, read_back_seconds] = driver.traffic().map(on_the_wire);

    let scoring = driver.scoring().or(design.batch_scoring()).filter(|_| scorable(&annealer));
    let batches = f64::from(work.runs.div_ceil(throughput.replicas));
    let beside_sweeps =
        driver.seeding().expected + driver.cycles_a_command() + scoring.map_or(0, |it| it.cycles);
    let fixed_cycles = beside_sweeps + throughput.cycles_per_sweep;
    let batch_cycles = fixed_cycles as f64 + work.sweeps as f64 * throughput.cycles_per_sweep as f64;
    let anneal_seconds = batches * batch_cycles / (clock_mhz * 1e6);
    let commands = batches * FRAMES_A_BATCH * on_the_wire(1);
    let best_state = on_the_wire(driver.window(0).words);
    let results_seconds = match scoring {
        Some(Scoring { words, .. }) if design.batch_scoring().is_some() => {
            on_the_wire(batches as usize * words) + best_state
        }
        Some(Scoring { words, .. }) => commands + batches * on_the_wire(words) + best_state,
        None => commands + read_back_seconds * f64::from(work.runs) / f64::from(throughput.replicas),
    };
    Ok(Estimate {
        core: options.core.unwrap_or_default(),
        build_units: options.units,
        clock_mhz,
        units: throughput.units,
        weight_bits: design.matrix().map(|shape| shape.capacity.weight_bits),
        replicas: throughput.replicas,
        luts,
        ffs,
        cycles_per_sweep: throughput.cycles_per_sweep,
        fixed_cycles,
        probes_per_ns: Throughput { units: annealer.plan.units(), ..throughput }.probes_per_ns(clock_mhz),
        baud,
        load_seconds,
        read_back_seconds,
        anneal_seconds,
        results_seconds,
        job_seconds: load_seconds + on_the_wire(SCHEDULE_WORDS) + anneal_seconds + results_seconds,
        answer_seconds: None,
        speed_up: None,
        units_for_generations: None,
        generation_cycles: driver.generation_cycles().ok(),
        penalties: annealer.plan.encoding() != asked_encoding,
        note,
    })
}

fn seconds_on_the_wire(words: usize, baud: u32) -> f64 {
    let bytes =
        words * size_of::<u32>() * PERCENT_ON_THE_WIRE / 100 + words.div_ceil(WORDS_A_FRAME) * BYTES_A_FRAME;
    bytes as f64 * BITS_A_BYTE / f64::from(baud)
}
