//! The register accesses that every core shares, for a live bus and for a recorded script alike.

use crate::bus::{Bus, BusError};
use lehr_engine::Result;
use lehr_model::registers::{self as map, Register};

/// The cycles between two looks at a core that should be about to finish.
pub const POLL_CYCLES: u64 = 32;

/// How many clock cycles a command keeps a core busy.
#[derive(Clone, Copy, Debug)]
pub struct Busy {
    /// When to look for the end first.
    pub expected: u64,
    pub most: u64,
    /// The work may end at any moment, so looks thin out with all the time waited, not the time overdue.
    pub open_ended: bool,
}

impl Busy {
    pub fn between(expected: u64, most: u64) -> Self {
        Self { expected, most, open_ended: false }
    }
}

/// Whatever gives a core its orders.
pub trait Host {
    /// Writes words from a register's address up.
    fn put(&mut self, register: Register, words: &[u32]) -> Result<()>;

    /// Fills memories and settings, for which neither the order nor a repeat matters.
    fn fill(&mut self, blocks: &[(Register, &[u32])]) -> Result<()> {
        blocks.iter().try_for_each(|&(register, words)| self.put(register, words))
    }

    fn wait_until_idle(&mut self, busy: Busy) -> Result<()>;

    /// Says what the next accesses are for.
    fn remark(&mut self, _: &'static str) {}

    /// Writes a word to each of some consecutive registers.
    fn put_each(&mut self, registers: &[Register], words: &[u32]) -> Result<()> {
        self.put(registers[0], words)
    }

    fn command(&mut self, code: u32, busy: Busy) -> Result<()> {
        self.put(map::CONTROL, &[code])?;
        self.wait_until_idle(busy)
    }

    /// Sets what the next seed command takes in.
    fn set_seed(&mut self, seed: u64, run: u32) -> Result<()> {
        self.remark("Clear the states and seed the random sources.");
        self.put_each(&[map::SEED_LOW, map::SEED_HIGH, map::RUN], &[seed as u32, (seed >> 32) as u32, run])
    }

    /// Loads as many steps as a core holds, each a word for `temperatures` and a number of sweeps.
    fn load_steps(
        &mut self,
        temperatures: Register,
        steps: &mut dyn Iterator<Item = (u32, u32)>,
    ) -> Result<()> {
        let (words, sweeps): (Vec<_>, Vec<_>) = steps.unzip();
        self.remark("Run the schedule. Unless the states were set, its first step is the random start.");
        self.fill(&[(temperatures, &words), (map::STEP_SWEEPS, &sweeps), (map::STEPS, &[words.len() as u32])])
    }
}

/// A core that is running, on a board or in a simulator.
pub struct LiveHost<'a>(pub &'a mut dyn Bus);

impl LiveHost<'_> {
    pub fn get(&mut self, register: Register) -> Result<u32> {
        Ok(self.0.read(register.address, 1)?[0])
    }

    /// A count of 64 bits, in this register and the next.
    pub fn counter(&mut self, low: Register) -> Result<u64> {
        let halves = self.0.read(low.address, 2)?;
        Ok(u64::from(halves[1]) << 32 | u64::from(halves[0]))
    }
}

impl Host for LiveHost<'_> {
    fn put(&mut self, register: Register, words: &[u32]) -> Result<()> {
        self.0.write(register.address, words)
    }

    fn fill(&mut self, blocks: &[(Register, &[u32])]) -> Result<()> {
        self.0.write_blocks(
            &blocks.iter().map(|&(register, words)| (register.address, words)).collect::<Vec<_>>(),
        )
    }

    fn wait_until_idle(&mut self, Busy { expected, most, open_ended }: Busy) -> Result<()> {
        self.0.wait(expected)?;
        let mut waited = expected;
        while self.get(map::STATUS)? & map::STATUS_BUSY != 0 {
            if waited / 2 > most {
                return Err(stuck(most));
            }
            let pause =
                if open_ended { waited.div_ceil(4) } else { POLL_CYCLES.max((waited - expected) / 2) };
            self.0.wait(pause)?;
            waited += pause;
        }
        Ok(())
    }
}

pub fn stuck(cycles: u64) -> BusError {
    BusError::Circuit(format!(
        "the core is still busy long after the {cycles} cycles that its work should take"
    ))
}
