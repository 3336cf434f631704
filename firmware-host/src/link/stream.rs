//! Many reads with no wait between them, since a USB bridge holds back the end of each reply.
//!
//! The board is deaf while it replies. But bytes take as long in one direction as in the other, so a request that
//! is followed by as many empty frames as its reply has bytes keeps the next one back for just long enough.

use super::frame::{self, DELIMITER};
use super::message::{LONGEST_READ, Reply, Request};
use super::{BYTES_AN_ATTEMPT, Link};
use crate::{BusError, Line, Page};
use std::collections::VecDeque;

/// Of a reply, beside its data: two delimiters, the tag, the status and the checksum.
const FRAME_BYTES: usize = 14;
/// The padding for each hundred bytes of a reply. The first allows for the usual escapes and for an error in the
/// baud rate. The second, for what is then missing, allows for an escape before every byte.
const PADDING_PERCENT: [usize; 2] = [105, 210];
const SPARE_PADDING: usize = 4;
/// How far the host may be ahead: over 16 ms at 3 Mbaud, and within what a serial port buffers in both directions.
/// That is fewer than 256 requests, so the board takes none for a repeat.
const BYTES_AHEAD: usize = 7000;
/// A reply of so many words fills the largest packet of a bridge, which then lets go of the reply before it.
const PACKET_WORDS: usize = 128;

/// As much of a page as one request reads.
pub(super) struct Piece {
    /// The index of its page.
    pub page: usize,
    pub part: Page,
    pub words: Option<Vec<u32>>,
}

pub(super) fn pieces(pages: &[Page]) -> Vec<Piece> {
    let split = |(page, &Page { select, address, count }): (usize, &Page)| {
        (0..count).step_by(LONGEST_READ).map(move |start| {
            let part =
                Page { select, address: address + start as u32, count: LONGEST_READ.min(count - start) };
            Piece { page, part, words: None }
        })
    };
    pages.iter().enumerate().flat_map(split).collect()
}

#[derive(Clone, Copy)]
enum Ask {
    Select {
        address: u32,
        word: [u32; 1],
    },
    /// The piece with this index.
    Read {
        index: usize,
        address: u32,
        count: usize,
    },
    /// A read whose reply only pushes out the one before.
    Flush,
}

impl Ask {
    fn request(&self) -> Request<'_> {
        match *self {
            Self::Select { address, ref word } => Request::Write { address, words: word },
            Self::Read { address, count, .. } => Request::Read { address, count },
            Self::Flush => Request::Read { address: 0, count: PACKET_WORDS },
        }
    }

    fn padded(&self, tag: u32, percent: usize) -> Vec<u8> {
        let words = if let Request::Read { count, .. } = self.request() { count } else { 0 };
        let mut bytes = frame::encode(&self.request().words(tag));
        bytes.resize(bytes.len() + (FRAME_BYTES + 4 * words) * percent / 100 + SPARE_PADDING, DELIMITER);
        bytes
    }
}

/// The requests for the pieces that are still missing.
fn asks(pieces: &[Piece]) -> Vec<Ask> {
    let mut asks = Vec::new();
    let mut selected = None;
    let mut words = 0;
    for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.words.is_none()) {
        let Page { select, address, count } = piece.part;
        if let Some((address, word)) = select.filter(|_| selected != select) {
            asks.push(Ask::Select { address, word: [word] });
            selected = select;
        }
        asks.push(Ask::Read { index, address, count });
        words += count;
    }
    asks.extend((words >= 2 * PACKET_WORDS).then_some(Ask::Flush));
    asks
}

/// A request whose reply is still to come.
struct Sent {
    ask: Ask,
    tag: u32,
    bytes: usize,
}

impl<L: Line> Link<L> {
    /// Fills in the pieces whose replies arrive. Any others are left for the caller to ask for one at a time.
    pub(super) fn stream(&mut self, pieces: &mut [Piece]) -> Result<(), BusError> {
        for percent in PADDING_PERCENT {
            let asks = asks(pieces);
            if asks.len() < 2 || !self.in_step {
                break;
            }
            self.send_ahead(&asks, percent, pieces)?;
        }
        Ok(())
    }

    fn send_ahead(&mut self, asks: &[Ask], percent: usize, pieces: &mut [Piece]) -> Result<(), BusError> {
        let mut unsent = asks.iter().peekable();
        let mut sent = VecDeque::<Sent>::new();
        let mut decoder = frame::Decoder::default();
        let mut unheeded = 0;
        // Words that follow a lost selection are those of another page.
        let mut selected = true;
        loop {
            while sent.iter().map(|sent| sent.bytes).sum::<usize>() < BYTES_AHEAD
                && let Some(&ask) = unsent.next()
            {
                let tag = self.take_tag();
                let bytes = ask.padded(tag, percent);
                self.line.send(&bytes)?;
                sent.push_back(Sent { ask, tag, bytes: bytes.len() });
            }
            if unsent.peek().is_none() && sent.iter().all(|sent| matches!(sent.ask, Ask::Flush)) {
                return Ok(());
            }
            let mut bytes = Vec::new();
            self.line.receive(&mut bytes)?;
            if bytes.is_empty() || unheeded > BYTES_AN_ATTEMPT {
                self.in_step = false;
                return Ok(());
            }
            unheeded += bytes.len();
            for frame in bytes.into_iter().filter_map(|byte| decoder.push(byte)) {
                let answers = |(place, sent): (usize, &Sent)| Some((place, Reply::parse(&frame, sent.tag)?));
                let Some((place, reply)) = sent.iter().enumerate().find_map(answers) else { continue };
                // Replies keep their order, so the requests before this one are lost.
                for lost in sent.drain(..place) {
                    selected &= !matches!(lost.ask, Ask::Select { .. });
                    self.retries += 1;
                }
                let ask = sent.pop_front().expect("it was found").ask;
                let words = self.accept(ask.request(), reply)?.data;
                match ask {
                    Ask::Select { .. } => selected = true,
                    Ask::Read { index, .. } if selected => pieces[index].words = Some(words),
                    _ => {}
                }
                unheeded = 0;
            }
        }
    }
}
