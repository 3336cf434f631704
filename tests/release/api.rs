//! The whole public API of 0.1.0, with its types. A change that would break a user's program stops this compiling.

#![allow(clippy::type_complexity, reason = "each signature is spelt out whole")]

use clap::ValueEnum;
use lehr::internal::*;
use lehr::*;
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

macro_rules! implements {
    ($name:ty: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            check::<$name>();
        };
    };
}

macro_rules! fields {
    ($name:ty { $($field:ident: $kind:ty),+ $(,)? }) => {
        $(const _: fn(&mut $name) -> &mut $kind = |it| &mut it.$field;)+
    };
}

const _: fn() -> Vec<BoardInfo> = boards;
const _: fn() -> Vec<PathBuf> = ports;
const _: fn() -> Vec<Tool> = tools;
const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;

// A listener may define all of the methods, or none.
struct Deaf;
impl Progress for Deaf {}
struct Listener;
impl Progress for Listener {
    fn begin(&self, _stage: &str, _steps: Option<u64>) {}
    fn advance(&self, _steps: u64) {}
    fn note(&self, _message: &str) {}
    fn cancelled(&self) -> bool {
        false
    }
}
const _: [&dyn Progress; 3] = [&Deaf, &Listener, &()];

implements!(Annealer: Clone + Debug + Send + Sync);
const _: fn(Problem, PlanOptions) -> Result<Annealer> = Annealer::new;
const _: fn(&Annealer) -> &Problem = Annealer::problem;
const _: fn(&Annealer) -> usize = Annealer::lost_couplings;
const _: fn(&Annealer, &RunOptions) -> Result<Design> = Annealer::design;
const _: fn(&Annealer, &str) -> Result<Fit> = Annealer::fit;
const _: fn(&Annealer) -> Info = Annealer::info;
const _: fn(&Annealer) -> Result<Unit> = Annealer::unit;
const _: fn(&Annealer, &SampleOptions, &dyn Progress) -> Result<Samples> = Annealer::sample;
const _: fn(&Annealer, &RunOptions, &dyn Progress) -> Result<Solution> = Annealer::solve;
const _: fn(&Annealer, &VerifyOptions, &dyn Progress) -> Result<Verdict> = Annealer::verify;

implements!(BoardInfo: Clone + Debug + Serialize + Send + Sync);
fields!(BoardInfo {
    name: String,
    family: String,
    device: String,
    oscillator_mhz: f64,
    luts: u32,
    ffs: u32,
    brams: u32,
    bram_bits: u32,
    dsps: u32,
});
const _: fn(&str) -> Result<BoardInfo> = BoardInfo::named;

implements!(BoardLink: Clone + Debug + Send + Sync);
const _: fn(Option<&Path>, Option<u32>) -> Result<BoardLink> = BoardLink::open;
const _: fn(&BoardLink) -> &Path = BoardLink::port;
const _: fn(&BoardLink) -> u32 = BoardLink::baud;
const _: fn(&BoardLink, &dyn Progress) -> Result<SelfTest> = BoardLink::self_test;

implements!(BuildOptions: Clone + Debug + Default + Send + Sync);
fields!(BuildOptions { verilog: VerilogOptions, seeds: NonZeroU32, load: Option<Load> });

implements!(Built: Clone + Debug + Serialize + Send + Sync);
fields!(Built {
    board: String, clock_mhz: f64, fmax_mhz: f64, timing_met: bool, luts: u32, ffs: u32, brams: u32,
    dsps: u32, cycles_per_sweep: u64, probes_per_ns: f64, critical_path: Option<CriticalPath>,
    placement_seed: u32, bitstream: Option<PathBuf>, loaded: Option<Load>,
});

implements!(BusKind: Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned + ValueEnum + Send + Sync);
const _: &[BusKind] = &[BusKind::Wishbone, BusKind::AxiLite];

