//! One block in rust-hdl's simulator and in ours at once, which checks elaboration.

use crate::golden::netlist;
use lehr_hdl::control::HasNativePort;
use lehr_hdl::parts::Optional;
use lehr_netlist::ir::{Module, mask};
use lehr_netlist::prelude::*;
use lehr_sim::{Device, Sample, SimError, Simulator, Stimulus};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rust_hdl_core::prelude::{Atom, AtomKind, Probe};

const MOST_DELTA_CYCLES: usize = 200;
/// Long enough for the slowest block to finish a job undisturbed.
const CYCLES_A_SPELL: u64 = 200;
const SPELLS: u64 = 60;

/// Names the inputs of a block, since rust-hdl's visitor can read signals but not drive them.
macro_rules! twin {
    ($block:expr => $($input:ident),+) => {
        $crate::twin::Twin::new($block, |block, value| {
            $($crate::twin::Input::drive(&mut block.$input, stringify!($input), value);)+
        })
    };
}
pub(crate) use twin;

pub fn core_twin<C: HasNativePort>(core: C) -> Twin<C> {
    Twin::new(core, |core, value| {
        let port = core.native_port();
        port.clock.drive("clock", value);
        port.reset.drive("reset", value);
        port.request.drive("request", value);
        port.write.drive("write", value);
        port.address.drive("address", value);
        port.write_data.drive("write_data", value);
    })
}

type ValueOf<'a> = &'a dyn Fn(&str) -> u64;

/// A device that panics in the first cycle in which the two simulators differ on any output.
pub struct Twin<B> {
    block: B,
    drive: fn(&mut B, ValueOf),
    top: Module,
    inputs: Vec<(String, u64)>,
    ours: Simulator,
}

impl<B: Block + Send> Twin<B> {
    pub fn new(block: B, drive: fn(&mut B, ValueOf)) -> Self {
        let netlist = netlist(&block);
        let top = netlist.top().clone();
        let inputs = top.inputs().map(|(_, input)| (input.name.clone(), 0)).collect();
        Self { block, drive, top, inputs, ours: Simulator::zeroed(&netlist).unwrap() }
    }

    /// Plays random inputs, which must make every output change.
    pub fn shake(self) {
        self.shake_all_but(&[]);
    }

    /// The `quiet` outputs are those that chance alone cannot move.
    pub fn shake_all_but(mut self, quiet: &[&str]) {
        let top = self.top.clone();
        let outputs: Vec<_> = top.outputs().map(|(_, output)| output.name.as_str()).collect();
        let samples = self.run(&random_stimuli(&top), &outputs).unwrap();
        let still = |&at: &usize| samples.iter().all(|sample| sample.values[at] == samples[0].values[at]);
        let unmoved: Vec<_> = (0..outputs.len()).filter(still).map(|at| outputs[at]).collect();
        assert_eq!(unmoved, quiet, "the outputs of {} that never changed", top.name);
    }

    fn settle(&mut self, clock: bool) {
        let input = |name: &str| self.inputs.iter().find(|input| input.0 == name).map(|input| input.1);
        (self.drive)(&mut self.block, &|name| input(name).unwrap_or(clock.into()));
        assert!(simulate(&mut self.block, MOST_DELTA_CYCLES), "{} does not settle", self.top.name);
    }

    fn compare_and_clock_the_block(&mut self) {
        self.settle(false);
        let mut theirs = Outputs::default();
        self.block.accept("top", &mut theirs);
        let ours: Vec<_> = self.top.outputs().map(|(_, output)| self.ours.get(&output.name)).collect();
        assert_eq!(ours, theirs.values, "the outputs of {} in cycle {}", self.top.name, self.ours.cycles());
        self.settle(true);
    }
}

impl<B: Block + Send> Device for Twin<B> {
    fn run(&mut self, stimuli: &[Stimulus<'_>], watched: &[&str]) -> Result<Vec<Sample>, SimError> {
        let mut samples = Vec::new();
        for stimulus in stimuli {
            for &(name, value) in &stimulus.inputs {
                self.ours.set(name, value);
                self.inputs.iter_mut().filter(|input| input.0 == name).for_each(|input| input.1 = value);
            }
            for _ in 0..stimulus.cycles {
                self.compare_and_clock_the_block();
                samples.extend(self.ours.run(&[Stimulus { inputs: Vec::new(), cycles: 1 }], watched)?);
            }
        }
        samples.dedup_by(|later, earlier| later.values == earlier.values);
        Ok(samples)
    }

    fn cycles(&self) -> u64 {
        self.ours.cycles()
    }

    fn finish(&mut self) -> Result<(), SimError> {
        self.ours.finish()
    }
}

/// In each spell an input has its own chance of being set, so that resets let go and counters run out.
fn random_stimuli(top: &Module) -> Vec<Stimulus<'_>> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut stimuli = Vec::new();
    for _ in 0..SPELLS {
        let chances: Vec<_> =
            top.inputs().map(|_| [0.0, 0.02, 0.5, 1.0][random.random_range(0..4)]).collect();
        for _ in 0..CYCLES_A_SPELL {
            let inputs = top.inputs().zip(&chances).filter_map(|((_, input), &chance)| {
                let value = match (input.width, random.random_bool(chance)) {
                    (1, high) => high.into(),
                    (width, changes) => changes.then(|| random_word(&mut random, width))?,
                };
                Some((input.name.as_str(), value))
            });
            stimuli.push(Stimulus { inputs: inputs.collect(), cycles: 1 });
        }
    }
    stimuli
}

/// Uniform words alone would never hit an address or a count.
fn random_word(random: &mut ChaCha8Rng, width: usize) -> u64 {
    let any = random.random::<u64>() & mask(width);
    let bit = random.random_range(0..width);
    [any, any >> bit, any % 8, 1 << bit][random.random_range(0..4)]
}

/// The outputs of the outermost block, in the order of its fields.
#[derive(Default)]
struct Outputs {
    depth: usize,
    values: Vec<u64>,
}

impl Probe for Outputs {
    fn visit_start_scope(&mut self, _name: &str, _block: &dyn Block) {
        self.depth += 1;
    }

    fn visit_atom(&mut self, _name: &str, atom: &dyn Atom) {
        if self.depth == 1 && atom.kind() == AtomKind::OutputParameter {
            let literal = format!("{:x}", atom.verilog());
            self.values.push(u64::from_str_radix(literal.rsplit('h').next().unwrap(), 16).unwrap());
        }
    }

    fn visit_end_scope(&mut self, _name: &str, _block: &dyn Block) {
        self.depth -= 1;
    }
}

/// A field of a block that [`twin`] can drive.
pub trait Input {
    fn drive(&mut self, name: &str, value: ValueOf);
}

macro_rules! single_inputs {
    ($($signal:ty),*) => {$(
        impl Input for $signal {
            fn drive(&mut self, name: &str, value: ValueOf) {
                Wiring::default().drive(self, value(name));
            }
        }
    )*};
}
single_inputs!(Wire<In>, Signal<In, Bit>, Signal<In, Clock>);

impl<T: Input> Input for Vec<T> {
    fn drive(&mut self, name: &str, value: ValueOf) {
        self.iter_mut().zip(0..).for_each(|(input, index)| input.drive(&format!("{name}_{index}"), value));
    }
}

impl<T: Input> Input for Optional<T> {
    fn drive(&mut self, name: &str, value: ValueOf) {
        self.0.iter_mut().for_each(|input| input.drive(name, value));
    }
}
