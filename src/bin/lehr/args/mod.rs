//! The options that several subcommands share.

mod design;
mod hardware;
mod method;
mod problem;
mod report;
mod run;
mod trainer;

pub use design::DesignArgs;
pub use hardware::{CoreArgs, HardwareArgs};
pub use method::MethodArgs;
pub use problem::{ProblemArgs, ReadArgs, one_of};
pub use report::{ReportArgs, title};
pub use run::{AnnealArgs, EngineArgs, RunArgs, StartArgs, runs, sweeps, temperatures};
pub use trainer::{HeaderArgs, TrainerArgs};
