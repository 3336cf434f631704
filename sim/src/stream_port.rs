//! The two ports of a simulated AXI4-Stream wrapper.

use crate::SimError;
use crate::device::{Device, Stimulus, each_cycle};

/// A wrapper resets its core for 16 cycles, and stalls until then.
const RESET_CYCLES: u64 = 24;
/// The cycles that are run between two looks for an answer.
const STRIDE: u64 = 256;

/// Sends one packet at a time, and takes each word of its answer at once.
pub struct StreamPort(pub Box<dyn Device>);

/// What came back for a packet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// `None` for a word with a bit that is X or Z.
    pub words: Vec<Option<u32>>,
    /// The cycles from the last word of the request to the last of these.
    pub latency: u64,
}

impl StreamPort {
    pub fn new(mut device: Box<dyn Device>) -> Result<Self, SimError> {
        let reset =
            |level| Stimulus { inputs: vec![("aresetn", level), ("m_axis_tready", 1)], cycles: RESET_CYCLES };
        device.run(&[reset(0), reset(1)], &[])?;
        Ok(Self(device))
    }

    /// None if the wrapper has not answered within so many cycles of the first word.
    pub fn exchange(&mut self, request: &[u32], patience: u64) -> Result<Option<Answer>, SimError> {
        let deadline = self.0.cycles().saturating_add(patience);
        for (place, &word) in request.iter().enumerate() {
            let is_last = place + 1 == request.len();
            let inputs =
                vec![("s_axis_tdata", word.into()), ("s_axis_tlast", is_last.into()), ("s_axis_tvalid", 1)];
            let offer = [Stimulus { inputs, cycles: 1 }];
            while self.0.run(&offer, &["s_axis_tready"])?[0].values[0] != Some(1) {
                if self.0.cycles() > deadline {
                    return Ok(None);
                }
            }
        }
        let sent = self.0.cycles() - 1;
        let mut words = Vec::new();
        while self.0.cycles() <= deadline {
            let wait = [Stimulus { inputs: vec![("s_axis_tvalid", 0)], cycles: STRIDE }];
            let samples = self.0.run(&wait, &["m_axis_tvalid", "m_axis_tlast", "m_axis_tdata"])?;
            for (cycle, values) in
                each_cycle(&samples, self.0.cycles()).filter(|(_, values)| values[0] == Some(1))
            {
                words.push(values[2].map(|word| word as u32));
                if values[1] == Some(1) {
                    return Ok(Some(Answer { words, latency: cycle - sent }));
                }
            }
        }
        Ok(None)
    }
}
