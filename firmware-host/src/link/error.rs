use crate::BusError;
use lehr_model::registers::ADDRESS_BITS;

/// Why the link failed. It travels inside [`BusError::Carrier`].
///
/// A write that fails may have been applied in part or in whole, but no word of it twice.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    #[error("the host cut the board's work short")]
    Cancelled,
    #[error(
        "the port is silent: no reply to {attempts} attempts; check the cable and the baud rate, and that the \
         board holds a lehr bitstream"
    )]
    Silent { attempts: u32 },
    #[error(
        "{bytes} bytes arrived in {attempts} attempts, but no sound reply; the baud rate is wrong, the line is \
         noisy, another program is reading the port, or this is not a lehr board"
    )]
    Garbled { attempts: u32, bytes: usize },
    #[error("the port echoes what is sent; it is looped back, or this is not a lehr board")]
    Echo,
    #[error(
        "the board speaks protocol version {board} and this program version {host}; build the bitstream again"
    )]
    Version { board: u32, host: u32 },
    #[error("the board was reset while in use, and has lost its registers")]
    BoardReset,
    #[error("the board breaks the protocol: it sent {received} words where {expected} were due")]
    ReplyLength { expected: usize, received: usize },
    #[error("{count} words from address {address:#x} do not fit {ADDRESS_BITS} address bits")]
    OutOfRange { address: u32, count: usize },
}

impl From<LinkError> for BusError {
    fn from(error: LinkError) -> Self {
        Self::Carrier(Box::new(error))
    }
}
