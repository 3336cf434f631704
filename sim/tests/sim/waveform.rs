//! Waveforms, as the reader of the Surfer viewer sees them.

use crate::support::{Counter, netlist, simulator, write_sources};
use lehr_netlist::prelude::*;
use lehr_sim::{Derived, Device, External, SimError, Stimulus, Tool, Waveform};
use std::path::Path;

#[circuit]
struct Nest {
    clock: Signal<In, Clock>,
    step: Wire<In, 8>,
    odd: Signal<Out, Bit>,
    // Nothing reads this, so it is computed for the waveform alone.
    double: Wire<Local, 8>,
    inner: Counter,
}

impl Logic for Nest {
    #[hdl_gen]
    fn update(&mut self) {
        self.inner.clock.next = self.clock.val();
        self.inner.step.next = self.step.val();
        self.double.next = self.inner.count.val() << 1;
        self.odd.next = self.inner.count.val().get_bit(0);
    }
}

fn nest() -> Nest {
    Nest::from(NestFields { inner: Counter::new() })
}

/// Each change, as `time=value`, of the signal whose path ends so.
fn changes(file: &Path, path: &str) -> Vec<String> {
    let mut waveform = wellen::simple::read(file).unwrap();
    let hierarchy = waveform.hierarchy();
    let variable =
        hierarchy.all_vars().find(|&variable| hierarchy[variable].full_name(hierarchy).ends_with(path));
    let id = hierarchy[variable.unwrap_or_else(|| panic!("no {path}"))].signal_ref();
    waveform.load_signals(&[id]);
    let changes = waveform.get_signal(id).unwrap().iter_changes();
    changes.map(|(time, value)| format!("{}={value}", waveform.time_table()[time as usize])).collect()
}

fn half_of(source: &str) -> Derived {
    Derived { name: "half".into(), source: source.into(), convert: Box::new(|count| count as f64 / 2.0) }
}

#[test]
fn a_recording_holds_nested_unread_and_derived_signals() {
    let file = tempfile::NamedTempFile::with_suffix(".vcd").unwrap();
    let mut nest = simulator(&nest());
    nest.set("step", 3);
    nest.step(1);
    nest.record(Waveform { path: file.path().into(), derived: vec![half_of("inner.total")] }).unwrap();
    nest.step(2);
    nest.finish().unwrap();
    assert_eq!(changes(file.path(), "nest.clock"), ["10=1", "15=0", "20=1", "25=0", "30=1", "35=0"]);
    assert_eq!(changes(file.path(), "nest.inner.step"), ["10=00000011"]);
    assert_eq!(changes(file.path(), "nest.inner.total"), ["10=00000011", "20=00000110", "30=00001001"]);
    assert_eq!(changes(file.path(), "nest.double"), ["10=00000110", "20=00001100", "30=00010010"]);
    assert_eq!(changes(file.path(), "nest.odd"), ["10=1", "20=0", "30=1"]);
    assert_eq!(changes(file.path(), "nest.half"), ["10=1.5", "20=3", "30=4.5"]);
}

#[test]
fn a_waveform_that_cannot_be_made_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let record = |name, source| {
        simulator(&nest()).record(Waveform { path: folder.path().join(name), derived: vec![half_of(source)] })
    };
    assert!(matches!(record("run.vcd", "inner.absent"), Err(SimError::NoSuchSignal { .. })));
    assert!(matches!(record("absent/run.vcd", "inner.total"), Err(SimError::Io { .. })));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    for cycles in [1, 10_000] {
        let mut nest = simulator(&nest());
        nest.record(Waveform { path: "/dev/full".into(), derived: Vec::new() }).unwrap();
        nest.step(cycles);
        assert!(nest.finish().unwrap_err().to_string().starts_with("cannot write /dev/full"));
    }
}

#[test]
fn external_tools_take_awkward_paths_and_write_waveforms() {
    let folder = tempfile::TempDir::with_prefix("it's a \"$(false)\" földer ").unwrap();
    let netlist = netlist(&nest());
    let sources = write_sources(&netlist, folder.path(), &[]);
    for tool in [Tool::Icarus, Tool::Verilator] {
        let file = folder.path().join(format!("{tool:?}.vcd"));
        let mut nest = External::start(tool, &sources, netlist.top(), Some(&file)).unwrap();
        nest.run(&[Stimulus { inputs: vec![("step", 3)], cycles: 3 }], &[]).unwrap();
        nest.finish().unwrap();
        let total = changes(&file, "nest.inner.total");
        assert_eq!(total[..3], ["0=00000000", "5000=00000011", "15000=00000110"], "{tool:?}");
    }
}
