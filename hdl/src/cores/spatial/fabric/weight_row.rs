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
    pub neighbour: [Wire<In, level_bits>; links],
    /// The bit that goes on to the next unit, unless the chain ends here.
    pub scan_out: Vec<Signal<Out, Bit>>,
    /// The gap when every term is zero.
    pub offset: Wire<Out, gap_bits>,
    /// Twice the size of a link's weight.
    pub weight: [Wire<Out, weight_bits>; links],
    /// The neighbour's level, inverted if the weight is negative.
    pub level: [Wire<Out, level_bits>; links],
    offset_top: Constant<{ gap_bits - 1 }>,
    sign_at: Constant,
    lowest_bit: Constant,
    /// The top bit of each register in turn. A chain's last unit needs none if it has no links.
    passed: Vec<Signal<Local, Bit>>,
    held_offset: Register<gap_bits>,
    /// The sign of a weight, above its size.
    link: [Register<weight_bits>; links],
}

impl WeightRow {
    pub fn new(links: usize, weight_bits: usize, level_bits: usize, gap_bits: usize, is_last: bool) -> Self {
        Self::from(WeightRowFields {
            gap_bits,
            level_bits,
            links,
            weight_bits,
            scan_out: (!is_last).then(Signal::default).into_iter().collect(),
            sign_at: Constant::count(weight_bits - 1),
            lowest_bit: Constant::new(1, weight_bits),
            passed: (links > 0 || !is_last).then(Signal::default).into_iter().collect(),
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
        for j in 0..self.passed.len() {
            self.passed[j].next = self.held_offset.q.val().get_bit(self.offset_top.val());
            for i in 0..self.link.len() {
                self.link[i].clock.next = self.clock.val();
                self.link[i].d.next = self.link[i].q.val();
                if self.shift.val() {
                    self.link[i].d.next =
                        (self.link[i].q.val() << 1) | (self.lowest_bit.val() * self.passed[j].val());
                }
                self.passed[j].next = self.link[i].q.val().get_bit(self.sign_at.val());
                self.weight[i].next = self.link[i].q.val() << 1;
                self.level[i].next = self.neighbour[i].val();
                if self.passed[j].val() {
                    self.level[i].next = !self.neighbour[i].val();
                }
            }
            for i in 0..self.scan_out.len() {
                self.scan_out[i].next = self.passed[j].val();
            }
        }
    }
}
