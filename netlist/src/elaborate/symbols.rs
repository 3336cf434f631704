//! The names that the body of a block can use.

use crate::wiring::ID_PREFIX;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// Something that a body can name: a field of the block, a port of a child or a variant of an enum.
pub(super) struct Symbol {
    pub name: String,
    pub width: usize,
    /// What reading it yields. Clocks and the inputs of children cannot be read.
    pub signal: Option<usize>,
    pub writable: bool,
    pub clock: bool,
}

#[derive(Default)]
pub(super) struct SymbolTable {
    pub list: Vec<Symbol>,
    by_id: FxHashMap<usize, usize>,
    /// Built on first use: table-driven wiring has the most symbols, and finds them by id.
    by_name: OnceCell<FxHashMap<String, usize>>,
}

impl SymbolTable {
    pub fn add(&mut self, id: Option<usize>, symbol: Symbol) -> Result<(), String> {
        if !(1..=64).contains(&symbol.width) {
            return Err(format!("{} has {} bits; a signal takes 1 to 64", symbol.name, symbol.width));
        }
        self.by_id.extend(id.map(|id| (id, self.list.len())));
        self.list.push(symbol);
        Ok(())
    }

    pub fn index_of(&self, id: usize) -> usize {
        self.by_id[&id]
    }

    pub fn signal(&self, index: usize) -> usize {
        self.list[index].signal.expect("outputs and locals have signals")
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        if let Some(id) = name.strip_prefix(ID_PREFIX) {
            return self.by_id.get(&id.parse().ok()?).copied();
        }
        let index =
            || self.list.iter().enumerate().map(|(index, symbol)| (symbol.name.clone(), index)).collect();
        self.by_name.get_or_init(index).get(name).copied()
    }
}
