//! Ports and blocks of which the register table decides the number and the names.

use lehr_model::registers::Register;
use lehr_netlist::prelude::{Block, Logic, probe::Probe};

/// Like a `Vec` of signals or blocks, but each has its register's name in place of a number.
pub(super) struct PerRegister<T>(pub Vec<(Register, T)>);

impl<T> PerRegister<T> {
    /// One for each of the registers that `make` has something for.
    pub fn new<'a>(
        registers: impl IntoIterator<Item = &'a Register>,
        make: impl Fn(&Register) -> Option<T>,
    ) -> Self {
        Self(registers.into_iter().filter_map(|register| Some((*register, make(register)?))).collect())
    }
}

/// The row of a register. Cores word a shared register's meaning differently, so only its address counts.
pub(super) fn find<'a, T>(rows: &'a [(Register, T)], register: &Register) -> Option<&'a T> {
    rows.iter().find(|row| row.0.address == register.address).map(|row| &row.1)
}

impl<T> Logic for PerRegister<T> {
    fn update(&mut self) {}
}

impl<T: Block> Block for PerRegister<T> {
    fn connect_all(&mut self) {
        self.0.iter_mut().for_each(|(_, item)| item.connect_all());
    }

    fn update_all(&mut self) {
        self.0.iter_mut().for_each(|(_, item)| item.update_all());
    }

    fn has_changed(&self) -> bool {
        self.0.iter().any(|(_, item)| item.has_changed())
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        for (register, item) in &self.0 {
            item.accept(&format!("{name}${}", register.name.to_lowercase()), probe);
        }
    }
}
