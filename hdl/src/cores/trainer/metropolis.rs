//! The acceptance rule.

use lehr_learning::heat::{EXPONENTIAL, HEAT_BITS, SLACK_SHIFT, TABLE_BITS};
use lehr_learning::shape::Shape;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

const SUMMARY: &str = "Keeps a move with the chance exp(-rise / T), and always if the energy does not rise.
`exponential` holds the quantiles of the exponential distribution, so a random entry times `heat` is
the largest rise that passes. That is worked out while the lanes are still trying the move.";

/// A `verdict` is right from one cycle after `trial`, three after `heat` and five after `word`.
#[derive(LogicBlock)]
pub struct Metropolis {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub scatter: Signal<In, Bit>,
    pub heat: Wire<In>,
    pub word: Wire<In>,
    pub trial: Wire<In>,
    pub verdict: Signal<In, Bit>,
    pub keep: Signal<Out, Bit>,
    pub reject: Signal<Out, Bit>,
    pub energy: Wire<Out>,
    pub at_zero: Signal<Out, Bit>,
    slack_shift: Constant,
    exponential: Rom,
    entry: Register,
    slack: Register,
    ceiling: Register,
    judged: Register,
    passes: Flag,
    kept: Register,
    kept_zero: Flag,
}

impl Metropolis {
    pub fn new(shape: &Shape) -> Self {
        let (width, entry_bits) = (shape.energy_bits(), bits_for(EXPONENTIAL[0].into()));
        // Room for the product before its shift, and so for any energy with its slack.
        let wide = HEAT_BITS + entry_bits;
        Self {
            header: Header::new("metropolis", SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            scatter: Signal::default(),
            heat: Wire::new(HEAT_BITS),
            word: Wire::new(TABLE_BITS),
            trial: Wire::new(width),
            verdict: Signal::default(),
            keep: Signal::default(),
            reject: Signal::default(),
            energy: Wire::new(width),
            at_zero: Signal::default(),
            slack_shift: Constant::count(SLACK_SHIFT as usize),
            exponential: Rom::new(
                TABLE_BITS,
                entry_bits,
                EXPONENTIAL.iter().map(|&entry| entry.into()).collect(),
            ),
            entry: Register::new(entry_bits),
            slack: Register::new(wide),
            ceiling: Register::new(wide),
            judged: Register::new(width),
            passes: Flag::default(),
            kept: Register::new(width),
            kept_zero: Flag::default(),
        }
    }
}

impl Logic for Metropolis {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, kept, kept_zero);
        clock!(self, clock, exponential, entry, slack, ceiling, judged, passes);
        self.exponential.address.next = self.word.val();
        self.entry.d.next = self.exponential.data.val();
        self.slack.d.next =
            (bits(self.heat.val(), self.slack.d.width()) * self.entry.q.val()) >> self.slack_shift.val();
        self.ceiling.d.next = bits(self.kept.q.val(), self.ceiling.d.width()) + self.slack.q.val();

        self.judged.d.next = self.trial.val();
        self.passes.d.next =
            self.scatter.val() || (self.ceiling.q.val() >= bits(self.trial.val(), self.ceiling.d.width()));
        self.keep.next = self.verdict.val() && self.passes.q.val();
        self.reject.next = self.verdict.val() && !self.passes.q.val();
        if self.clear.val() {
            self.kept.d.next = 0.into();
            self.kept_zero.d.next = false;
        } else if self.keep.val() {
            self.kept.d.next = self.judged.q.val();
            self.kept_zero.d.next = self.judged.q.val() == 0;
        }
        self.energy.next = self.kept.q.val();
        self.at_zero.next = self.kept_zero.q.val();
    }
}
