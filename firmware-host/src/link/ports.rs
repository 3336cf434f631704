//! Which ports a board may be on, and who else has one open. No port is opened here.

use std::fs;
use std::path::{Path, PathBuf};

/// How USB bridges are named on Linux and on macOS.
const BRIDGES: [&str; 4] = ["ttyUSB", "ttyACM", "cu.usbserial", "cu.usbmodem"];

/// The USB serial ports in `LEHR_DEVICES`, or else in `/dev`.
pub fn candidates() -> Vec<PathBuf> {
    match std::env::var_os("LEHR_DEVICES").filter(|folder| !folder.is_empty()) {
        Some(folder) => candidates_in(folder.as_ref()),
        None if cfg!(windows) => serial2::SerialPort::available_ports().unwrap_or_default(),
        None => candidates_in("/dev".as_ref()),
    }
}

fn candidates_in(devices: &Path) -> Vec<PathBuf> {
    // These names stay the same from one plugging to the next, and tell the channels of a bridge apart.
    let mut ports = entries(&devices.join("serial/by-id"));
    if ports.is_empty() {
        ports = entries(devices);
        ports.retain(|port| BRIDGES.iter().any(|bridge| name(port).starts_with(bridge)));
    }
    // Of a bridge with two channels, the first programs the FPGA and the second is its UART.
    let is_programmer = |port: &Path| {
        let has_second = |key: &dyn Fn(&Path) -> String| {
            second_channel(&key(port)).is_some_and(|second| ports.iter().any(|other| key(other) == second))
        };
        has_second(&|port| name(port).into()) || has_second(&|port| channel_name(devices, port))
    };
    ports.iter().filter(|port| !is_programmer(port)).cloned().collect()
}

/// A name like those of `serial/by-id`, from the USB interface that Linux lists a port under, such as `1-4:1.0`.
fn channel_name(devices: &Path, port: &Path) -> String {
    let device = devices.join("../sys/class/tty").join(name(port)).join("device").canonicalize();
    let interface = |folder: &Path| {
        let (bridge, number) = name(folder).rsplit_once('.').filter(|(bridge, _)| bridge.contains(':'))?;
        Some(format!("{bridge}-if{number:0>2}"))
    };
    device.ok().and_then(|device| device.ancestors().take(2).find_map(interface)).unwrap_or_default()
}

fn second_channel(name: &str) -> Option<String> {
    match name.rsplit_once("-if00") {
        Some((bridge, rest)) => Some(format!("{bridge}-if01{rest}")),
        None => {
            name.strip_suffix('0').filter(|_| name.starts_with("cu.usbserial")).map(|stem| format!("{stem}1"))
        }
    }
}

/// The other programs that have a port open, as far as `/proc` shows them.
pub(super) fn other_users(port: &Path) -> Vec<String> {
    let Ok(port) = port.canonicalize() else { return Vec::new() };
    let user = |process: &PathBuf| {
        let id: u32 = name(process).parse().ok().filter(|&id| id != std::process::id())?;
        let open: Vec<_> = entries(&process.join("fd")).iter().flat_map(fs::read_link).collect();
        // Whoever serves a pseudo terminal holds both of its ends.
        let serves = open.iter().any(|file| file.ends_with("ptmx"));
        let program =
            (open.contains(&port) && !serves).then(|| fs::read_to_string(process.join("comm")))?.ok()?;
        Some(format!("{}, process {id}", program.trim()))
    };
    entries("/proc".as_ref()).iter().filter_map(user).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
