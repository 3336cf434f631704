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
const RUN_ON: Duration = Duration::from_millis(500);
/// How often a stopped emulator looks whether it should end, and a slow one tells the host to wait.
const TICK: Duration = Duration::from_millis(50);
/// The characters' worth of cycles between two looks at the terminal.
const SLICE_CHARACTERS: u32 = 4;
/// No board takes longer to carry out a request.
const LONGEST_WORK_CYCLES: u64 = 20_000;

/// What a host opens as if it were a serial port.
pub struct Terminal {
    ours: OwnedFd,
    /// While this is open, the terminal outlives each host.
    theirs: OwnedFd,
    path: PathBuf,
    baud: u32,
    /// Since when a host has been waiting for the simulation. Its lock also keeps replies whole.
    owing: Mutex<Option<Instant>>,
}

fn failed(cause: Errno) -> SimError {
    SimError::io("serve", "a pseudo terminal")(cause.into())
}

impl Terminal {
    /// `baud` is the speed that the board was built for.
    pub fn open(baud: u32) -> Result<Self, SimError> {
        let open = || {
            let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
            io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
            fs::fcntl_setfl(&ours, OFlags::NONBLOCK)?;
            pty::grantpt(&ours)?;
            pty::unlockpt(&ours)?;
            let path = PathBuf::from(OsString::from_vec(pty::ptsname(&ours, [])?.into_bytes()));
            let theirs = fs::open(&path, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
            let mut settings = termios::tcgetattr(&theirs)?;
            settings.make_raw();
            settings.set_speed(baud)?;
            termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
            Ok(Self { ours, theirs, path, baud, owing: Mutex::default() })
        };
        open().map_err(failed)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Joins the terminal to a board's UART for as long as `go_on` says. `note` hears of a host's mistakes.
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
                    self.ask_for_patience();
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
        let (mut reply, mut host_baud) = (Vec::new(), self.baud);
        let (mut last_byte, mut last_byte_cycle) = (Instant::now(), 0);
        while go_on() {
            let running = last_byte.elapsed() < RUN_ON || self.owing().is_some();
            let request = self.take(if running { Duration::ZERO } else { TICK }).map_err(failed)?;
            if !request.is_empty() {
                self.owing().get_or_insert_with(Instant::now);
                self.check_baud(&mut host_baud, note);
                board.send(&request)?;
            } else if running {
                (0..SLICE_CHARACTERS).try_for_each(|_| board.idle_for_a_character())?;
            }
            let answered = board.take_received();
            if !request.is_empty() || !answered.is_empty() {
                (last_byte, last_byte_cycle) = (Instant::now(), board.cycles());
            }
            reply.extend(answered);
            let quiet = board.cycles() - last_byte_cycle > LONGEST_WORK_CYCLES + board.character_cycles();
            if quiet || matches!(reply[..], [.., last, DELIMITER] if last != DELIMITER) {
                let mut owing = self.owing();
                self.give(&std::mem::take(&mut reply));
                *owing = None;
            }
        }
        Ok(())
    }

    /// A simulation can take longer over a request than a host waits for a board. A lone delimiter is an empty
    /// frame, which a host ignores, though it shows that the line is alive.
    fn ask_for_patience(&self) {
        let owing = self.owing();
        if owing.is_some_and(|since| since.elapsed() > TICK) {
            self.give(&[DELIMITER]);
        }
    }

    fn check_baud(&self, last: &mut u32, note: &dyn Fn(&str)) {
        let baud = termios::tcgetattr(&self.theirs).map_or(*last, |settings| settings.output_speed());
        if std::mem::replace(last, baud) != baud && baud != self.baud {
            note(&format!("the host is at {baud} baud; the real board would understand only {}", self.baud));
        }
    }

    fn owing(&self) -> std::sync::MutexGuard<'_, Option<Instant>> {
        self.owing.lock().expect("no holder panics")
    }

    fn take(&self, patience: Duration) -> io::Result<Vec<u8>> {
        let timeout = Timespec::try_from(patience).expect("it is short");
        let mut bytes = [0; 2048];
        let ready = poll(&mut [PollFd::new(&self.ours, PollFlags::IN)], Some(&timeout));
        match ready.and_then(|_| io::read(&self.ours, &mut bytes)) {
            Err(Errno::AGAIN | Errno::INTR) => Ok(Vec::new()),
            count => Ok(bytes[..count?].to_vec()),
        }
    }

    /// As on a real line, what nobody reads is lost.
    fn give(&self, mut bytes: &[u8]) {
        while !bytes.is_empty()
            && let Ok(count @ 1..) = io::write(&self.ours, bytes)
        {
            bytes = &bytes[count..];
        }
    }
}
