//! The native port, on a small memory and on broken copies of it.

use crate::support::{external, netlist, simulator};
use lehr_firmware_host::{Bus, BusError};
use lehr_netlist::prelude::*;
use lehr_sim::{Device, PortBus, Tool};

/// Sixteen words, which answer `latency` cycles after a request.
#[circuit]
struct Scratch {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    request: Signal<In, Bit>,
    write: Signal<In, Bit>,
    address: Wire<In, 22>,
    write_data: Wire<In, 32>,
    ack: Signal<Out, Bit>,
    read_data: Wire<Out, 32>,
    ram: Ram,
    requests: Register<40>,
    delays: Vec<Register>,
    last: Constant,
}

impl Scratch {
    fn new(latency: usize) -> Self {
        Self::from(ScratchFields {
            ram: Ram::new(4, 32),
            delays: Register::several(latency - 1, 32),
            last: Constant::count(latency - 1),
        })
    }
}

impl Logic for Scratch {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, requests);
        self.ram.clock.next = self.clock.val();
        self.ram.address.next = bits(self.address.val(), 4);
        self.ram.write_address.next = bits(self.address.val(), 4);
        self.ram.write.next = self.request.val() && self.write.val();
        self.ram.write_data.next = self.write_data.val();
        self.requests.d.next = (self.requests.q.val() << 1) | bits(self.request.val(), 40);
        if self.reset.val() {
            self.requests.d.next = 0.into();
        }
        self.ack.next = self.requests.q.val().get_bit(self.last.val());
        self.read_data.next = self.ram.data.val();
        for i in 0..self.delays.len() {
            self.delays[i].clock.next = self.clock.val();
            self.delays[i].d.next = self.read_data.val();
            self.read_data.next = self.delays[i].q.val();
        }
    }
}

/// Returns the cycles that it took.
fn exercise(device: impl Device + 'static) -> Result<u64, BusError> {
    let mut bus = PortBus::new(Box::new(device))?;
    bus.write(3, &[7, 7, u32::MAX, 0])?;
    bus.write(0, &[])?;
    bus.wait(70_000)?;
    assert_eq!(bus.read(3, 4)?, [7, 7, u32::MAX, 0]);
    assert_eq!(bus.read(5, 1)?, [u32::MAX]);
    bus.finish()?;
    Ok(bus.cycles())
}

fn fault(result: Result<impl std::fmt::Debug, BusError>) -> String {
    match result {
        Err(BusError::Circuit(fault)) => fault,
        other => panic!("expected a fault of the circuit, found {other:?}"),
    }
}

#[test]
fn words_come_back_at_any_allowed_latency() {
    for latency in [1, 3, 32] {
        let cycles = exercise(simulator(&Scratch::new(latency))).unwrap();
        assert_eq!(cycles, 32 + (4 + 32) + 70_000 + 5 + 3 * latency as u64);
    }
    assert_eq!(fault(exercise(simulator(&Scratch::new(33)))), "no ack for the request at address 0x3");
}

#[test]
fn icarus_takes_the_same_cycles() {
    let icarus = external(Tool::Icarus, &netlist(&Scratch::new(3)), &[]);
    assert_eq!(exercise(icarus).unwrap(), exercise(simulator(&Scratch::new(3))).unwrap());
}

#[test]
fn wrong_acknowledgements_are_faults_of_the_circuit() {
    for (ack, expected) in [
        ("1'bx", "ack is undefined in cycle 32"),
        ("1'bz", "ack is undefined in cycle 32"),
        ("1'b0", "no ack for the request at address 0x3"),
        ("requests[2] && !requests[3]", "no ack for the request at address 0x4"),
        ("requests[2] || requests[3]", "an ack in cycle 39, when none was due"),
        ("requests[2] || requests[39]", "an ack in cycle 72, when none was due"),
    ] {
        let edit = ("ack = requests[2]", &format!("ack = {ack}")[..]);
        assert_eq!(fault(exercise(external(Tool::Icarus, &netlist(&Scratch::new(3)), &[edit]))), expected);
    }
}

#[test]
fn an_undefined_word_is_a_fault_of_the_circuit() {
    let mut bus = PortBus::new(Box::new(external(Tool::Icarus, &netlist(&Scratch::new(1)), &[]))).unwrap();
    bus.write(0, &[1]).unwrap();
    assert_eq!(fault(bus.read(0, 2)), "read_data is undefined for address 0x1");
}

#[test]
fn addresses_do_not_wrap() {
    let mut bus = PortBus::new(Box::new(simulator(&Scratch::new(1)))).unwrap();
    bus.write((1 << 22) - 1, &[1]).unwrap();
    assert!(matches!(bus.write((1 << 22) - 1, &[1, 2]), Err(BusError::Carrier(_))));
}
