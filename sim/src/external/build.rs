//! Compiles sources and harness in a temporary folder.

use super::harness::{self, MODULE};
use super::process::Process;
use crate::SimError;
use lehr_constraints::tools::Tool;
use lehr_netlist::ir::Module;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

const HARNESS_FILE: &str = "harness.v";
const PRODUCT: &str = "simulation";
const ERROR_LINES: usize = 10;
/// Below this many bytes of Verilog, optimising the C++ takes longer than it saves.
const SMALL_DESIGN: usize = 40_000;
/// Most of a small design's time goes to Verilator's own library, which ccache, if it is there, compiles once.
const CACHE: &str = "OBJCACHE=$(shell command -v ccache 2>/dev/null)";

/// Holds copies of the sources under safe names, because the tools pass file names on to shells and makefiles.
pub(super) struct BuildFolder<'a> {
    pub folder: TempDir,
    pub source_bytes: usize,
    /// The name of each copy, with the path of its original.
    sources: Vec<(String, &'a Path)>,
}

impl<'a> BuildFolder<'a> {
    pub fn new(sources: &'a [PathBuf]) -> Result<Self, SimError> {
        let folder = TempDir::with_prefix("lehr-").map_err(SimError::io("write in", std::env::temp_dir()))?;
        let mut build_folder = Self { folder, source_bytes: 0, sources: Vec::new() };
        for (index, source) in sources.iter().enumerate() {
            let name = format!("source_{index}.v");
            let text = fs::read(source).map_err(SimError::io("read", source))?;
            build_folder.write(&name, &text)?;
            build_folder.source_bytes += text.len();
            build_folder.sources.push((name, source));
        }
        Ok(build_folder)
    }

    pub fn icarus(&self, top: &Module, dump: Option<u64>) -> Result<Process, SimError> {
        self.write(HARNESS_FILE, harness::verilog(top, 64, dump).as_bytes())?;
        let arguments = self.with_sources(&["-g2005", "-s", MODULE, "-o", PRODUCT]);
        if let Some(errors) = self.errors(&self.run(Tool::IVERILOG, &arguments)?) {
            return Err(SimError::Rejected { tool: Tool::IVERILOG.name(), errors });
        }
        // With -n, `$stop` ends the simulation instead of reading our commands at a prompt.
        let mut vvp = Tool::VVP.command(self.path(), ".")?;
        Ok(Process::spawn(vvp.args(["-n", PRODUCT])).map_err(|cause| Tool::VVP.unusable(&cause))?)
    }

    /// `zeroed` starts all state at zero.
    pub fn verilator(&self, top: &Module, dump: Option<u64>, zeroed: bool) -> Result<Process, SimError> {
        self.write(HARNESS_FILE, harness::verilog(top, 1024, dump).as_bytes())?;
        self.write("main.cpp", include_bytes!("main.cpp"))?;
        let options = format!(
            "--cc --exe main.cpp --Mdir . -o {PRODUCT} --top-module {MODULE} --default-language 1364-2005 \
             --no-timing --x-assign unique --x-initial unique -Wno-fatal -Wno-lint -Wno-style \
             --output-split 40000 --output-split-cfuncs 2000 {}",
            if dump.is_some() { "--trace" } else { "" }
        );
        let arguments = self.with_sources(&options.split_whitespace().collect::<Vec<_>>());
        if let Some(errors) = self.errors(&self.run(Tool::VERILATOR, &arguments)?) {
            return Err(SimError::Rejected { tool: Tool::VERILATOR.name(), errors });
        }
        self.make()?;
        let product = self.path().join(PRODUCT);
        Process::spawn(Command::new(&product).args(zeroed.then_some("zeroed")).current_dir(self.path()))
            .map_err(SimError::io("run", &product))
    }

    fn make(&self) -> Result<(), SimError> {
        let jobs = format!("-j{}", std::thread::available_parallelism().map_or(1, usize::from));
        let optimise = if self.source_bytes < SMALL_DESIGN { "OPT_FAST=-O0" } else { "OPT_FAST=-O1" };
        let makefile = format!("V{MODULE}.mk");
        // Verilator's makefile refuses a folder with a space in its path, though here it uses no such path.
        let arguments =
            ["-s", &jobs, "-f", &makefile, optimise, "OPT_SLOW=-O0", "OPT_GLOBAL=-O0", CACHE, "CURDIR=."];
        let Some(errors) = self.errors(&self.run(Tool::MAKE, &arguments)?) else { return Ok(()) };
        Tool::GXX.check()?;
        Err(SimError::Build { tool: Tool::VERILATOR.name(), errors })
    }

    fn run(&self, tool: Tool, arguments: &[&str]) -> Result<Output, SimError> {
        Ok(tool.run(self.path(), ".", arguments)?)
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    fn write(&self, name: &str, contents: &[u8]) -> Result<(), SimError> {
        let path = self.path().join(name);
        fs::write(&path, contents).map_err(SimError::io("write", &path))
    }

    fn with_sources<'s>(&'s self, options: &[&'s str]) -> Vec<&'s str> {
        let sources = self.sources.iter().map(|(name, _)| name.as_str());
        options.iter().copied().chain([HARNESS_FILE]).chain(sources).collect()
    }

    /// If a program failed, what it said from its first error on, with the user's names for the files.
    fn errors(&self, output: &Output) -> Option<String> {
        if output.status.success() {
            return None;
        }
        let text =
            String::from_utf8_lossy(if output.stderr.is_empty() { &output.stdout } else { &output.stderr });
        let first = text.lines().position(|line| line.to_lowercase().contains("error")).unwrap_or(0);
        let restore = |line: &str| match self.sources.iter().find(|(name, _)| line.contains(name)) {
            Some((name, original)) => line.replace(name, &original.to_string_lossy()),
            None => line.into(),
        };
        let lines: Vec<_> = text.lines().skip(first).take(ERROR_LINES).map(restore).collect();
        Some(if lines.is_empty() { output.status.to_string() } else { lines.join("\n") })
    }
}
