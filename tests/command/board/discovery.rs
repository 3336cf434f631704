//! Finding the port, in folders that stand in for `/dev`.

use super::{BRIEFLY, torus_on_a_board};
use crate::graphs;
use crate::support::{Desk, Outcome};
use std::os::unix::fs::symlink;

fn with_devices(desk: &Desk, arguments: &str) -> Outcome {
    Outcome::of(desk.command(arguments).env("LEHR_DEVICES", "devices"))
}

#[test]
fn the_only_port_is_used() {
    let (desk, _emulator, port) = torus_on_a_board();
    desk.write("devices/ttyS0", "");
    symlink(port, desk.path("devices/ttyUSB3")).unwrap();
    with_devices(&desk, &format!("solve {BRIEFLY} --engine board")).fails(0, &["on devices/ttyUSB3"]);
    assert_eq!(with_devices(&desk, "doctor --port --json").exits(0).json()["port"], "devices/ttyUSB3");
}

#[test]
fn the_channel_that_programs_the_fpga_is_no_candidate() {
    for (uart, others) in [
        (
            "serial/by-id/usb-Breaker-if01-port0",
            &["serial/by-id/usb-Breaker-if00-port0", "ttyUSB0", "ttyUSB1"][..],
        ),
        ("serial/by-id/usb-ULX3S-if00-port0", &["ttyUSB0"]),
        ("cu.usbserial-14101", &["cu.usbserial-14100", "tty.usbserial-14101", "cu.Bluetooth"]),
    ] {
        let desk = Desk::new();
        others.iter().chain([&uart]).for_each(|name| desk.write(&format!("devices/{name}"), ""));
        with_devices(&desk, "doctor --port")
            .fails(3, &[&format!("devices/{uart}: this is not a serial port")]);
    }
}

#[test]
fn no_port_and_several_ports_are_explained() {
    let desk = Desk::with("graph", graphs::ONE_VERTEX);
    with_devices(&desk, "solve graph --engine board").fails(3, &["no USB serial port", "--port"]);
    desk.write("devices/ttyUSB0", "");
    desk.write("devices/ttyACM0", "");
    with_devices(&desk, "solve graph --engine board")
        .fails(2, &["devices/ttyACM0, devices/ttyUSB0", "--port"]);
}

#[test]
fn without_names_by_id_linux_still_tells_the_channels_of_a_bridge_apart() {
    let desk = Desk::new();
    let plug = |port: &str, interface: &str| {
        desk.write(&format!("devices/{port}"), "");
        let script = format!(
            "mkdir -p sys/usb/{interface}/{port} sys/class/tty/{port}
            ln -s ../../../usb/{interface}/{port} sys/class/tty/{port}/device"
        );
        desk.shell(&script).exits(0);
    };
    plug("ttyUSB0", "1-4.2:1.0");
    plug("ttyUSB1", "1-4.2:1.1");
    with_devices(&desk, "doctor --port").fails(3, &["devices/ttyUSB1: this is not a serial port"]);
    plug("ttyUSB2", "1-4.3:1.0");
    with_devices(&desk, "doctor --port").fails(2, &["any of devices/ttyUSB1, devices/ttyUSB2;"]);
}
