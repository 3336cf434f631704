//! One block's fields and children, and the module that they make.

use super::body::Body;
use super::expression::literal_value;
use super::symbols::{Symbol, SymbolTable};
use crate::header::Description;
use crate::ir::{Contents, Expr, Instance, Memory, Module, Op, Role, Signal};
use crate::primitives::{POWER_ON_TAG, RAM_TAG, REGISTER_TAG, ROM_TAG, UNCONTESTED_RAM_TAG};
use heck::ToShoutySnakeCase;
use rust_hdl_core::ast::VerilogStatement;
use rust_hdl_core::prelude::{Atom, AtomKind, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

struct Field {
    name: String,
    id: usize,
    width: usize,
    kind: FieldKind,
    /// If its type is an enum, the variants, each as `Enum::Variant`.
    variants: Vec<String>,
    comment: String,
}

#[derive(PartialEq)]
enum FieldKind {
    Clock,
    Input,
    Output,
    Local,
    Constant(u64),
}

pub(super) struct Child {
    name: String,
    comment: String,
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
    description: Option<Description>,
    fields: Vec<Field>,
    pub children: Vec<Child>,
}

impl Scope {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), description: None, fields: Vec::new(), children: Vec::new() }
    }

    pub fn add(&mut self, name: &str, atom: &dyn Atom) {
        let descriptor = atom.descriptor();
        let variants = if let TypeKind::Enum(variants) = descriptor.kind { variants } else { Vec::new() };
        let kind = match atom.kind() {
            AtomKind::Constant if !variants.is_empty() => {
                let boundary = literal_value(&atom.verilog());
                self.description = Some(Description::new(descriptor.name, variants, boundary));
                return;
            }
            AtomKind::Constant => FieldKind::Constant(literal_value(&atom.verilog())),
            _ if descriptor.name == "clock" => FieldKind::Clock,
            AtomKind::InputParameter => FieldKind::Input,
            AtomKind::OutputParameter => FieldKind::Output,
            _ => FieldKind::Local,
        };
        let comment = self.doc(name);
        self.fields.push(Field {
            name: name.into(),
            id: atom.id(),
            width: atom.bits(),
            kind,
            variants,
            comment,
        });
    }

    fn doc(&self, field: &str) -> String {
        self.description.as_ref().map(|description| description.doc(field)).unwrap_or_default()
    }

    pub fn into_child(mut self, kind: ChildKind) -> Child {
        self.fields
            .retain(|field| matches!(field.kind, FieldKind::Clock | FieldKind::Input | FieldKind::Output));
        let comment = self.description.unwrap_or_default().instance_comment;
        Child { name: self.name, comment, ports: self.fields, kind }
    }

    pub fn module(&mut self, statements: &[VerilogStatement]) -> Result<Module, String> {
        let Description { name, summary, boundary, .. } =
            self.description.as_ref().ok_or("the block has no Header")?;
        let (signals, symbols) = self.declare()?;
        let mut drivers = Body::run(&signals, &symbols, statements)?;
        let name = name.clone();
        let summary = summary.clone();
        let mut module = Module { name, summary, boundary: *boundary, signals, ..Module::default() };
        // Each signal that is connected straight to a port of a child, with that port.
        let mut connections = Vec::new();
        for field in &self.fields {
            let role = match field.kind {
                FieldKind::Output => Role::Output,
                FieldKind::Local => Role::Wire,
                _ => continue,
            };
            let symbol = symbols.index_of(field.id);
            module.signals[symbols.signal(symbol)].role = role(drivers.take(symbol)?);
        }
        for child in &self.children {
            let mut inputs = Vec::new();
            let mut outputs = Vec::new();
            for port in &child.ports {
                let symbol = symbols.index_of(port.id);
                match port.kind {
                    FieldKind::Input => {
                        let driver = drivers.take(symbol)?;
                        if let Op::Signal(signal) = *driver.op {
                            connections.push((signal, port));
                        }
                        inputs.push(driver);
                    }
                    FieldKind::Output => {
                        connections.push((symbols.signal(symbol), port));
                        outputs.push(symbols.signal(symbol));
                    }
                    _ => drop(drivers.take(symbol)?),
                }
            }
            let comment =
                if child.comment.is_empty() { self.doc(&child.name) } else { child.comment.clone() };
            add_child(&mut module, child, comment, inputs, outputs);
        }
        inherit_comments(&mut self.fields, &mut module, &symbols, &connections);
        refuse_loops(&module)?;
        Ok(module)
    }

    /// Declares the signals and their symbols. A signal is an input until its driver is known.
    fn declare(&self) -> Result<(Vec<Signal>, SymbolTable), String> {
        let mut signals = Vec::new();
        let mut symbols = SymbolTable::default();
        let mut declare = |name: &str, width: usize, role: Role, comment: &str| {
            signals.push(Signal { name: name.replace('$', "_"), width, role, comment: comment.into() });
            Some(signals.len() - 1)
        };
        for Field { name, id, width, kind, comment, .. } in &self.fields {
            let signal = match kind {
                FieldKind::Clock => None,
                FieldKind::Constant(value) => {
                    declare(&name.to_uppercase(), *width, Role::Constant(*value), comment)
                }
                _ => declare(name, *width, Role::Input, comment),
            };
            let writable = matches!(kind, FieldKind::Output | FieldKind::Local);
            let clock = *kind == FieldKind::Clock;
            symbols.add(Some(*id), Symbol { name: name.clone(), width: *width, signal, writable, clock })?;
        }
        for child in &self.children {
            for Field { name, id, width, kind, .. } in &child.ports {
                let name = [&child.name, "$", name].concat();
                let signal = match (kind, &child.kind) {
                    (FieldKind::Output, ChildKind::Register { .. }) => {
                        declare(&child.name, *width, Role::Input, &self.doc(&child.name))
                    }
                    (FieldKind::Output, _) => declare(&name, *width, Role::Input, ""),
                    _ => None,
                };
                let clock = *kind == FieldKind::Clock;
                symbols.add(
                    Some(*id),
                    Symbol { name, width: *width, signal, writable: signal.is_none(), clock },
                )?;
            }
        }
        let mut enums = FxHashSet::default();
        let fields = self.fields.iter().chain(self.children.iter().flat_map(|child| &child.ports));
        for &Field { width, ref variants, .. } in fields.filter(|field| enums.insert(&field.variants)) {
            for (code, variant) in variants.iter().enumerate() {
                let signal = declare(&variant.to_shouty_snake_case(), width, Role::Constant(code as u64), "");
                let name = variant.replace("::", "$");
                symbols.add(None, Symbol { name, width, signal, writable: false, clock: false })?;
            }
        }
        let mut names = FxHashSet::default();
        match signals.iter().find(|signal| !names.insert(&signal.name)) {
            Some(repeat) => Err(format!("two signals would be called {}", repeat.name)),
            None => Ok((signals, symbols)),
        }
    }
}

