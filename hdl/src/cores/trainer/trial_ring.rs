//! One number for each row of a sweep, with a trial copy of the current one.

use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// A ring of registers that holds one number for each row of a sweep. A move changes only a trial copy of
/// the current row's number, so a rejected move needs no undoing. Latency 1.
#[circuit]
pub struct TrialRing {
    pub clock: Signal<In, Clock>,
    /// Sets every row's number to zero.
    pub clear: Signal<In, Bit>,
    /// Adds `change` to the trial copy.
    pub apply: Signal<In, Bit>,
    /// With `apply`, starts again from `kept`.
    pub first_change: Signal<In, Bit>,
    /// Accepts the trial copy.
    pub keep: Signal<In, Bit>,
    /// Rotates the ring to the next row.
    pub next_row: Signal<In, Bit>,
    /// The signed amount to add.
    pub change: Wire<In, width>,
    /// The current row's number with the move.
    pub trial: Wire<Out, width>,
    /// The current row's number without the move.
    pub kept: Wire<Out, width>,
    /// How many of `trial` and the other rows' numbers are zero.
    pub zeros: Vec<Wire<Out>>,
    one: Vec<Constant>,
    base: Wire<Local, width>,
    shifted_in: Wire<Local, width>,
    trial_copy: Register<width>,
    current: Register<width>,
    other_row: Vec<Register>,
}

impl TrialRing {
    /// `zeros` exists only if `counts_zeros` is set. It is wide enough for the caller to add 1.
    pub fn new(rows: usize, width: usize, counts_zeros: bool) -> Self {
        let count_bits = bits_for(rows as u64 + 1);
        Self::from(TrialRingFields {
            width,
            zeros: Wire::several(counts_zeros.into(), count_bits),
            one: counts_zeros.then(|| Constant::new(1, count_bits)).into_iter().collect(),
            other_row: Register::several(rows - 1, width),
        })
    }
}

impl Logic for TrialRing {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, trial_copy, current);
        self.trial.next = self.trial_copy.q.val();
        self.kept.next = self.current.q.val();
        if self.first_change.val() {
            self.base.next = self.current.q.val();
        } else {
            self.base.next = self.trial_copy.q.val();
        }
        if self.apply.val() {
            self.trial_copy.d.next = self.base.val() + self.change.val();
        }

        self.shifted_in.next = self.current.q.val();
        for i in 0..self.other_row.len() {
            self.other_row[i].clock.next = self.clock.val();
            if self.clear.val() {
                self.other_row[i].d.next = 0.into();
            } else if self.next_row.val() {
                self.other_row[i].d.next = self.shifted_in.val();
            } else {
                self.other_row[i].d.next = self.other_row[i].q.val();
            }
            self.shifted_in.next = self.other_row[i].q.val();
        }
        if self.clear.val() {
            self.current.d.next = 0.into();
        } else if self.next_row.val() {
            self.current.d.next = self.shifted_in.val();
        } else if self.keep.val() {
            self.current.d.next = self.trial_copy.q.val();
        }

        for i in 0..self.zeros.len() {
            self.zeros[i].next = self.one[i].val() * (self.trial_copy.q.val() == 0);
            for j in 0..self.other_row.len() {
                self.zeros[i].next =
                    self.zeros[i].val() + (self.one[i].val() * (self.other_row[j].q.val() == 0));
            }
        }
    }
}
