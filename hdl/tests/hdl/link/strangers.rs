//! Ports with something other than a matching board behind them, and frames made without the host's code.

use super::cable::Cable;
use super::{cause, writes};
use lehr_firmware_host::link::{Link, LinkError};
use lehr_firmware_host::{Bus, BusError, Line};

fn frame_of_bytes(body: &[u8]) -> Vec<u8> {
    let sum = crc32fast::hash(body).to_le_bytes();
    let escaped = body.iter().chain(&sum).flat_map(|&byte| match byte {
        0x7D | 0x7E => vec![0x7D, byte ^ 0x20],
        _ => vec![byte],
    });
    [0x7E].into_iter().chain(escaped).chain([0x7E]).collect()
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn frame(words: &[u32]) -> Vec<u8> {
    frame_of_bytes(&bytes_of(words))
}

/// Answers each `receive` from the bytes that were sent since the last.
struct Stranger<F>(Vec<u8>, F);

impl<F: FnMut(Vec<u8>) -> Vec<u8>> Line for Stranger<F> {
    fn send(&mut self, bytes: &[u8]) -> Result<(), BusError> {
        self.0.extend(bytes);
        Ok(())
    }

    fn receive(&mut self, bytes: &mut Vec<u8>) -> Result<(), BusError> {
        bytes.extend((self.1)(std::mem::take(&mut self.0)));
        Ok(())
    }

    fn wait(&mut self, _cycles: u64) -> Result<(), BusError> {
        Ok(())
    }
}

fn greet(answer: impl FnMut(Vec<u8>) -> Vec<u8>) -> LinkError {
    cause(Link::open_with_tag(Stranger(Vec::new(), answer), 5))
}

#[test]
fn a_silent_port_is_named() {
    let error = greet(|_| Vec::new());
    assert!(matches!(error, LinkError::Silent { .. }) && error.to_string().contains("silent"), "{error}");
}

#[test]
fn another_version_is_named_whatever_else_its_greeting_holds() {
    let error = greet(|_| frame(&[5, 0xFFFF_0002, 7, 7]));
    assert_eq!(error, LinkError::Version { board: 2, host: 1 });
    assert!(error.to_string().contains("version 2"), "{error}");
}

#[test]
fn a_port_that_never_stops_talking_is_given_up() {
    assert!(matches!(greet(|_| b"$GPGGA,123519\r\n".to_vec()), LinkError::Garbled { .. }));
}

#[test]
fn a_looped_port_is_named() {
    assert_eq!(greet(|sent| sent), LinkError::Echo);
}

#[test]
fn a_reply_of_the_wrong_length_is_refused() {
    assert_eq!(greet(|_| frame(&[5, 0x1D_0001, 7])), LinkError::ReplyLength { expected: 0, received: 1 });
}

fn answer_to(cable: &mut Cable, request: &[u8]) -> Vec<u8> {
    cable.uart.send(request).unwrap();
    cable.uart.wait(5000).unwrap();
    let mut reply = Vec::new();
    cable.uart.receive(&mut reply).unwrap();
    reply
}

#[test]
fn the_board_greets_as_the_manual_says() {
    let request = [0x7E, 5, 0, 0, 0, 0, 0, 0, 0x40, 0x9D, 0x90, 0x1E, 0x5B, 0x7E];
    let reply = [0x7E, 5, 0, 0, 0, 1, 0, 0x1D, 0, 0x74, 0xDA, 0x12, 0x6A, 0x7E];
    assert_eq!(answer_to(&mut Cable::new(), &request), reply);
}

#[test]
fn the_board_drops_misshapen_frames_whose_checksums_are_right() {
    let mut cable = Cable::new();
    Link::open_with_tag(&mut cable, 0).unwrap();
    let write = |words: usize| bytes_of(&[&[1, 1 << 31], &vec![9; words][..]].concat());
    let whole = write(2);
    for body in [&whole[..0], &whole[..4], &whole[..13], &write(30), &write(64 + 2)] {
        assert_eq!(answer_to(&mut cable, &frame_of_bytes(body)), [0u8; 0], "{} bytes", body.len());
    }
    assert_eq!(answer_to(&mut cable, &frame_of_bytes(&write(29))), frame(&[1, 0x1D_0001]));
    assert_eq!(writes(&mut Link::open(&mut cable).unwrap()), 29);
}

#[test]
fn a_frame_that_arrives_during_a_reply_is_dropped_whole() {
    let mut cable = Cable::new();
    Link::open_with_tag(&mut cable, 0).unwrap().write(0, &[1, 2, 3]).unwrap();
    let requests = [frame(&[2, 3 << 22]), frame(&[3, 1 << 31, 9])].concat();
    assert_eq!(answer_to(&mut cable, &requests), frame(&[2, 0x1D_0001, 1, 2, 3]));
    assert_eq!(writes(&mut Link::open(&mut cable).unwrap()), 3);
}
