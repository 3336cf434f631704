//! The acceptance rule.

use lehr_learning::schedule::{EXPONENTIAL, RISE_SHIFT, TABLE_BITS, TEMP_BITS};
use lehr_learning::shape::Shape;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// Accepts a move with the probability exp(-rise / T), and always if the energy does not rise. It multiplies
/// the temperature by an exponentially distributed random number, which gives the largest rise to accept.
/// That does not depend on the move, so it is computed while the lanes are still working.
///
/// `decide` may come one cycle after `trial`, three after `temp` and five after `word`.
#[circuit]
pub struct Metropolis {
    pub clock: Signal<In, Clock>,
    /// Forgets the energy.
    pub clear: Signal<In, Bit>,
    /// This is the random start, which accepts every move.
    pub random_start: Signal<In, Bit>,
    /// The temperature, times 256.
    pub temp: Wire<In, TEMP_BITS>,
    /// Random bits.
    pub word: Wire<In, TABLE_BITS>,
    /// The energy with the move.
    pub trial: Wire<In, width>,
    /// Asks for the decision.
    pub decide: Signal<In, Bit>,
    /// The move is accepted.
    pub keep: Signal<Out, Bit>,
    /// The move is rejected.
    pub reject: Signal<Out, Bit>,
    /// The energy after the last accepted move.
    pub energy: Wire<Out, width>,
    /// That energy is zero.
    pub at_zero: Signal<Out, Bit>,
    rise_shift: Constant,
    /// The quantiles of the exponential distribution.
    exponential: Rom,
    entry: Register<entry_bits>,
    max_rise: Register<wide>,
    max_energy: Register<wide>,
    last_trial: Register<width>,
    accepts: Flag,
    kept: Register<width>,
    kept_zero: Flag,
}

impl Metropolis {
    pub fn new(shape: &Shape) -> Self {
        let entry_bits = bits_for(EXPONENTIAL[0].into());
        // This holds the product before its shift, and so also any energy plus the largest rise.
        let wide = TEMP_BITS + entry_bits;
        Self::from(MetropolisFields {
            width: shape.energy_bits(),
            entry_bits,
            wide,
            rise_shift: Constant::count(RISE_SHIFT as usize),
            exponential: Rom::new(
                TABLE_BITS,
                entry_bits,
                EXPONENTIAL.iter().map(|&entry| entry.into()).collect(),
            ),
        })
    }
}

impl Logic for Metropolis {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, kept, kept_zero);
        clock!(self, clock, exponential, entry, max_rise, max_energy, last_trial, accepts);
        self.exponential.address.next = self.word.val();
        self.entry.d.next = self.exponential.data.val();
        self.max_rise.d.next =
            (bits(self.temp.val(), self.max_rise.d.width()) * self.entry.q.val()) >> self.rise_shift.val();
        self.max_energy.d.next = bits(self.kept.q.val(), self.max_energy.d.width()) + self.max_rise.q.val();

        self.last_trial.d.next = self.trial.val();
        self.accepts.d.next = self.random_start.val()
            || (self.max_energy.q.val() >= bits(self.trial.val(), self.max_energy.d.width()));
        self.keep.next = self.decide.val() && self.accepts.q.val();
        self.reject.next = self.decide.val() && !self.accepts.q.val();
        if self.clear.val() {
            self.kept.d.next = 0.into();
            self.kept_zero.d.next = false;
        } else if self.keep.val() {
            self.kept.d.next = self.last_trial.q.val();
            self.kept_zero.d.next = self.last_trial.q.val() == 0;
        }
        self.energy.next = self.kept.q.val();
        self.at_zero.next = self.kept_zero.q.val();
    }
}
