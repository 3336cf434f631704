//! From a random word to a reach.

use crate::parts::{Delay, Multiplier};
use lehr_model::rule::{Rule, TIES_A_REFUSAL};
use lehr_model::shared::{SIZES, TAIL_WORDS, sizes};
use lehr_netlist::prelude::*;

const ENTRY_BITS: usize = 9;
const SIZE_BITS: usize = 16;
const SHIFT_BITS: usize = 6;
const TEMPERATURE_BITS: usize = SIZE_BITS + SHIFT_BITS;

/// Looks a size up in the table of a rule, and multiplies it by the temperature.
#[circuit]
pub struct ReachPipeline {
    pub clock: Signal<In, Clock>,
    /// The random word.
    pub word: Wire<In, SIZE_BITS>,
    /// The rule is Metropolis's, and not Boltzmann's.
    pub metropolis: Signal<In, Bit>,
    /// A mantissa above a right shift, three cycles after `word`.
    pub temperature: Wire<In, TEMPERATURE_BITS>,
    /// Follows `word` by seven cycles, and those of the multiplier.
    pub reach: Wire<Out, reach_bits>,
    /// With `reach`: if that is 0, a tie leaves the unit as it is.
    pub refuses_ties: Signal<Out, Bit>,
    entry_bits: Constant<ENTRY_BITS>,
    tie_mask: Constant<{ TIES_A_REFUSAL - 1 }, SIZE_BITS>,
    tail_bits: Constant,
    body_entries: Constant,
    shift_bits: Constant<SHIFT_BITS>,
    product_shift: Constant,
    entry: Register<ENTRY_BITS>,
    sizes: Rom,
    fetched: Register<SIZE_BITS>,
    size: Register<SIZE_BITS>,
    mantissa: Register<SIZE_BITS>,
    multiplier: Multiplier,
    shift: Delay,
    refusal: Delay,
    /// The shift takes three steps, of two of its bits each.
    coarse: Register<reach_bits>,
    middle_shift: Register<4>,
    middle: Register<reach_bits>,
    fine_shift: Register<2>,
    fine: Register<reach_bits>,
}

impl ReachPipeline {
    /// The pipeline's latency, not counting the multiplier's cycles.
    pub const LATENCY: usize = 7;
    /// The width of a size, and of the mantissa of a temperature.
    pub const SIZE_BITS: usize = SIZE_BITS;
    pub const SHIFT_BITS: usize = SHIFT_BITS;
    pub const TEMPERATURE_BITS: usize = TEMPERATURE_BITS;

    pub fn reach_bits(product_shift: usize) -> usize {
        2 * SIZE_BITS + product_shift
    }

    /// The product moves left by `product_shift` before it moves right by the temperature's own shift.
    pub fn new(product_shift: usize, digits: usize) -> Self {
        let tables = [Rule::Boltzmann, Rule::Metropolis].into_iter().flat_map(sizes);
        Self::from(ReachPipelineFields {
            refusal: Delay::new(1, Self::LATENCY + Multiplier::latency(digits)),
            reach_bits: Self::reach_bits(product_shift),
            tail_bits: Constant::count(TAIL_WORDS.ilog2() as usize),
            body_entries: Constant::new(SIZES.len() as u64 / 2, ENTRY_BITS),
            product_shift: Constant::count(product_shift),
            sizes: Rom::new(ENTRY_BITS + 1, SIZE_BITS, tables.map(|&size| size.into()).collect()),
            multiplier: Multiplier::new(SIZE_BITS, digits),
            shift: Delay::new(SHIFT_BITS, 1 + Multiplier::latency(digits)),
        })
    }
}

impl Logic for ReachPipeline {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, entry, sizes, fetched, size, mantissa, multiplier, shift);
        clock!(self, clock, coarse, middle_shift, middle, fine_shift, fine, refusal);
        self.refusal.source.next =
            bits(self.metropolis.val() && !(self.word.val() & self.tie_mask.val()).any(), 1);
        self.refuses_ties.next = self.refusal.delayed.val().any();
        if (self.word.val() >> self.tail_bits.val()).any() {
            self.entry.d.next = self.body_entries.val() | bits(self.word.val() >> 8, ENTRY_BITS);
        } else {
            self.entry.d.next = bits(self.word.val() >> 4, ENTRY_BITS);
        }
        self.sizes.address.next = (bits(self.metropolis.val(), self.sizes.address.width())
            << self.entry_bits.val())
            | bits(self.entry.q.val(), self.sizes.address.width());
        self.fetched.d.next = self.sizes.data.val();
        self.size.d.next = self.fetched.q.val();
        self.mantissa.d.next = bits(self.temperature.val() >> self.shift_bits.val(), SIZE_BITS);
        self.shift.source.next = bits(self.temperature.val(), SHIFT_BITS);
        self.multiplier.left.next = self.mantissa.q.val();
        self.multiplier.right.next = self.size.q.val();

        self.coarse.d.next = (bits(self.multiplier.product.val(), self.reach.width())
            << self.product_shift.val())
            >> (self.shift.delayed.val() & 48);
        self.middle_shift.d.next = bits(self.shift.delayed.val(), 4);
        self.middle.d.next = self.coarse.q.val() >> (self.middle_shift.q.val() & 12);
        self.fine_shift.d.next = bits(self.middle_shift.q.val(), 2);
        self.fine.d.next = self.middle.q.val() >> self.fine_shift.q.val();
        self.reach.next = self.fine.q.val();
    }
}
