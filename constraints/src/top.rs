//! The module at the pins: a PLL and the design.

use crate::board::{Board, Level, Pin};
use crate::pll::{Pll, spell_mhz};

/// The text of the module `top`, which wraps the module `design`.
pub(crate) fn verilog(board: &Board, pll: Pll, top: &str, design: &str) -> String {
    let invert = |pin: &Pin| if pin.active == Level::Low { "~" } else { "" };
    let [rx, tx, led] = [&board.pins.rx, &board.pins.tx, &board.pins.led].map(invert);
    let input_mhz = spell_mhz(board.oscillator_mhz);
    let output_mhz = spell_mhz(pll.mhz());
    let (source, instance) = match pll.dividers {
        Some(dividers) => (
            format!("A PLL makes its {output_mhz} MHz clock from the {input_mhz} MHz oscillator."),
            board.family.backend().pll_instance(board, pll.mhz(), dividers),
        ),
        None => (
            format!("The {input_mhz} MHz oscillator is its clock."),
            "  assign clock = oscillator;\n  assign locked = 1'b1;\n".into(),
        ),
    };
    let board = &board.name;
    format!(
        "\
// Connects {design} to the pins of the {board}.
// {source}
//
// Written by lehr. This file is yours: no licence terms come with it.

`timescale 1ns / 1ps
`default_nettype none

module {top} (
  input  wire oscillator,
  input  wire rx,
  output wire tx,
  output wire led
);

  wire clock;
  wire locked;
  wire machine_tx;
  wire machine_led;

  assign tx = {tx}machine_tx;
  assign led = {led}machine_led;

{instance}
  {design} machine (
    .clock(clock),
    .locked(locked),
    .rx({rx}rx),
    .tx(machine_tx),
    .led(machine_led)
  );

endmodule

`default_nettype wire
"
    )
}

/// The text of the module `outer`, which adds the board's held pins to the module `top`.
pub(crate) fn with_held_pins(board: &Board, outer: &str, top: &str) -> String {
    let mut ports = String::new();
    let mut levels = String::new();
    for (port, pin) in board.pins.held_by_port() {
        ports += &format!(",\n  output wire {port}");
        levels += &format!("  assign {port} = 1'b{};\n", u8::from(pin.active == Level::High));
    }
    let board = &board.name;
    format!(
        "\
// Adds to {top} the pins that the {board} needs held at one level.
//
// Written by lehr. This file is yours: no licence terms come with it.

`timescale 1ns / 1ps
`default_nettype none

module {outer} (
  input  wire oscillator,
  input  wire rx,
  output wire tx,
  output wire led{ports}
);

{levels}
  {top} top (.oscillator(oscillator), .rx(rx), .tx(tx), .led(led));

endmodule

`default_nettype wire
"
    )
}
