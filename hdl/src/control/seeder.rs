//! Feeds the seed and the run number to the random sources.

use super::DATA_BITS;
use lehr_model::bits_for;
use lehr_model::lfsr::{RUN_STEPS, SEED_STEPS, STIR_STEPS};
use lehr_netlist::prelude::*;

/// Steps the random sources through the seeding hash: the seed and the run number one bit a step, then
/// steps that only stir, and one that rules out the all-zero state.
#[circuit]
pub struct Seeder {
    pub clock: Signal<In, Clock>,
    /// Begins the hash.
    pub restart: Signal<In, Bit>,
    /// The low half of the seed.
    pub seed_low: Wire<In, DATA_BITS>,
    /// The high half of the seed.
    pub seed_high: Wire<In, DATA_BITS>,
    /// The run number.
    pub run: Wire<In, DATA_BITS>,
    /// Advances the sources. High for 161 cycles from the one after `restart`.
    pub stir: Signal<Out, Bit>,
    /// High with `stir`, except in its last cycle.
    pub mix: Signal<Out, Bit>,
    /// The bit that this step takes in.
    pub key: Signal<Out, Bit>,
    place_bits: Constant<place_bits>,
    last_step: Constant,
    part: Wire<Local, { step_bits - place_bits }>,
    next_place: Register<place_bits>,
    low_bit: Flag,
    high_bit: Flag,
    run_bit: Flag,
    stirring: Flag,
    step: Register<step_bits>,
}

impl Default for Seeder {
    fn default() -> Self {
        let last_step = u64::from(SEED_STEPS + RUN_STEPS + STIR_STEPS);
        let step_bits = bits_for(last_step);
        let place_bits = DATA_BITS.ilog2() as usize;
        Self::from(SeederFields { step_bits, place_bits, last_step: Constant::new(last_step, step_bits) })
    }
}

impl Logic for Seeder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stirring, step);
        clock!(self, clock, next_place, low_bit, high_bit, run_bit);
        // Each bit is picked a step ahead, since a choice among all of them is too deep for one cycle.
        self.low_bit.d.next = self.seed_low.val().get_bit(self.next_place.q.val());
        self.high_bit.d.next = self.seed_high.val().get_bit(self.next_place.q.val());
        self.run_bit.d.next = self.run.val().get_bit(self.next_place.q.val());
        self.next_place.d.next =
            self.next_place.q.val() + bits(self.stirring.q.val(), self.next_place.d.width());
        self.stir.next = self.stirring.q.val();
        self.mix.next = self.stirring.q.val() && (self.step.q.val() != self.last_step.val());
        if self.restart.val() {
            self.stirring.d.next = true;
            self.step.d.next = 0.into();
            self.next_place.d.next = 1.into();
            self.low_bit.d.next = self.seed_low.val().get_bit(0);
        } else {
            self.stirring.d.next = self.mix.val();
            self.step.d.next = self.step.q.val() + bits(self.mix.val(), self.step.d.width());
        }
        self.part.next = bits(self.step.q.val() >> self.place_bits.val(), self.part.width());
        if self.part.val() == 0 {
            self.key.next = self.low_bit.q.val();
        } else if self.part.val() == 1 {
            self.key.next = self.high_bit.q.val();
        } else if self.part.val() == 2 {
            self.key.next = self.run_bit.q.val();
        } else {
            self.key.next = self.stir.val() && !self.mix.val();
        }
    }
}
