//! Why a core cannot take a job.

use crate::bus::BusError;
use lehr_model::registers::INTERFACE_VERSION;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DriverError {
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error("this is not a lehr core: its ID register reads {0:#010x}")]
    NotLehr(u32),
    #[error("the core has interface version {0}, and this lehr speaks version {INTERFACE_VERSION}")]
    Version(u32),
    #[error("the core was built for another problem or other options (plan {found:08x}, not {expected:08x})")]
    OtherPlan { found: u32, expected: u32 },
    #[error("the core has layout version {0}, which this lehr cannot load; build it again")]
    Layout(u32),
    #[error("the core reports a capacity that no core can have")]
    Capacity,
    #[error(
        "the core does not say how it was planned, so it is a trainer core or comes from an earlier lehr; build it again"
    )]
    NoChoices,
    /// The limit of the core that the plan is beyond, in a sentence.
    #[error("{0}")]
    TooLarge(String),
}
