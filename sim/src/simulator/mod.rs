//! The built-in simulator.
//!
//! `flatten` turns the netlist into one `graph`, `schedule` batches its equal operations, `layout` gives
//! them slots in one array, and the `machine` runs the resulting `program` once a cycle. A `step` of it is one
//! operation, a `vector` loop over a batch, or a `shuffle` that lines up a batch's operands.

mod bytes;
mod flatten;
mod graph;
mod hierarchy;
mod layout;
mod machine;
mod operator;
mod program;
mod schedule;
mod shuffle;
mod step;
mod vector;
mod waveform;

pub use waveform::{Derived, Waveform};

use crate::SimError;
use crate::device::{Device, Sample, Stimulus, find_port};
use fearless_simd::Level;
use flatten::{Circuit, PowerOnValue, flatten, noise};
use graph::NodeId;
use hierarchy::{Hierarchy, Place, TOP};
use lehr_netlist::ir::{Netlist, Signal, mask};
use machine::Machine;
use waveform::Recorder;

/// A cycle-accurate, two-state simulation of a netlist.
///
/// Inputs start at zero. Memories, and registers that are not zero at power-on, start at fixed
/// pseudo-random values, so that a missing reset shows.
pub struct Simulator {
    hierarchy: Hierarchy,
    circuit: Circuit,
    machine: Machine,
    inputs: Vec<(String, Port)>,
    outputs: Vec<(String, Port)>,
    cycles: u64,
    first_recorded: u64,
    /// Recording stops at the first error, which waits here to be reported.
    recorder: Result<Option<Recorder>, SimError>,
}

#[derive(Clone, Copy)]
struct Port {
    node: NodeId,
    width: usize,
}

impl Simulator {
    /// Refuses a netlist with a combinational loop.
    pub fn new(netlist: &Netlist) -> Result<Self, SimError> {
        Self::starting_from(netlist, noise)
    }

    /// A simulation in which all state starts at zero, as it does in rust-hdl's simulator.
    pub fn zeroed(netlist: &Netlist) -> Result<Self, SimError> {
        Self::starting_from(netlist, |_| 0)
    }

    fn starting_from(netlist: &Netlist, unset: PowerOnValue) -> Result<Self, SimError> {
        let hierarchy = Hierarchy::new(netlist);
        let (circuit, memory) = flatten(&hierarchy, unset)?;
        let port = |(signal, Signal { name, width, .. }): (usize, &Signal)| {
            let node = circuit.signals[hierarchy.number(Place { scope: TOP, signal })];
            (name.clone(), Port { node, width: *width })
        };
        let inputs = netlist.top().inputs().map(port).collect();
        let outputs: Vec<_> = netlist.top().outputs().map(port).collect();
        let observed: Vec<_> = outputs.iter().map(|(_, port)| port.node).collect();
        let machine = Machine::new(&circuit, &observed, memory, Level::new());
        Ok(Self {
            hierarchy,
            circuit,
            machine,
            inputs,
            outputs,
            cycles: 0,
            first_recorded: 0,
            recorder: Ok(None),
        })
    }

    /// Uses these vector instructions in place of the processor's best. They never change a bit.
    pub fn use_instructions(&mut self, level: Level) {
        self.machine.level = level;
    }

    /// Records every signal from this cycle until [`Self::finish`].
    pub fn record(&mut self, waveform: Waveform) -> Result<(), SimError> {
        self.finish()?;
        self.recorder = Ok(Some(Recorder::create(waveform, &self.hierarchy, &self.circuit.signals)?));
        self.machine.observe(&self.circuit, &self.circuit.signals);
        Ok(())
    }

    /// Leaves the cycles before this one out of the waveform.
    pub fn record_from(&mut self, cycle: u64) {
        self.first_recorded = cycle;
    }

    /// Drives an input. Bits past its width are dropped.
    ///
    /// # Panics
    /// If there is no such input.
    pub fn set(&mut self, input: &str, value: u64) {
        self.drive(input, value).unwrap_or_else(|error| panic!("{error}"));
    }

    /// An output, settled for the present inputs.
    ///
    /// # Panics
    /// If there is no such output.
    pub fn get(&mut self, output: &str) -> u64 {
        let node = self.output(output).unwrap_or_else(|error| panic!("{error}"));
        self.machine.settle();
        self.machine.value(node)
    }

    /// Runs this many rising edges. A failure to write the waveform is reported by [`Self::finish`].
    pub fn step(&mut self, cycles: u64) {
        for _ in 0..cycles {
            self.record_cycle();
            self.machine.clock_edge();
            self.cycles += 1;
        }
    }

    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    /// Ends the waveform, if there is one, with the present values.
    pub fn finish(&mut self) -> Result<(), SimError> {
        self.record_cycle();
        std::mem::replace(&mut self.recorder, Ok(None))?.map_or(Ok(()), |mut recorder| recorder.finish())
    }

    fn record_cycle(&mut self) {
        if self.cycles >= self.first_recorded
            && let Ok(Some(recorder)) = &mut self.recorder
        {
            self.machine.settle();
            if let Err(error) = recorder.record(self.cycles, &self.machine) {
                self.recorder = Err(error);
            }
        }
    }

    fn drive(&mut self, input: &str, value: u64) -> Result<(), SimError> {
        let Port { node, width } = self.inputs[find_port(&self.inputs, "input", input)?].1;
        self.machine.set(node, value & mask(width));
        Ok(())
    }

    fn output(&self, name: &str) -> Result<NodeId, SimError> {
        Ok(self.outputs[find_port(&self.outputs, "output", name)?].1.node)
    }
}

impl Device for Simulator {
    fn run(&mut self, stimuli: &[Stimulus<'_>], watched: &[&str]) -> Result<Vec<Sample>, SimError> {
        let watched = watched.iter().map(|name| self.output(name)).collect::<Result<Vec<_>, _>>()?;
        let mut samples = Vec::<Sample>::new();
        for stimulus in stimuli {
            stimulus.inputs.iter().try_for_each(|&(input, value)| self.drive(input, value))?;
            for _ in 0..stimulus.cycles {
                self.machine.settle();
                let values = watched.iter().map(|&node| Some(self.machine.value(node)));
                if samples.last().is_none_or(|last| values.clone().ne(last.values.iter().copied())) {
                    samples.push(Sample { cycle: self.cycles, values: values.collect() });
                }
                self.step(1);
            }
        }
        if self.recorder.is_err() {
            self.finish()?;
        }
        Ok(samples)
    }

    fn cycles(&self) -> u64 {
        self.cycles
    }

    fn finish(&mut self) -> Result<(), SimError> {
        Simulator::finish(self)
    }
}
