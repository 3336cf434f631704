//! A design as it is after synthesis, in Verilog that a simulator can run.

use crate::board::{Board, Family};
use crate::error::{FlowError, io_at};
use crate::family::ice40;
use crate::paths::BUILD_FOLDER;
use crate::plain;
use crate::step::Step;
use std::fs;
use std::path::{Path, PathBuf};

const NETLIST: &str = "gates.v";
const MEMORIES: &str = "memories.v";
const MODELS: &str = "cells.v";
/// The most words of a memory that is made of LUTs. Deeper ones go to block RAM.
const DEEPEST_LUT_RAM: u32 = 64;
/// The models would otherwise give their inputs default values, which Verilog-2005 does not allow.
const DEFINES: &str = "`define NO_ICE40_DEFAULT_ASSIGNMENTS\n";

impl Board {
    /// Synthesises the module `top` as a build for this board would. Writes the netlist and Yosys's models of its
    /// cells in the empty folder `dir`, and returns their paths.
    ///
    /// Only the iCE40's block RAMs and multipliers have models. For an ECP5, deep memories stay as they were
    /// written and multipliers are made of LUTs.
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
        let synthesis = format!("{} -top {top}", self.family.backend().synthesis(self));
        let mut files = vec![MODELS, NETLIST];
        if self.family == Family::Ice40 {
            script += &ice40::stages(self, top, "check");
        } else {
            files.push(MEMORIES);
            script += &format!(
                "{synthesis} -nodsp -run :map_ram
                setattr -set submod \"block_ram\" t:$mem_v2 r:SIZE>{DEEPEST_LUT_RAM} %i
                submod
                select *_block_ram
                write_verilog -noattr -selected {MEMORIES}
                blackbox
                select -clear
                {synthesis} -nodsp -run map_ram:check"
            );
        }
        // In a bitstream, what is left open is zero. A simulator wakes every reader of a vector when any bit changes.
        script += &format!(
            "\nsetundef -zero -params\nsplitnets\nopt_clean -purge\nwrite_verilog -noattr {NETLIST}"
        );
        self.yosys(dir, &script, NETLIST)?;
        let models = DEFINES.to_owned() + &self.library_file(dir, "cells_sim.v")?;
        fs::write(dir.join(MODELS), models).map_err(io_at(dir))?;
        Ok(files.iter().map(|file| dir.join(file)).collect())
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
