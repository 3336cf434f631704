//! A folder that builds into a bitstream, and the commands that run in it.

use crate::board::Board;
use crate::error::FlowError;
use crate::family::{Flow, OpenFlow};
use crate::paths::{BUILD_FOLDER, Paths, SEED_FILE};
use crate::plain;
use crate::pll::{Pll, spell_mhz};
use crate::step::Step;

/// A design for one board at one clock frequency.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) board: Board,
    pub(crate) pll: Pll,
    pub(crate) name: String,
    sources: Vec<String>,
    large_fabric: bool,
    pub(crate) paths: Paths,
}

impl Project {
    /// `name` is a module in `sources` with the inputs `clock`, `locked` and `rx` and the outputs `tx` and
    /// `led`. The paths of the sources are relative to the project's folder.
    pub fn new(board: Board, pll: Pll, name: &str, sources: Vec<String>) -> Result<Self, FlowError> {
        board.check().map_err(FlowError::Refused)?;
        if !plain::is_identifier(name) {
            return Err(FlowError::Refused(format!("{name:?} is not a plain Verilog identifier")));
        }
        if let Some(path) = sources.iter().find(|path| !plain::is_relative_path(path)) {
            return Err(FlowError::Refused(format!("{path:?} is not a plain relative path")));
        }
        let traits = board.family.traits();
        let synthesised = if board.family.has_open_flow() { "netlist" } else { "cells" };
        let paths = Paths {
            top: format!("board/{name}_top.v"),
            outer: (!board.pins.held.is_empty()).then(|| format!("board/{name}_pins.v")),
            script: format!("board/{name}.ys"),
            vivado: format!("board/{name}.tcl"),
            pins: format!("board/{}.{}", board.name, traits.pin_file_extension),
            netlist: format!("{BUILD_FOLDER}/{name}.{synthesised}.json"),
            routed: format!("{BUILD_FOLDER}/{name}.routed"),
            report: format!("{BUILD_FOLDER}/{name}.report.json"),
            packed: format!("{BUILD_FOLDER}/{name}.new.{}", traits.bitstream_extension),
            bitstream: format!("{BUILD_FOLDER}/{name}.{}", traits.bitstream_extension),
        };
        Ok(Self { board, pll, name: name.into(), sources, large_fabric: false, paths })
    }

    /// Marks a design of hundreds of small, interconnected units, for which another placer works better.
    pub fn with_large_fabric(self, large_fabric: bool) -> Self {
        Self { large_fabric, ..self }
    }

    /// Every relative path that a build writes or removes.
    pub fn outputs(&self) -> Vec<String> {
        self.products().chain([SEED_FILE.into()]).collect()
    }

    /// Whether one of the [`Project::outputs`], of any project, is a whole bitstream.
    pub fn is_bitstream(output: &str) -> bool {
        matches!(output.split('.').collect::<Vec<_>>()[..], [_, "bin" | "bit" | "fs"])
    }

    /// The relative paths of the files that the tools write.
    pub(crate) fn products(&self) -> impl Iterator<Item = String> {
        let written = self.steps("1").into_iter().flat_map(|step| [step.log, step.output]);
        written.chain([&self.paths.report, &self.paths.bitstream].map(String::clone))
    }

    /// The module whose ports are the FPGA's pins.
    pub(crate) fn outermost(&self) -> String {
        format!("{}_{}", self.name, if self.paths.outer.is_some() { "pins" } else { "top" })
    }

    pub(crate) fn verilog(&self) -> impl Iterator<Item = &String> {
        self.sources.iter().chain([&self.paths.top]).chain(&self.paths.outer)
    }

    pub(crate) fn vivado_script(&self) -> Option<String> {
        match self.board.family.backend().flow() {
            Flow::Export(export) => export.vivado_script(
                &self.board,
                &self.paths,
                &Vec::from_iter(self.verilog()),
                &self.outermost(),
            ),
            Flow::Open(_) => None,
        }
    }

    /// The one list of commands, for [`Project::build`] and for the Makefile.
    pub(crate) fn steps(&self, seed: &str) -> Vec<Step> {
        match self.board.family.backend().flow() {
            Flow::Open(flow) => vec![self.synthesise(), self.route(flow, &self.paths, seed), self.pack(flow)],
            Flow::Export(_) => vec![self.synthesise()],
        }
    }

    pub(crate) fn synthesise(&self) -> Step {
        let Self { board, paths, .. } = self;
        let yosys = (board.family.traits().yosys, vec!["-s".into(), paths.script.clone()]);
        Step::new(
            "synthesis",
            yosys,
            self.verilog().chain([&paths.script]).cloned().collect(),
            &paths.netlist,
        )
    }

    pub(crate) fn route(&self, flow: &dyn OpenFlow, paths: &Paths, seed: &str) -> Step {
        let (tool, mut arguments) = flow.place_and_route(&self.board, paths);
        arguments.extend(flow.placer(self.large_fabric).iter().map(ToString::to_string));
        let mhz = spell_mhz(self.pll.mhz());
        let shared = ["--json", &paths.netlist, "--report", &paths.report, "--freq", &mhz, "--seed", seed];
        arguments.extend(shared.map(String::from));
        let inputs = vec![paths.netlist.clone(), paths.pins.clone()];
        Step::new("place and route", (tool, arguments), inputs, &paths.routed)
    }

    pub(crate) fn pack(&self, flow: &dyn OpenFlow) -> Step {
        let Self { board, paths, .. } = self;
        Step::new("bitstream", flow.pack(board, paths), vec![paths.routed.clone()], &paths.packed)
    }
}