/// Gives each port without a comment that of a child's port of the same name to which it is connected.
fn inherit_comments(
    fields: &mut [Field],
    module: &mut Module,
    symbols: &SymbolTable,
    connections: &[(usize, &Field)],
) {
    let documented = connections.iter().rev().filter(|(_, port)| !port.comment.is_empty());
    let comments: FxHashMap<_, _> =
        documented.map(|&(signal, port)| ((signal, &port.name), &port.comment)).collect();
    let is_port = |field: &&mut Field| matches!(field.kind, FieldKind::Input | FieldKind::Output);
    for field in fields.iter_mut().filter(is_port).filter(|field| field.comment.is_empty()) {
        let index = symbols.signal(symbols.index_of(field.id));
        let signal = &mut module.signals[index];
        let connected = match &signal.role {
            Role::Output(Expr { op, .. }) => {
                if let Op::Signal(source) = **op {
                    source
                } else {
                    continue;
                }
            }
            _ => index,
        };
        if let Some(&comment) = comments.get(&(connected, &field.name)) {
            field.comment = comment.clone();
            signal.comment = comment.clone();
        }
    }
}

/// Adds a child to its parent's module. The inputs of a primitive come in the order of its fields.
fn add_child(module: &mut Module, child: &Child, comment: String, inputs: Vec<Expr>, outputs: Vec<usize>) {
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
            module.instances.push(Instance { name, comment, module: *index, inputs, outputs });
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
