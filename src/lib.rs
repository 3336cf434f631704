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

mod connect;
mod design;
mod error;
mod message;
mod options;
mod output;
mod problem;
mod progress;
mod report;
mod sample;
mod solve;
mod train;
mod verify;

pub use connect::Trace;
pub use design::build::{BuildOptions, Built};
pub use design::fit::{Answer, Estimate, Fit, Refusal};
pub use design::ip::BusKind;
pub use design::verilog::{VerilogOptions, Written};
pub use design::{Design, Unit};
pub use error::{Error, ErrorKind, Result};
pub use lehr_constraints::{CriticalPath, Load};
pub use lehr_engine::methods::SearchMethod;
pub use lehr_engine::verify::Mismatch;
pub use lehr_model::plan::{Encoding, Noise, PlanOptions, UnitKind};
pub use lehr_model::rule::Rule;
pub use options::{BoardLink, CoreKind, Engine, HardwareOptions, Order, Replicas, RunOptions, Schedule};
pub use problem::{
    Annealer, ConstrainedModel, ConvertOptions, Converted, Format, GraphProblem, Info, Kind, Label, Problem,
    ReadOptions, Score, Sense, Vartype, WeightColumn,
};
pub use progress::Progress;
pub use report::Report;
pub use sample::{SampleOptions, Samples, Summary};
pub use solve::{BoardWork, Run, Solution, Timing};
pub use verify::{Verdict, VerifyOptions};

/// What only the command and the Python module need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(unix)]
    pub use crate::connect::emulator::{Emulator, EmulatorOptions};
    pub use crate::design::boards::{BoardInfo, boards};
    pub use crate::message::spell_options;
    pub use crate::options::{Budget, ports};
    pub use crate::sample::Chains;
    pub use crate::train::{
        Classifier, Comparison, Data, Experiment, Net, Predictions, ScoredRows, Spellings, TableOptions,
        TracePoint, TrainOptions, Trained, Trainer, TrainerMismatch, TrainerOptions, TrainerVerdict,
        TrainingEnergy, TrainingMethod, TrainingRun,
    };
    pub use crate::verify::SelfTest;
    pub use lehr_constraints::tools::{ToolStatus as Tool, survey as tools};
}
