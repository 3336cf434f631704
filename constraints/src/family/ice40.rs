//! Lattice iCE40, through Project IceStorm. The PLL's limits and filter settings are those of its `icepll`.

use super::backend::{Backend, Cells, FlipFlops, Flow, OpenFlow, Traits};
use super::common;
use crate::board::Board;
use crate::paths::Paths;
use crate::pll::{Dividers, Pll};
use crate::tools::Tool;
use std::ops::RangeInclusive;

/// The range of the PLL's input, and of its phase detector too.
const INPUT_MHZ: RangeInclusive<f64> = 10.0..=133.0;
const VCO_MHZ: RangeInclusive<f64> = 533.0..=1066.0;
const OUTPUT_MHZ: RangeInclusive<f64> = 16.0..=275.0;
/// The loop filter's setting goes up by one at each of these frequencies of the phase detector.
const FILTER_STEPS_MHZ: [f64; 5] = [17.0, 26.0, 44.0, 66.0, 101.0];

/// Each device, the option that selects it in nextpnr, and its speed beside an ECP5.
const DEVICES: [(&str, &str, f64); 8] = [
    ("iCE40LP1K", "--lp1k", 0.55),
    ("iCE40LP4K", "--lp4k", 0.55),
    ("iCE40LP8K", "--lp8k", 0.55),
    ("iCE40HX1K", "--hx1k", 0.8),
    ("iCE40HX4K", "--hx4k", 0.8),
    ("iCE40HX8K", "--hx8k", 0.8),
    ("iCE40UP3K", "--up3k", 0.32),
    ("iCE40UP5K", "--up5k", 0.32),
];

pub(super) struct Ice40;

fn device(board: &Board) -> Option<(&'static str, &'static str, f64)> {
    DEVICES.into_iter().find(|(device, ..)| device.eq_ignore_ascii_case(&board.device))
}

impl Backend for Ice40 {
    fn traits(&self) -> Traits {
        Traits {
            pin_file_extension: "pcf",
            bitstream_extension: "bin",
            yosys: Tool::YOSYS,
            block_ram_bits: 4096,
            multiplier_bits: 16,
        }
    }

    fn check(&self, board: &Board) -> Result<(), String> {
        if device(board).is_none() {
            let known = DEVICES.map(|(device, ..)| device).join(", ");
            return Err(format!("`device`: {:?} is not an iCE40 device; choose {known}", board.device));
        }
        common::check_oscillator(board, INPUT_MHZ)
    }

    fn flow(&self) -> Flow {
        Flow::Open(&Self)
    }

    fn relative_speed(&self, board: &Board) -> f64 {
        device(board).map_or(1.0, |(.., speed)| speed)
    }

    fn pll_settings(&self, board: &Board) -> Vec<Pll> {
        let setting = |dividers: Dividers| {
            let detector_mhz = board.oscillator_mhz / f64::from(dividers.input);
            let vco_mhz = detector_mhz * f64::from(dividers.feedback);
            let mhz = vco_mhz / f64::from(dividers.output);
            (INPUT_MHZ.contains(&detector_mhz) && VCO_MHZ.contains(&vco_mhz) && OUTPUT_MHZ.contains(&mhz))
                .then_some(Pll { mhz, dividers: Some(dividers) })
        };
        let loops = (1..=16).flat_map(|input| (1..=128).map(move |feedback| (input, feedback)));
        let dividers = loops.flat_map(|(input, feedback)| {
            (1..=6).map(move |halvings| Dividers::new(input, feedback, 1 << halvings))
        });
        // The usual 12 MHz oscillator is slower than anything that the PLL makes.
        dividers.filter_map(setting).chain([Pll::bypassed(board)]).collect()
    }

    fn pll_instance(&self, board: &Board, _mhz: f64, dividers: Dividers) -> String {
        let (primitive, reference) =
            if board.pll_pad { ("SB_PLL40_PAD", "PACKAGEPIN") } else { ("SB_PLL40_CORE", "REFERENCECLK") };
        let detector_mhz = board.oscillator_mhz / f64::from(dividers.input);
        let filter = 1 + FILTER_STEPS_MHZ.iter().filter(|&&step| detector_mhz >= step).count();
        let divr = dividers.input - 1;
        let divf = dividers.feedback - 1;
        let divq = dividers.output.ilog2();
        format!(
            r#"  {primitive} #(
    .FEEDBACK_PATH("SIMPLE"),
    .DIVR(4'd{divr}),
    .DIVF(7'd{divf}),
    .DIVQ(3'd{divq}),
    .FILTER_RANGE(3'd{filter})
  ) pll (
    .{reference}(oscillator),
    .PLLOUTGLOBAL(clock),
    .LOCK(locked),
    .RESETB(1'b1),
    .BYPASS(1'b0)
  );
"#
        )
    }

    fn pin_file(&self, board: &Board) -> String {
        let mut text = format!("# {}\n", common::pin_file_title(board));
        for (port, pin) in board.pins.by_port() {
            let pull = if common::is_pulled_up(&port) { "-pullup yes " } else { "" };
            text += &format!("set_io {pull}{port} {}\n", pin.site);
        }
        text
    }

    fn synthesis(&self, board: &Board) -> String {
        let option = |count, option| if count > 0 { option } else { "" };
        let blocks = [option(board.multipliers, " -dsp"), option(board.large_rams, " -spram")].concat();
        // The eight cells of a tile share one enable, so rare enables leave a full chip with no legal placement.
        format!("synth_ice40{blocks} -dffe_min_ce_use 4")
    }

    fn script(&self, board: &Board, _clock_mhz: f64, top: &str, netlist: &str) -> String {
        let stages = stages(board, top, "blif");
        format!(
            "{stages}\n\n# An older nextpnr would try to place these notes of a newer Yosys.\ndelete t:$scopeinfo\nwrite_json {netlist}\n"
        )
    }
}

impl OpenFlow for Ice40 {
    fn cells(&self) -> Cells {
        Cells {
            lut: "ICESTORM_LC",
            flip_flops: FlipFlops::Logged(&["LCs used as LUT4 and DFF", "LCs used as DFF only"]),
            block_ram: "ICESTORM_RAM",
            multipliers: &["ICESTORM_DSP"],
        }
    }

    fn place_and_route(&self, board: &Board, paths: &Paths) -> (Tool, Vec<String>) {
        let mut arguments = Vec::from_iter(device(board).map(|(_, option, _)| option.to_owned()));
        let package = board.package.to_ascii_lowercase();
        arguments
            .extend(["--package", &package, "--pcf", &paths.pins, "--asc", &paths.routed].map(String::from));
        (Tool::NEXTPNR_ICE40, arguments)
    }

    fn placer(&self, _large_fabric: bool) -> &'static [&'static str] {
        common::TIMING_WEIGHT
    }

    fn pack(&self, _board: &Board, paths: &Paths) -> (Tool, Vec<String>) {
        (Tool::ICEPACK, vec![paths.routed.clone(), paths.packed.clone()])
    }
}

/// Synthesis up to the stage `end`.
pub(crate) fn stages(board: &Board, top: &str, end: &str) -> String {
    let command = Ice40.synthesis(board);
    format!(
        "{command} -top {top} -run :coarse

# When a multiplier takes in its register, Yosys 0.23 leaves any bits above the product undriven. These passes drop them.
opt -nodffe -nosdff
wreduce
opt -nodffe -nosdff
{command} -run coarse:map_luts

# A first pass of ABC saves LUTs. Not every Yosys has an option for it.
abc
ice40_opt
{command} -run map_luts:{end}"
    )
}
