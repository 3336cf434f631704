//! A child that only some forms of a block have.

use rust_hdl_core::prelude::{Block, Logic, Probe};

pub struct Optional<T>(pub Option<T>);

impl<T> Optional<T> {
    pub fn when(present: bool, make: impl FnOnce() -> T) -> Self {
        Self(present.then(make))
    }
}

impl<T> Logic for Optional<T> {
    fn update(&mut self) {}
}

impl<T: Block> Block for Optional<T> {
    fn connect_all(&mut self) {
        self.0.iter_mut().for_each(T::connect_all);
    }

    fn update_all(&mut self) {
        self.0.iter_mut().for_each(T::update_all);
    }

    fn has_changed(&self) -> bool {
        self.0.iter().any(T::has_changed)
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.0.iter().for_each(|block| block.accept(name, probe));
    }
}
