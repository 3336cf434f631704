//! Lattice ECP5, through Project Trellis. The PLL's limits and loop settings are those of its `ecppll`.

use super::{Backend, Cells};
use crate::board::Board;
use crate::pll::{Pll, spell_mhz};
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
    DEVICES.iter().find(|(device, _)| *device == board.device).map(|&(_, option)| option)
}

impl Backend for Ecp5 {
    fn check(&self, board: &Board) -> Result<(), String> {
        if device_option(board).is_none() {
            let known = DEVICES.map(|(device, _)| device).join(", ");
            return Err(format!("{:?} is not an ECP5 device; choose {known}", board.device));
        }
        if let Some(grade) = board.speed_grade.filter(|grade| !(6..=8).contains(grade)) {
            return Err(format!("an ECP5 has speed grade 6, 7 or 8, not {grade}"));
        }
        if !INPUT_MHZ.contains(&board.oscillator_mhz) {
            let (least, most) = INPUT_MHZ.into_inner();
            return Err(format!("an ECP5's PLL takes {least} to {most} MHz, not {}", board.oscillator_mhz));
        }
        Ok(())
    }

    fn pll_settings(&self, oscillator_mhz: f64) -> Vec<Pll> {
        let setting = |input_divider: u32, feedback_divider: u32| {
            // The feedback is taken from the output, so the output divider sets only the VCO's frequency.
            let mhz = oscillator_mhz * f64::from(feedback_divider) / f64::from(input_divider);
            let vco = |divider: &u32| mhz * f64::from(*divider);
            let off_centre = |divider: &u32| (vco(divider) - BEST_VCO_MHZ).abs();
            let output_divider = DIVIDERS
                .filter(|divider| VCO_MHZ.contains(&vco(divider)))
                .min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)))?;
            OUTPUT_MHZ.contains(&mhz).then_some(Pll { mhz, input_divider, feedback_divider, output_divider })
        };
        // Small input dividers come first: the faster the phase detector, the less jitter.
        DIVIDERS
            .filter(|&divider| PHASE_DETECTOR_MHZ.contains(&(oscillator_mhz / f64::from(divider))))
            .flat_map(|input| FEEDBACK_DIVIDERS.filter_map(move |feedback| setting(input, feedback)))
            .collect()
    }

    fn pll_instance(&self, board: &Board, pll: Pll) -> String {
        let Pll { mhz, input_divider, feedback_divider, output_divider } = pll;
        let (input_mhz, output_mhz) = (spell_mhz(board.oscillator_mhz), spell_mhz(mhz));
        let phase = (output_divider - 1) / 2;
        format!(
            r#"  (* FREQUENCY_PIN_CLKI = "{input_mhz}", FREQUENCY_PIN_CLKOP = "{output_mhz}" *)
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV({input_divider}),
    .CLKFB_DIV({feedback_divider}),
    .CLKOP_DIV({output_divider}),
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

    fn pin_file_extension(&self) -> &'static str {
        "lpf"
    }

    fn pin_file(&self, board: &Board) -> String {
        let mut text = format!("# Pins of the {}. rx and tx are seen from the FPGA.\n", board.name);
        for (port, pin) in board.pins.by_port() {
            // An unplugged serial line must not float.
            let pull = if port == "rx" { "UP" } else { "NONE" };
            text += &format!("LOCATE COMP \"{port}\" SITE \"{}\";\n", pin.site);
            text += &format!("IOBUF PORT \"{port}\" IO_TYPE={} PULLMODE={pull};\n", pin.standard);
        }
        text + &format!("FREQUENCY PORT \"oscillator\" {} MHZ;\n", board.oscillator_mhz)
    }

    fn synthesis(&self) -> &'static str {
        // Functions of more than four inputs take fewer LUTs as trees than through the slices' multiplexers.
        "synth_ecp5 -nowidelut"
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

    fn pack(&self, paths: &Paths) -> (Tool, Vec<String>) {
        (Tool::ECPPACK, ["--compress", &paths.routed, &paths.bitstream].map(String::from).into())
    }

    fn cells(&self) -> Cells {
        Cells { lut: "TRELLIS_COMB", flip_flop: "TRELLIS_FF", block_ram: "DP16KD", multiplier: "MULT18X18D" }
    }
}
