//! Asks Linux to pass a USB bridge's bytes on at once.

use std::os::fd::{AsFd, AsRawFd};

/// The bit of `flags` with which the driver of an FTDI bridge holds bytes back for 1 ms, and not for 16.
const ASYNC_LOW_LATENCY: libc::c_int = 1 << 13;

/// The start of the kernel's `serial_struct`, and more than enough room for the rest.
#[repr(C, align(8))]
#[derive(Default)]
struct SerialSettings {
    kind_line_port_and_interrupt: [libc::c_int; 4],
    flags: libc::c_int,
    rest: [libc::c_int; 27],
}

/// A port that has no such setting, such as a pseudo terminal, stays as it is.
#[expect(unsafe_code, reason = "no safe library makes this request")]
pub(super) fn shorten(port: &impl AsFd) {
    let descriptor = port.as_fd().as_raw_fd();
    let mut settings = SerialSettings::default();
    // SAFETY: the descriptor is open, and each request reads or writes one `serial_struct`, which is the smaller.
    unsafe {
        if libc::ioctl(descriptor, libc::TIOCGSERIAL, &raw mut settings) == 0 {
            settings.flags |= ASYNC_LOW_LATENCY;
            libc::ioctl(descriptor, libc::TIOCSSERIAL, &raw const settings);
        }
    }
}
