//! Checks a board's file against its chip, as the tools know it.

use crate::board::{Board, Family};
use crate::error::{FlowError, io_at};
use crate::pll::Pll;
use crate::project::Project;
use std::fs;
use std::num::NonZeroU32;

/// LUTs, block RAMs and multipliers, by a part of the name of a device or die. The first entry that matches counts.
/// Where the open tools use a whole die that is sold as a smaller part, these are the die's.
const SIZES: &[(Family, &str, [u32; 3])] = &[
    (Family::Ice40, "1K", [1280, 16, 0]),
    (Family::Ice40, "4K", [7680, 32, 0]),
    (Family::Ice40, "8K", [7680, 32, 0]),
    (Family::Ice40, "UP", [5280, 30, 8]),
    (Family::Ecp5, "12F", [24_288, 56, 28]),
    (Family::Ecp5, "25F", [24_288, 56, 28]),
    (Family::Ecp5, "45F", [43_848, 108, 72]),
    (Family::Ecp5, "85F", [83_640, 208, 156]),
    (Family::Gowin, "GW2A-18", [20_736, 46, 48]),
    (Family::Gowin, "-9", [8640, 26, 20]),
    (Family::Gowin, "-4", [4608, 10, 16]),
    (Family::Gowin, "-1", [1152, 4, 0]),
    (Family::Xilinx7, "7A35T", [20_800, 100, 90]),
    (Family::Xilinx7, "7A50T", [32_600, 150, 120]),
    (Family::Xilinx7, "7A100T", [63_400, 270, 240]),
    (Family::Xilinx7, "7A200T", [134_600, 730, 740]),
];

const SOURCE: &str = "pins.v";
/// The least design that uses every pin and the clock.
const DESIGN: &str = "
module pins (input wire clock, input wire locked, input wire rx, output reg tx, output reg led);
  always @(posedge clock) begin
    tx <= rx ^ led;
    led <= tx ^ locked;
  end
endmodule
";

impl Board {
    /// Refuses sizes, a package, pins or a loader that the chip or the tools do not have. It builds a tiny design,
    /// which takes some seconds. Returns a sentence on each check that a missing tool left out.
    pub fn check_against_chip(&self) -> Result<Vec<String>, FlowError> {
        self.check_sizes()?;
        let mut unchecked = Vec::new();
        for (what, outcome) in
            [("the loader", self.check_loader_name()), ("the package and pins", self.check_pins())]
        {
            match outcome {
                Err(FlowError::MissingTool(tool)) => {
                    unchecked.push(format!("lehr could not check {what}: {tool}"))
                }
                other => other?,
            }
        }
        Ok(unchecked)
    }

    fn check_sizes(&self) -> Result<(), FlowError> {
        let chip = self.die.as_ref().unwrap_or(&self.device).to_uppercase();
        let known = SIZES.iter().find(|(family, part, _)| *family == self.family && chip.contains(part));
        let Some(&(.., [luts, block_rams, multipliers])) = known else { return Ok(()) };
        let flip_flops = if self.family == Family::Xilinx7 { 2 * luts } else { luts };
        let sizes = [
            ("luts", self.luts, luts),
            ("flip_flops", self.flip_flops, flip_flops),
            ("block_rams", self.block_rams, block_rams),
            ("multipliers", self.multipliers, multipliers),
        ];
        match sizes.into_iter().find(|(_, given, most)| given > most) {
            Some((key, given, most)) => {
                Err(FlowError::Refused(format!("`{key}`: the {} has {most}, not {given}", self.device)))
            }
            None => Ok(()),
        }
    }

    fn check_pins(&self) -> Result<(), FlowError> {
        if !self.family.has_open_flow() {
            return Ok(());
        }
        let pll =
            Pll::near(self, self.oscillator_mhz).map_err(|error| FlowError::Refused(error.to_string()))?;
        let project = Project::new(self.clone(), pll, "pins", vec![SOURCE.into()])?;
        let scratch = tempfile::tempdir().map_err(io_at(&std::env::temp_dir()))?;
        for (name, text) in project.files().into_iter().chain([(SOURCE.into(), DESIGN.into())]) {
            let path = scratch.path().join(name);
            let folder = path.parent().unwrap_or(scratch.path());
            fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)).map_err(io_at(&path))?;
        }
        match project.build(scratch.path(), NonZeroU32::MIN, &mut |_| {}) {
            // The log goes with the scratch folder.
            Err(FlowError::ToolFailed { tool, quoted, .. }) => Err(FlowError::Refused(format!(
                "the `package` or the `pins` do not suit the {}; {tool} says:\n{quoted}",
                self.device
            ))),
            other => other.map(drop),
        }
    }
}
