//! Bits that are left out on purpose.

use lehr_netlist::prelude::*;

/// Takes a signal of which some bits are not needed. Lint accepts that if the instance is called `unused`.
#[circuit(inline, new(width))]
pub struct Unused {
    pub bits: Wire<In, width>,
    copy: Wire<Local, width>,
}

impl Logic for Unused {
    #[hdl_gen]
    fn update(&mut self) {
        self.copy.next = self.bits.val();
    }
}
