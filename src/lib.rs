//! lehr turns optimisation problems into annealing hardware.
//!
//! A [`Problem`] and some [`PlanOptions`] make an [`Annealer`], which solves the problem on any [`Engine`],
//! checks hardware against the golden model, writes Verilog and builds bitstreams. For one seed and run
//! number, every engine gives the same bits.
//!
//! ```
//! use lehr::{Annealer, Engine, PlanOptions, Problem, RunOptions};
//!
//! let annealer = Annealer::new(Problem::read("examples/petersen.txt", None)?, PlanOptions::default())?;
//! let mut options = RunOptions::default();
//! options.seed = Some(1);
//! options.engine = Engine::Sim;
//! assert_eq!(annealer.solve(&options, &())?.objective, Some(12.0));
//! # Ok::<(), lehr::Error>(())
//! ```
//!
#![doc = include_str!("guide.md")]
#![warn(missing_docs)]

mod annealer;
mod board_link;
mod boards;
mod build;
mod connection;
mod convert;
mod design;
#[cfg(unix)]
mod emulator;
mod engine;
mod error;
mod fit;
mod folder;
mod info;
mod ip;
mod job;
mod problem;
mod progress;
mod report;
mod rig;
mod run_options;
mod sample;
mod self_test;
mod solve;
mod tools;
mod train;
mod verify;
mod verilog;
mod waveform;

pub use annealer::Annealer;
pub use board_link::{BoardLink, ports};
pub use boards::{BoardInfo, boards};
pub use build::{BuildOptions, Built, CriticalPath, Load};
pub use convert::{ConvertOptions, Converted};
pub use design::{CoreKind, Design, Replicas};
#[cfg(unix)]
pub use emulator::{Emulator, EmulatorOptions};
pub use engine::{Engine, HardwareOptions};
pub use error::{Error, ErrorKind, Result};
pub use fit::{Estimate, Fit, Refusal};
pub use info::Info;
pub use ip::{BusKind, Unit};
pub use lehr_model::plan::{PlanOptions, UnitKind};
pub use problem::{Format, Kind, Label, Problem, ReadOptions, Score, Sense, Vartype};
pub use progress::Progress;
pub use report::Report;
pub use run_options::{Order, RunOptions, Schedule};
pub use sample::{SampleOptions, Samples};
pub use self_test::SelfTest;
pub use solve::{Run, Solution, Timing};
pub use tools::{Tool, tools};
pub use train::{
    Classifier, Comparison, Data, Experiment, Method, Net, Predictions, TableOptions, TracePoint,
    TrainOptions, Trained, Trainer, TrainerMismatch, TrainerOptions, TrainerVerdict, TrainingRun,
};
pub use verify::{Mismatch, Verdict, VerifyOptions};
pub use verilog::{VerilogOptions, Written};
