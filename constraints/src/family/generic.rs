//! Any other FPGA: Verilog with no vendor's cells, clocked by the oscillator, for its maker's tools to build.

use super::backend::{Backend, Export, Flow, Traits};
use super::common;
use crate::board::Board;
use crate::pll::{Dividers, Pll};
use crate::tools::Tool;
use std::ops::RangeInclusive;

const INPUT_MHZ: RangeInclusive<f64> = 1.0..=1000.0;

pub(super) struct Generic;

impl Backend for Generic {
    fn traits(&self) -> Traits {
        Traits {
            pin_file_extension: "sdc",
            bitstream_extension: "bit",
            yosys: Tool::YOSYS,
            block_ram_bits: 18_432,
            multiplier_bits: 18,
        }
    }

    fn check(&self, board: &Board) -> Result<(), String> {
        board.device.split('/').try_for_each(|word| crate::plain::check_word("device", word))?;
        common::check_oscillator(board, INPUT_MHZ)
    }

    fn flow(&self) -> Flow {
        Flow::Export(&Self)
    }

    fn pll_settings(&self, board: &Board) -> Vec<Pll> {
        vec![Pll::bypassed(board)]
    }

    fn pll_instance(&self, _board: &Board, _mhz: f64, _dividers: Dividers) -> String {
        unreachable!("no setting has dividers")
    }

    fn pin_file(&self, board: &Board) -> String {
        let mut text = format!(
            "# {}\n# SDC cannot place a pin, so give these to your tool:\n",
            common::pin_file_title(board)
        );
        for (port, pin) in board.pins.by_port() {
            let pull = if common::is_pulled_up(&port) { ", with a pull-up" } else { "" };
            text += &format!("#   {port} on {}, {}{pull}\n", pin.site, pin.standard);
        }
        text + &common::clock_constraints(&format!("{:.3}", 1e3 / board.oscillator_mhz))
    }

    fn synthesis(&self, _board: &Board) -> String {
        "synth -flatten".into()
    }

    fn script(&self, board: &Board, _clock_mhz: f64, top: &str, netlist: &str) -> String {
        format!(
            "{} -top {top} -run :fine

# The last stage would make flip-flops of the memories, which are left for the part's own tools.
techmap
opt -fast
abc -fast -lut 4
opt_clean
{}",
            self.synthesis(board),
            common::check_and_count(netlist)
        )
    }
}

impl Export for Generic {
    fn resources(&self, cell: &str) -> [u32; 4] {
        [(cell == "$lut").into(), cell.contains("DFF").into(), 0, 0]
    }
}
