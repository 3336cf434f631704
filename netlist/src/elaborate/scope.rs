//! One block's fields and children, and the module that they make.

use super::body::{Body, Place, Places};
use super::expression::literal_value;
use crate::ir::{Contents, Expr, Instance, Memory, Module, Op, Role, Signal};
use crate::primitives::{POWER_ON_TAG, RAM_TAG, REGISTER_TAG, ROM_TAG, UNCONTESTED_RAM_TAG};
use rust_hdl_core::ast::VerilogStatement;
use rust_hdl_core::prelude::{Atom, AtomKind, TypeKind};
use rustc_hash::FxHashSet;

pub(super) struct Field {
    name: String,
    id: usize,
    width: usize,
    kind: FieldKind,
}

#[derive(PartialEq)]
enum FieldKind {
    Clock,
    Input,
    Output,
    Local,
    Constant(u64),
    Header { name: String, summary: String, keep: bool },
}

impl Field {
    pub fn new(name: &str, atom: &dyn Atom) -> Self {
        let descriptor = atom.descriptor();
        let kind = match (atom.kind(), descriptor.kind) {
            (AtomKind::Constant, TypeKind::Enum(summary)) => {
                let keep = literal_value(&atom.verilog()) == 1;
                FieldKind::Header { name: descriptor.name, summary: summary.concat(), keep }
            }
            (AtomKind::Constant, _) => FieldKind::Constant(literal_value(&atom.verilog())),
            _ if descriptor.name == "clock" => FieldKind::Clock,
            (AtomKind::InputParameter, _) => FieldKind::Input,
            (AtomKind::OutputParameter, _) => FieldKind::Output,
            _ => FieldKind::Local,
        };
        Self { name: name.into(), id: atom.id(), width: atom.bits(), kind }
    }
}

pub(super) struct Child {
    name: String,
    ports: Vec<Field>,
    kind: ChildKind,
}

pub(super) enum ChildKind {
    Register { zero_at_power_on: bool },
    Ram { uncontested: bool, preset: Vec<u64> },
    Rom(Vec<u64>),
    Module { index: usize, clocked: bool, outputs: Vec<usize> },
}

impl ChildKind {
    pub fn primitive(tag: &str) -> Result<Self, String> {
        let unknown = || "hand-written Verilog cannot be elaborated".to_string();
        let (kind, words) = tag.split_once(':').unwrap_or((tag, ""));
        let words = words.split_ascii_whitespace().map(|word| u64::from_str_radix(word, 16));
        let words = words.collect::<Result<_, _>>().map_err(|_| unknown())?;
        match kind {
            REGISTER_TAG | POWER_ON_TAG => Ok(Self::Register { zero_at_power_on: kind == POWER_ON_TAG }),
            RAM_TAG | UNCONTESTED_RAM_TAG => {
                Ok(Self::Ram { uncontested: kind == UNCONTESTED_RAM_TAG, preset: words })
            }
            ROM_TAG => Ok(Self::Rom(words)),
            _ => Err(unknown()),
        }
    }
}

pub(super) struct Scope {
    pub name: String,
    pub fields: Vec<Field>,
    pub children: Vec<Child>,
}

