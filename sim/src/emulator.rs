//! A simulated board behind a pseudo terminal.

use crate::{SimError, UartLine};
use lehr_firmware_host::link::DELIMITER;
use lehr_firmware_host::{BusError, Line};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fd::OwnedFd;
use rustix::fs::{self, Mode, OFlags};
use rustix::io::{self, Errno, FdFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// The clock stops this long after the last byte, so that an idle emulator uses no processor time.
const IDLE_TIMEOUT: Duration = Duration::from_millis(500);
/// How often an idle emulator checks whether it should end, and a busy one sends a keep-alive.
const TICK: Duration = Duration::from_millis(50);
/// The simulation runs for this many UART character times between two polls of the terminal.
const SLICE_CHARACTERS: u32 = 4;
/// The most cycles that a board takes to carry out a request.
const LONGEST_WORK_CYCLES: u64 = 20_000;

/// What a host opens as if it were a serial port.
pub struct Terminal {
    master: OwnedFd,
    /// Held open so that the terminal survives when a host closes it.
    slave: OwnedFd,
    path: PathBuf,
    baud: u32,
    /// Speeds at which the board hears nothing.
    deaf_at: Vec<u32>,
    /// When the unanswered request came. The lock also keeps a keep-alive out of the middle of a reply.
    waiting_since: Mutex<Option<Instant>>,
}

fn failed(cause: Errno) -> SimError {
    SimError::io("serve", "a pseudo terminal")(cause.into())
}

/// Where the last whole frame ends, in bytes that start between two frames.
fn end_of_last_frame(bytes: &[u8]) -> Option<usize> {
    bytes.windows(2).rposition(|pair| pair[0] != DELIMITER && pair[1] == DELIMITER).map(|start| start + 2)
}

impl Terminal {
    /// `baud` is the speed that the board was built for.
    pub fn open(baud: u32) -> Result<Self, SimError> {
        let open = || {
            let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
            io::fcntl_setfd(&master, FdFlags::CLOEXEC)?;
            fs::fcntl_setfl(&master, OFlags::NONBLOCK)?;
            pty::grantpt(&master)?;
            pty::unlockpt(&master)?;
            let path = PathBuf::from(OsString::from_vec(pty::ptsname(&master, [])?.into_bytes()));
            let slave = fs::open(&path, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
            let mut settings = termios::tcgetattr(&slave)?;
            settings.make_raw();
            settings.set_speed(baud)?;
            termios::tcsetattr(&slave, OptionalActions::Now, &settings)?;
            Ok(Self { master, slave, path, baud, deaf_at: Vec::new(), waiting_since: Mutex::default() })
        };
        open().map_err(failed)
    }

    /// If the board has one of the speeds that a host searches among, it is deaf at the others as a real one is.
    pub fn to_be_found_among(self, bauds: &[u32]) -> Self {
        let others = bauds.iter().copied().filter(|&baud| baud != self.baud && bauds.contains(&self.baud));
        Self { deaf_at: others.collect(), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Connects the terminal to a board's UART while `go_on` returns true. Warnings about the host go to `note`.
    pub fn serve(
        &self,
        board: &mut UartLine,
        go_on: &dyn Fn() -> bool,
        note: &dyn Fn(&str),
    ) -> Result<(), BusError> {
        let (_serving, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let _serving = _serving;
            scope.spawn(move || {
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    self.send_keep_alive();
                }
            });
            self.relay(board, go_on, note)
        })
    }

    fn relay(
        &self,
        board: &mut UartLine,
        go_on: &dyn Fn() -> bool,
        note: &dyn Fn(&str),
    ) -> Result<(), BusError> {
        let mut reply = Vec::new();
        let mut host_baud = self.baud;
        let mut last_byte = Instant::now();
        let mut last_byte_cycle = 0;
        while go_on() {
            let running = last_byte.elapsed() < IDLE_TIMEOUT || self.waiting_since().is_some();
            let mut request = self.read(if running { Duration::ZERO } else { TICK }).map_err(failed)?;
            if !request.is_empty() && self.host_baud().is_some_and(|baud| self.deaf_at.contains(&baud)) {
                request.clear();
            }
            if !request.is_empty() {
                self.waiting_since().get_or_insert_with(Instant::now);
                self.check_baud(&mut host_baud, note);
                board.send(&request)?;
            } else if running {
                (0..SLICE_CHARACTERS).try_for_each(|_| board.idle_for_a_character())?;
            }
            let answered = board.take_received();
            if !request.is_empty() || !answered.is_empty() {
                last_byte = Instant::now();
                last_byte_cycle = board.cycles();
            }
            reply.extend(answered);
            let quiet = board.cycles() - last_byte_cycle > LONGEST_WORK_CYCLES + board.character_cycles();
            if let Some(end) = if quiet { Some(reply.len()) } else { end_of_last_frame(&reply) } {
                let mut waiting_since = self.waiting_since();
                self.write(reply.drain(..end).as_slice());
                *waiting_since = (!reply.is_empty()).then(Instant::now);
            }
        }
        Ok(())
    }

    /// A simulation can take longer over a request than a host waits for a board. A lone delimiter is an empty
    /// frame, which a host ignores, though it shows that the line is alive.
    fn send_keep_alive(&self) {
        let waiting_since = self.waiting_since();
        if waiting_since.is_some_and(|since| since.elapsed() > TICK) {
            self.write(&[DELIMITER]);
        }
    }

    fn host_baud(&self) -> Option<u32> {
        termios::tcgetattr(&self.slave).ok().map(|settings| settings.output_speed())
    }

    fn check_baud(&self, last: &mut u32, note: &dyn Fn(&str)) {
        let baud = self.host_baud().unwrap_or(*last);
        if std::mem::replace(last, baud) != baud && baud != self.baud {
            note(&format!("the host is at {baud} baud; the real board would understand only {}", self.baud));
        }
    }

    fn waiting_since(&self) -> std::sync::MutexGuard<'_, Option<Instant>> {
        self.waiting_since.lock().expect("no holder panics")
    }

    fn read(&self, timeout: Duration) -> io::Result<Vec<u8>> {
        let timeout = Timespec::try_from(timeout).expect("it is short");
        let mut bytes = [0; 2048];
        let ready = poll(&mut [PollFd::new(&self.master, PollFlags::IN)], Some(&timeout));
        match ready.and_then(|_| io::read(&self.master, &mut bytes)) {
            Err(Errno::AGAIN | Errno::INTR) => Ok(Vec::new()),
            count => Ok(bytes[..count?].to_vec()),
        }
    }

    /// Sends bytes to the host. As on a real line, what nobody reads is lost.
    fn write(&self, mut bytes: &[u8]) {
        while !bytes.is_empty()
            && let Ok(count @ 1..) = io::write(&self.master, bytes)
        {
            bytes = &bytes[count..];
        }
    }
}
