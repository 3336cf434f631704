//! Holds a file to the counts of its header.

use crate::encodings::{MAX_TERMS, MAX_VARIABLES};
use crate::text::{Fault, Line, ended_early};

/// How many things a header promised, and how many have come. No memory is set aside on its word.
pub(super) struct Declared {
    things: &'static str,
    header: usize,
    pub count: usize,
    found: usize,
}

impl Declared {
    pub fn new(header: &Line, field: &str, things: &'static str) -> Result<Self, Fault> {
        Ok(Self { things, header: header.number, count: header.count(field, things, MAX_TERMS)?, found: 0 })
    }

    pub fn is_complete(&self) -> bool {
        self.found == self.count
    }

    /// Counts one more thing, on this line.
    pub fn add(&mut self, line: &Line) -> Result<(), Fault> {
        let Self { things, header, count, .. } = *self;
        if self.is_complete() {
            return Err(line.fault(format!("more {things} than the {count} that line {header} declares")));
        }
        self.found += 1;
        Ok(())
    }

    /// Refuses a text that has ended with fewer things than its header declares.
    pub fn finish(&self, text: &str) -> Result<(), Fault> {
        let Self { things, header, count, found } = *self;
        if self.is_complete() {
            return Ok(());
        }
        Err(ended_early(
            text,
            &format!("{} of the {count} {things} that line {header} declares", count - found),
        ))
    }
}

/// The number of variables, or of other `things` that each take a unit, in a header.
pub(super) fn variables(header: &Line, field: &str, things: &str) -> Result<usize, Fault> {
    match header.count(field, things, MAX_VARIABLES)? {
        0 => Err(header.fault(format!("the number of {things} must be at least 1"))),
        count => Ok(count),
    }
}
