//! From a rust-hdl block to a [`Netlist`].

mod body;
mod expression;
mod scope;
mod symbols;

use crate::ir::{Module, Netlist};
use rust_hdl_core::ast::Verilog;
use rust_hdl_core::prelude::{Atom, Block, Probe};
use rustc_hash::FxHashMap;
use scope::{Child, ChildKind, Scope};

/// A circuit that is not well formed.
#[derive(Debug, thiserror::Error)]
#[error("in {path}: {cause}")]
pub struct ElaborationError {
    path: String,
    cause: String,
}

/// Builds the netlist of a block, with `prefix` in front of the name of every module.
///
/// Mismatched widths, undriven signals, latches and signals that depend on themselves are refused. A loop
/// that runs through several modules shows when the simulator flattens them.
pub fn elaborate(top: &dyn Block, prefix: &str) -> Result<Netlist, ElaborationError> {
    let mut visitor = Visitor::default();
    top.accept("top", &mut visitor);
    if let Some(error) = visitor.error {
        return Err(error);
    }
    let mut modules: Vec<_> = visitor.library.indices.into_iter().collect();
    modules.sort_by_key(|&(_, index)| index);
    let prefixed = |(module, _): (Module, _)| Module { name: format!("{prefix}{}", module.name), ..module };
    Ok(Netlist { modules: modules.into_iter().map(prefixed).collect(), prefix: prefix.into() })
}

/// The distinct modules so far.
#[derive(Default)]
struct Library {
    indices: FxHashMap<Module, usize>,
}

impl Library {
    fn add(&mut self, module: Module) -> ChildKind {
        let clocked = module.clocked;
        let outputs = module.outputs().map(|(index, _)| index).collect();
        let next = self.indices.len();
        ChildKind::Module { index: *self.indices.entry(module).or_insert(next), clocked, outputs }
    }
}

#[derive(Default)]
struct Visitor {
    open: Vec<Scope>,
    library: Library,
    error: Option<ElaborationError>,
}

impl Visitor {
    fn close(&mut self, mut scope: Scope, block: &dyn Block) -> Result<Child, String> {
        let kind = match block.hdl() {
            Verilog::Custom(tag) => ChildKind::primitive(&tag)?,
            Verilog::Combinatorial(statements) => self.library.add(scope.module(&statements)?),
            _ => return Err("the block has no #[hdl_gen] body".into()),
        };
        Ok(scope.into_child(kind))
    }
}

impl Probe for Visitor {
    fn visit_start_scope(&mut self, name: &str, _block: &dyn Block) {
        self.open.push(Scope::new(name));
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        if let Some(scope) = self.open.last_mut() {
            scope.add(name, atom);
        }
    }

    fn visit_end_scope(&mut self, name: &str, block: &dyn Block) {
        let Some(scope) = self.open.pop().filter(|_| self.error.is_none()) else { return };
        match self.close(scope, block) {
            Ok(child) => {
                if let Some(parent) = self.open.last_mut() {
                    parent.children.push(child);
                }
            }
            Err(cause) => {
                let path: Vec<_> = self.open.iter().map(|scope| scope.name.as_str()).chain([name]).collect();
                self.error = Some(ElaborationError { path: path.join("."), cause });
            }
        }
    }
}
