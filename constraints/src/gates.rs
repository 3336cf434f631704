//! A design as it is after synthesis, in Verilog that a simulator can run.

use crate::board::{Board, Family};
use crate::error::{FlowError, io_at};
use crate::family::{ecp5_block_ram, ice40};
use crate::paths::BUILD_FOLDER;
use crate::plain;
use crate::step::Step;
use std::fs;
use std::path::{Path, PathBuf};

const NETLIST: &str = "gates.v";
const MODELS: &str = "cells.v";
/// An ECP5 is synthesised as for this clock, at which block RAMs take in their output registers and multipliers are
/// made of LUTs.
const FAST_CLOCK_MHZ: f64 = 150.0;
/// The models would otherwise give their inputs default values, which Verilog-2005 does not allow.
const DEFINES: &str = "`define NO_ICE40_DEFAULT_ASSIGNMENTS\n";

impl Board {
    /// Synthesises the module `top` as a build for this board would. Writes the netlist and Yosys's models of its
    /// cells in the empty folder `dir`, and returns their paths.
    pub fn gates(&self, sources: &[PathBuf], top: &str, dir: &Path) -> Result<Vec<PathBuf>, FlowError> {
        if !plain::is_identifier(top) {
            return Err(FlowError::Refused(format!("{top:?} is not a plain Verilog identifier")));
        }
        // Icarus 11 crashes on the model of a Gowin's adders.
        if !matches!(self.family, Family::Ice40 | Family::Ecp5) {
            return Err(FlowError::Refused(format!(
                "gates are simulated for iCE40 and ECP5 boards, not for {}",
                self.family
            )));
        }
        fs::create_dir_all(dir.join(BUILD_FOLDER)).map_err(io_at(dir))?;
        let mut script = String::new();
        for (index, source) in sources.iter().enumerate() {
            // Under a plain name, since a script cannot quote every other.
            fs::copy(source, dir.join(format!("source_{index}.v"))).map_err(io_at(source))?;
            script += &format!("read_verilog source_{index}.v\n");
        }
        let mut own_models = String::new();
        if self.family == Family::Ice40 {
            script += &ice40::stages(self, top, "check");
        } else {
            script += &self.family.backend().script(self, FAST_CLOCK_MHZ, top, "netlist.json");
            own_models = ecp5_block_ram::model();
        }
        // In a bitstream, what is left open is zero. A simulator wakes every reader of a vector when any bit changes.
        script += &format!(
            "\nsetundef -zero -params\nsplitnets\nopt_clean -purge\nchtype -map DP16KD {}\nwrite_verilog -noattr {NETLIST}",
            ecp5_block_ram::MODULE
        );
        self.yosys(dir, &script, NETLIST)?;
        let models = DEFINES.to_owned() + &self.library_file(dir, "cells_sim.v")? + &own_models;
        fs::write(dir.join(MODELS), models).map_err(io_at(dir))?;
        Ok([MODELS, NETLIST].iter().map(|file| dir.join(file)).collect())
    }

    /// A file of Yosys's library for the family, with those that it includes. Only Yosys knows where it is.
    fn library_file(&self, dir: &Path, name: &str) -> Result<String, FlowError> {
        let family = self.family.to_string().to_lowercase();
        self.yosys(dir, &format!("write_file {name} +/{family}/{name}"), name)?;
        let text = fs::read_to_string(dir.join(name)).map_err(io_at(dir))?;
        let expand = |line: &str| match line.trim().strip_prefix("`include") {
            Some(included) => self.library_file(dir, included.trim().trim_matches('"')),
            None => Ok(format!("{line}\n")),
        };
        text.lines().map(expand).collect()
    }

    fn yosys(&self, dir: &Path, script: &str, output: &str) -> Result<(), FlowError> {
        fs::write(dir.join("gates.ys"), script).map_err(io_at(dir))?;
        let command = (self.family.traits().yosys, vec!["-s".into(), "gates.ys".into()]);
        Step::new("synthesis", command, Vec::new(), output).run(dir, &|_| Ok(())).map(drop)
    }
}
