//! Lattice ECP5, through Project Trellis. The PLL's limits and loop settings are those of its `ecppll`.

use super::{Backend, Cells, FlipFlops, Traits};
use crate::board::Board;
use crate::pll::{Dividers, Pll, spell_mhz};
use crate::project::Paths;
use crate::tools::Tool;
use std::ops::RangeInclusive;

const INPUT_MHZ: RangeInclusive<f64> = 8.0..=400.0;
const PHASE_DETECTOR_MHZ: RangeInclusive<f64> = 3.125..=400.0;
const VCO_MHZ: RangeInclusive<f64> = 400.0..=800.0;
const OUTPUT_MHZ: RangeInclusive<f64> = 10.0..=400.0;
const BEST_VCO_MHZ: f64 = 600.0;
const DIVIDERS: RangeInclusive<u32> = 1..=128;
const FEEDBACK_DIVIDERS: RangeInclusive<u32> = 1..=80;

/// Each device, and the option that selects it in nextpnr.
const DEVICES: [(&str, &str); 10] = [
    ("LFE5U-12F", "--12k"),
    ("LFE5U-25F", "--25k"),
    ("LFE5U-45F", "--45k"),
    ("LFE5U-85F", "--85k"),
    ("LFE5UM-25F", "--um-25k"),
    ("LFE5UM-45F", "--um-45k"),
    ("LFE5UM-85F", "--um-85k"),
    ("LFE5UM5G-25F", "--um5g-25k"),
    ("LFE5UM5G-45F", "--um5g-45k"),
    ("LFE5UM5G-85F", "--um5g-85k"),
];

pub(super) struct Ecp5;

fn device_option(board: &Board) -> Option<&'static str> {
    DEVICES.iter().find(|(device, _)| device.eq_ignore_ascii_case(&board.device)).map(|&(_, option)| option)
}

impl Backend for Ecp5 {
    fn traits(&self) -> Traits {
        Traits {
            name: "ECP5",
            pin_file_extension: "lpf",
            bitstream_extension: "bit",
            yosys: Tool::YOSYS,
            block_ram_bits: 18_432,
            multiplier_bits: 18,
            cells: Cells {
                lut: "TRELLIS_COMB",
                flip_flops: FlipFlops::Cell("TRELLIS_FF"),
                block_ram: "DP16KD",
                multipliers: &["MULT18X18D"],
            },
        }
    }

    fn check(&self, board: &Board) -> Result<(), String> {
        if device_option(board).is_none() {
            let known = DEVICES.map(|(device, _)| device).join(", ");
            return Err(format!("{:?} is not an ECP5 device; choose {known}", board.device));
        }
        if let Some(grade) = board.speed_grade.filter(|grade| !(6..=8).contains(grade)) {
            return Err(format!("an ECP5 has speed grade 6, 7 or 8, not {grade}"));
        }
        super::check_oscillator(board, INPUT_MHZ)
    }

    fn relative_speed(&self, _board: &Board) -> f64 {
        1.0
    }

    fn pll_settings(&self, board: &Board) -> Vec<Pll> {
        super::settings_with_output_feedback(
            board,
            DIVIDERS.flat_map(|input| FEEDBACK_DIVIDERS.map(move |feedback| (input, feedback))),
            &Vec::from_iter(DIVIDERS),
            [&PHASE_DETECTOR_MHZ, &VCO_MHZ, &OUTPUT_MHZ],
            BEST_VCO_MHZ,
        )
    }

    fn pll_instance(&self, board: &Board, mhz: f64, dividers: Dividers) -> String {
        let Dividers { input, feedback, output } = dividers;
        let (input_mhz, output_mhz) = (spell_mhz(board.oscillator_mhz), spell_mhz(mhz));
        let phase = (output - 1) / 2;
        format!(
            r#"  (* FREQUENCY_PIN_CLKI = "{input_mhz}", FREQUENCY_PIN_CLKOP = "{output_mhz}" *)
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV({input}),
    .CLKFB_DIV({feedback}),
    .CLKOP_DIV({output}),
    .CLKOP_CPHASE({phase}),
    .CLKOP_FPHASE(0),
    .CLKOP_ENABLE("ENABLED"),
    .FEEDBK_PATH("CLKOP"),
    .OUTDIVIDER_MUXA("DIVA"),
    .OUTDIVIDER_MUXB("DIVB"),
    .OUTDIVIDER_MUXC("DIVC"),
    .OUTDIVIDER_MUXD("DIVD"),
    .DPHASE_SOURCE("DISABLED"),
    .INTFB_WAKE("DISABLED"),
    .PLLRST_ENA("DISABLED"),
    .STDBY_ENABLE("DISABLED")
  ) pll (
    .CLKI(oscillator),
    .CLKFB(clock),
    .CLKOP(clock),
    .LOCK(locked),
    .RST(1'b0),
    .STDBY(1'b0),
    .ENCLKOP(1'b0),
    .PLLWAKESYNC(1'b0),
    .PHASESEL0(1'b0),
    .PHASESEL1(1'b0),
    .PHASEDIR(1'b1),
    .PHASESTEP(1'b1),
    .PHASELOADREG(1'b1)
  );
"#
        )
    }

    fn pin_file(&self, board: &Board) -> String {
        let mut text = format!("# {}\n", super::pin_file_title(board));
        for (port, pin) in board.pins.by_port() {
            let pull = if super::is_pulled_up(port) { "UP" } else { "NONE" };
            text += &format!("LOCATE COMP \"{port}\" SITE \"{}\";\n", pin.site);
            text += &format!("IOBUF PORT \"{port}\" IO_TYPE={} PULLMODE={pull};\n", pin.standard);
        }
        text + &format!("FREQUENCY PORT \"oscillator\" {} MHZ;\n", board.oscillator_mhz)
    }

    fn synthesis(&self, _board: &Board) -> String {
        // Functions of more than four inputs take fewer LUTs as trees than through the slices' multiplexers.
        "synth_ecp5 -nowidelut".into()
    }

    fn script(&self, board: &Board, clock_mhz: f64, top: &str, netlist: &str) -> String {
        super::ecp5_script::script(&self.synthesis(board), clock_mhz, top, netlist)
    }

    fn place_and_route(&self, board: &Board, paths: &Paths) -> (Tool, Vec<String>) {
        let mut arguments: Vec<String> = device_option(board).into_iter().map(String::from).collect();
        arguments.extend(["--package", &board.package].map(String::from));
        if let Some(grade) = board.speed_grade {
            arguments.extend(["--speed".into(), grade.to_string()]);
        }
        arguments.extend(["--lpf", &paths.pins, "--textcfg", &paths.routed].map(String::from));
        (Tool::NEXTPNR_ECP5, arguments)
    }

    fn placer(&self, large_fabric: bool) -> &'static [&'static str] {
        // The usual placer packs a large fabric too tightly to route. The electrostatic one spreads it, but
        // has a fixed cost that a small design does not repay.
        if large_fabric { &["--placer", "static"] } else { super::TIMING_WEIGHT }
    }

    fn pack(&self, _board: &Board, paths: &Paths) -> (Tool, Vec<String>) {
        (Tool::ECPPACK, ["--compress", &paths.routed, &paths.bitstream].map(String::from).into())
    }
}
