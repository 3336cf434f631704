//! A pipelined multiplier.

use lehr_netlist::prelude::*;

/// Multiplies by each digit of `right`, and adds the partial products in a tree with one adder a stage.
#[circuit(wired)]
pub struct Multiplier {
    pub clock: Signal<In, Clock>,
    /// An unsigned factor.
    pub left: Wire<In, width>,
    /// The other.
    pub right: Wire<In, width>,
    /// Follows the factors by one cycle, and one more for each level of the tree.
    pub product: Wire<Out, { 2 * width }>,
    partial: Vec<PartialProduct>,
    adder: Vec<ShiftAdder>,
}

impl Multiplier {
    /// The digits are a power of two. One suits a hard multiplier, and digits of two bits suit LUTs.
    pub fn new(width: usize, digits: usize) -> Self {
        let digit_bits = width / digits;
        let of_level =
            |level| (0..digits >> (level + 1)).map(move |_| ShiftAdder::new(width, digit_bits << level));
        Self::from(MultiplierFields {
            width,
            partial: (0..digits).map(|_| PartialProduct::new(width, digit_bits)).collect(),
            adder: (0..digits.ilog2()).flat_map(of_level).collect(),
        })
    }

    pub fn latency(digits: usize) -> usize {
        1 + digits.ilog2() as usize
    }
}

impl Wired for Multiplier {
    fn wire(&mut self, wiring: &mut Wiring) {
        let mut terms = Vec::new();
        for (index, partial) in self.partial.iter_mut().enumerate() {
            let digit = Tap::from(&self.right).slice(index * partial.digit.width(), partial.digit.width());
            connect!(wiring, partial => { clock: &self.clock, factor: &self.left, digit: digit });
            terms.push(Tap::from(&partial.product));
        }
        for (index, adder) in self.adder.iter_mut().enumerate() {
            let low = terms[2 * index].clone();
            let high = terms[2 * index + 1].clone();
            connect!(wiring, adder => { clock: &self.clock, low: low, high: high });
            terms.push(Tap::from(&adder.sum));
        }
        wiring.drive(&mut self.product, terms.pop().expect("there is a digit"));
    }
}

/// Multiplies by one digit.
#[circuit(inline, new(width, digit_bits))]
struct PartialProduct {
    pub clock: Signal<In, Clock>,
    pub factor: Wire<In, width>,
    pub digit: Wire<In, digit_bits>,
    /// Follows the inputs by one cycle.
    pub product: Wire<Out, { width + digit_bits }>,
    held: Register<{ width + digit_bits }>,
}

impl Logic for PartialProduct {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.held.d.next = bits(self.factor.val(), self.product.width()) * self.digit.val();
        self.product.next = self.held.q.val();
    }
}

/// Joins the products of two neighbouring digits.
#[circuit(inline, new(width, digit_bits))]
struct ShiftAdder {
    pub clock: Signal<In, Clock>,
    pub low: Wire<In, { width + digit_bits }>,
    pub high: Wire<In, { width + digit_bits }>,
    /// Follows the inputs by one cycle.
    pub sum: Wire<Out, { width + 2 * digit_bits }>,
    digit_bits: Constant<digit_bits>,
    /// The bits of `low` that pass the adder by.
    passed: Register<digit_bits>,
    added: Register<{ width + digit_bits }>,
}

impl Logic for ShiftAdder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, passed, added);
        self.passed.d.next = bits(self.low.val(), self.passed.d.width());
        self.added.d.next = self.high.val() + (self.low.val() >> self.digit_bits.val());
        self.sum.next = (bits(self.added.q.val(), self.sum.width()) << self.digit_bits.val())
            | bits(self.passed.q.val(), self.sum.width());
    }
}
