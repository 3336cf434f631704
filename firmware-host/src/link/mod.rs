//! The host's end of the serial link to a board. `docs/link.md` describes the protocol.

mod board;
mod bus;
mod error;
mod frame;
#[cfg(target_os = "linux")]
mod latency;
mod message;
mod port_error;
mod ports;
mod serial;
mod stream;

pub use board::SerialBoard;
pub use error::LinkError;
pub use frame::DELIMITER;
pub use port_error::{PortError, PortFault};
pub use ports::candidates;
pub use serial::Cancel;

use crate::{BusError, Line};
use lehr_model::registers::INTERFACE_VERSION;
use message::{LONGEST_READ, Reply, Request};
use std::hash::{BuildHasher, RandomState};

/// How often a request is sent. A silent port costs this many of the line's timeouts.
const ATTEMPTS: u32 = 12;
/// An attempt ends after this many bytes, so that a port that never falls silent cannot hold the host.
/// It leaves room for the longest reply, escaped throughout, behind a stale one of the same length.
const BYTES_AN_ATTEMPT: usize = 4200;

/// A [`Bus`] over a serial line, which applies each write once however often it has to be sent.
#[derive(Debug)]
pub struct Link<L> {
    line: L,
    next_tag: u32,
    /// Whether the board is known to hold the last tag, so that it cannot mistake the next for a repeat.
    in_step: bool,
    write_capacity: usize,
    /// Words a frame. It shrinks on a noisy line, where long frames rarely get through.
    burst: usize,
    /// Writes that were sent ahead have been lost, so the board may need longer for them than is usual.
    writes_slowly: bool,
    retries: u64,
}

impl<L: Line> Link<L> {
    /// Greets the board and checks its version.
    pub fn open(line: L) -> Result<Self, BusError> {
        Self::open_with_tag(line, random_tag())
    }

    /// Like [`open`](Self::open), but lets `prepare` change the line before each attempt, whose number it is given.
    pub fn search(line: L, mut prepare: impl FnMut(&mut L, usize)) -> Result<Self, BusError> {
        let mut link = Self::new(line, random_tag());
        let mut heard = 0;
        for attempt in 0..ATTEMPTS {
            prepare(&mut link.line, attempt as usize);
            // Each attempt has a tag of its own, so a late reply is not put down to the wrong line.
            let tag = link.take_tag();
            let request = Request::Greeting.words(tag);
            link.line.send(&frame::encode(&request))?;
            if let Some(reply) = link.listen(tag, &request, &mut heard)? {
                link.write_capacity = link.accept(Request::Greeting, reply)?.capacity.max(1);
                return Ok(link);
            }
        }
        Err(unanswered(heard))
    }

    /// Like [`open`](Self::open), but sends the same bytes every time, as a simulation wants. Tags count up from
    /// `first_tag`; no reply that is still on its way from an earlier host may bear one of them.
    pub fn open_with_tag(line: L, first_tag: u32) -> Result<Self, BusError> {
        let mut link = Self::new(line, first_tag);
        link.greet().map(|()| link)
    }

    fn new(line: L, next_tag: u32) -> Self {
        Self {
            line,
            next_tag,
            in_step: false,
            write_capacity: 1,
            burst: LONGEST_READ,
            writes_slowly: false,
            retries: 0,
        }
    }

    /// After a reset, the board does nothing until it is greeted.
    pub fn greet(&mut self) -> Result<(), BusError> {
        self.write_capacity = self.exchange(Request::Greeting)?.capacity.max(1);
        Ok(())
    }

    /// The requests that had to be sent again.
    pub fn retries(&self) -> u64 {
        self.retries
    }

    pub fn line(&self) -> &L {
        &self.line
    }

    pub fn line_mut(&mut self) -> &mut L {
        &mut self.line
    }

    fn is_noisy(&self) -> bool {
        self.burst < LONGEST_READ
    }

    /// Waits for each reply, and asks again for one that is lost.
    fn read_in_turns(&mut self, address: u32, count: usize) -> Result<Vec<u32>, BusError> {
        let mut words = Vec::with_capacity(count);
        while words.len() < count {
            let address = address + words.len() as u32;
            let count = (count - words.len()).min(self.burst);
            words.extend(self.transact(Request::Read { address, count })?);
        }
        Ok(words)
    }

    fn transact(&mut self, request: Request) -> Result<Vec<u32>, BusError> {
        if !self.in_step {
            // An empty read sets the board's tag as a greeting would, but does not hide a reset.
            self.exchange(Request::Read { address: 0, count: 0 })?;
        }
        Ok(self.exchange(request)?.data)
    }

    fn take_tag(&mut self) -> u32 {
        let tag = self.next_tag;
        self.next_tag = tag.wrapping_add(1);
        self.in_step = false;
        tag
    }

    fn exchange(&mut self, request: Request) -> Result<Reply, BusError> {
        let tag = self.take_tag();
        let reply = self.send_until_answered(tag, &request.words(tag))?;
        self.accept(request, reply)
    }

    fn accept(&mut self, request: Request, reply: Reply) -> Result<Reply, BusError> {
        if reply.version != INTERFACE_VERSION {
            return Err(LinkError::Version { board: reply.version, host: INTERFACE_VERSION }.into());
        }
        if reply.refused {
            return Err(LinkError::BoardReset.into());
        }
        let expected = if let Request::Read { count, .. } = request { count } else { 0 };
        if reply.data.len() != expected {
            return Err(LinkError::ReplyLength { expected, received: reply.data.len() }.into());
        }
        self.in_step = true;
        Ok(reply)
    }

    fn send_until_answered(&mut self, tag: u32, request: &[u32]) -> Result<Reply, BusError> {
        let bytes = frame::encode(request);
        let mut heard = 0;
        for attempt in 0..ATTEMPTS {
            self.line.send(&bytes)?;
            if let Some(reply) = self.listen(tag, request, &mut heard)? {
                if attempt == 0 {
                    self.burst = (self.burst + self.burst.div_ceil(4)).min(LONGEST_READ);
                }
                return Ok(reply);
            }
            self.burst = self.burst.div_ceil(2);
            self.retries += 1;
        }
        Err(unanswered(heard))
    }

    /// Waits for the reply. A damaged frame does not end the wait: the board is deaf until it has finished.
    fn listen(&mut self, tag: u32, request: &[u32], heard: &mut usize) -> Result<Option<Reply>, BusError> {
        let limit = *heard + BYTES_AN_ATTEMPT;
        let mut decoder = frame::Decoder::default();
        while *heard < limit {
            let mut bytes = Vec::new();
            self.line.receive(&mut bytes)?;
            if bytes.is_empty() {
                break;
            }
            *heard += bytes.len();
            for frame in bytes.into_iter().filter_map(|byte| decoder.push(byte)) {
                if frame == request {
                    return Err(LinkError::Echo.into());
                }
                if let Some(reply) = Reply::parse(&frame, tag) {
                    return Ok(Some(reply));
                }
            }
        }
        Ok(None)
    }
}

/// So that replies left over from an earlier host are not taken for ours.
fn random_tag() -> u32 {
    RandomState::new().hash_one(()) as u32
}

fn unanswered(bytes_heard: usize) -> BusError {
    match bytes_heard {
        0 => LinkError::Silent { attempts: ATTEMPTS },
        bytes => LinkError::Garbled { attempts: ATTEMPTS, bytes },
    }
    .into()
}
