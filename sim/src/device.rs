//! A circuit as seen from its pins.

use crate::SimError;

/// Long waits are cut into runs of this many cycles, which bounds the samples held at once.
pub(crate) const LONGEST_RUN: u64 = 1 << 16;

/// A simulated circuit. In each cycle the inputs are applied, the outputs settle and are sampled, and then
/// the clock rises.
pub trait Device: Send {
    /// Plays the stimuli in order. Returns the `watched` outputs in the first cycle, and in each later one
    /// in which any of them changed.
    fn run(&mut self, stimuli: &[Stimulus<'_>], watched: &[&str]) -> Result<Vec<Sample>, SimError>;

    /// The cycles that have been run.
    fn cycles(&self) -> u64;

    /// Ends the simulation and completes its waveform.
    fn finish(&mut self) -> Result<(), SimError>;
}

/// Drives some inputs, then runs some cycles.
#[derive(Clone, Debug)]
pub struct Stimulus<'a> {
    /// An input starts at zero and keeps its value until it is driven again. Bits past its width are dropped.
    pub inputs: Vec<(&'a str, u64)>,
    pub cycles: u64,
}

/// The watched outputs from one cycle on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// Counted from the start of the simulation.
    pub cycle: u64,
    /// `None` where any bit is X or Z.
    pub values: Vec<Option<u64>>,
}

/// A device that refuses to run on once it is past a cycle.
pub struct Until {
    pub device: Box<dyn Device>,
    pub last_cycle: u64,
}

impl Device for Until {
    fn run(&mut self, stimuli: &[Stimulus<'_>], watched: &[&str]) -> Result<Vec<Sample>, SimError> {
        if self.cycles() > self.last_cycle {
            return Err(SimError::Stopped(String::new()));
        }
        self.device.run(stimuli, watched)
    }

    fn cycles(&self) -> u64 {
        self.device.cycles()
    }

    fn finish(&mut self) -> Result<(), SimError> {
        self.device.finish()
    }
}

/// The position of a port among those of one `kind`.
pub(crate) fn find_port<T>(ports: &[(String, T)], kind: &'static str, name: &str) -> Result<usize, SimError> {
    let position = ports.iter().position(|(port, _)| port == name);
    position.ok_or_else(|| SimError::NoSuchSignal { kind, name: name.into() })
}

/// The values in each cycle from the first sample's up to `end`, with the cycle.
pub(crate) fn each_cycle(samples: &[Sample], end: u64) -> impl Iterator<Item = (u64, &[Option<u64>])> {
    let ends = samples.iter().skip(1).map(|next| next.cycle).chain([end]);
    samples.iter().zip(ends).flat_map(|(sample, end)| (sample.cycle..end).map(|at| (at, &sample.values[..])))
}
