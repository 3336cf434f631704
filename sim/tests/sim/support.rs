//! Ways to start a circuit and to watch it.

use lehr_netlist::ir::Netlist;
use lehr_netlist::prelude::*;
use lehr_netlist::{elaborate, verilog};
use lehr_sim::{Device, External, Simulator, Stimulus, Tool};
use std::path::{Path, PathBuf};

pub fn netlist(block: &dyn Block) -> Netlist {
    elaborate(block, "").unwrap_or_else(|error| panic!("{error}"))
}

pub fn simulator(block: &dyn Block) -> Simulator {
    Simulator::new(&netlist(block)).unwrap()
}

/// Prints the netlist into a folder, with the first text of each edit replaced by the second.
pub fn write_sources(netlist: &Netlist, folder: &Path, edits: &[(&str, &str)]) -> Vec<PathBuf> {
    let mut files = verilog::files(netlist);
    for (old, new) in edits {
        let file = files.iter_mut().find(|file| file.text.contains(old));
        let file = file.unwrap_or_else(|| panic!("no source has `{old}`"));
        file.text = file.text.replace(old, new);
    }
    let write = |file: verilog::File| {
        std::fs::write(folder.join(&file.name), file.text).unwrap();
        folder.join(file.name)
    };
    files.into_iter().map(write).collect()
}

pub fn external(tool: Tool, netlist: &Netlist, edits: &[(&str, &str)]) -> External {
    let folder = tempfile::tempdir().unwrap();
    let sources = write_sources(netlist, folder.path(), edits);
    External::start(tool, &sources, netlist.top(), None).unwrap_or_else(|error| panic!("{error}"))
}

/// Plays stimuli of one cycle each, and checks every output from cycle `first` on.
pub fn assert_outputs(
    engine: &str,
    device: &mut dyn Device,
    netlist: &Netlist,
    stimuli: &[Stimulus<'_>],
    expected: &[Vec<u64>],
    first: usize,
) {
    let names: Vec<_> = netlist.top().outputs().map(|(_, output)| output.name.as_str()).collect();
    let samples = device.run(stimuli, &names).unwrap();
    for (cycle, expected) in expected.iter().enumerate().skip(first) {
        let sample = samples.iter().rfind(|sample| sample.cycle <= cycle as u64).unwrap();
        assert_eq!(sample.values.len(), expected.len());
        for ((name, value), expected) in names.iter().zip(&sample.values).zip(expected) {
            assert_eq!(*value, Some(*expected), "{name} in cycle {cycle} under {engine}");
        }
    }
    device.finish().unwrap();
}

/// Adds `step` to `count` in each cycle, from zero at power-on.
#[circuit]
pub struct Counter {
    pub clock: Signal<In, Clock>,
    pub step: Wire<In, 8>,
    pub count: Wire<Out, 8>,
    total: Register,
}

impl Counter {
    pub fn new() -> Self {
        Self::from(CounterFields { total: Register::zero_at_power_on(8) })
    }
}

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, total);
        self.total.d.next = self.total.q.val() + self.step.val();
        self.count.next = self.total.q.val();
    }
}
