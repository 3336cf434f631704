//! The link as a bus: reads and writes of any length, split into requests.

use super::message::{LONGEST_READ, Request};
use super::{Link, LinkError, stream};
use crate::{Bus, BusError, Line, Page};
use lehr_model::registers::ADDRESS_BITS;

fn check_range(address: u32, count: usize) -> Result<(), LinkError> {
    match (address as usize).checked_add(count) {
        Some(end) if end <= 1 << ADDRESS_BITS => Ok(()),
        _ => Err(LinkError::OutOfRange { address, count }),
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

    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>, BusError> {
        Ok(self.read_pages(&[Page { select: None, address, count }])?.concat())
    }

    fn read_pages(&mut self, pages: &[Page]) -> Result<Vec<Vec<u32>>, BusError> {
        pages.iter().try_for_each(|page| check_range(page.address, page.count))?;
        let mut pieces = stream::pieces(pages);
        // On a noisy line too few replies would get through.
        if self.burst == LONGEST_READ {
            self.stream(&mut pieces)?;
        }
        let mut words = vec![Vec::new(); pages.len()];
        let mut selected = None;
        for stream::Piece { page, part, words: streamed } in pieces {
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
