//! A count of ones.

use lehr_netlist::prelude::*;

/// Counts the ones among `votes`, and adds any earlier count. It keeps its hierarchy, so that synthesis works
/// out each size once and makes it as shallow as it can be.
#[circuit(keep)]
pub struct PopCount {
    pub clock: Signal<In, Clock>,
    /// The bits to count.
    pub votes: Wire<In>,
    /// Counts that were made earlier.
    pub earlier: Vec<Wire<In>>,
    /// Follows the inputs by one cycle.
    pub total: Wire<Out, width>,
    one: Constant,
    sum: Wire<Local, width>,
    held: Register<width>,
}

impl PopCount {
    pub fn new(votes: usize, earlier: usize, width: usize) -> Self {
        Self::from(PopCountFields {
            width,
            votes: Wire::new(votes),
            earlier: Wire::several(earlier, width),
            one: Constant::new(1, width),
        })
    }
}

impl Logic for PopCount {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.sum.next = 0.into();
        for i in 0..self.votes.width() {
            self.sum.next = self.sum.val() + self.one.val() * self.votes.val().get_bit(i);
        }
        for i in 0..self.earlier.len() {
            self.sum.next = self.sum.val() + self.earlier[i].val();
        }
        self.held.d.next = self.sum.val();
        self.total.next = self.held.q.val();
    }
}
