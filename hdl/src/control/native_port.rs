//! The port that every core has, so that a shell or a bus wrapper can hold any of them.

use lehr_netlist::prelude::*;
use rust_hdl_core::prelude::Probe;

/// The signals of a core's port.
pub struct NativePort<'a> {
    pub clock: &'a mut Signal<In, Clock>,
    pub reset: &'a mut Signal<In, Bit>,
    pub request: &'a mut Signal<In, Bit>,
    pub write: &'a mut Signal<In, Bit>,
    pub address: &'a mut Wire<In>,
    pub write_data: &'a mut Wire<In>,
    pub ack: &'a Signal<Out, Bit>,
    pub read_data: &'a Wire<Out>,
    /// The busy bit of STATUS.
    pub busy: &'a Signal<Out, Bit>,
}

pub trait HasNativePort: Block + Send {
    fn native_port(&mut self) -> NativePort<'_>;
}

/// Implements [`HasNativePort`] for a block whose fields have the port's names.
macro_rules! has_native_port {
    ($core:ty) => {
        impl $crate::control::HasNativePort for $core {
            fn native_port(&mut self) -> $crate::control::NativePort<'_> {
                let Self { clock, reset, request, write, address, write_data, ack, read_data, busy, .. } =
                    self;
                $crate::control::NativePort {
                    clock,
                    reset,
                    request,
                    write,
                    address,
                    write_data,
                    ack,
                    read_data,
                    busy,
                }
            }
        }
    };
}
pub(crate) use has_native_port;

/// A core of any kind, as a block.
pub struct AnyCore(Box<dyn HasNativePort>);

impl AnyCore {
    pub fn port(&mut self) -> NativePort<'_> {
        self.0.native_port()
    }
}

impl<C: HasNativePort + 'static> From<C> for AnyCore {
    fn from(core: C) -> Self {
        Self(Box::new(core))
    }
}

impl Logic for AnyCore {
    fn update(&mut self) {}
}

impl Block for AnyCore {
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
        self.0.accept(name, probe);
    }
}
