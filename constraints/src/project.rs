//! A folder that builds into a bitstream: its files, and the commands that run in it.

use crate::board::Board;
use crate::flow::FlowError;
use crate::pll::{Pll, spell_mhz};
use crate::tools::Tool;
use crate::{makefile, plain, top};

/// Everything that the flow writes is in this folder.
pub(crate) const BUILD_FOLDER: &str = "build";
/// Tells make which placement seed won, if several were tried. `make clean` keeps it.
pub(crate) const SEED_FILE: &str = "board/seed.mk";

/// A design for one board at one clock frequency.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) board: Board,
    pub(crate) pll: Pll,
    name: String,
    sources: Vec<String>,
    large_fabric: bool,
    pub(crate) paths: Paths,
}

/// Relative to the project's folder.
#[derive(Clone, Debug)]
pub(crate) struct Paths {
    top: String,
    script: String,
    netlist: String,
    pub pins: String,
    pub routed: String,
    pub report: String,
    pub bitstream: String,
}

/// One run of one tool.
pub(crate) struct Step {
    pub stage: &'static str,
    pub tool: Tool,
    pub arguments: Vec<String>,
    pub inputs: Vec<String>,
    pub output: String,
    pub log: String,
}

impl Step {
    pub fn new(
        stage: &'static str,
        (tool, arguments): (Tool, Vec<String>),
        inputs: Vec<String>,
        output: &str,
    ) -> Self {
        let log = format!("{BUILD_FOLDER}/{}.log", tool.name());
        Self { stage, tool, arguments, inputs, output: output.into(), log }
    }
}

/// Where a bitstream is loaded to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// It runs at once, and is lost at power-off.
    Sram,
    Flash,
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
        let paths = Paths {
            top: format!("board/{name}_top.v"),
            script: format!("board/{name}.ys"),
            pins: format!("board/{}.{}", board.name, traits.pin_file_extension),
            netlist: format!("{BUILD_FOLDER}/{name}.netlist.json"),
            routed: format!("{BUILD_FOLDER}/{name}.routed"),
            report: format!("{BUILD_FOLDER}/{name}.report.json"),
            bitstream: format!("{BUILD_FOLDER}/{name}.{}", traits.bitstream_extension),
        };
        Ok(Self { board, pll, name: name.into(), sources, large_fabric: false, paths })
    }

    /// Marks a design of hundreds of small, interconnected units, for which another placer works better.
    pub fn with_large_fabric(self, large_fabric: bool) -> Self {
        Self { large_fabric, ..self }
    }

    /// The relative path and the text of each file that the folder needs beside the sources.
    pub fn files(&self) -> Vec<(String, String)> {
        let Self { board, pll, name, paths, .. } = self;
        let backend = board.family.backend();
        let top = format!("{name}_top");
        let reads: String = self.verilog().map(|path| format!("read_verilog {path}\n")).collect();
        let script = format!(
            "# Synthesis for the {}. Run it from the folder above.\n{reads}{}",
            board.name,
            backend.script(board, pll.mhz(), &top, &paths.netlist)
        );
        vec![
            (paths.top.clone(), top::verilog(board, *pll, &top, name)),
            (paths.pins.clone(), backend.pin_file(board)),
            (paths.script.clone(), script),
            ("Makefile".into(), makefile::text(self)),
        ]
    }

    /// Every relative path that a build writes or removes.
    pub fn outputs(&self) -> Vec<String> {
        self.products().chain([SEED_FILE.into()]).collect()
    }

    /// What the tools write.
    pub(crate) fn products(&self) -> impl Iterator<Item = String> {
        let written = self.steps("1").into_iter().flat_map(|step| [step.log, step.output]);
        written.chain([self.paths.report.clone()])
    }

    fn verilog(&self) -> impl Iterator<Item = &String> {
        self.sources.iter().chain([&self.paths.top])
    }

    /// The one list of commands, for [`Project::build`] and for the Makefile.
    pub(crate) fn steps(&self, seed: &str) -> [Step; 3] {
        let Self { board, paths, .. } = self;
        let yosys = (board.family.traits().yosys, vec!["-s".into(), paths.script.clone()]);
        let sources = self.verilog().chain([&paths.script]).cloned().collect();
        let pack = board.family.backend().pack(board, paths);
        [
            Step::new("synthesis", yosys, sources, &paths.netlist),
            self.route(paths, seed),
            Step::new("bitstream", pack, vec![paths.routed.clone()], &paths.bitstream),
        ]
    }

    pub(crate) fn route(&self, paths: &Paths, seed: &str) -> Step {
        let backend = self.board.family.backend();
        let (tool, mut arguments) = backend.place_and_route(&self.board, paths);
        arguments.extend(backend.placer(self.large_fabric).iter().map(ToString::to_string));
        let mhz = spell_mhz(self.pll.mhz());
        let shared = ["--json", &paths.netlist, "--report", &paths.report, "--freq", &mhz, "--seed", seed];
        arguments.extend(shared.map(String::from));
        let inputs = vec![paths.netlist.clone(), paths.pins.clone()];
        Step::new("place and route", (tool, arguments), inputs, &paths.routed)
    }

    /// The arguments of openFPGALoader, if it knows the board.
    pub(crate) fn loader_arguments(&self, memory: Memory) -> Option<[&str; 4]> {
        // By default it writes the flash of some boards and the SRAM of others.
        let option = if memory == Memory::Flash { "--write-flash" } else { "--write-sram" };
        Some(["-b", self.board.loader.as_ref()?, option, &self.paths.bitstream])
    }
}
