//! The programmable core between two AXI4-Stream ports: problems come in, and answers go out.
//!
//! ```text
//! s_axis -> RequestReader -> writes -+-> core
//!                | hands over        |
//! m_axis <- AnswerWriter  -> reads --+
//! ```
//!
//! [`lehr_model::programmable::stream`] has the packets.

mod answer_writer;
mod axi_stream;
mod request_reader;

pub use axi_stream::AxiStream;

/// The width of a status.
const STATUS_BITS: usize = 2;
