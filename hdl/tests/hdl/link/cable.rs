//! A simulated board, and a cable to it that can damage bytes.

use super::board::Board;
use lehr_firmware_host::{BusError, Line};
use lehr_hdl::shell::link::Shell;
use lehr_netlist::elaborate;
use lehr_sim::{Device, Sample, SimError, Simulator, Stimulus, UartLine};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Drives a board's `locked` pin, and checks that no output is undefined outside reset.
struct Powered {
    device: Box<dyn Device>,
    locked: Arc<AtomicBool>,
}

impl Device for Powered {
    fn run(&mut self, stimuli: &[Stimulus<'_>], watched: &[&str]) -> Result<Vec<Sample>, SimError> {
        let mut stimuli = stimuli.to_vec();
        if let Some(first) = stimuli.first_mut() {
            first.inputs.push(("locked", self.locked.load(Ordering::Relaxed).into()));
        }
        let mut samples = self.device.run(&stimuli, &[watched, &["led", "port_digest", "reset"]].concat())?;
        for Sample { cycle, values } in &mut samples {
            let in_reset = values.last() == Some(&Some(1));
            assert!(in_reset || !values.contains(&None), "an output is undefined in cycle {cycle}");
            values.truncate(watched.len());
        }
        Ok(samples)
    }

    fn cycles(&self) -> u64 {
        self.device.cycles()
    }

    fn finish(&mut self) -> Result<(), SimError> {
        self.device.finish()
    }
}

pub struct Cable {
    pub uart: UartLine,
    /// The chance that a byte to the board is dropped, repeated, flipped or has another put before it.
    pub send_faults: f64,
    /// The same for a byte from the board.
    pub receive_faults: f64,
    /// Nothing from the board gets through.
    pub deaf: bool,
    /// The cable is cut after this many more bytes to the board.
    pub bytes_left: usize,
    pub frames_sent: usize,
    locked: Arc<AtomicBool>,
    random: ChaCha8Rng,
}

impl Cable {
    pub fn to_device(device: Box<dyn Device>, cycles_per_bit: f64) -> Self {
        let locked = Arc::new(AtomicBool::new(true));
        let mut uart = UartLine::new(Box::new(Powered { device, locked: locked.clone() }), cycles_per_bit);
        uart.wait(16).unwrap();
        Self { locked, ..Self::to_line(uart) }
    }

    /// A cable to a board that is running already.
    pub fn to_line(uart: UartLine) -> Self {
        Self {
            uart,
            send_faults: 0.0,
            receive_faults: 0.0,
            deaf: false,
            bytes_left: usize::MAX,
            frames_sent: 0,
            locked: Arc::default(),
            random: ChaCha8Rng::seed_from_u64(1),
        }
    }

    pub fn to_shell(shell: Shell, latency: usize, cycles_per_bit: f64) -> Self {
        let netlist = elaborate(&Board::new(shell, latency), "").unwrap();
        Self::to_device(Box::new(Simulator::new(&netlist).unwrap()), cycles_per_bit)
    }

    pub fn new() -> Self {
        Self::to_shell(Shell::new(8.0), 3, 8.0)
    }

    /// Makes the board's PLL lose its lock for a moment.
    pub fn upset_clock(&mut self) {
        for (locked, cycles) in [(false, 2), (true, 100)] {
            self.locked.store(locked, Ordering::Relaxed);
            self.uart.wait(cycles).unwrap();
        }
    }

    fn damage(&mut self, bytes: &[u8], chance: f64) -> Vec<u8> {
        let mut damaged = Vec::new();
        for &byte in bytes {
            match self.random.random_bool(chance).then(|| self.random.random_range(0..5)) {
                None => damaged.push(byte),
                Some(0) => {}
                Some(1) => damaged.extend([byte, byte]),
                Some(2) => damaged.push(byte ^ 1 << self.random.random_range(0..8)),
                Some(3) => damaged.extend([self.random.random(), byte]),
                // An escape or a delimiter, which chance alone would seldom insert.
                Some(_) => damaged.extend([self.random.random_range(0x7D..=0x7E), byte]),
            }
        }
        damaged
    }
}

/// On a reference, so that the board outlives each host.
impl Line for &mut Cable {
    fn send(&mut self, bytes: &[u8]) -> Result<(), BusError> {
        self.frames_sent += 1;
        let damaged = self.damage(bytes, self.send_faults);
        let passing = damaged.len().min(self.bytes_left);
        self.bytes_left -= passing;
        self.uart.send(&damaged[..passing])?;
        if self.bytes_left == 0 { Err(BusError::Carrier("the cable is cut".into())) } else { Ok(()) }
    }

    fn receive(&mut self, bytes: &mut Vec<u8>) -> Result<(), BusError> {
        loop {
            let mut arrived = Vec::new();
            self.uart.receive(&mut arrived)?;
            let damaged = if self.deaf { Vec::new() } else { self.damage(&arrived, self.receive_faults) };
            // A dropped byte is not yet silence.
            if arrived.is_empty() || !damaged.is_empty() {
                bytes.extend(damaged);
                return Ok(());
            }
        }
    }

    fn wait(&mut self, cycles: u64) -> Result<(), BusError> {
        self.uart.wait(cycles)
    }
}
