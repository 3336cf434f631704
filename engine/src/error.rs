//! How an engine can fail.

pub type Result<T> = std::result::Result<T, EngineError>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The circuit is at fault: it did not answer, or answered with undefined bits.
    #[error("{0}")]
    Circuit(String),
    /// The simulator, the port or the cable is at fault.
    #[error(transparent)]
    Carrier(Box<dyn std::error::Error + Send + Sync>),
}