implements!(Classifier: Clone + Debug + Send + Sync);
const _: fn(&'static str) -> Result<Classifier> = Classifier::read;
const _: fn(&Classifier, &'static str) -> Result<()> = Classifier::save;
const _: fn(&Classifier) -> &Net = Classifier::net;
const _: fn(&Classifier) -> String = Classifier::svg;
const _: fn(&Classifier, &'static str) -> Result<()> = Classifier::draw;
const _: fn(&Classifier, &'static str, Option<bool>, &dyn Progress) -> Result<Predictions> =
    Classifier::predict;

implements!(Comparison: Clone + Debug + Serialize + Send + Sync);
fields!(Comparison { seed: u64, runs: u32, experiments: Vec<Experiment> });
const _: fn(u32, Option<u64>, Option<usize>, &dyn Progress) -> Result<Comparison> = Comparison::with_paper;

implements!(ConvertOptions: Clone + Debug + Send + Sync);
fields!(ConvertOptions { format: Format, drop_offset: bool });
const _: fn(Format) -> ConvertOptions = ConvertOptions::new;

implements!(Converted: Clone + Debug + Serialize + Send + Sync);
fields!(Converted { format: Format, text: String, notes: Vec<String> });

implements!(CoreKind: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + ValueEnum + Send + Sync);
const _: &[CoreKind] = &[CoreKind::Spatial, CoreKind::Programmable, CoreKind::Trainer];

implements!(CriticalPath: Clone + Debug + Serialize + Send + Sync);
fields!(CriticalPath { from: String, to: String, logic_ns: f64, routing_ns: f64 });

implements!(Data: Clone + Debug + Send + Sync);
const _: fn(&str) -> Result<Data> = Data::task;
const _: fn(&'static str, &TableOptions, &dyn Progress) -> Result<Data> = Data::read;

implements!(Design: Clone + Debug + Send + Sync);
const _: fn(&Design, &'static str, &BuildOptions, &dyn Progress) -> Result<Built> = Design::build;
const _: fn(PlanOptions, &RunOptions) -> Result<Design> = Design::programmable;
const _: fn(&Design, &'static str, &VerilogOptions, &dyn Progress) -> Result<Written> = Design::write_verilog;

#[cfg(unix)]
const _: fn(&'static str, &EmulatorOptions, &dyn Progress) -> Result<Emulator> = Emulator::new;
#[cfg(unix)]
const _: fn(&Emulator) -> &Path = Emulator::port;
#[cfg(unix)]
const _: fn(Emulator, &dyn Progress) -> Result<()> = Emulator::serve;

#[cfg(unix)]
implements!(EmulatorOptions: Clone + Debug + Default + Send + Sync);
#[cfg(unix)]
fields!(EmulatorOptions { engine: Engine, vcd: Option<PathBuf> });

implements!(Engine: Clone + Copy + Debug + PartialEq + Eq + Serialize + ValueEnum + Send + Sync);
const _: &[Engine] =
    &[Engine::Software, Engine::Sim, Engine::Icarus, Engine::Verilator, Engine::Gates, Engine::Board];

implements!(Error: Clone + Debug + std::error::Error + Display + Send + Sync);
const _: fn(&Error) -> ErrorKind = Error::kind;
const _: fn(String) -> Error = Error::input;

implements!(ErrorKind: Clone + Copy + Debug + PartialEq + Eq + Send + Sync);
const _: &[ErrorKind] = &[ErrorKind::Check, ErrorKind::Input, ErrorKind::Tool];

implements!(Estimate: Clone + Debug + Serialize + Send + Sync);
fields!(Estimate {
    core: CoreKind,
    clock_mhz: f64,
    replicas: u32,
    cycles_per_sweep: u64,
    probes_per_ns: f64,
    load_seconds: f64,
    read_back_seconds: f64,
});

implements!(Experiment: Clone + Debug + Serialize + Send + Sync);
fields!(Experiment {
    task: &'static str, hidden: usize, method: TrainingMethod, paper_solved: &'static str,
    paper_presentations: &'static str, solved: f64, starts_solved: Option<f64>,
    presentations: Option<f64>,
});

implements!(Fit: Clone + Debug + Serialize + Send + Sync);
fields!(Fit { board: String, cores: Vec<Estimate>, refused: Vec<Refusal> });

implements!(Format: Clone + Copy + Debug + PartialEq + Eq + Serialize + Send + Sync);
const _: &[Format] = &[
    Format::Maxcut,
    Format::Biqmac,
    Format::Orlib,
    Format::Qubo,
    Format::Coo,
    Format::Bqm,
    Format::Mtx,
    Format::Col,
    Format::Cnf,
    Format::Tsp,
];
const _: &[Format] = Format::ALL;
const _: fn(Format) -> &'static str = Format::name;
const _: fn(&str) -> Option<Format> = Format::named;
const _: fn(&Path) -> Option<Format> = Format::of_path;

implements!(HardwareOptions: Clone + Debug + Default + Send + Sync);
fields!(HardwareOptions {
    core: Option<CoreKind>, board: Option<String>, replicas: Option<Replicas>, vcd: Option<PathBuf>,
    port: Option<PathBuf>, baud: Option<u32>, link: Option<BoardLink>,
});

implements!(Info: Clone + Debug + Serialize + Send + Sync);
fields!(Info {
    format: Option<Format>, kind: Kind, sense: Sense, variable_count: usize, units: usize,
    links: usize, max_degree: usize, colours: usize, weight_bits: usize, quantisation_error: f64,
    lost_couplings: usize, penalty: Option<f64>, temp: [f64; 2],
});

implements!(Kind: Clone + Copy + Debug + PartialEq + Eq + Serialize + Send + Sync);
const _: &[Kind] = &[Kind::MaxCut, Kind::Quadratic, Kind::Colouring, Kind::Formula, Kind::Tour];

implements!(Label: Clone + Debug + PartialEq + Eq + Hash + Serialize + DeserializeOwned + Display + Send + Sync);

implements!(Load: Clone + Copy + Debug + PartialEq + Eq + Serialize + Send + Sync);
const _: &[Load] = &[Load::Sram, Load::Flash];

implements!(TrainingMethod: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + ValueEnum + Send + Sync);
const _: &[TrainingMethod] = &[TrainingMethod::Anneal, TrainingMethod::Greedy, TrainingMethod::MeanField];

implements!(Mismatch: Clone + Copy + Debug + PartialEq + Eq + Serialize + Send + Sync);
fields!(Mismatch { run: u32, sweep: u64, unit: usize, expected: u32, actual: u32 });

implements!(Net: Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned + Send + Sync);
fields!(Net {
    hidden_weights: Vec<Vec<i32>>, hidden_thresholds: Vec<i32>, output_weights: Vec<i32>,
    output_threshold: i32,
});
const _: fn(&Net, &[i8]) -> bool = Net::fires;
const _: fn(&Net) -> f64 = Net::zero_weights;

implements!(Order: Clone + Copy + Debug + PartialEq + Eq + ValueEnum + Send + Sync);
const _: &[Order] = &[Order::Fixed, Order::Random];

implements!(PlanOptions: Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned + Default + Send + Sync);
fields!(PlanOptions { unit: UnitKind, weight_bits: u32, prob_bits: u32 });

implements!(Predictions: Clone + Debug + Serialize + Send + Sync);
fields!(Predictions { predictions: Vec<String>, accuracy: Option<f64>, unseen: usize });
const _: fn(&Predictions, &'static str, &dyn Progress) -> Result<()> = Predictions::export;

implements!(Problem: Clone + Debug + Send + Sync);
const _: fn(&Problem, &ConvertOptions) -> Result<Converted> = Problem::convert;
const _: fn(&'static str, Option<Format>) -> Result<Problem> = Problem::read;
const _: fn(&'static str, &ReadOptions) -> Result<Problem> = Problem::read_with;
const _: fn(Vartype, &[f64], Vec<(usize, usize, f64)>, f64) -> Result<Problem> = Problem::quadratic;
const _: fn(&Problem) -> Kind = Problem::kind;
const _: fn(&Problem) -> Option<Format> = Problem::format;
const _: fn(&Problem) -> Sense = Problem::sense;
const _: fn(&Problem) -> Option<Vartype> = Problem::vartype;
const _: fn(&Problem) -> Option<f64> = Problem::penalty;
const _: fn(&Problem) -> &[String] = Problem::notes;
const _: fn(&Problem) -> Vec<Label> = Problem::variables;
const _: fn(&Problem, &str) -> Option<usize> = Problem::variable;
const _: fn(&Problem) -> Vec<(usize, usize, f64)> = Problem::edges;
const _: fn(&Problem) -> Option<&[[f64; 2]]> = Problem::coordinates;
const _: fn(&Problem, &'static str) -> Result<Vec<i32>> = Problem::read_assignment;
const _: fn(&Problem, &[i32]) -> Result<Score> = Problem::evaluate;

implements!(ReadOptions: Clone + Debug + Default + Send + Sync);
fields!(ReadOptions {
    format: Option<Format>, sense: Option<Sense>, vartype: Option<Vartype>, instance: Option<usize>,
    colors: Option<usize>, penalty: Option<f64>,
});

implements!(Refusal: Clone + Debug + Serialize + Send + Sync);
fields!(Refusal { core: CoreKind, reason: String });

implements!(Replicas: Clone + Copy + Debug + PartialEq + Eq + FromStr + Send + Sync);
const _: &[Replicas] = &[Replicas::Max];
const _: fn(u32) -> Replicas = Replicas::Count;

implements!(Report: Clone + Debug + Send + Sync);
const _: fn(&str, &Built, &BoardInfo) -> Report = Report::of_build;
const _: fn(&Report) -> &str = Report::html;
const _: fn(&Report) -> &str = Report::svg;
const _: fn(&Report, &'static str) -> Result<()> = Report::write;
const _: fn(&str, &Annealer, &Samples) -> Result<Report> = Report::of_samples;
const _: fn(&str, &Annealer, &RunOptions, &Solution, &dyn Progress) -> Result<Report> = Report::of_solution;
const _: fn(&str, &Trained) -> Report = Report::of_training;

implements!(Run: Clone + Debug + Serialize + Send + Sync);
fields!(Run {
    run: u32, objective: Option<f64>, valid: bool, sweeps: u64, assignment: Option<Vec<i32>>,
});

implements!(RunOptions: Clone + Debug + Default + Send + Sync);
fields!(RunOptions {
    engine: Engine, seed: Option<u64>, sweeps: u32, runs: u32, first_run: u32, temp: Option<[f64; 2]>,
    schedule: Schedule, order: Order, starts: Vec<Vec<i32>>, clamps: Vec<(usize, i32)>,
    target: Option<f64>, time_limit: Option<Duration>, all_assignments: bool, threads: Option<usize>,
    hardware: HardwareOptions,
});
const _: u32 = RunOptions::MOST_RUNS;

implements!(SampleOptions: Clone + Debug + Send + Sync);
fields!(SampleOptions { temp: f64, samples: u32, burn_in: u32, thin: u32, run: RunOptions });
const _: fn(f64, u32) -> SampleOptions = SampleOptions::new;

implements!(Samples: Clone + Debug + Serialize + Send + Sync);
fields!(Samples {
    engine: Engine, variables: Vec<Label>, seed: u64, temp: f64, samples: Vec<Vec<f64>>,
    mean: Vec<f64>, interrupted: bool, quantisation_error: f64,
});

implements!(Schedule: Clone + Debug + PartialEq + Send + Sync);
const _: &[Schedule] = &[Schedule::Geometric, Schedule::Linear];
const _: fn(Vec<f64>) -> Schedule = Schedule::Temperatures;
const _: fn(&'static str) -> Result<Schedule> = Schedule::read;

implements!(Score: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(Score { objective: Option<f64>, valid: bool });

implements!(SelfTest: Clone + Debug + Serialize + Send + Sync);
fields!(SelfTest {
    port: PathBuf, baud: u32, version: u32, plan: u32, round_trip_seconds: f64, bytes_per_second: f64,
    retries: u64, units: Option<usize>, links: Option<usize>,
});

implements!(Sense: Clone + Copy + Debug + PartialEq + Eq + Serialize + Send + Sync);
const _: &[Sense] = &[Sense::Min, Sense::Max];
const _: fn(Sense) = |(Sense::Min | Sense::Max)| ();
const _: fn(Sense) -> f64 = Sense::sign;
const _: fn(Sense, f64, f64) -> bool = Sense::reaches;
const _: fn(Sense, Option<f64>, Option<f64>) -> bool = Sense::prefers;

implements!(Solution: Clone + Debug + Serialize + Send + Sync);
fields!(Solution {
    format: Option<Format>, kind: Kind, sense: Sense, engine: Engine, units: usize,
    variables: Vec<Label>, seed: u64, sweeps: u64, temp: [f64; 2], objective: Option<f64>, valid: bool,
    assignment: Vec<i32>, runs: Vec<Run>, interrupted: bool, quantisation_error: f64, probes: u64,
    seconds: f64, timing: Timing, cycles: Option<u64>,
});

implements!(TableOptions: Clone + Debug + Default + Send + Sync);
fields!(TableOptions { label: Option<String>, ignore: Vec<String>, header: Option<bool> });

implements!(Timing: Clone + Copy + Debug + Default + Serialize + Send + Sync);
fields!(Timing { load: f64, anneal: f64, read_back: f64 });

implements!(Tool: Clone + Debug + Serialize + Send + Sync);
fields!(Tool {
    name: &'static str, purpose: &'static str, path: Option<PathBuf>, version: Option<String>,
    install: String,
});

implements!(TracePoint: Clone + Copy + Debug + PartialEq + Serialize + Send + Sync);
fields!(TracePoint { presentations: u64, temperature: f64, energy: f64 });

implements!(TrainOptions: Clone + Debug + Default + Send + Sync);
fields!(TrainOptions {
    method: TrainingMethod, engine: Engine, seed: Option<u64>, runs: u32, first_run: u32,
    temp: Option<[f64; 2]>, sweeps: Option<u32>, sigmoid: Option<f64>, test: Option<PathBuf>,
    folds: Option<usize>, threads: Option<usize>, hardware: HardwareOptions,
});

implements!(Trained: Clone + Debug + Serialize + Send + Sync);
fields!(Trained {
    method: TrainingMethod, engine: Engine, seed: u64, patterns: usize, inputs: Vec<String>,
    classes: [String; 2], temp: [f64; 2], cooling: f64, sweeps_per_step: u32, weight_cost: f64,
    tie_penalty: f64, runs: Vec<TrainingRun>, energy: f64, net: Net, converged: Option<bool>,
    zero_weights: f64, train_accuracy: f64, test_accuracy: Option<f64>, cv_accuracy: Option<f64>,
    unseen: Option<usize>, seconds: f64, cycles: Option<u64>, interrupted: bool,
    trace: Vec<TracePoint>, classifier: Classifier,
});
const _: fn(&Trained, &'static str, &dyn Progress) -> Result<()> = Trained::export;

implements!(Trainer: Clone + Debug + Send + Sync);
const _: fn(&Trainer, &RunOptions) -> Result<Design> = Trainer::design;
const _: fn(Data, TrainerOptions, &dyn Progress) -> Result<Trainer> = Trainer::new;
const _: fn(&Trainer, &TrainOptions, &dyn Progress) -> Result<Trained> = Trainer::train;
const _: fn(&Trainer, &VerifyOptions, &dyn Progress) -> Result<TrainerVerdict> = Trainer::verify;

implements!(TrainerMismatch: Clone + Debug + PartialEq + Serialize + Send + Sync);
fields!(TrainerMismatch { run: u32, sweep: u64, unit: usize, what: String, expected: f64, actual: f64 });

implements!(TrainerOptions: Clone + Debug + Default + Send + Sync);
fields!(TrainerOptions {
    hidden: Option<usize>, weights: Option<[i32; 2]>, thresholds: Option<[i32; 2]>,
    tie_penalty: Option<f64>, weight_cost: Option<f64>, move_size: Option<u32>, cooling: Option<f64>,
    sweeps_per_step: Option<u32>,
});
const _: fn(&'static str) -> Result<Option<TrainerOptions>> = TrainerOptions::written_in;

implements!(TrainerVerdict: Clone + Debug + Serialize + Send + Sync);
fields!(TrainerVerdict {
    matched: bool, engine: Engine, seed: u64, sweeps_compared: u64,
    first_mismatch: Option<TrainerMismatch>, fault: Option<String>, objective: Option<f64>,
    cycles: u64, seconds: f64,
});

implements!(TrainingRun: Clone + Debug + Serialize + Send + Sync);
fields!(TrainingRun {
    run: u32, energy: f64, presentations: u64, starts: Option<u64>, converged: Option<bool>,
});

implements!(Unit: Clone + Debug + Send + Sync);
const _: fn(PlanOptions) -> Result<Unit> = Unit::new;
const _: fn(&Unit, &'static str, &VerilogOptions, &dyn Progress) -> Result<Written> = Unit::write_verilog;

implements!(UnitKind: Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned + Display + Send + Sync);
const _: &[UnitKind] = &[UnitKind::Hopfield, UnitKind::HopfieldTank];
const _: fn(u32) -> UnitKind = UnitKind::Ensemble;
const _: UnitKind = UnitKind::BOLTZMANN;

implements!(Vartype: Clone + Copy + Debug + PartialEq + Eq + Serialize + Send + Sync);
const _: &[Vartype] = &[Vartype::Spin, Vartype::Binary];
const _: fn(Vartype) = |(Vartype::Spin | Vartype::Binary)| ();
const _: &[Vartype] = Vartype::ALL;
const _: fn(Vartype) -> &'static str = Vartype::name;
const _: fn(&str) -> Option<Vartype> = Vartype::named;

implements!(Verdict: Clone + Debug + Serialize + Send + Sync);
fields!(Verdict {
    matched: bool, engine: Engine, seed: u64, sweeps_compared: u64, first_mismatch: Option<Mismatch>,
    fault: Option<String>, objective: Option<f64>, cycles: u64, seconds: f64,
});

implements!(VerifyOptions: Clone + Debug + Default + Send + Sync);
fields!(VerifyOptions { runs: RunOptions, verilog: Option<PathBuf>, uart: bool });

implements!(VerilogOptions: Clone + Debug + Default + Send + Sync);
fields!(VerilogOptions {
    board: Option<String>, clock_mhz: Option<f64>, baud: u32, bus: Option<BusKind>, name: String,
});

implements!(Written: Clone + Debug + Serialize + Send + Sync);
fields!(Written { top: String, files: Vec<String>, units: usize, cycles_per_sweep: u64 });
const _: fn(&'static str) -> Result<PlanOptions> = Written::plan_options;
