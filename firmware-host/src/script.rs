//! One run as a list of register accesses, with the right answers written into it.

use crate::host::{Busy, Host};
use lehr_engine::Result;
use lehr_model::registers::{ID, INTERFACE_VERSION, MAGIC, Register, VERSION};

/// What a test bench or an example program does to a core.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub accesses: Vec<Access>,
    /// The core is busy for fewer cycles than this, in all.
    pub busy_cycles: u64,
}

#[derive(Clone, Debug)]
pub enum Access {
    /// Says what the next accesses are for.
    Remark(&'static str),
    /// Writes words from a register's address up.
    Write(Register, Vec<u32>),
    /// Reads words from a register's address up, and fails unless they are these.
    Expect(Register, Vec<u32>),
    /// Reads STATUS until the core is idle.
    AwaitIdle,
}

impl Script {
    /// Records what `play` does, after a check that the core is lehr's and has these registers.
    pub(crate) fn record(play: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        let mut script = Self::default();
        script.expect(ID, [MAGIC]);
        script.expect(VERSION, [INTERFACE_VERSION]);
        play(&mut script).expect("a script takes every access");
        script
    }

    pub(crate) fn expect(&mut self, register: Register, words: impl IntoIterator<Item = u32>) {
        self.accesses.push(Access::Expect(register, words.into_iter().collect()));
    }

    /// The words that it writes and reads, with one for each wait.
    pub fn words(&self) -> usize {
        let words = |access: &Access| match access {
            Access::Write(_, words) | Access::Expect(_, words) => words.len(),
            Access::AwaitIdle => 1,
            Access::Remark(_) => 0,
        };
        self.accesses.iter().map(words).sum()
    }
}

impl Host for Script {
    fn put(&mut self, register: Register, words: &[u32]) -> Result<()> {
        self.accesses.push(Access::Write(register, words.into()));
        Ok(())
    }

    fn wait_until_idle(&mut self, busy: Busy) -> Result<()> {
        self.accesses.push(Access::AwaitIdle);
        self.busy_cycles = self.busy_cycles.saturating_add(busy.most.saturating_mul(2));
        Ok(())
    }

    fn remark(&mut self, remark: &'static str) {
        self.accesses.push(Access::Remark(remark));
    }

    /// Writes the registers one by one, so that a reader sees each register's name.
    fn put_each(&mut self, registers: &[Register], words: &[u32]) -> Result<()> {
        registers.iter().zip(words).try_for_each(|(&register, &word)| self.put(register, &[word]))
    }
}
