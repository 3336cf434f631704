//! What the built-in simulator promises beyond agreeing with the others.

use crate::support::{Counter, netlist, simulator};
use lehr_netlist::prelude::*;
use lehr_sim::{Device, Sample, SimError, Simulator, Stimulus};

#[circuit]
struct Increment {
    before: Wire<In, 32>,
    after: Wire<Out, 32>,
}

impl Logic for Increment {
    #[hdl_gen]
    fn update(&mut self) {
        self.after.next = self.before.val() + 1;
    }
}

#[circuit(wired)]
struct Chain {
    first: Wire<In, 32>,
    last: Wire<Out, 32>,
    links: Vec<Increment>,
    _closed: bool,
}

impl Chain {
    fn new(links: usize, closed: bool) -> Self {
        Self::from(ChainFields { links: (0..links).map(|_| Increment::default()).collect(), _closed: closed })
    }
}

impl Wired for Chain {
    fn wire(&mut self, wiring: &mut Wiring) {
        let end = Tap::from(&self.links[self.links.len() - 1].after);
        let mut source = if self._closed { end } else { Tap::from(&self.first) };
        for link in &mut self.links {
            wiring.drive(&mut link.before, source);
            source = Tap::from(&link.after);
        }
        wiring.drive(&mut self.last, source);
    }
}

#[test]
fn a_loop_through_modules_is_refused_with_its_path() {
    let error = Simulator::new(&netlist(&Chain::new(2, true))).err().unwrap();
    assert_eq!(
        error.to_string(),
        "combinational loop: links_1_after <- links_1.after <- links_1.before <- \
         links_0_after <- links_0.after <- links_0.before <- links_1_after"
    );
}

#[test]
fn a_long_chain_settles_without_a_clock_edge() {
    let mut chain = simulator(&Chain::new(20_000, false));
    assert_eq!(chain.get("last"), 20_000);
    chain.set("first", 1 << 32 | 5);
    assert_eq!((chain.get("last"), chain.cycles()), (20_005, 0));
}

#[circuit]
struct Unreset {
    clock: Signal<In, Clock>,
    address: Wire<In, 1>,
    held: Wire<Out, 32>,
    word: Wire<Out, 32>,
    register: Register<32>,
    ram: Ram,
}

impl Logic for Unreset {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, register);
        self.ram.clock.next = self.clock.val();
        self.ram.address.next = self.address.val();
        self.ram.write.next = false;
        self.ram.write_address.next = 0.into();
        self.ram.write_data.next = 0.into();
        self.held.next = self.register.q.val();
        self.word.next = self.ram.data.val();
    }
}

#[test]
fn state_without_a_reset_starts_as_repeatable_noise() {
    let first_values = || {
        let mut unreset = simulator(&Unreset::from(UnresetFields { ram: Ram::new(1, 32) }));
        let held = unreset.get("held");
        let [first, second] = [0, 1].map(|address| {
            unreset.set("address", address);
            unreset.step(1);
            unreset.get("word")
        });
        [held, first, second]
    };
    let values = first_values();
    assert!(values.iter().all(|value| (1..1 << 32).contains(value)) && values[1] != values[2], "{values:?}");
    assert_eq!(values, first_values());
}

#[test]
fn a_run_samples_its_first_cycle_and_each_change() {
    let step = |step, cycles| Stimulus { inputs: vec![("step", step)], cycles };
    let sample = |cycle, count| Sample { cycle, values: vec![Some(count)] };
    let mut counter = simulator(&Counter::new());
    let samples = counter.run(&[step(0, 3), step(9, 0), step(2, 2), step(0, 5)], &["count"]).unwrap();
    assert_eq!(samples, [sample(0, 0), sample(4, 2), sample(5, 4)]);
    assert_eq!(counter.run(&[step(0, 1)], &["count"]).unwrap(), [sample(10, 4)]);
    let error = counter.run(&[], &["step"]).unwrap_err();
    assert!(matches!(error, SimError::NoSuchSignal { kind: "output", .. }), "{error}");
}
