//! The memory of weights and thresholds.

use super::{UndoLog, sign_bit};
use crate::control::DATA_BITS;
use lehr_learning::registers::VALUES;
use lehr_learning::shape::Shape;
use lehr_model::low_bits;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Holds the weights and thresholds, and undoes rejected moves. A second copy of the memory serves the host.
///
/// `stored` follows `index`, and `host_value` follows `address`, by one cycle.
#[circuit]
pub struct WeightRam {
    pub clock: Signal<In, Clock>,
    /// Makes every value read as zero until a whole sweep has been stored.
    pub clear: Signal<In, Bit>,
    /// Stores `proposed` at `index`.
    pub apply: Signal<In, Bit>,
    /// The move is accepted.
    pub keep: Signal<In, Bit>,
    /// Puts back every value that the move changed.
    pub reject: Signal<In, Bit>,
    /// `index` is the last of a sweep.
    pub last_row: Signal<In, Bit>,
    /// The value to read or change.
    pub index: Wire<In, index_bits>,
    /// The value before the change.
    pub old: Wire<In, width>,
    /// The value after the change.
    pub proposed: Wire<In, width>,
    /// The register that the host reads.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The value at `index`.
    pub stored: Wire<Out, width>,
    /// Undoing goes on in the next cycle, so `stored` may be out of date.
    pub undoing: Signal<Out, Bit>,
    /// `address`, but the first address of VALUES for any value of the net.
    pub folded_address: Wire<Out, ADDRESS_BITS>,
    /// The value at `address`, sign-extended.
    pub host_value: Wire<Out, DATA_BITS>,
    value_bits: Constant<width>,
    first_address: Constant,
    last_address: Constant,
    sign: Constant,
    extension: Constant,
    write: Signal<Local, Bit>,
    write_index: Wire<Local, index_bits>,
    write_value: Wire<Local, width>,
    undo: UndoLog<{ index_bits + width }>,
    blank: Flag,
    net: Ram<index_bits, width>,
    host_copy: Ram<index_bits, width>,
}

impl WeightRam {
    pub fn new(shape: &Shape) -> Self {
        let width = shape.value_bits();
        let address = |index: usize| Constant::new(u64::from(VALUES.address) + index as u64, ADDRESS_BITS);
        Self::from(WeightRamFields {
            index_bits: shape.index_bits(),
            width,
            first_address: address(0),
            last_address: address(shape.layout.values() - 1),
            sign: sign_bit(width),
            extension: Constant::new(low_bits(DATA_BITS as u32) ^ low_bits(width as u32), DATA_BITS),
        })
    }
}

impl Logic for WeightRam {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, undo, blank, net, host_copy);
        self.undo.push.next = self.apply.val();
        self.undo.pushed.next = (bits(self.index.val(), self.undo.pushed.width()) << self.value_bits.val())
            | bits(self.old.val(), self.undo.pushed.width());
        self.undo.forget.next = self.clear.val() || self.keep.val();
        self.undo.unwind.next = self.reject.val();
        self.undoing.next = self.undo.more.val();

        self.write.next = self.apply.val() || self.undo.pop.val();
        if self.undo.pop.val() {
            self.write_index.next = bits(self.undo.popped.val() >> self.value_bits.val(), self.index.width());
            self.write_value.next = bits(self.undo.popped.val(), self.old.width());
        } else {
            self.write_index.next = self.index.val();
            self.write_value.next = self.proposed.val();
        }
        self.net.write.next = self.write.val();
        self.net.write_address.next = self.write_index.val();
        self.net.write_data.next = self.write_value.val();
        self.host_copy.write.next = self.write.val();
        self.host_copy.write_address.next = self.write_index.val();
        self.host_copy.write_data.next = self.write_value.val();

        self.blank.d.next =
            self.clear.val() || (self.blank.q.val() && !(self.apply.val() && self.last_row.val()));
        self.net.address.next = self.index.val();
        self.stored.next = self.net.data.val();

        self.host_copy.address.next = bits(self.address.val(), self.index.width());
        if (self.address.val() >= self.first_address.val()) && (self.address.val() <= self.last_address.val())
        {
            self.folded_address.next = self.first_address.val();
        } else {
            self.folded_address.next = self.address.val();
        }
        self.host_value.next = bits(self.host_copy.data.val(), self.host_value.width());
        if (self.host_copy.data.val() & self.sign.val()).any() {
            self.host_value.next = self.host_value.val() | self.extension.val();
        }
        if self.blank.q.val() {
            self.stored.next = 0.into();
            self.host_value.next = 0.into();
        }
    }
}
