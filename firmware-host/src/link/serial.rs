//! A serial port of this computer.

use super::LinkError;
use super::frame::DELIMITER;
use super::port_error::{PortError, PortFault};
use crate::{BusError, Line};
use serial2::{KeepSettings, SerialPort};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Far longer than a USB bridge holds a reply back, and short enough for all attempts to end in three seconds.
const PATIENCE: Duration = Duration::from_millis(250);
/// Still well over what a bridge and a board take.
const HURRIED_PATIENCE: Duration = Duration::from_millis(60);
/// More than the replies to all requests that a host sends ahead.
const MOST_EARLY_BYTES: usize = 16_000;
const BITS_A_CHARACTER: f64 = 10.0;

/// Once it is set, from any thread, a line fails soon at whatever it is doing.
pub type Cancel = Arc<AtomicBool>;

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
    /// What arrived while the port took no more bytes.
    early: Vec<u8>,
    pub(super) cancel: Cancel,
}

impl SerialLine {
    pub fn open(path: &Path, baud: u32) -> Result<Self, PortError> {
        let fail = |fault| PortError { path: path.into(), fault };
        // The settings are left alone until the lock shows that nobody else relies on them.
        let port =
            SerialPort::open(path, KeepSettings).map_err(|cause| fail(PortFault::opening(path, cause)))?;
        lock(&port, path).map_err(fail)?;
        #[cfg(target_os = "linux")]
        super::latency::shorten(&port);
        let mut line = Self {
            port,
            path: path.into(),
            baud,
            deadline: Instant::now(),
            framed: false,
            hurried: false,
            early: Vec::new(),
            cancel: Cancel::default(),
        };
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

    fn check_cancel(&self) -> Result<(), BusError> {
        if self.cancel.load(Relaxed) { Err(LinkError::Cancelled.into()) } else { Ok(()) }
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
    fn send(&mut self, mut bytes: &[u8]) -> Result<(), BusError> {
        self.framed = false;
        let time = self.time_for(bytes.len());
        while !bytes.is_empty() {
            self.check_cancel()?;
            match self
                .port
                .set_write_timeout(time)
                .and_then(|()| self.port.write(bytes))
                .map_err(|it| it.kind())
            {
                Ok(count) => bytes = &bytes[count..],
                Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                // A board that still answers is only slow. One that takes nothing and says nothing will bring no
                // reply either, which the link reports.
                Err(ErrorKind::TimedOut) => {
                    let mut buffer = [0; 4096];
                    self.deadline = Instant::now();
                    match self.read(&mut buffer) {
                        Ok(count)
                            if buffer[..count].contains(&DELIMITER)
                                && self.early.len() < MOST_EARLY_BYTES =>
                        {
                            self.early.extend(&buffer[..count]);
                        }
                        _ => break,
                    }
                }
                Err(_) => return Err(self.fail(PortFault::Unplugged)),
            }
        }
        self.deadline = Instant::now() + time;
        Ok(())
    }

    fn receive(&mut self, bytes: &mut Vec<u8>) -> Result<(), BusError> {
        self.check_cancel()?;
        if !self.early.is_empty() {
            bytes.append(&mut self.early);
            return Ok(());
        }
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
