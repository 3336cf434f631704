//! Numbers that change on trial.

use lehr_model::bits_for;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "A ring of numbers, one for each row of a sweep. The one whose row it is has a `trial` copy.
`apply` adds `change` to that copy, or with `afresh` to the number as it was `kept`; `keep` makes the
trial the kept one; and `turn` brings up the number of the next row.";

/// `trial` and `kept` change one cycle after a command.
#[derive(LogicBlock)]
pub struct TrialRing {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub apply: Signal<In, Bit>,
    pub afresh: Signal<In, Bit>,
    pub keep: Signal<In, Bit>,
    pub turn: Signal<In, Bit>,
    pub change: Wire<In>,
    pub trial: Wire<Out>,
    pub kept: Wire<Out>,
    /// How many are zero, of the trial and the other rows' numbers. Present only where it is asked for.
    pub zeros: Vec<Wire<Out>>,
    one: Vec<Constant>,
    base: Wire<Local>,
    next_up: Wire<Local>,
    on_trial: Register,
    current: Register,
    waiting: Vec<Register>,
}

impl TrialRing {
    /// `zeros` has room for one more than there are rows.
    pub fn new(rows: usize, width: usize, counts_zeros: bool) -> Self {
        let count_bits = bits_for(rows as u64 + 1);
        Self {
            header: Header::new(format!("trial_ring_of_{rows}"), SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            apply: Signal::default(),
            afresh: Signal::default(),
            keep: Signal::default(),
            turn: Signal::default(),
            change: Wire::new(width),
            trial: Wire::new(width),
            kept: Wire::new(width),
            zeros: Wire::several(counts_zeros.into(), count_bits),
            one: counts_zeros.then(|| Constant::new(1, count_bits)).into_iter().collect(),
            base: Wire::new(width),
            next_up: Wire::new(width),
            on_trial: Register::new(width),
            current: Register::new(width),
            waiting: Register::several(rows - 1, width),
        }
    }
}

impl Logic for TrialRing {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, on_trial, current);
        self.trial.next = self.on_trial.q.val();
        self.kept.next = self.current.q.val();
        if self.afresh.val() {
            self.base.next = self.current.q.val();
        } else {
            self.base.next = self.on_trial.q.val();
        }
        if self.apply.val() {
            self.on_trial.d.next = self.base.val() + self.change.val();
        }

        self.next_up.next = self.current.q.val();
        for i in 0..self.waiting.len() {
            self.waiting[i].clock.next = self.clock.val();
            if self.clear.val() {
                self.waiting[i].d.next = 0.into();
            } else if self.turn.val() {
                self.waiting[i].d.next = self.next_up.val();
            } else {
                self.waiting[i].d.next = self.waiting[i].q.val();
            }
            self.next_up.next = self.waiting[i].q.val();
        }
        if self.clear.val() {
            self.current.d.next = 0.into();
        } else if self.turn.val() {
            self.current.d.next = self.next_up.val();
        } else if self.keep.val() {
            self.current.d.next = self.on_trial.q.val();
        }

        for i in 0..self.zeros.len() {
            self.zeros[i].next = self.one[i].val() * (self.on_trial.q.val() == 0);
            for j in 0..self.waiting.len() {
                self.zeros[i].next =
                    self.zeros[i].val() + (self.one[i].val() * (self.waiting[j].q.val() == 0));
            }
        }
    }
}
