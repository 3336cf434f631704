//! Sends a bitstream to a board with openFPGALoader, whose exit code says nothing of most failures.

use crate::board::Board;
use crate::error::{FlowError, io_at};
use crate::paths::BUILD_FOLDER;
use crate::project::Project;
use crate::tools::Tool;
use serde::Serialize;
use std::io::Read;
use std::path::Path;

/// A line with one of these words, in any letter case, tells of a failure.
pub(crate) const FAILURE_WORDS: [&str; 7] =
    ["fail", "failed", "fails", "error", "timeout", "aborting", "unable"];
/// What later versions print before they reach a CMSIS-DAP probe in its older way, as on a Colorlight's board.
pub(crate) const HARMLESS_FAILURES: [&str; 2] =
    ["try USB bulk init but failed", "compatible CMSIS-DAP v2 device"];
/// How `--list-boards` begins.
const LIST_HEADING: &str = "board name";
/// A failure that openFPGALoader 0.10 also prints after loading a GW1N-9 well.
const FALSE_ALARM: &str = "CRC check : FAIL";
const FALSE_ALARM_DIE: &str = "GW1N-9";

/// Where on a board a bitstream goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Load {
    /// It runs at once, and is lost at power-off.
    Sram,
    /// It runs at every power-on.
    Flash,
}

/// A load that is not known to have failed.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// What the loader printed.
    pub words: String,
    /// Whether the loader named a failure that may be none, so only the board can tell.
    pub doubtful: bool,
}

impl Board {
    /// Refuses a `loader` that the installed openFPGALoader does not list.
    pub(crate) fn check_loader_name(&self) -> Result<(), FlowError> {
        let Some(name) = &self.loader else { return Ok(()) };
        let listed = Tool::LOADER.run(".".as_ref(), ".", &["--list-boards"])?.stdout;
        let listed = as_on_a_terminal(&String::from_utf8_lossy(&listed));
        let mut names = listed.lines().filter_map(|line| line.split_whitespace().next());
        if !listed.contains(LIST_HEADING) || names.any(|listed| listed == name) {
            return Ok(());
        }
        Err(FlowError::Refused(format!(
            "`loader`: this openFPGALoader knows no board {name:?}, so it cannot load the {}; update it, or take a \
             name from `openFPGALoader --list-boards`",
            self.name
        )))
    }
}

impl Project {
    /// Checks for what [`Project::load`] needs, so that a lack shows before a long build.
    pub fn check_loader(&self) -> Result<(), FlowError> {
        if !self.board.family.has_open_flow() {
            return Err(FlowError::Refused(format!(
                "lehr only exports for the {}, so it has no bitstream to load; build the folder with its maker's tools",
                self.board.name
            )));
        }
        self.loader(Load::Sram)?;
        Tool::LOADER.check()?;
        self.board.check_loader_name()
    }

    /// Sends the bitstream that was built in `dir` to the board.
    pub fn load(&self, dir: &Path, memory: Load) -> Result<Loaded, FlowError> {
        let (mut child, mut printed) = Tool::LOADER.start(dir, BUILD_FOLDER, self.loader(memory)?)?;
        let mut bytes = Vec::new();
        let status = printed.read_to_end(&mut bytes).and(child.wait()).map_err(io_at(dir))?;
        let words = as_on_a_terminal(&String::from_utf8_lossy(&bytes));
        let failures: Vec<_> = words.lines().filter(|line| tells_of_failure(line)).collect();
        let may_be_wrong =
            self.board.die.as_ref().is_some_and(|die| die.to_uppercase().starts_with(FALSE_ALARM_DIE));
        if status.success() && failures.iter().all(|line| may_be_wrong && line.contains(FALSE_ALARM)) {
            return Ok(Loaded { doubtful: !failures.is_empty(), words });
        }
        Err(FlowError::NotLoaded(if words.is_empty() { format!("nothing ({status})") } else { words }))
    }

    /// The arguments of openFPGALoader, if it knows the board.
    pub(crate) fn loader_arguments(&self, memory: Load) -> Option<[&str; 4]> {
        // By default it writes the flash of some boards and the SRAM of others.
        let option = if memory == Load::Flash { "--write-flash" } else { "--write-sram" };
        Some(["-b", self.board.loader.as_ref()?, option, &self.paths.bitstream])
    }

    fn loader(&self, memory: Load) -> Result<[&str; 4], FlowError> {
        self.loader_arguments(memory).ok_or_else(|| {
            FlowError::Refused(format!(
                "the file of the {} has no `loader`; add its name from `openFPGALoader --list-boards`",
                self.board.name
            ))
        })
    }
}

/// Indented lines list the bits of a status register, which may be left from before the load.
fn tells_of_failure(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
    let is_harmless = HARMLESS_FAILURES.iter().any(|text| line.contains(text));
    !line.starts_with('\t')
        && !is_harmless
        && words.any(|word| FAILURE_WORDS.contains(&word.to_lowercase().as_str()))
}

/// Printed text without its colours, and with only the last state of each progress bar.
fn as_on_a_terminal(printed: &str) -> String {
    let mut parts = printed.split('\x1b');
    let first = parts.next().unwrap_or_default();
    let uncoloured = parts.map(|part| part.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest));
    let text: String = [first].into_iter().chain(uncoloured).collect();
    let lines: Vec<_> = text.split(['\n', '\r']).map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let bar = |line: &'_ str| {
        line.split_once(": [").filter(|_| line.ends_with('%')).map(|(title, _)| title.to_owned())
    };
    let last_states = lines.chunk_by(|a, b| bar(a).is_some() && bar(a) == bar(b));
    last_states.map(|states| states[states.len() - 1]).collect::<Vec<_>>().join("\n")
}
