//! Children of which there is usually one.

use rust_hdl_core::prelude::{Block, Logic, Probe};

/// Like a `Vec` of blocks, but an only child has no number in its name.
pub struct Replicated<T>(pub Vec<T>);

impl<T> Replicated<T> {
    pub fn new(count: usize, make: impl FnMut() -> T) -> Self {
        Self(std::iter::repeat_with(make).take(count).collect())
    }
}

impl<T> Logic for Replicated<T> {
    fn update(&mut self) {}
}

impl<T: Block> Block for Replicated<T> {
    fn connect_all(&mut self) {
        self.0.connect_all();
    }

    fn update_all(&mut self) {
        self.0.update_all();
    }

    fn has_changed(&self) -> bool {
        self.0.has_changed()
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        match &self.0[..] {
            [only] => only.accept(name, probe),
            _ => self.0.accept(name, probe),
        }
    }
}
