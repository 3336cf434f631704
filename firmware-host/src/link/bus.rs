//! The link as a bus: reads and writes of any length, split into requests.

use super::message::{LONGEST_READ, Request};
use super::stream::Padding;
use super::{Link, LinkError};
use crate::{Bus, BusError, Line, Page};
use lehr_model::registers::ADDRESS_BITS;

fn check_range(address: u32, count: usize) -> Result<(), LinkError> {
    match (address as usize).checked_add(count) {
        Some(end) if end <= 1 << ADDRESS_BITS => Ok(()),
        _ => Err(LinkError::OutOfRange { address, count }),
    }
}

/// As much of a page as one request reads.
struct Piece {
    /// The index of its page.
    page: usize,
    part: Page,
    words: Option<Vec<u32>>,
}

fn pieces(pages: &[Page]) -> Vec<Piece> {
    let split = |(page, &Page { select, address, count }): (usize, &Page)| {
        (0..count).step_by(LONGEST_READ).map(move |start| {
            let part =
                Page { select, address: address + start as u32, count: LONGEST_READ.min(count - start) };
            Piece { page, part, words: None }
        })
    };
    pages.iter().enumerate().flat_map(split).collect()
}

impl<L: Line> Link<L> {
    /// Asks for the pieces that are missing, with the writes that select them, and fills in those that arrive.
    fn read_ahead(&mut self, pieces: &mut [Piece], padding: Padding) -> Result<(), BusError> {
        let missing: Vec<_> = pieces.iter_mut().filter(|piece| piece.words.is_none()).collect();
        let parts: Vec<_> = missing.iter().map(|piece| piece.part).collect();
        let mut requests = Vec::new();
        let mut selected = None;
        for Page { select, address, count } in &parts {
            if let Some((address, word)) = select.as_ref().filter(|_| selected != *select) {
                requests.push(Request::Write { address: *address, words: std::slice::from_ref(word) });
                selected = *select;
            }
            requests.push(Request::Read { address: *address, count: *count });
        }
        let mut missing = missing.into_iter();
        // Words that follow a lost selection are those of another page.
        let mut is_selected = true;
        for (request, reply) in requests.iter().zip(self.send_ahead(&requests, padding)?) {
            match request {
                Request::Write { .. } => is_selected = reply.is_some(),
                _ => missing.next().expect("each read has its piece").words = reply.filter(|_| is_selected),
            }
        }
        Ok(())
    }
}

impl<L: Line> Bus for Link<L> {
    fn write(&mut self, mut address: u32, mut words: &[u32]) -> Result<(), BusError> {
        check_range(address, words.len())?;
        while !words.is_empty() {
            let (burst, rest) = words.split_at(words.len().min(self.burst).min(self.write_capacity));
            self.transact(Request::Write { address, words: burst })?;
            address += burst.len() as u32;
            words = rest;
        }
        Ok(())
    }

    fn write_blocks(&mut self, blocks: &[(u32, &[u32])]) -> Result<(), BusError> {
        blocks.iter().try_for_each(|&(address, words)| check_range(address, words.len()))?;
        let length = (self.write_capacity & !1).max(2);
        let mut missing = Vec::new();
        for &(address, words) in blocks {
            missing.extend((address..).step_by(length).zip(words.chunks(length)));
        }
        for _ in 0..if length <= self.write_capacity { 2 } else { 0 } {
            let requests: Vec<_> =
                missing.iter().map(|&(address, words)| Request::Write { address, words }).collect();
            let padding = if self.writes_slowly { Padding::AMPLE } else { Padding::USUAL };
            let retries = self.retries;
            let mut replies = self.send_ahead(&requests, padding)?.into_iter();
            missing.retain(|_| replies.next().flatten().is_none());
            self.writes_slowly |= self.retries > retries;
        }
        missing.into_iter().try_for_each(|(address, words)| self.write(address, words))
    }

    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>, BusError> {
        Ok(self.read_pages(&[Page { select: None, address, count }])?.concat())
    }

    fn read_pages(&mut self, pages: &[Page]) -> Result<Vec<Vec<u32>>, BusError> {
        pages.iter().try_for_each(|page| check_range(page.address, page.count))?;
        let mut pieces = pieces(pages);
        for padding in [Padding::USUAL, Padding::AMPLE] {
            self.read_ahead(&mut pieces, padding)?;
        }
        let mut words = vec![Vec::new(); pages.len()];
        let mut selected = None;
        for Piece { page, part, words: streamed } in pieces {
            words[page].extend(match streamed {
                Some(streamed) => streamed,
                None => {
                    if let Some((address, word)) = part.select.filter(|_| selected != part.select) {
                        self.write(address, &[word])?;
                        selected = part.select;
                    }
                    self.read_in_turns(part.address, part.count)?
                }
            });
        }
        Ok(words)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), BusError> {
        self.line.wait(cycles)
    }
}
