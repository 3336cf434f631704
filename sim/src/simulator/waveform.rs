//! Writes every signal of a simulation to a VCD file.

use super::graph::NodeId;
use super::hierarchy::{Hierarchy, Place, TOP};
use super::machine::Machine;
use crate::SimError;
use lehr_files::OutputFile;
use rustc_hash::FxHashMap;
use std::io::{self, BufWriter};
use std::path::PathBuf;
use vcd::{IdCode, ReferenceIndex, TimescaleUnit, VarType, Writer};

const NANOSECONDS_PER_CYCLE: u64 = 10;
const CLOCK: IdCode = IdCode::FIRST;

/// A VCD file to write. Cycle `n` starts at `10 n` ns, with the rising edge that ends the one before.
pub struct Waveform {
    pub path: PathBuf,
    pub derived: Vec<Derived>,
}

/// A real-valued signal in the top scope, computed from one of the circuit's.
pub struct Derived {
    pub name: String,
    /// The dotted path of a signal below the top, such as `sequencer.beta`.
    pub source: String,
    pub convert: Box<dyn Fn(u64) -> f64 + Send>,
}

enum Format {
    Bits(usize),
    Real(Box<dyn Fn(u64) -> f64 + Send>),
}

struct Trace {
    code: IdCode,
    node: NodeId,
    format: Format,
    written: Option<u64>,
}

pub(super) struct Recorder {
    path: PathBuf,
    writer: Writer<BufWriter<OutputFile>>,
    traces: Vec<Trace>,
}

/// What the header is written from.
struct Declarations<'a> {
    hierarchy: &'a Hierarchy,
    signals: &'a [NodeId],
    /// Signals with the same node and width, such as the two ends of a port, share a trace.
    codes: FxHashMap<(NodeId, usize), IdCode>,
}

impl Recorder {
    pub fn create(waveform: Waveform, hierarchy: &Hierarchy, signals: &[NodeId]) -> Result<Self, SimError> {
        let Waveform { path, derived } = waveform;
        let locate = |derived: Derived| match hierarchy.find(&derived.source) {
            Some(place) => Ok((signals[hierarchy.number(place)], derived)),
            None => Err(SimError::NoSuchSignal { kind: "signal", name: derived.source }),
        };
        let derived = derived.into_iter().map(locate).collect::<Result<_, _>>()?;
        let file = OutputFile::create(&path).map_err(SimError::io("write", &path))?;
        let mut recorder = Self { path, writer: Writer::new(BufWriter::new(file)), traces: Vec::new() };
        let mut declarations = Declarations { hierarchy, signals, codes: FxHashMap::default() };
        recorder.header(&mut declarations, derived).map_err(SimError::io("write", &recorder.path))?;
        Ok(recorder)
    }

    /// Writes the values of a settled machine.
    pub fn record(&mut self, cycle: u64, machine: &Machine) -> Result<(), SimError> {
        self.changes(cycle, machine).map_err(SimError::io("write", &self.path))
    }

    /// Puts the file in the place of any earlier one.
    pub fn finish(&mut self) -> Result<(), SimError> {
        let flushed = self.writer.flush();
        flushed
            .and_then(|()| self.writer.writer().get_mut().commit())
            .map_err(SimError::io("write", &self.path))
    }

    fn header(
        &mut self,
        declarations: &mut Declarations<'_>,
        derived: Vec<(NodeId, Derived)>,
    ) -> io::Result<()> {
        self.writer.timescale(1, TimescaleUnit::NS)?;
        self.writer.add_module(&declarations.hierarchy.module(TOP).name)?;
        for (node, Derived { name, convert, .. }) in derived {
            let code = self.add_trace(node, Format::Real(convert));
            self.writer.var_def(VarType::Real, 64, code, &name, None)?;
        }
        self.declare(declarations, TOP)?;
        self.writer.enddefinitions()
    }

    /// Fills and closes the scope that is open.
    fn declare(&mut self, declarations: &mut Declarations<'_>, scope: usize) -> io::Result<()> {
        let hierarchy = declarations.hierarchy;
        let module = hierarchy.module(scope);
        if module.clocked || scope == TOP {
            self.writer.var_def(VarType::Wire, 1, CLOCK, "clock", None)?;
        }
        for (index, signal) in module.signals.iter().enumerate() {
            let node = declarations.signals[hierarchy.number(Place { scope, signal: index })];
            let code = declarations.codes.entry((node, signal.width));
            let code = *code.or_insert_with(|| self.add_trace(node, Format::Bits(signal.width)));
            let range = (signal.width > 1).then(|| ReferenceIndex::Range(signal.width as i32 - 1, 0));
            self.writer.var_def(VarType::Wire, signal.width as u32, code, &signal.name, range)?;
        }
        for (instance, child) in module.instances.iter().zip(hierarchy.scopes[scope].first_child..) {
            self.writer.add_module(&instance.name)?;
            self.declare(declarations, child)?;
        }
        self.writer.upscope()
    }

    fn add_trace(&mut self, node: NodeId, format: Format) -> IdCode {
        let code = self.traces.last().map_or(CLOCK, |trace| trace.code).next();
        self.traces.push(Trace { code, node, format, written: None });
        code
    }

    fn changes(&mut self, cycle: u64, machine: &Machine) -> io::Result<()> {
        let writer = &mut self.writer;
        let start = cycle * NANOSECONDS_PER_CYCLE;
        writer.timestamp(start)?;
        writer.change_scalar(CLOCK, true)?;
        for trace in &mut self.traces {
            let value = machine.value(trace.node);
            if trace.written.replace(value) == Some(value) {
                continue;
            }
            match &trace.format {
                Format::Bits(1) => writer.change_scalar(trace.code, value == 1)?,
                Format::Bits(width) => {
                    writer.change_vector(
                        trace.code,
                        (0..*width).rev().map(|bit| (value >> bit & 1 == 1).into()),
                    )?;
                }
                Format::Real(convert) => writer.change_real(trace.code, convert(value))?,
            }
        }
        writer.timestamp(start + NANOSECONDS_PER_CYCLE / 2)?;
        writer.change_scalar(CLOCK, false)
    }
}

impl Drop for Recorder {
    /// The waveform of a run that went wrong is the one that is wanted most.
    fn drop(&mut self) {
        _ = self.finish();
    }
}
