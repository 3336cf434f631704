//! AMD Xilinx 7 series. Yosys checks the design, and Vivado builds it.
//!
//! The limits of the clock manager are those of the slowest speed grade.

use super::backend::{Backend, Export, Flow, Traits};
use super::common;
use crate::board::Board;
use crate::paths::{BUILD_FOLDER, Paths};
use crate::plain;
use crate::pll::{Dividers, Pll};
use crate::tools::Tool;
use std::ops::RangeInclusive;

const INPUT_MHZ: RangeInclusive<f64> = 10.0..=800.0;
const PHASE_DETECTOR_MHZ: RangeInclusive<f64> = 10.0..=450.0;
const VCO_MHZ: RangeInclusive<f64> = 600.0..=1200.0;
/// The top is that of a global clock buffer.
const OUTPUT_MHZ: RangeInclusive<f64> = 5.0..=464.0;

/// What Vivado wants to know beside pins and clocks.
const CONFIGURATION: &str = "
# The bank that configures the chip has 3.3 V. For 1.8 V or less, these are GND and that voltage.
set_property CFGBVS VCCO [current_design]
set_property CONFIG_VOLTAGE 3.3 [current_design]

# These flip-flops synchronise the serial line and the lock of the PLL.
set_property ASYNC_REG TRUE [get_cells -hierarchical -regexp {.*(receiver/metastable|receiver/level|synchroniser)_reg.*}]
";

pub(super) struct Xilinx7;

/// Rounded up, so that the VCO's frequency as Vivado works it out stays below its limit.
fn period_ns(board: &Board) -> String {
    format!("{:.3}", (1e6 / board.oscillator_mhz).ceil() / 1e3)
}

impl Backend for Xilinx7 {
    fn traits(&self) -> Traits {
        Traits {
            pin_file_extension: "xdc",
            bitstream_extension: "bit",
            yosys: Tool::YOSYS,
            block_ram_bits: 18_432,
            multiplier_bits: 18,
        }
    }

    fn check(&self, board: &Board) -> Result<(), String> {
        plain::check_word("device", &board.device)?;
        let device = board.device.to_ascii_lowercase();
        if !["xc7", "xa7", "xq7"].iter().any(|start| device.starts_with(start)) || !device.contains('-') {
            return Err(format!(
                "`device`: {:?} is not a whole 7-series part, such as xc7a100tcsg324-1",
                board.device
            ));
        }
        common::check_oscillator(board, INPUT_MHZ)
    }

    fn flow(&self) -> Flow {
        Flow::Export(&Self)
    }

    fn pll_settings(&self, board: &Board) -> Vec<Pll> {
        let detector_mhz = |input: u32| board.oscillator_mhz / f64::from(input);
        let vco_mhz = |(input, feedback): (u32, u32)| detector_mhz(input) * f64::from(feedback);
        let inputs = (1..=106).filter(|&input| PHASE_DETECTOR_MHZ.contains(&detector_mhz(input)));
        // The faster the VCO, the less jitter. Its slowest is left out, since the period is rounded up.
        let loops = inputs.flat_map(|input| (2..=64).rev().map(move |feedback| (input, feedback)));
        let loops =
            loops.filter(|&pair| VCO_MHZ.contains(&vco_mhz(pair)) && vco_mhz(pair) > *VCO_MHZ.start());
        let setting = |pair @ (input, feedback), output: u32| Pll {
            mhz: vco_mhz(pair) / f64::from(output),
            dividers: Some(Dividers::new(input, feedback, output)),
        };
        let settings = loops.flat_map(|pair| (1..=128).map(move |output| setting(pair, output)));
        settings.filter(|setting| OUTPUT_MHZ.contains(&setting.mhz)).collect()
    }

    fn pll_instance(&self, board: &Board, _mhz: f64, dividers: Dividers) -> String {
        let Dividers { input, feedback, output, .. } = dividers;
        let period = period_ns(board);
        format!(
            "  wire feedback;
  wire unbuffered;

  MMCME2_BASE #(
    .CLKIN1_PERIOD({period}),
    .DIVCLK_DIVIDE({input}),
    .CLKFBOUT_MULT_F({feedback}.0),
    .CLKOUT0_DIVIDE_F({output}.0)
  ) pll (
    .CLKIN1(oscillator),
    .CLKFBIN(feedback),
    .CLKFBOUT(feedback),
    .CLKOUT0(unbuffered),
    .LOCKED(locked),
    .PWRDWN(1'b0),
    .RST(1'b0)
  );

  BUFG clock_buffer (.I(unbuffered), .O(clock));
"
        )
    }

    fn pin_file(&self, board: &Board) -> String {
        let mut text = format!("# {}\n", common::pin_file_title(board));
        for (port, pin) in board.pins.by_port() {
            text += &format!("set_property PACKAGE_PIN {} [get_ports {port}]\n", pin.site);
            text += &format!("set_property IOSTANDARD {} [get_ports {port}]\n", pin.standard);
            if common::is_pulled_up(&port) {
                text += &format!("set_property PULLUP true [get_ports {port}]\n");
            }
        }
        text + &common::clock_constraints(&period_ns(board)) + CONFIGURATION
    }

    fn synthesis(&self, _board: &Board) -> String {
        "synth_xilinx -family xc7 -flatten".into()
    }

    fn script(&self, board: &Board, _clock_mhz: f64, top: &str, netlist: &str) -> String {
        format!("{} -top {top}\n{}", self.synthesis(board), common::check_and_count(netlist))
    }
}

impl Export for Xilinx7 {
    fn resources(&self, cell: &str) -> [u32; 4] {
        let starts = |starts: &[&str]| starts.iter().any(|start| cell.starts_with(start));
        match cell {
            "RAMB18E1" => [0, 0, 1, 0],
            "RAMB36E1" => [0, 0, 2, 0],
            "DSP48E1" => [0, 0, 0, 1],
            "RAM32M" | "RAM64M" | "RAM128X1D" | "RAM256X1S" => [4, 0, 0, 0],
            "RAM32X1D" | "RAM64X1D" | "RAM128X1S" => [2, 0, 0, 0],
            _ if starts(&["LUT", "INV", "SRL", "RAM"]) => [1, 0, 0, 0],
            _ if starts(&["FD"]) => [0, 1, 0, 0],
            _ => [0; 4],
        }
    }

    fn vivado_script(&self, board: &Board, paths: &Paths, sources: &[&String], top: &str) -> Option<String> {
        let reads: String = sources.iter().map(|path| format!("read_verilog {path}\n")).collect();
        Some(format!(
            r#"# Builds {bitstream} for the {name}: vivado -mode batch -source {script}
# It stops without a bitstream if timing is missed.
#
# Written by lehr. This file is yours: no licence terms come with it.

cd [file dirname [file dirname [file normalize [info script]]]]
file mkdir {BUILD_FOLDER}

{reads}read_xdc {pins}

synth_design -top {top} -part {part}
opt_design
place_design
phys_opt_design
route_design
report_utilization -file {BUILD_FOLDER}/utilization.txt
report_timing_summary -file {BUILD_FOLDER}/timing.txt

foreach kind {{-setup -hold}} {{
  set slack [get_property SLACK [get_timing_paths $kind]]
  if {{$slack < 0}} {{
    error "timing is missed, with a slack of $slack ns; write the folder again with a lower clock"
  }}
}}
write_bitstream -force {bitstream}
"#,
            bitstream = paths.bitstream,
            name = board.name,
            script = paths.vivado,
            pins = paths.pins,
            part = board.device,
        ))
    }
}
