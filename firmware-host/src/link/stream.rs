//! Many requests with no wait between them, since a USB bridge holds back the end of each reply.
//!
//! The board is deaf while it replies. But bytes take as long in one direction as in the other, so a request that
//! is followed by as many empty frames as its reply has bytes keeps the next one back for just long enough.

use super::frame::{self, DELIMITER};
use super::message::{Reply, Request};
use super::{BYTES_AN_ATTEMPT, Link};
use crate::{BusError, Line};
use std::collections::VecDeque;

/// Of a reply, beside its data: two delimiters, the tag, the status and the checksum.
const FRAME_BYTES: usize = 14;
const SPARE_PADDING: usize = 4;
/// How far the host may be ahead, in bytes of replies: within what a serial port buffers.
const REPLY_BYTES_AHEAD: usize = 7000;
/// And in bytes of requests: over 16 ms at 12 Mbaud.
const REQUEST_BYTES_AHEAD: usize = 32_000;
/// With fewer than 256 requests on their way, the board takes none for a repeat.
const REQUESTS_AHEAD: usize = 200;
/// A reply of so many words fills the largest packet of a bridge, which then lets go of the reply before it.
const PACKET_WORDS: usize = 128;

/// How long the host stays silent after each request.
#[derive(Clone, Copy)]
pub(super) struct Padding {
    /// The bytes for each hundred bytes of the reply.
    of_reply: usize,
    /// The bytes for each hundred words that the board writes meanwhile.
    of_writes: usize,
}

impl Padding {
    /// Allows for the usual escapes, an error in the baud rate, and a word's cycles on a board that lehr sized.
    pub const USUAL: Self = Self { of_reply: 105, of_writes: 32 };
    /// Allows for an escape before every byte, and for the fewest cycles that a bit can last.
    pub const AMPLE: Self = Self { of_reply: 210, of_writes: 110 };

    fn bytes(self, request: Request) -> usize {
        let written = if let Request::Write { words, .. } = request { words.len() } else { 0 };
        (reply_bytes(request) * self.of_reply + written * self.of_writes) / 100 + SPARE_PADDING
    }
}

fn reply_bytes(request: Request) -> usize {
    FRAME_BYTES + if let Request::Read { count, .. } = request { 4 * count } else { 0 }
}

/// A request whose reply is still to come.
struct Sent {
    index: usize,
    tag: u32,
    request_bytes: usize,
    reply_bytes: usize,
}

fn has_room(sent: &VecDeque<Sent>) -> bool {
    sent.len() < REQUESTS_AHEAD
        && sent.iter().map(|sent| sent.request_bytes).sum::<usize>() < REQUEST_BYTES_AHEAD
        && sent.iter().map(|sent| sent.reply_bytes).sum::<usize>() < REPLY_BYTES_AHEAD
}

impl<L: Line> Link<L> {
    /// Sends each request once. Returns the words of each reply, or None where the request or its reply was lost.
    pub(super) fn send_ahead(
        &mut self,
        requests: &[Request],
        padding: Padding,
    ) -> Result<Vec<Option<Vec<u32>>>, BusError> {
        let mut replies = vec![None; requests.len()];
        // On a noisy line too few replies would get through.
        if requests.len() < 2 || !self.in_step || self.is_noisy() {
            return Ok(replies);
        }
        // The last reply of a long stream is pushed out by one more, for which nobody waits.
        let is_long = requests.iter().map(|request| request.data_words()).sum::<usize>() >= 2 * PACKET_WORDS;
        let flush = is_long.then_some(Request::Read { address: 0, count: PACKET_WORDS });
        let mut unsent = requests.iter().copied().chain(flush).enumerate().peekable();
        let mut sent = VecDeque::new();
        let mut decoder = frame::Decoder::default();
        let mut unheeded = 0;
        loop {
            while has_room(&sent)
                && let Some((index, request)) = unsent.next()
            {
                let tag = self.take_tag();
                let mut bytes = frame::encode(&request.words(tag));
                let request_bytes = bytes.len();
                bytes.resize(request_bytes + padding.bytes(request), DELIMITER);
                self.line.send(&bytes)?;
                sent.push_back(Sent { index, tag, request_bytes, reply_bytes: bytes.len() - request_bytes });
            }
            if unsent.peek().is_none() && sent.iter().all(|sent| sent.index == requests.len()) {
                return Ok(replies);
            }
            let mut bytes = Vec::new();
            self.line.receive(&mut bytes)?;
            if bytes.is_empty() || unheeded > BYTES_AN_ATTEMPT {
                self.in_step = false;
                return Ok(replies);
            }
            unheeded += bytes.len();
            for frame in bytes.into_iter().filter_map(|byte| decoder.push(byte)) {
                let answers = |(place, sent): (usize, &Sent)| Some((place, Reply::parse(&frame, sent.tag)?));
                let Some((place, reply)) = sent.iter().enumerate().find_map(answers) else { continue };
                // Replies keep their order, so the requests before this one are lost.
                self.retries += sent.drain(..place).len() as u64;
                let index = sent.pop_front().expect("it was found").index;
                let request = requests.get(index).copied().or(flush).expect("it was sent");
                let words = self.accept(request, reply)?.data;
                replies.get_mut(index).into_iter().for_each(|reply| *reply = Some(words.clone()));
                unheeded = 0;
            }
        }
    }
}
