//! The driver's bus, over the native port of a simulated core.

use crate::device::{Device, LONGEST_RUN, Stimulus, each_cycle};
use lehr_firmware_host::{Bus, BusError};

const ADDRESS_BITS: u32 = 22;
const RESET_CYCLES: u64 = 16;
const LONGEST_LATENCY: u64 = 32;

/// Makes one request a cycle, and checks that each is acknowledged once, a fixed number of cycles later.
pub struct PortBus {
    device: Box<dyn Device>,
    /// The cycles from a request to its acknowledgement, once the first request has shown them.
    latency: Option<u64>,
}

impl PortBus {
    /// Resets the core.
    pub fn new(mut device: Box<dyn Device>) -> Result<Self, BusError> {
        let reset = |level| Stimulus { inputs: vec![("reset", level)], cycles: RESET_CYCLES };
        device.run(&[reset(1), reset(0)], &[])?;
        Ok(Self { device, latency: None })
    }

    pub fn cycles(&self) -> u64 {
        self.device.cycles()
    }

    /// Ends the simulation and completes its waveform.
    pub fn finish(&mut self) -> Result<(), BusError> {
        Ok(self.device.finish()?)
    }

    /// Writes each word that is given and reads where none is. Returns `read_data` at each acknowledgement.
    fn transfer(
        &mut self,
        address: u32,
        words: impl ExactSizeIterator<Item = Option<u32>>,
    ) -> Result<Vec<Option<u64>>, BusError> {
        let first = u64::from(address);
        let count = words.len() as u64;
        if first.saturating_add(count) > 1 << ADDRESS_BITS {
            let cause = format!("{count} words at {address:#x} do not fit {ADDRESS_BITS} address bits");
            return Err(BusError::Carrier(cause.into()));
        }
        let request = |(address, word): (u64, Option<u32>)| {
            let write = word.is_some().into();
            let data = word.unwrap_or(0).into();
            let inputs = vec![("request", 1), ("write", write), ("address", address), ("write_data", data)];
            Stimulus { inputs, cycles: 1 }
        };
        let mut stimuli: Vec<_> = (first..).zip(words).map(request).collect();
        stimuli.push(idle(self.latency.unwrap_or(LONGEST_LATENCY)));
        self.acknowledgements(&stimuli, first, count)
    }

    /// Plays stimuli that begin with `count` requests, from `address` up.
    fn acknowledgements(
        &mut self,
        stimuli: &[Stimulus<'_>],
        address: u64,
        count: u64,
    ) -> Result<Vec<Option<u64>>, BusError> {
        let start = self.cycles();
        let samples = self.device.run(stimuli, &["ack", "read_data"])?;
        let mut answers = Vec::new();
        for (cycle, values) in each_cycle(&samples, self.cycles()) {
            let answered = answers.len() as u64;
            let waited = cycle - start - answered;
            let due = answered < count && self.latency.is_none_or(|latency| latency == waited);
            match values[0] {
                None => return Err(BusError::Circuit(format!("ack is undefined in cycle {cycle}"))),
                Some(0) if due && self.latency.unwrap_or(LONGEST_LATENCY) == waited => {
                    let address = address + answered;
                    return Err(BusError::Circuit(format!("no ack for the request at address {address:#x}")));
                }
                Some(0) => {}
                Some(_) if due => {
                    self.latency = Some(waited);
                    answers.push(values[1]);
                }
                Some(_) => {
                    return Err(BusError::Circuit(format!("an ack in cycle {cycle}, when none was due")));
                }
            }
        }
        Ok(answers)
    }
}

fn idle(cycles: u64) -> Stimulus<'static> {
    Stimulus { inputs: vec![("request", 0), ("write", 0), ("address", 0), ("write_data", 0)], cycles }
}

impl Bus for PortBus {
    fn write(&mut self, address: u32, words: &[u32]) -> Result<(), BusError> {
        self.transfer(address, words.iter().copied().map(Some)).map(drop)
    }

    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>, BusError> {
        let defined = |(word, address): (Option<u64>, u32)| match word {
            Some(word) => Ok(word as u32),
            None => Err(BusError::Circuit(format!("read_data is undefined for address {address:#x}"))),
        };
        self.transfer(address, std::iter::repeat_n(None, count))?
            .into_iter()
            .zip(address..)
            .map(defined)
            .collect()
    }

    fn wait(&mut self, cycles: u64) -> Result<(), BusError> {
        for done in (0..cycles).step_by(LONGEST_RUN as usize) {
            self.acknowledgements(&[idle(LONGEST_RUN.min(cycles - done))], 0, 0)?;
        }
        Ok(())
    }
}
