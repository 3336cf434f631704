//! The port that every core has, so that a shell or a bus wrapper can hold any of them.

use super::{DATA_BITS, group};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;
use rust_hdl_core::prelude::Probe;

/// The ports of a core's top level. [`Port`](super::Port) and [`Commands`](super::Commands) describe them.
pub struct NativePort {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub write_data: Wire<In>,
    pub ack: Signal<Out, Bit>,
    pub read_data: Wire<Out>,
    pub busy: Signal<Out, Bit>,
}
group!(NativePort: clock, reset, request, write, address, write_data, ack, read_data, busy);

impl Default for NativePort {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            request: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            write_data: Wire::new(DATA_BITS),
            ack: Signal::default(),
            read_data: Wire::new(DATA_BITS),
            busy: Signal::default(),
        }
    }
}

pub trait HasNativePort: Block + Send {
    fn native_port(&mut self) -> &mut NativePort;
}

/// A core of any kind, as a block.
pub struct AnyCore(Box<dyn HasNativePort>);

impl AnyCore {
    pub fn port(&mut self) -> &mut NativePort {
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
