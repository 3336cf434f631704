//! The programs that external simulators are made of, and how to find them.

use crate::SimError;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{self, Path};
use std::process::{Command, Output, Stdio};

pub(super) struct Program {
    pub name: &'static str,
    /// The environment variable that may say where it is.
    variable: Option<&'static str>,
    install: &'static str,
}

const INSTALL_ICARUS: &str =
    "install Icarus Verilog (`apt install iverilog` or `brew install icarus-verilog`)";
const INSTALL_VERILATOR: &str = "install Verilator (`apt install verilator` or `brew install verilator`)";
const INSTALL_BUILD_TOOLS: &str =
    "Verilator needs make and a C++ compiler (`apt install make g++` or `xcode-select --install`)";

pub(super) const IVERILOG: Program =
    Program { name: "iverilog", variable: Some("LEHR_IVERILOG"), install: INSTALL_ICARUS };
pub(super) const VVP: Program = Program { name: "vvp", variable: Some("LEHR_VVP"), install: INSTALL_ICARUS };
pub(super) const VERILATOR: Program =
    Program { name: "verilator", variable: Some("LEHR_VERILATOR"), install: INSTALL_VERILATOR };
pub(super) const MAKE: Program = Program { name: "make", variable: None, install: INSTALL_BUILD_TOOLS };
pub(super) const CXX: Program = Program { name: "g++", variable: None, install: INSTALL_BUILD_TOOLS };

impl Program {
    fn location(&self) -> OsString {
        self.variable.and_then(std::env::var_os).filter(|value| !value.is_empty()).unwrap_or(self.name.into())
    }

    pub fn command(&self, folder: &Path) -> Command {
        let location = self.location();
        // A relative path would otherwise be taken from `folder`.
        let is_path = Path::new(&location).components().count() > 1;
        let absolute = path::absolute(&location).ok().filter(|_| is_path);
        let mut command = Command::new(absolute.map_or(location, OsString::from));
        // iverilog hands the names of its temporary files to a shell, so they must be plain.
        command.current_dir(folder).envs(["TMPDIR", "TMP", "TEMP"].map(|variable| (variable, ".")));
        // The flags of a make that runs us are not meant for Verilator's.
        command.env_remove("MAKEFLAGS");
        command
    }

    pub fn run(&self, folder: &Path, arguments: &[&str]) -> Result<Output, SimError> {
        let output = self.command(folder).args(arguments).stdin(Stdio::null()).output();
        output.map_err(|cause| self.start_error(cause))
    }

    pub fn start_error(&self, cause: io::Error) -> SimError {
        if cause.kind() != ErrorKind::NotFound {
            return SimError::io("run", self.location())(cause);
        }
        let alternative = self.variable.map(|variable| format!(", or set {variable} to its path"));
        let advice = format!("{}{}", self.install, alternative.unwrap_or_default());
        SimError::MissingTool { program: self.location().to_string_lossy().into(), advice }
    }
}
