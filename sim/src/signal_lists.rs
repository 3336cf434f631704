//! Beside a VCD file, the signals that GTKWave and Surfer should show.
//!
//! The names are taken from the file's own header, since each simulator has its own outer scopes.

use crate::{Device, Sample, SimError, Stimulus};
use std::fmt::Write;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use vcd::{Header, Parser, ScopeItem, Var, VarType};

/// Marks a list as lehr's. A viewer that saves the list drops this line, and lehr then leaves the file alone.
const MARK: &str = "Written by lehr, which replaces this file as long as this line is its first.";
const MOST_A_PATTERN: usize = 32;
const SECONDS_A_CYCLE: f64 = 10e-9;

/// A title, and the signals under it, as suffixes of their dotted paths. A `*` matches part of a name.
pub type Group = (&'static str, &'static [&'static str]);

/// A device that writes `NAME.gtkw` and `NAME.sucl` once it has completed `NAME.vcd`.
pub struct Listed {
    pub device: Box<dyn Device>,
    pub vcd: PathBuf,
    pub groups: &'static [Group],
}

impl Device for Listed {
    fn run(&mut self, stimuli: &[Stimulus<'_>], watched: &[&str]) -> Result<Vec<Sample>, SimError> {
        self.device.run(stimuli, watched)
    }

    fn cycles(&self) -> u64 {
        self.device.cycles()
    }

    fn finish(&mut self) -> Result<(), SimError> {
        let ended = self.device.finish();
        ended.and(self.write_lists())
    }
}

struct Trace<'a> {
    path: String,
    var: &'a Var,
}

impl Listed {
    fn write_lists(&self) -> Result<(), SimError> {
        // What went to a pipe or a device cannot be read back.
        let Some(vcd) = fs::canonicalize(&self.vcd).ok().filter(|path| path.is_file()) else { return Ok(()) };
        let header = File::open(&vcd).and_then(|file| Parser::new(BufReader::new(file)).parse_header());
        let header = header.map_err(SimError::io("read", &vcd))?;
        let mut traces = Vec::new();
        gather(&header.items, "", &mut traces);
        let choose = |&(title, patterns): &Group| {
            (title, patterns.iter().flat_map(|pattern| outermost(&traces, pattern)).collect::<Vec<_>>())
        };
        let groups: Vec<_> =
            self.groups.iter().map(choose).filter(|(_, traces)| !traces.is_empty()).collect();
        replace(&vcd.with_extension("gtkw"), "[*]", &gtkwave(&groups, self.duration(&header)))?;
        replace(&vcd.with_extension("sucl"), "#", &surfer(&groups))
    }

    /// The length of the waveform, in the file's unit of time.
    fn duration(&self, header: &Header) -> f64 {
        let tick = header.timescale.map_or(1.0, |(count, unit)| f64::from(count) * unit.fraction());
        self.cycles().max(1) as f64 * SECONDS_A_CYCLE / tick
    }
}

fn gather<'a>(items: &'a [ScopeItem], above: &str, traces: &mut Vec<Trace<'a>>) {
    for item in items {
        match item {
            ScopeItem::Scope(scope) => gather(&scope.items, &format!("{above}{}.", scope.identifier), traces),
            ScopeItem::Var(var) => traces.push(Trace { path: format!("{above}{}", var.reference), var }),
            _ => {}
        }
    }
}

/// The matching signals that are nearest to the top module, sorted by the numbers in their names.
fn outermost<'a>(traces: &'a [Trace<'a>], pattern: &str) -> Vec<&'a Trace<'a>> {
    let fits = |(name, wanted): (&str, &str)| match wanted.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == wanted,
    };
    let depth = |trace: &&Trace| trace.path.matches('.').count();
    let matches = |trace: &&Trace| trace.path.rsplit('.').zip(pattern.rsplit('.')).all(fits);
    let mut found: Vec<_> = traces.iter().filter(matches).collect();
    let least = found.iter().map(depth).min();
    found.retain(|trace| Some(depth(trace)) == least);
    found.sort_by_key(|&trace| (trace.path.len(), &trace.path));
    found.truncate(MOST_A_PATTERN);
    found
}

/// A save file. A line that starts with `@` gives the flags of the traces after it.
fn gtkwave(groups: &[(&str, Vec<&Trace>)], duration: f64) -> String {
    const TITLE: &str = "@200";
    const BINARY: &str = "@28";
    const HEXADECIMAL: &str = "@22";
    const CURVE: &str = "@88420";
    const THREE_ROWS_TALLER: &str = "@20000\n-\n-\n-";
    // At this zoom the whole run takes about 800 pixels.
    let mut text = format!("[size] 1400 900\n*{:.3} -1\n", -(duration / 4.0).log2());
    for (title, traces) in groups {
        _ = writeln!(text, "{TITLE}\n-{title}");
        for Trace { path, var } in traces {
            _ = match (var.var_type, var.size) {
                (VarType::Real, _) => writeln!(text, "{CURVE}\n{path}\n{THREE_ROWS_TALLER}"),
                (_, 1) => writeln!(text, "{BINARY}\n{path}"),
                (_, width) => writeln!(text, "{HEXADECIMAL}\n{path}[{}:0]", width - 1),
            };
        }
    }
    text
}

/// The command file with which Surfer shows these groups of signals.
fn surfer(groups: &[(&str, Vec<&Trace>)]) -> String {
    let group = |(title, traces): &(&str, Vec<&Trace>)| {
        let variables: String = traces.iter().map(|trace| format!("variable_add {}\n", trace.path)).collect();
        format!("divider_add {title}\n{variables}")
    };
    groups.iter().map(group).collect::<String>() + "zoom_fit\n"
}

/// Leaves alone any file that lehr did not write.
fn replace(path: &Path, comment: &str, text: &str) -> Result<(), SimError> {
    let mark = format!("{comment} {MARK}\n");
    match fs::read(path) {
        Ok(earlier) if earlier.starts_with(mark.as_bytes()) => {}
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        _ => return Ok(()),
    }
    lehr_files::write(path, mark + text).map_err(SimError::io("write", path))
}
