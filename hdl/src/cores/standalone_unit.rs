//! One Boltzmann or ensemble unit with all that it needs, for use in another design.

use crate::control::{DATA_BITS, Seeder};
use crate::parts::{Lfsr, Sigmoid, SignMagnitude};
use crate::units::BoltzmannUnit;
use lehr_model::lfsr::Taps;
use lehr_model::{bits_for, sigmoid};
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "A stochastic unit with its own sigmoid table and random source. Each of its constituents comes on
with the chance 1 / (1 + exp(-gap / T)), and `level` counts those that did. A `probe` is taken when
`ready` is high, and gets one cycle of `valid`. `reset` seeds the random source from `seed` and `stream`.";

/// The cycles from a draw's launch, through the sign split and the sigmoid, to its comparison.
const TO_COMPARISON: usize = 1 + Sigmoid::LATENCY;

/// A unit that launches one draw a cycle, so probes overlap. `valid` follows `probe` by
/// [`StandaloneUnit::latency`] cycles.
#[circuit(name = "unit")]
pub struct StandaloneUnit {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub seed: Wire<In, { 2 * DATA_BITS }>,
    pub stream: Wire<In, DATA_BITS>,
    pub beta: Wire<In>,
    pub probe: Signal<In, Bit>,
    // The gap, in two's complement.
    pub gap: Wire<In, gap_bits>,
    pub ready: Signal<Out, Bit>,
    pub valid: Signal<Out, Bit>,
    pub level: Wire<Out, level_bits>,
    constituents: Constant,
    origin: Constant,
    seed_high_at: Constant<DATA_BITS>,
    sign_at: Constant<{ gap_bits - 1 }>,
    sign_copy: Constant<{ 1u64 << gap_bits }, { gap_bits + 1 }>,
    sign_compared_at: Constant<{ Sigmoid::LATENCY - 1 }>,
    compared_at: Constant<{ TO_COMPARISON - 1 }>,
    counted_at: Constant<TO_COMPARISON>,
    sum: Wire<Local, level_bits>,
    // One bit wider than `gap`, so that the most negative gap has a size.
    gap_held: Register<{ gap_bits + 1 }>,
    draws_left: Register<level_bits>,
    signs: Register<{ Sigmoid::LATENCY }>,
    draws: Register<{ TO_COMPARISON + 1 }>,
    last_draws: Register<{ TO_COMPARISON + 1 }>,
    tally: Register<level_bits>,
    total: Register<level_bits>,
    finished: Flag,
    seeder: Seeder,
    lfsr: Lfsr,
    sign_magnitude: SignMagnitude<gap_bits>,
    sigmoid: Sigmoid,
    constituent: BoltzmannUnit,
}

impl StandaloneUnit {
    pub fn new(constituents: u32, gap_bits: usize, taps: Taps) -> Self {
        let curve = sigmoid::Sigmoid::new(taps.word_bits);
        let level_bits = bits_for(constituents.into());
        Self::from(StandaloneUnitFields {
            gap_bits,
            level_bits,
            beta: Wire::new(curve.beta_bits() as usize),
            constituents: Constant::new(constituents.into(), level_bits),
            origin: Constant::new(taps.origin(0), taps.state_bits() as usize),
            seeder: Seeder::default(),
            lfsr: Lfsr::new(taps),
            sigmoid: Sigmoid::new(&curve, gap_bits),
            constituent: BoltzmannUnit::new(taps.word_bits as usize),
        })
        .described(SUMMARY)
    }

    pub fn latency(constituents: u32) -> u64 {
        u64::from(constituents) + TO_COMPARISON as u64 + 2
    }
}

impl Logic for StandaloneUnit {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, gap_held, draws_left, tally, total);
        clock!(
            self,
            clock,
            signs,
            draws,
            last_draws,
            finished,
            seeder,
            lfsr,
            sign_magnitude,
            sigmoid,
            constituent
        );
        self.seeder.restart.next = self.reset.val();
        self.seeder.seed_low.next = bits(self.seed.val(), self.stream.width());
        self.seeder.seed_high.next = bits(self.seed.val() >> self.seed_high_at.val(), self.stream.width());
        self.seeder.run.next = self.stream.val();
        self.lfsr.restart.next = self.reset.val();
        self.lfsr.origin.next = self.origin.val();
        self.lfsr.mix.next = self.seeder.mix.val();
        self.lfsr.key.next = self.seeder.key.val();
        self.lfsr.advance.next = self.seeder.stir.val() || self.draws.q.val().get_bit(self.compared_at.val());

        self.ready.next = !self.seeder.stir.val() && ((self.draws_left.q.val() >> 1) == 0);
        if self.probe.val() && self.ready.val() {
            self.gap_held.d.next = bits(self.gap.val(), self.gap_held.d.width())
                | (self.sign_copy.val() * self.gap.val().get_bit(self.sign_at.val()));
            self.draws_left.d.next = self.constituents.val();
        } else if self.draws_left.q.val().any() {
            self.draws_left.d.next = self.draws_left.q.val() - 1;
        }
        self.draws.d.next =
            (self.draws.q.val() << 1) | bits(self.draws_left.q.val().any(), self.draws.d.width());
        self.last_draws.d.next =
            (self.last_draws.q.val() << 1) | bits(self.draws_left.q.val() == 1, self.draws.d.width());

        self.sign_magnitude.gap.next = self.gap_held.q.val();
        self.sigmoid.magnitude.next = self.sign_magnitude.magnitude.val();
        self.sigmoid.beta.next = self.beta.val();
        self.signs.d.next =
            (self.signs.q.val() << 1) | bits(self.sign_magnitude.positive.val(), self.signs.d.width());
        self.constituent.positive.next = self.signs.q.val().get_bit(self.sign_compared_at.val());
        self.constituent.threshold.next = self.sigmoid.threshold.val();
        self.constituent.word.next = self.lfsr.word.val();

        self.sum.next = self.tally.q.val() + bits(self.constituent.level.val(), self.sum.width());
        self.finished.d.next = self.last_draws.q.val().get_bit(self.counted_at.val());
        if self.last_draws.q.val().get_bit(self.counted_at.val()) {
            self.tally.d.next = 0.into();
            self.total.d.next = self.sum.val();
        } else if self.draws.q.val().get_bit(self.counted_at.val()) {
            self.tally.d.next = self.sum.val();
        }
        if self.reset.val() {
            self.draws_left.d.next = 0.into();
            self.draws.d.next = 0.into();
            self.last_draws.d.next = 0.into();
            self.tally.d.next = 0.into();
            self.total.d.next = 0.into();
            self.finished.d.next = false;
        }
        self.valid.next = self.finished.q.val();
        self.level.next = self.total.q.val();
    }
}
