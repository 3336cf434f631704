//! Moves the logic of trivial children into their parent.

use super::declaration::unique_name;
use super::variants::Treatment;
use crate::ir::{Expr, Instance, Memory, Module, Op, Role, Signal};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// A module as it is printed.
pub(super) struct Layout {
    pub module: Module,
    /// The module's own logic, and then each of its children.
    pub sections: Vec<Section>,
}

/// Statements that are printed together.
pub(super) struct Section {
    pub heading: String,
    pub signals: Vec<usize>,
    pub memories: Range<usize>,
    pub instances: Range<usize>,
}

impl Layout {
    /// `earlier` has the layouts of the modules before this one, among which are its children.
    pub fn new(module: &Module, treatments: &[Treatment], earlier: &[Layout]) -> Self {
        let mut module = module.clone();
        let children = std::mem::take(&mut module.instances);
        let is_own = |&index: &usize| !matches!(module.signals[index].role, Role::InstanceOutput { .. });
        let signals = (0..module.signals.len()).filter(is_own).collect();
        let mut sections = vec![Section {
            heading: String::new(),
            signals,
            memories: 0..module.memories.len(),
            instances: 0..0,
        }];
        let names = module.signals.iter().map(|signal| &signal.name);
        let names = names.chain(module.memories.iter().map(|memory| &memory.name));
        let taken = names.chain(children.iter().map(|child| &child.name)).cloned().collect();
        let mut parent = Parent { module, taken };
        let mut described = FxHashSet::default();
        for child in children {
            let first_memory = parent.module.memories.len();
            let first_instance = parent.module.instances.len();
            let (heading, signals) = if treatments[child.module].inline {
                let inner = &earlier[child.module];
                let summary = inner.module.summary.split("\n\n").next().unwrap_or_default();
                // One description of a helper is enough for a file.
                let summary = if described.insert(summary) { summary } else { "" };
                let text = format!("{} {}", child.comment, summary.replace('\n', " "));
                let heading = format!("{}: {}", child.name, text.trim());
                (heading.trim_end_matches([':', ' ']).into(), parent.absorb(&child, inner))
            } else {
                let outputs = child.outputs.clone();
                parent.module.instances.push(child);
                (String::new(), outputs)
            };
            let memories = first_memory..parent.module.memories.len();
            let instances = first_instance..parent.module.instances.len();
            sections.push(Section { heading, signals, memories, instances });
        }
        let mut module = parent.module;
        module.rewrite(&mut |expr| match &*expr.op {
            Op::Not(operand) => operand.inverted(),
            _ => expr,
        });
        Self { module, sections }
    }
}

struct Parent {
    module: Module,
    /// Signals, memories and instances share one name space.
    taken: FxHashSet<String>,
}

impl Parent {
    /// Copies a child's logic in, and returns the signals that this logic drives.
    fn absorb(&mut self, instance: &Instance, layout: &Layout) -> Vec<usize> {
        let child = &layout.module;
        let (values, mut driven) = self.declare(instance, layout);
        let index = |signal: usize| match values[signal].as_ref().map(|value| &*value.op) {
            Some(&Op::Signal(index)) => index,
            _ => unreachable!("only inputs that are read whole stand for expressions"),
        };
        let mut copy = child.clone();
        copy.rewrite(&mut |expr| match *expr.op {
            Op::Signal(signal) => values[signal].clone().expect("every signal has been declared"),
            Op::Slice { signal, offset } => {
                Expr::new(expr.width, Op::Slice { signal: index(signal), offset })
            }
            Op::Select { signal, index: ref bit } => {
                Expr::new(1, Op::Select { signal: index(signal), index: bit.clone() })
            }
            _ => expr,
        });
        for &signal in layout.sections.iter().flat_map(|section| &section.signals) {
            let role = match copy.signals[signal].role.clone() {
                Role::Input => continue,
                Role::Output(driver) if *driver.op == Op::Signal(index(signal)) => continue,
                Role::Output(driver) => Role::Wire(driver),
                role => role,
            };
            self.module.signals[index(signal)].role = role;
            driven.push(index(signal));
        }
        for memory in copy.memories {
            let name = self.name(instance, &memory.name);
            self.module.memories.push(Memory { name, data: index(memory.data), ..memory });
        }
        for inner in copy.instances {
            let name = self.name(instance, &inner.name);
            let outputs = inner.outputs.iter().map(|&out| index(out)).collect();
            self.module.instances.push(Instance { name, outputs, ..inner });
        }
        driven
    }

    /// What each signal of a child is in the parent, and the wires that had to be added for its inputs.
    fn declare(&mut self, instance: &Instance, layout: &Layout) -> (Vec<Option<Expr>>, Vec<usize>) {
        let child = &layout.module;
        let mut values = vec![None; child.signals.len()];
        let mut wires = Vec::new();
        let mut reads = vec![0; values.len()];
        let mut sliced = vec![false; values.len()];
        for expr in child.expressions() {
            expr.for_each(&mut |part| match *part.op {
                Op::Signal(signal) => reads[signal] += 1,
                Op::Slice { signal, .. } | Op::Select { signal, .. } => sliced[signal] = true,
                _ => {}
            });
        }
        for ((port, signal), driver) in child.inputs().zip(&instance.inputs) {
            values[port] = Some(match *driver.op {
                Op::Signal(_) => driver.clone(),
                Op::Literal(_) | Op::Slice { .. } if !sliced[port] => driver.clone(),
                _ if !sliced[port] && reads[port] <= 1 => driver.clone(),
                _ => {
                    wires.push(self.module.signals.len());
                    self.add(instance, signal, Role::Wire(driver.clone()))
                }
            });
        }
        for ((port, signal), &outer) in child.outputs().zip(&instance.outputs) {
            let value = Some(Expr::new(signal.width, Op::Signal(outer)));
            // An output that only shows a register or a wire gives it its name, which spares an `assign`.
            if let Role::Output(driver) = &signal.role
                && let Op::Signal(source) = *driver.op
                && !matches!(child.signals[source].role, Role::Input | Role::Output(_) | Role::Constant(_))
                && values[source].is_none()
            {
                values[source] = value.clone();
            }
            values[port] = value;
        }
        for (value, signal) in values.iter_mut().zip(&child.signals).filter(|(value, _)| value.is_none()) {
            *value = Some(self.add(instance, signal, signal.role.clone()));
        }
        (values, wires)
    }

    fn add(&mut self, instance: &Instance, signal: &Signal, role: Role) -> Expr {
        let mut name = format!("{}_{}", instance.name, signal.name);
        if let Role::Constant(_) = role {
            name.make_ascii_uppercase();
        }
        let name = unique_name(&mut self.taken, name);
        self.module.signals.push(Signal { name, width: signal.width, role, comment: String::new() });
        Expr::new(signal.width, Op::Signal(self.module.signals.len() - 1))
    }

    fn name(&mut self, instance: &Instance, inner: &str) -> String {
        unique_name(&mut self.taken, format!("{}_{inner}", instance.name))
    }
}