impl Scope {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), fields: Vec::new(), children: Vec::new() }
    }

    pub fn into_child(mut self, kind: ChildKind) -> Child {
        self.fields
            .retain(|field| matches!(field.kind, FieldKind::Clock | FieldKind::Input | FieldKind::Output));
        Child { name: self.name, ports: self.fields, kind }
    }

    pub fn module(&self, statements: &[VerilogStatement]) -> Result<Module, String> {
        let header = self.fields.iter().find_map(|field| match &field.kind {
            FieldKind::Header { name, summary, keep } => Some((name.clone(), summary.clone(), *keep)),
            _ => None,
        });
        let (name, summary, keep) = header.ok_or("the block has no Header")?;
        let (signals, places) = self.declare()?;
        let mut drivers = Body::run(&signals, &places, statements)?;
        let (memories, instances) = (Vec::new(), Vec::new());
        let mut module = Module { name, summary, keep, clocked: false, signals, memories, instances };
        for field in &self.fields {
            let role = match field.kind {
                FieldKind::Output => Role::Output,
                FieldKind::Local => Role::Wire,
                _ => continue,
            };
            let place = places.index_of(field.id);
            module.signals[places.signal(place)].role = role(drivers.take(place)?);
        }
        for child in &self.children {
            let mut inputs = Vec::new();
            let mut outputs = Vec::new();
            for port in &child.ports {
                let place = places.index_of(port.id);
                match port.kind {
                    FieldKind::Input => inputs.push(drivers.take(place)?),
                    FieldKind::Output => outputs.push(places.signal(place)),
                    _ => drop(drivers.take(place)?),
                }
            }
            adopt(&mut module, child, inputs, outputs);
        }
        refuse_loops(&module)?;
        Ok(module)
    }

    /// The signals of the module, whose drivers are yet to be found, and what the body can name.
    fn declare(&self) -> Result<(Vec<Signal>, Places), String> {
        let mut signals = Vec::new();
        let mut places = Places::default();
        let mut declare = |name: String, width: usize, role: Role| {
            signals.push(Signal { name: name.replace('$', "_"), width, role });
            Some(signals.len() - 1)
        };
        for Field { name, id, width, kind } in &self.fields {
            let signal = match kind {
                FieldKind::Header { .. } => continue,
                FieldKind::Clock => None,
                FieldKind::Constant(value) => declare(name.to_uppercase(), *width, Role::Constant(*value)),
                _ => declare(name.clone(), *width, Role::Input),
            };
            let writable = matches!(kind, FieldKind::Output | FieldKind::Local);
            let clock = *kind == FieldKind::Clock;
            places.add(*id, Place { name: name.clone(), width: *width, signal, writable, clock })?;
        }
        for child in &self.children {
            for Field { name, id, width, kind } in &child.ports {
                let name = [&child.name, "$", name].concat();
                let signal = match (kind, &child.kind) {
                    (FieldKind::Output, ChildKind::Register { .. }) => {
                        declare(child.name.clone(), *width, Role::Input)
                    }
                    (FieldKind::Output, _) => declare(name.clone(), *width, Role::Input),
                    _ => None,
                };
                let clock = *kind == FieldKind::Clock;
                places.add(*id, Place { name, width: *width, signal, writable: signal.is_none(), clock })?;
            }
        }
        let mut names = FxHashSet::default();
        match signals.iter().find(|signal| !names.insert(&signal.name)) {
            Some(repeat) => Err(format!("two signals would be called {}", repeat.name)),
            None => Ok((signals, places)),
        }
    }
}

/// Adds a child to its parent's module. The inputs of a primitive come in the order of its fields.
fn adopt(module: &mut Module, child: &Child, inputs: Vec<Expr>, outputs: Vec<usize>) {
    let name = child.name.replace('$', "_");
    module.clocked |= !matches!(child.kind, ChildKind::Module { clocked: false, .. });
    let input = |index: usize| inputs[index].clone();
    let contents = match &child.kind {
        &ChildKind::Register { zero_at_power_on } => {
            module.signals[outputs[0]].role = Role::Register { next: input(0), zero_at_power_on };
            return;
        }
        ChildKind::Module { index, outputs: ports, .. } => {
            for (&signal, &port) in outputs.iter().zip(ports) {
                module.signals[signal].role = Role::InstanceOutput { instance: module.instances.len(), port };
            }
            module.instances.push(Instance { name, module: *index, inputs, outputs });
            return;
        }
        ChildKind::Ram { preset, .. } => {
            Contents::Written { preset: preset.clone(), enable: input(1), address: input(2), data: input(3) }
        }
        ChildKind::Rom(words) => Contents::Fixed(words.clone()),
    };
    module.signals[outputs[0]].role = Role::MemoryData(module.memories.len());
    let uncontested = matches!(child.kind, ChildKind::Ram { uncontested: true, .. });
    module.memories.push(Memory { name, address: input(0), data: outputs[0], contents, uncontested });
}

fn refuse_loops(module: &Module) -> Result<(), String> {
    fn visit(
        module: &Module,
        signal: usize,
        path: &mut Vec<usize>,
        cleared: &mut [bool],
    ) -> Result<(), String> {
        let (Role::Wire(driver) | Role::Output(driver)) = &module.signals[signal].role else { return Ok(()) };
        if path.contains(&signal) {
            return Err(format!("{} depends on itself", module.signals[signal].name));
        }
        if !cleared[signal] && !matches!(*driver.op, Op::Literal(_)) {
            let mut read = Vec::new();
            driver.for_each_signal(&mut |other| read.push(other));
            path.push(signal);
            read.into_iter().try_for_each(|other| visit(module, other, path, cleared))?;
            path.pop();
            cleared[signal] = true;
        }
        Ok(())
    }
    let mut cleared = vec![false; module.signals.len()];
    (0..module.signals.len()).try_for_each(|signal| visit(module, signal, &mut Vec::new(), &mut cleared))
}
