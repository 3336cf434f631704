//! A serial line to the `rx` and `tx` pins of a simulated board.

use crate::device::{Device, LONGEST_RUN, Stimulus, each_cycle};
use lehr_firmware_host::{BusError, Line};

const POWER_ON_CYCLES: u64 = 80;
/// A start bit, eight of data and a stop bit.
const FRAME_BITS: u32 = 10;
/// How many character times `receive` waits.
const LONGEST_SILENCE: u32 = 64;

/// A full-duplex UART: 8N1, idle high. A character without its stop bit is dropped.
pub struct UartLine {
    device: Box<dyn Device>,
    cycles_per_bit: f64,
    powered_on: bool,
    receiver: Receiver,
}

impl UartLine {
    /// A fractional `cycles_per_bit` models an error in the baud rate.
    ///
    /// # Panics
    /// If a bit is shorter than a cycle.
    pub fn new(device: Box<dyn Device>, cycles_per_bit: f64) -> Self {
        assert!(cycles_per_bit >= 1.0 && cycles_per_bit.is_finite(), "a bit takes at least one cycle");
        Self { device, cycles_per_bit, powered_on: false, receiver: Receiver::default() }
    }

    pub fn cycles(&self) -> u64 {
        self.device.cycles()
    }

    /// Ends the simulation and completes its waveform.
    pub fn finish(&mut self) -> Result<(), BusError> {
        Ok(self.device.finish()?)
    }

    /// Drives `rx` while it decodes `tx`.
    fn play(&mut self, stimuli: &[Stimulus<'_>]) -> Result<(), BusError> {
        if !self.powered_on {
            self.device.run(&[level(true, POWER_ON_CYCLES)], &[])?;
            self.powered_on = true;
        }
        let samples = self.device.run(stimuli, &["tx"])?;
        for (cycle, values) in each_cycle(&samples, self.cycles()) {
            let tx =
                values[0].ok_or_else(|| BusError::Circuit(format!("tx is undefined in cycle {cycle}")))?;
            self.receiver.observe(tx != 0, self.cycles_per_bit);
        }
        Ok(())
    }

    pub(crate) fn character_cycles(&self) -> u64 {
        (self.cycles_per_bit * f64::from(FRAME_BITS)).ceil() as u64
    }

    pub(crate) fn idle_for_a_character(&mut self) -> Result<(), BusError> {
        self.wait(self.character_cycles())
    }

    /// The bytes that have arrived, without a wait for more.
    pub fn take_received(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.receiver.bytes)
    }
}

fn level(high: bool, cycles: u64) -> Stimulus<'static> {
    Stimulus { inputs: vec![("rx", high.into())], cycles }
}

impl Line for UartLine {
    fn send(&mut self, bytes: &[u8]) -> Result<(), BusError> {
        let frames = bytes.iter().map(|&byte| 1 << (FRAME_BITS - 1) | u32::from(byte) << 1);
        let bits = frames.flat_map(|frame| (0..FRAME_BITS).map(move |bit| frame >> bit & 1 == 1));
        // Rounding the time of each edge, not the length of each bit, keeps errors from adding up.
        let edge = |bit: usize| (bit as f64 * self.cycles_per_bit).round() as u64;
        let stimuli: Vec<_> =
            bits.enumerate().map(|(bit, high)| level(high, edge(bit + 1) - edge(bit))).collect();
        self.play(&stimuli)
    }

    fn receive(&mut self, bytes: &mut Vec<u8>) -> Result<(), BusError> {
        for _ in 0..LONGEST_SILENCE {
            if self.receiver.bytes.is_empty() {
                self.idle_for_a_character()?;
            }
        }
        if self.receiver.bytes.is_empty() && self.receiver.frame.is_some() {
            self.idle_for_a_character()?;
        }
        bytes.extend(self.take_received());
        Ok(())
    }

    fn wait(&mut self, cycles: u64) -> Result<(), BusError> {
        for done in (0..cycles).step_by(LONGEST_RUN as usize) {
            self.play(&[level(true, LONGEST_RUN.min(cycles - done))])?;
        }
        Ok(())
    }
}

#[derive(Default)]
struct Receiver {
    was_low: bool,
    frame: Option<Frame>,
    bytes: Vec<u8>,
}

/// A character on its way in.
#[derive(Default)]
struct Frame {
    cycles: u64,
    bits_taken: u32,
    bits: u32,
}

impl Receiver {
    /// Takes the level of one cycle. Each bit is read in its middle, timed from the falling edge of the start.
    fn observe(&mut self, high: bool, cycles_per_bit: f64) {
        if self.frame.is_none() && !high && !self.was_low {
            self.frame = Some(Frame::default());
        }
        self.was_low = !high;
        let Some(frame) = &mut self.frame else { return };
        frame.cycles += 1;
        if frame.cycles as f64 <= (f64::from(frame.bits_taken) + 0.5) * cycles_per_bit {
            return;
        }
        frame.bits |= u32::from(high) << frame.bits_taken;
        frame.bits_taken += 1;
        let glitch = frame.bits & 1 == 1;
        let complete = frame.bits_taken == FRAME_BITS;
        if complete && high {
            self.bytes.push((frame.bits >> 1) as u8);
        }
        if glitch || complete {
            self.frame = None;
        }
    }
}
