//! Emulators, and pseudo terminals with anything at all behind them. No test opens a real device.

use crate::support::Desk;
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;

/// A process that ends with the test.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Kills it, and returns its standard error.
    pub fn stop(mut self) -> String {
        self.0.kill().unwrap();
        std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Desk {
    /// Starts `lehr emulate`, and returns it with its port.
    pub fn emulate(&self, arguments: &str) -> (Running, String) {
        let mut emulator = Running::start(&mut self.command(&format!("emulate {arguments}")));
        let line = BufReader::new(emulator.0.stdout.as_mut().unwrap()).lines().next();
        match line {
            Some(line) => (emulator, line.unwrap()),
            None => panic!("{}", emulator.stop()),
        }
    }

    /// Checks that a board gives the runs of the software engine.
    #[track_caller]
    pub fn solves_on(&self, port: &str, arguments: &str) {
        let software = self.json(&format!("solve {arguments} --all"));
        let board = self.json(&format!("solve {arguments} --all --engine board --port {port}"));
        assert_eq!((&board["engine"], &board["runs"]), (&"board".into(), &software["runs"]), "{arguments}");
    }
}

pub fn open_port(path: &str) -> File {
    rustix::fs::open(path, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty()).unwrap().into()
}

/// A port whose far end the test holds.
pub struct Stranger {
    pub far_end: File,
    pub port: String,
    _near_end: File,
}

impl Stranger {
    pub fn new() -> Self {
        let far_end = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        pty::grantpt(&far_end).and_then(|()| pty::unlockpt(&far_end)).unwrap();
        let port = pty::ptsname(&far_end, []).unwrap().into_string().unwrap();
        let near_end = open_port(&port);
        let mut settings = termios::tcgetattr(&near_end).unwrap();
        settings.make_raw();
        termios::tcsetattr(&near_end, OptionalActions::Now, &settings).unwrap();
        Self { far_end: far_end.into(), port, _near_end: near_end }
    }

    /// Answers whatever arrives.
    pub fn answering(answer: impl FnMut(&[u8]) -> Vec<u8> + Send + 'static) -> Self {
        let stranger = Self::new();
        relay(&stranger.far_end, &stranger.far_end, answer);
        stranger
    }

    /// A cable to another port, which does something to the bytes on their way there and back.
    pub fn cable(port: &str, damage: impl FnMut(&[u8]) -> Vec<u8> + Clone + Send + 'static) -> Self {
        let cable = Self::new();
        let board = open_port(port);
        relay(&cable.far_end, &board, damage.clone());
        relay(&board, &cable.far_end, damage);
        cable
    }
}

fn relay(from: &File, to: &File, mut change: impl FnMut(&[u8]) -> Vec<u8> + Send + 'static) {
    let mut from = from.try_clone().unwrap();
    let mut to = to.try_clone().unwrap();
    thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(count @ 1..) = from.read(&mut bytes)
            && to.write_all(&change(&bytes[..count])).is_ok()
        {}
    });
}
