//! The serial line, against circuits that know nothing of its code.

use crate::support::{external, netlist, simulator};
use lehr_firmware_host::{BusError, Line};
use lehr_netlist::prelude::*;
use lehr_sim::{Tool, UartLine};

/// Plays a pattern on `tx`, lowest bit first and eight cycles a bit, from cycle 128. From cycle 512 on,
/// `tx` repeats `rx`.
#[circuit]
struct Greeter {
    clock: Signal<In, Clock>,
    rx: Signal<In, Bit>,
    button: Signal<In, Bit>,
    tx: Signal<Out, Bit>,
    elapsed: Register,
    level: Flag,
    pattern: Constant,
}

impl Logic for Greeter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, elapsed, level);
        self.level.d.next = self.rx.val();
        if self.elapsed.q.val() < 512 {
            self.elapsed.d.next = self.elapsed.q.val() + 1;
            self.level.d.next = self.pattern.val().get_bit(bits(self.elapsed.q.val() >> 3, 6));
        }
        self.tx.next = self.level.q.val() && !self.button.val();
    }
}

/// `bits` are in the order in which they are sent.
fn greeter(bits: &str) -> Greeter {
    let lows = bits.chars().filter(|&bit| bit != ' ').zip(16..).filter(|&(bit, _)| bit == '0');
    Greeter::from(GreeterFields {
        elapsed: Register::zero_at_power_on(10),
        pattern: Constant::new(lows.fold(u64::MAX, |pattern, (_, at)| pattern ^ 1 << at), 64),
    })
}

/// The cycles for which a line waits out a board's reset.
const POWER_ON: u64 = 80;
const HI: &str = "0 00010010 1 0 10010110 1";

fn drain(line: &mut UartLine) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let before = bytes.len();
        line.receive(&mut bytes).unwrap();
        if bytes.len() == before {
            return bytes;
        }
        assert!(bytes.len() < 10_000, "the line never falls silent");
    }
}

#[test]
fn characters_are_read_despite_a_small_error_in_the_rate() {
    for (cycles_per_bit, understood) in [(8.0, true), (7.7, true), (8.3, true), (9.5, false)] {
        let mut line = UartLine::new(Box::new(simulator(&greeter(HI))), cycles_per_bit);
        assert_eq!(drain(&mut line) == b"Hi", understood, "{cycles_per_bit}");
    }
}

#[test]
fn a_character_without_its_stop_bit_is_dropped() {
    let mut line = UartLine::new(Box::new(simulator(&greeter("0 00010010 0 1 0 10010110 1"))), 8.0);
    assert_eq!(drain(&mut line), b"i");
}

#[test]
fn it_listens_while_it_waits_and_sends() {
    let mut line = UartLine::new(Box::new(external(Tool::Icarus, &netlist(&greeter(HI)), &[])), 8.25);
    let bytes: Vec<u8> = (0..=255).collect();
    line.wait(500).unwrap();
    line.send(&bytes).unwrap();
    assert_eq!(line.cycles(), POWER_ON + 500 + 256 * 825 / 10);
    assert_eq!(drain(&mut line), [b"Hi", &bytes[..]].concat());
    line.finish().unwrap();
}

#[test]
fn it_gives_up_after_64_characters_of_silence() {
    let mut line = UartLine::new(Box::new(simulator(&greeter(""))), 8.0);
    assert_eq!((drain(&mut line), line.cycles()), (Vec::new(), POWER_ON + 64 * 80));
}

#[test]
fn tx_must_not_stay_undefined() {
    let icarus = external(Tool::Icarus, &netlist(&greeter(HI)), &[("!button", "1'bx")]);
    assert!(matches!(UartLine::new(Box::new(icarus), 8.0).wait(1), Err(BusError::Circuit(_))));
}
