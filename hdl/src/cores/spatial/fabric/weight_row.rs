//! The registers that hold the weights of one unit.

use lehr_netlist::prelude::*;

/// A unit's offset and weights, as one piece of a scan chain. It offers them as the terms of the unit's gap.
#[circuit(inline)]
pub struct WeightRow {
    pub clock: Signal<In, Clock>,
    /// Moves every bit one place along the chain.
    pub shift: Signal<In, Bit>,
    /// The bit that enters the offset.
    pub scan_in: Signal<In, Bit>,
    /// The level of a neighbour.
    pub neighbour: Vec<Wire<In>>,
    /// The bit that leaves the last link.
    pub scan_out: Signal<Out, Bit>,
    /// The gap when every term is zero.
    pub offset: Wire<Out>,
    /// Twice the size of a link's weight.
    pub weight: Vec<Wire<Out>>,
    /// The neighbour's level, inverted if the weight is negative.
    pub level: Vec<Wire<Out>>,
    offset_top: Constant,
    sign_at: Constant,
    passed: Signal<Local, Bit>,
    /// A link moved up by one place, which drops its sign.
    doubled: Wire<Local>,
    held_offset: Register,
    /// The sign of a weight, above its size.
    link: Vec<Register>,
}

impl WeightRow {
    pub fn new(links: usize, weight_bits: usize, level_bits: usize, gap_bits: usize) -> Self {
        Self::from(WeightRowFields {
            neighbour: Wire::several(links, level_bits),
            offset: Wire::new(gap_bits),
            weight: Wire::several(links, gap_bits),
            level: Wire::several(links, level_bits),
            offset_top: Constant::count(gap_bits - 1),
            sign_at: Constant::count(weight_bits - 1),
            doubled: Wire::new(weight_bits),
            held_offset: Register::new(gap_bits),
            link: Register::several(links, weight_bits),
        })
    }
}

impl Logic for WeightRow {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held_offset);
        if self.shift.val() {
            self.held_offset.d.next =
                (self.held_offset.q.val() << 1) | bits(self.scan_in.val(), self.offset.width());
        }
        self.offset.next = self.held_offset.q.val();
        self.passed.next = self.held_offset.q.val().get_bit(self.offset_top.val());
        self.doubled.next = 0.into();
        for i in 0..self.link.len() {
            self.link[i].clock.next = self.clock.val();
            self.link[i].d.next = self.link[i].q.val();
            self.doubled.next = self.link[i].q.val() << 1;
            if self.shift.val() {
                self.link[i].d.next = self.doubled.val() | bits(self.passed.val(), self.doubled.width());
            }
            self.passed.next = self.link[i].q.val().get_bit(self.sign_at.val());
            self.weight[i].next = bits(self.doubled.val(), self.offset.width());
            self.level[i].next = self.neighbour[i].val();
            if self.passed.val() {
                self.level[i].next = !self.neighbour[i].val();
            }
        }
        self.scan_out.next = self.passed.val();
    }
}
