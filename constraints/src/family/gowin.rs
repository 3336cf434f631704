//! Gowin, through Project Apicula. The PLL's limits are those that its `gowin_pack` enforces.

use super::backend::{Backend, Cells, FlipFlops, Flow, OpenFlow, Traits};
use super::common;
use crate::board::Board;
use crate::paths::Paths;
use crate::plain;
use crate::pll::{Dividers, Pll, spell_mhz};
use crate::tools::Tool;
use std::ops::RangeInclusive;

/// The range of the PLL's input, and of its phase detector too.
const INPUT_MHZ: RangeInclusive<f64> = 3.0..=400.0;
const OUTPUT_MHZ: RangeInclusive<f64> = 4.0..=400.0;
const DIVIDERS: RangeInclusive<u32> = 1..=64;
const OUTPUT_DIVIDERS: [u32; 11] = [2, 4, 8, 16, 32, 48, 64, 80, 96, 112, 128];

/// Silicon with an `rPLL`. Many part numbers share one die.
struct Die {
    name: &'static str,
    yosys_family: &'static str,
    vco_mhz: RangeInclusive<f64>,
}

static DIES: [Die; 7] = [
    Die { name: "GW1N-1", yosys_family: "gw1n", vco_mhz: 400.0..=900.0 },
    Die { name: "GW1NZ-1", yosys_family: "gw1n", vco_mhz: 400.0..=800.0 },
    Die { name: "GW1N-4", yosys_family: "gw1n", vco_mhz: 400.0..=1000.0 },
    Die { name: "GW1N-9", yosys_family: "gw1n", vco_mhz: 400.0..=1000.0 },
    Die { name: "GW1N-9C", yosys_family: "gw1n", vco_mhz: 400.0..=1200.0 },
    Die { name: "GW2A-18", yosys_family: "gw2a", vco_mhz: 500.0..=1250.0 },
    Die { name: "GW2A-18C", yosys_family: "gw2a", vco_mhz: 500.0..=1250.0 },
];

pub(super) struct Gowin;

fn find_die(board: &Board) -> Option<&'static Die> {
    DIES.iter().find(|die| board.die.as_ref().is_some_and(|name| die.name.eq_ignore_ascii_case(name)))
}

fn die(board: &Board) -> &'static Die {
    find_die(board).expect("the board was checked")
}

impl Backend for Gowin {
    fn traits(&self) -> Traits {
        Traits {
            pin_file_extension: "cst",
            bitstream_extension: "fs",
            yosys: Tool::YOSYS_GOWIN,
            block_ram_bits: 18_432,
            multiplier_bits: 18,
        }
    }

    fn check(&self, board: &Board) -> Result<(), String> {
        if find_die(board).is_none() {
            let known: Vec<_> = DIES.iter().map(|die| die.name).collect();
            return Err(format!("a Gowin board needs a `die`, one of {}", known.join(", ")));
        }
        // A part number ends in its speed grades, such as C6/I5.
        if !board.device.split('/').all(plain::is_word) {
            return Err(format!("`device`: {:?} is not a Gowin part number", board.device));
        }
        common::check_oscillator(board, INPUT_MHZ)
    }

    fn flow(&self) -> Flow {
        Flow::Open(&Self)
    }

    fn relative_speed(&self, _board: &Board) -> f64 {
        0.7
    }

    fn pll_settings(&self, board: &Board) -> Vec<Pll> {
        let vco_mhz = &die(board).vco_mhz;
        // Slower speed grades lose the top of the VCO's range.
        let best_vco_mhz = 1.5 * vco_mhz.start();
        common::settings_with_output_feedback(
            board,
            DIVIDERS.flat_map(|input| DIVIDERS.map(move |feedback| (input, feedback))),
            &OUTPUT_DIVIDERS,
            [&INPUT_MHZ, vco_mhz, &OUTPUT_MHZ],
            best_vco_mhz,
        )
    }

    fn pll_instance(&self, board: &Board, _mhz: f64, dividers: Dividers) -> String {
        let die = die(board).name;
        let input_mhz = spell_mhz(board.oscillator_mhz);
        let input = dividers.input - 1;
        let feedback = dividers.feedback - 1;
        let output = dividers.output;
        format!(
            r#"  rPLL #(
    .DEVICE("{die}"),
    .FCLKIN("{input_mhz}"),
    .IDIV_SEL({input}),
    .FBDIV_SEL({feedback}),
    .ODIV_SEL({output})
  ) pll (
    .CLKIN(oscillator),
    .CLKOUT(clock),
    .LOCK(locked),
    .RESET(1'b0),
    .RESET_P(1'b0),
    .CLKFB(1'b0),
    .FBDSEL(6'b0),
    .IDSEL(6'b0),
    .ODSEL(6'b0),
    .PSDA(4'b0),
    .DUTYDA(4'b0),
    .FDLY(4'b0)
  );
"#
        )
    }

    fn pin_file(&self, board: &Board) -> String {
        let mut text = format!("// {}\n", common::pin_file_title(board));
        for (port, pin) in board.pins.by_port() {
            let pull = if common::is_pulled_up(&port) { "UP" } else { "NONE" };
            text += &format!("IO_LOC \"{port}\" {};\n", pin.site);
            text += &format!("IO_PORT \"{port}\" IO_TYPE={} PULL_MODE={pull};\n", pin.standard);
        }
        text
    }

    fn synthesis(&self, board: &Board) -> String {
        format!("synth_gowin -nowidelut -family {}", die(board).yosys_family)
    }
}

impl OpenFlow for Gowin {
    fn cells(&self) -> Cells {
        Cells {
            lut: "LUT4",
            flip_flops: FlipFlops::Cell("DFF"),
            block_ram: "BSRAM",
            multipliers: &["MULT9X9", "MULT18X18", "MULT36X36"],
        }
    }

    fn place_and_route(&self, board: &Board, paths: &Paths) -> (Tool, Vec<String>) {
        let die = format!("family={}", die(board).name);
        let pins = format!("cst={}", paths.pins);
        let arguments =
            ["--device", &board.device, "--vopt", &die, "--vopt", &pins, "--write", &paths.routed];
        (Tool::NEXTPNR_GOWIN, arguments.map(String::from).into())
    }

    fn pack(&self, board: &Board, paths: &Paths) -> (Tool, Vec<String>) {
        let arguments = ["-d", die(board).name, "-o", &paths.packed, &paths.routed];
        (Tool::GOWIN_PACK, arguments.map(String::from).into())
    }
}
