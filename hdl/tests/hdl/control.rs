//! The register file and the sequencer serve a core that has nothing else: its datapath counts its sweeps.

use crate::golden::port_of;
use lehr_firmware_host::Bus;
use lehr_hdl::control::{Feedback, NativePort, RegisterFile, RegisterMap, Sequencer, SequencerOptions};
use lehr_hdl::parts::WrapCounter;
use lehr_model::registers::{self as map, Access, Register};
use lehr_netlist::prelude::*;
use lehr_sim::PortBus;

const fn own(name: &'static str, address: u32, access: Access) -> Register {
    Register { name, address, words: 1, access, meaning: "" }
}
const NIBBLE: Register = own("NIBBLE", 0x70, Access::Write);
const ECHO: Register = own("ECHO", 0x71, Access::Read);
const SIZE: Register = own("SIZE", 0x72, Access::Read);
const SWEEPS: Register = own("SWEEPS", 0x73, Access::Read);

#[circuit(wired)]
struct BareCore {
    port: NativePort,
    registers: RegisterFile,
    sequencer: Sequencer,
    sweeps: WrapCounter,
}

impl Wired for BareCore {
    fn wire(&mut self, wiring: &mut Wiring) {
        let Self { port, registers, sequencer, sweeps, .. } = self;
        registers.serve(wiring, port);
        sequencer.wire(wiring, port, registers, Feedback::new(Tap::low(), Tap::low()));
        connect!(wiring, sweeps => {
            clock: &port.clock, clear: sequencer.seed(), top_bit: &sequencer.sweep_counter.launch,
        });
        registers.show(wiring, SWEEPS, &sweeps.wraps);
        registers.show(wiring, ECHO, registers.value(NIBBLE));
        wiring.drive(&mut port.read_data, &registers.read_data);
    }
}

fn bare_core() -> PortBus {
    let shared = map::TABLE.iter().filter(|register| register.address <= map::CYCLES_HIGH.address);
    let registers = RegisterMap {
        table: shared.copied().chain([NIBBLE, ECHO, SIZE, SWEEPS]).collect(),
        constants: vec![(map::PLAN, 0), (map::SWEEP_CYCLES, 2), (SIZE, 77)],
        outputs: vec![(NIBBLE, 4)],
        folded: None,
    };
    let latency = registers.latency();
    let core = BareCore::from(BareCoreFields {
        port: NativePort::default(),
        registers: RegisterFile::new(registers, latency),
        sequencer: Sequencer::new(SequencerOptions { registered: true, ..SequencerOptions::new(8) }),
        sweeps: WrapCounter::new(8),
    });
    port_of(&core)
}

#[test]
fn each_kind_of_register_follows_from_the_table() {
    let mut bus = bare_core();
    bus.write(NIBBLE.address, &[0xAB, 1, 1]).unwrap();
    bus.write(map::SCRATCH.address, &[0xDEAD_BEEF]).unwrap();
    assert_eq!(bus.read(NIBBLE.address, 5).unwrap(), [0, 0xB, 77, 0, 0]);
    assert_eq!(bus.read(map::SCRATCH.address, 1).unwrap(), [0xDEAD_BEEF]);
    assert_eq!(bus.read(map::ID.address, 1).unwrap(), [map::MAGIC]);
}

#[test]
fn a_schedule_pauses_and_resumes_across_its_steps() {
    let mut bus = bare_core();
    bus.write(map::STEP_BETA.address, &[10, 20, 30]).unwrap();
    bus.write(map::STEP_SWEEPS.address, &[3, 0, 4]).unwrap();
    bus.write(map::STEPS.address, &[3]).unwrap();
    bus.write(map::PAUSE_AFTER.address, &[3]).unwrap();
    for (command, sweeps, beta) in [
        (map::CONTROL_START, 3, 10),
        (map::CONTROL_RESUME, 6, 30),
        (map::CONTROL_RESUME, 7, 30),
        (map::CONTROL_SEED, 0, 0),
    ] {
        bus.write(map::CONTROL.address, &[command]).unwrap();
        bus.wait(100).unwrap();
        let read = [map::STATUS, SWEEPS, map::BETA].map(|register| bus.read(register.address, 1).unwrap()[0]);
        assert_eq!(read, [0, sweeps, beta]);
    }
}
