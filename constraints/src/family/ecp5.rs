//! Lattice ECP5, through Project Trellis. The PLL's limits are those of the data sheet, and its loop settings
//! those of `ecppll`.

use super::backend::{Backend, Cells, FlipFlops, Flow, OpenFlow, Traits};
use super::common;
use crate::board::Board;
use crate::paths::Paths;
use crate::pll::{Dividers, Pll, spell_mhz};
use crate::tools::Tool;
use std::ops::RangeInclusive;

const INPUT_MHZ: RangeInclusive<f64> = 8.0..=400.0;
const PHASE_DETECTOR_MHZ: RangeInclusive<f64> = 10.0..=400.0;
const VCO_MHZ: RangeInclusive<f64> = 400.0..=800.0;
const OUTPUT_MHZ: RangeInclusive<f64> = 10.0..=400.0;
const BEST_VCO_MHZ: f64 = 600.0;
const DIVIDERS: RangeInclusive<u32> = 1..=128;
const FEEDBACK_DIVIDERS: RangeInclusive<u32> = 1..=80;

/// How fast the chip reads its flash. At its own 2.4 MHz, an 85F would take seconds to boot.
const FLASH_MHZ: &str = "38.8";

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

/// The settings that use a second output. One alone gives only multiples of the phase detector's 10 MHz or more.
fn settings_with_two_outputs(board: &Board) -> Vec<Pll> {
    let detector_mhz = |input: u32| board.oscillator_mhz / f64::from(input);
    let vco_mhz = |&(input, output): &(u32, u32)| detector_mhz(input) * f64::from(output);
    let inputs = DIVIDERS.filter(|&input| PHASE_DETECTOR_MHZ.contains(&detector_mhz(input)));
    let loops = inputs.flat_map(|input| DIVIDERS.map(move |output| (input, output)));
    let mut loops: Vec<_> = loops.filter(|pair| VCO_MHZ.contains(&vco_mhz(pair))).collect();
    loops.sort_by_key(|pair| (pair.0, (vco_mhz(pair) - BEST_VCO_MHZ).abs() as u32));
    let setting = |pair @ (input, output), secondary: u32| Pll {
        mhz: vco_mhz(&pair) / f64::from(secondary),
        dividers: Some(Dividers { input, feedback: 1, output, secondary: Some(secondary) }),
    };
    let settings = loops.iter().flat_map(|&pair| DIVIDERS.map(move |secondary| setting(pair, secondary)));
    settings.filter(|setting| OUTPUT_MHZ.contains(&setting.mhz)).collect()
}

impl Backend for Ecp5 {
    fn traits(&self) -> Traits {
        Traits {
            pin_file_extension: "lpf",
            bitstream_extension: "bit",
            yosys: Tool::YOSYS,
            block_ram_bits: 18_432,
            multiplier_bits: 18,
        }
    }

    fn check(&self, board: &Board) -> Result<(), String> {
        if device_option(board).is_none() {
            let known = DEVICES.map(|(device, _)| device).join(", ");
            return Err(format!("`device`: {:?} is not an ECP5 device; choose {known}", board.device));
        }
        if let Some(grade) = board.speed_grade.filter(|grade| !(6..=8).contains(grade)) {
            return Err(format!("`speed_grade`: an ECP5 has speed grade 6, 7 or 8, not {grade}"));
        }
        common::check_oscillator(board, INPUT_MHZ)
    }

    fn flow(&self) -> Flow {
        Flow::Open(&Self)
    }

    fn pll_settings(&self, board: &Board) -> Vec<Pll> {
        let mut settings = common::settings_with_output_feedback(
            board,
            DIVIDERS.flat_map(|input| FEEDBACK_DIVIDERS.map(move |feedback| (input, feedback))),
            &Vec::from_iter(DIVIDERS),
            [&PHASE_DETECTOR_MHZ, &VCO_MHZ, &OUTPUT_MHZ],
            BEST_VCO_MHZ,
        );
        settings.extend(settings_with_two_outputs(board));
        // An oscillator may be too slow for the phase detector.
        if settings.is_empty() { vec![Pll::bypassed(board)] } else { settings }
    }

    fn pll_instance(&self, board: &Board, mhz: f64, dividers: Dividers) -> String {
        let Dividers { input, feedback, output, secondary } = dividers;
        let input_mhz = spell_mhz(board.oscillator_mhz);
        let output_mhz = spell_mhz(board.oscillator_mhz * f64::from(feedback) / f64::from(input));
        let phase = (output - 1) / 2;
        let fed_back = if secondary.is_some() { "feedback" } else { "clock" };
        let [wire, frequency, parameters, port] = secondary.map_or_else(Default::default, |divider| {
            [
                "  wire feedback;\n\n".to_owned(),
                format!(r#", FREQUENCY_PIN_CLKOS = "{}""#, spell_mhz(mhz)),
                format!(
                    "\n    .CLKOS_DIV({divider}),\n    .CLKOS_CPHASE({}),\n    .CLKOS_FPHASE(0),\
                     \n    .CLKOS_ENABLE(\"ENABLED\"),",
                    divider - 1
                ),
                "\n    .CLKOS(clock),".to_owned(),
            ]
        });
        format!(
            r#"{wire}  (* FREQUENCY_PIN_CLKI = "{input_mhz}", FREQUENCY_PIN_CLKOP = "{output_mhz}"{frequency} *)
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV({input}),
    .CLKFB_DIV({feedback}),
    .CLKOP_DIV({output}),
    .CLKOP_CPHASE({phase}),
    .CLKOP_FPHASE(0),
    .CLKOP_ENABLE("ENABLED"),{parameters}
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
    .CLKFB({fed_back}),
    .CLKOP({fed_back}),{port}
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
        let mut text = format!("# {}\n", common::pin_file_title(board));
        for (port, pin) in board.pins.by_port() {
            let pull = if common::is_pulled_up(&port) { "UP" } else { "NONE" };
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
}

impl OpenFlow for Ecp5 {
    fn cells(&self) -> Cells {
        Cells {
            lut: "TRELLIS_COMB",
            flip_flops: FlipFlops::Cell("TRELLIS_FF"),
            block_ram: "DP16KD",
            multipliers: &["MULT18X18D"],
        }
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
        if large_fabric { &["--placer", "static"] } else { common::TIMING_WEIGHT }
    }

    fn pack(&self, _board: &Board, paths: &Paths) -> (Tool, Vec<String>) {
        (
            Tool::ECPPACK,
            ["--compress", "--freq", FLASH_MHZ, &paths.routed, &paths.packed].map(String::from).into(),
        )
    }
}
