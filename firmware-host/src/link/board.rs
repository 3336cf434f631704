//! A board on a serial port.

use super::port_error::{PortError, PortFault};
use super::ports::other_users;
use super::serial::{Cancel, SerialLine};
use super::{Link, LinkError};
use crate::{Bus, BusError, Page};
use lehr_model::registers::{CYCLES_LOW, STATUS, STATUS_BUSY};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

/// The shortest request and its reply outlast this many cycles, at the 4 cycles a bit of the fastest UART.
const ROUND_TRIP_CYCLES: u64 = 1000;
/// A wait sleeps for this share of the time that it has lasted, which is all that it can overshoot by.
const NAP_SHARE: f64 = 1.0 / 32.0;
const LONGEST_NAP: Duration = Duration::from_millis(50);
/// The cycles between pauses start at what an emulator makes in a second, and grow eightfold after each quick
/// stretch, up to what a board makes in some tenths.
const STRETCH_CYCLES: [u64; 2] = [1 << 16, 1 << 25];
const QUICK_STRETCH: Duration = Duration::from_millis(125);

/// A [`Link`] whose errors name its port, and whose waits follow the core's own clock.
#[derive(Debug)]
pub struct SerialBoard {
    link: Link<SerialLine>,
    path: PathBuf,
    stretch: u64,
}

impl SerialBoard {
    /// Opens and locks the port, greets the board and checks its version.
    pub fn open(path: &Path, baud: u32) -> Result<Self, BusError> {
        let link = Link::open(SerialLine::open(path, baud)?).map_err(|error| explain(path, error))?;
        Ok(Self { link, path: path.into(), stretch: STRETCH_CYCLES[0] })
    }

    /// Like [`Self::open`], for a board that may have any of these speeds.
    pub fn find(path: &Path, bauds: &[u32]) -> Result<Self, BusError> {
        let next_speed = |line: &mut SerialLine, attempt: usize| {
            // A board that is there answers at once, so the first round is quick.
            line.hurried = attempt < bauds.len();
            // A bridge that cannot make one of the speeds stays at the last.
            line.set_baud(bauds[attempt % bauds.len()]).ok();
        };
        let mut link = Link::search(SerialLine::open(path, bauds[0])?, next_speed)
            .map_err(|error| explain(path, error))?;
        link.line_mut().hurried = false;
        Ok(Self { link, path: path.into(), stretch: STRETCH_CYCLES[0] })
    }

    pub fn baud(&self) -> u32 {
        self.link.line().baud()
    }

    /// Greets the board again, which may have been reset or loaded anew while the port stayed open.
    pub fn greet(&mut self) -> Result<(), BusError> {
        self.link.greet().map_err(|error| explain(&self.path, error))
    }

    /// Lets another thread cut the board's work short. The next request works again once this is replaced.
    pub fn set_cancel(&mut self, cancel: Cancel) {
        self.link.line_mut().cancel = cancel;
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The requests that had to be sent again.
    pub fn retries(&self) -> u64 {
        self.link.retries()
    }

    /// The low half of the core's count of cycles, if it is busy.
    fn busy_count(&mut self) -> Result<Option<u32>, BusError> {
        let words = self.read(STATUS.address, (CYCLES_LOW.address - STATUS.address + 1) as usize)?;
        Ok(words.last().copied().filter(|_| words[0] & STATUS_BUSY != 0))
    }
}

fn explain(path: &Path, error: BusError) -> BusError {
    let BusError::Carrier(carried) = &error else { return error };
    let Some(cause) = carried.downcast_ref::<LinkError>().cloned() else { return error };
    let unanswered = matches!(cause, LinkError::Silent { .. } | LinkError::Garbled { .. });
    let others = if unanswered { other_users(path) } else { Vec::new() };
    PortError { path: path.into(), fault: PortFault::Link { cause, others } }.into()
}

impl Bus for SerialBoard {
    fn write(&mut self, address: u32, words: &[u32]) -> Result<(), BusError> {
        self.link.write(address, words).map_err(|error| explain(&self.path, error))
    }

    fn write_blocks(&mut self, blocks: &[(u32, &[u32])]) -> Result<(), BusError> {
        self.link.write_blocks(blocks).map_err(|error| explain(&self.path, error))
    }

    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>, BusError> {
        self.link.read(address, count).map_err(|error| explain(&self.path, error))
    }

    fn read_pages(&mut self, pages: &[Page]) -> Result<Vec<Vec<u32>>, BusError> {
        self.link.read_pages(pages).map_err(|error| explain(&self.path, error))
    }

    /// A pause costs several waits for a reply, but only there can a run be interrupted.
    fn cycles_between_pauses(&self) -> u64 {
        self.stretch
    }

    /// Ends early if the core is idle, or has stopped counting. A board and an emulator differ a thousandfold
    /// in speed, so no time can be worked out in advance.
    fn wait(&mut self, cycles: u64) -> Result<(), BusError> {
        let began = Instant::now();
        let mut passed = ROUND_TRIP_CYCLES;
        let mut last = None;
        while passed < cycles {
            let Some(count) = self.busy_count()?.filter(|&count| Some(count) != last) else { break };
            passed += u64::from(count.wrapping_sub(last.replace(count).unwrap_or(count)));
            thread::sleep(began.elapsed().mul_f64(NAP_SHARE).min(LONGEST_NAP));
        }
        if cycles >= self.stretch / 2 && began.elapsed() < QUICK_STRETCH {
            self.stretch = (8 * self.stretch).min(STRETCH_CYCLES[1]);
        }
        Ok(())
    }
}
