//! Joins the records of batches in order, so that neither batches nor threads change a bit.

use super::options::SampleOptions;
use super::record::Record;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

pub(super) struct Records {
    /// The numbers of the runs that make the chains of each temperature.
    runs: Range<u32>,
    queue: Mutex<Queue>,
}

struct Queue {
    joined: Record,
    /// The place and the run with which the next to be joined begins.
    next: (usize, u32),
    /// Records that came early, by their first place and run. Each is stored with the run that follows its last.
    waiting: BTreeMap<(usize, u32), (u32, Record)>,
}

impl Records {
    pub fn new(temps: usize, options: &SampleOptions, runs: Range<u32>) -> Self {
        let queue =
            Queue { joined: Record::new(temps, options), next: (0, runs.start), waiting: BTreeMap::new() };
        Self { runs, queue: queue.into() }
    }

    /// Takes the record of some runs at the temperatures from a place on.
    pub fn add(&self, first_place: usize, runs: Range<u32>, record: Record) {
        let Queue { joined, next, waiting } = &mut *self.queue.lock().expect("no batch panicked");
        waiting.insert((first_place, runs.start), (runs.end, record));
        while let Some((end, record)) = waiting.remove(next) {
            joined.join(next.0, record);
            *next = if end == self.runs.end { (next.0 + 1, self.runs.start) } else { (next.0, end) };
        }
    }

    pub fn finish(self) -> Record {
        let Queue { mut joined, waiting, .. } = self.queue.into_inner().expect("no batch panicked");
        waiting.into_iter().for_each(|((place, _), (_, record))| joined.join(place, record));
        joined
    }
}
