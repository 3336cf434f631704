//! A running simulation, which cannot block its caller and does not outlive it.

use super::harness::Report;
use crate::SimError;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// Three limits on the memory that a circuit can take by printing without end.
const LONGEST_LINE: u64 = 1 << 16;
const QUEUED_LINES: usize = 1024;
const REMEMBERED_LINES: usize = 5;

pub(super) struct Process {
    child: Child,
    input: Option<Sender<String>>,
    lines: Receiver<String>,
    /// The latest lines that were not reports, which may say why it stopped.
    remarks: VecDeque<String>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let (output, output_end) = io::pipe()?;
        let child = command.stdin(Stdio::piped()).stdout(output_end.try_clone()?).stderr(output_end).spawn();
        // The command's copies of the pipe would keep it open after the child has gone.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = child?;
        let mut stdin = child.stdin.take().expect("the input is piped");
        let (input, texts) = mpsc::channel::<String>();
        thread::spawn(move || texts.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
        let (sender, lines) = mpsc::sync_channel(QUEUED_LINES);
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            let mut line = Vec::new();
            while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0)
                && sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Self { child, input: Some(input), lines, remarks: VecDeque::new() })
    }

    /// If the child has exited, the text is dropped, and `report` gives the error.
    pub fn send(&mut self, text: String) {
        self.input = self.input.take().filter(|input| input.send(text).is_ok());
    }

    /// The next report. A child that makes none in time is killed.
    pub fn report(&mut self, timeout: Duration) -> Result<Report, SimError> {
        let start = Instant::now();
        while let Some(time_left) = timeout.checked_sub(start.elapsed()) {
            let line = match self.lines.recv_timeout(time_left) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return Err(self.stopped()),
            };
            if let Some(report) = Report::parse(&line) {
                return Ok(report);
            }
            if self.remarks.len() == REMEMBERED_LINES {
                self.remarks.pop_front();
            }
            self.remarks.push_back(line);
        }
        self.kill();
        Err(SimError::Stalled(timeout))
    }

    /// Closes the child's input and waits for it to end.
    pub fn finish(&mut self, timeout: Duration) -> Result<(), SimError> {
        self.input = None;
        loop {
            match self.report(timeout) {
                Ok(_) => {}
                Err(SimError::Stopped(_)) if self.child.wait().is_ok_and(|status| status.success()) => {
                    return Ok(());
                }
                Err(error) => return Err(error),
            }
        }
    }

    fn stopped(&mut self) -> SimError {
        SimError::Stopped(self.remarks.make_contiguous().join("\n"))
    }

    fn kill(&mut self) {
        // These fail only if the child has gone already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
