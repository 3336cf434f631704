//! A serial port of this computer.

use super::frame::DELIMITER;
use super::port_error::{PortError, PortFault};
use crate::{BusError, Line};
use serial2::{KeepSettings, SerialPort};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Far longer than a USB bridge holds a reply back, and short enough for all attempts to end in three seconds.
const PATIENCE: Duration = Duration::from_millis(250);
/// Still well over what a bridge and a board take.
const HURRIED_PATIENCE: Duration = Duration::from_millis(60);
const BITS_A_CHARACTER: f64 = 10.0;

/// 8 data bits, no parity, one stop bit and no flow control. No other program that locks ports can share it.
#[derive(Debug)]
pub struct SerialLine {
    port: SerialPort,
    path: PathBuf,
    baud: u32,
    /// When the line counts as silent.
    deadline: Instant,
    /// Whether a frame may have begun since the last request. Chatter before one does not put the deadline off.
    framed: bool,
    /// Silence is soon taken for an answer.
    pub(super) hurried: bool,
}

impl SerialLine {
    pub fn open(path: &Path, baud: u32) -> Result<Self, PortError> {
        let fail = |fault| PortError { path: path.into(), fault };
        // The settings are left alone until the lock shows that nobody else relies on them.
        let port =
            SerialPort::open(path, KeepSettings).map_err(|cause| fail(PortFault::opening(path, cause)))?;
        lock(&port, path).map_err(fail)?;
        let mut line =
            Self { port, path: path.into(), baud, deadline: Instant::now(), framed: false, hurried: false };
        line.set_baud(baud).map_err(|cause| fail(PortFault::Baud { baud, cause }))?;
        Ok(line)
    }

    pub(super) fn baud(&self) -> u32 {
        self.baud
    }

    pub(super) fn set_baud(&mut self, baud: u32) -> io::Result<()> {
        let mut settings = self.port.get_configuration()?;
        settings.set_raw();
        settings.set_baud_rate(baud)?;
        self.port.set_configuration(&settings)?;
        self.baud = baud;
        self.port.discard_buffers()
    }

    fn time_for(&self, bytes: usize) -> Duration {
        let patience = if self.hurried && !self.framed { HURRIED_PATIENCE } else { PATIENCE };
        patience + Duration::from_secs_f64(bytes as f64 * BITS_A_CHARACTER / f64::from(self.baud))
    }

    fn fail(&self, fault: PortFault) -> BusError {
        PortError { path: self.path.clone(), fault }.into()
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.port.set_read_timeout(self.deadline.saturating_duration_since(Instant::now()))?;
        self.port.read(buffer)
    }
}

#[cfg(unix)]
fn lock(port: &SerialPort, path: &Path) -> Result<(), PortFault> {
    use std::fs::{File, TryLockError};
    use std::os::fd::AsFd;
    // The lock belongs to the open port, and outlives this copy of its descriptor.
    match File::from(port.as_fd().try_clone_to_owned().map_err(PortFault::Other)?).try_lock() {
        Ok(()) => Ok(()),
        Err(TryLockError::WouldBlock) => Err(PortFault::busy(path)),
        Err(TryLockError::Error(cause)) => Err(PortFault::Other(cause)),
    }
}

/// Windows lets only one program open a port.
#[cfg(not(unix))]
fn lock(_port: &SerialPort, _path: &Path) -> Result<(), PortFault> {
    Ok(())
}

impl Line for SerialLine {
    fn send(&mut self, bytes: &[u8]) -> Result<(), BusError> {
        self.framed = false;
        let time = self.time_for(bytes.len());
        let sent = self.port.set_write_timeout(time).and_then(|()| self.port.write_all(bytes));
        self.deadline = Instant::now() + time;
        match sent {
            // A port that takes nothing will bring no reply either, which the link reports.
            Err(cause) if cause.kind() != ErrorKind::TimedOut => Err(self.fail(PortFault::Unplugged)),
            _ => Ok(()),
        }
    }

    fn receive(&mut self, bytes: &mut Vec<u8>) -> Result<(), BusError> {
        let mut buffer = [0; 4096];
        let arrived = loop {
            match self.read(&mut buffer).map_err(|cause| cause.kind()) {
                Err(ErrorKind::TimedOut) => return Ok(()),
                // Another program took the bytes, or a signal came.
                Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Ok(0) | Err(_) => return Err(self.fail(PortFault::Unplugged)),
                Ok(count) => break &buffer[..count],
            }
        };
        self.framed |= arrived.contains(&DELIMITER);
        if self.framed {
            self.deadline = self.deadline.max(Instant::now() + self.time_for(1));
        }
        bytes.extend(arrived);
        Ok(())
    }

    /// The line does not know the board's clock. [`SerialBoard`](super::SerialBoard) asks the core.
    fn wait(&mut self, _cycles: u64) -> Result<(), BusError> {
        Ok(())
    }
}
