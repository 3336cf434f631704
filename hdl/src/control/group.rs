//! Signals and blocks that belong together in Rust, but get no module of their own in Verilog.

/// Lets a struct be a field of a block, which then holds the listed fields as if they were its own.
macro_rules! group {
    ($group:ty: $($field:ident),+) => {
        impl Logic for $group {
            fn update(&mut self) {}
        }

        impl Block for $group {
            fn connect_all(&mut self) {
                $(self.$field.connect_all();)+
            }

            fn update_all(&mut self) {
                $(self.$field.update_all();)+
            }

            fn has_changed(&self) -> bool {
                $(self.$field.has_changed())||+
            }

            fn accept(&self, _name: &str, probe: &mut dyn probe::Probe) {
                $(self.$field.accept(stringify!($field), probe);)+
            }
        }
    };
}
pub(crate) use group;
