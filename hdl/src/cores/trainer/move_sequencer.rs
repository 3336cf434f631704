//! The timing of a sweep.

use crate::control::DATA_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Makes one sweep after `launch`. It applies each change once the offer has settled, asks for the
`verdict` once the last change of a move has been scored, and turns the rings at the end of a row.
At an energy of zero it `stopped`, if `stop_at_zero` is high and this is no random start.";

/// From `apply`, or anything else that `unsettles` the offer, to the first cycle in which the next can be applied.
const SETTLING: usize = 6;

/// `verdict` follows the last `apply` of a move by the latency given, and the next `apply` can follow at once.
#[derive(LogicBlock)]
pub struct MoveSequencer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub launch: Signal<In, Bit>,
    pub new_step: Signal<In, Bit>,
    pub disturbed: Signal<In, Bit>,
    pub scatter: Signal<In, Bit>,
    pub stop_at_zero: Signal<In, Bit>,
    pub at_zero: Signal<In, Bit>,
    pub continues: Signal<In, Bit>,
    pub ends_row: Signal<In, Bit>,
    pub offers_last_row: Signal<In, Bit>,
    pub apply: Signal<Out, Bit>,
    pub verdict: Signal<Out, Bit>,
    pub turn: Signal<Out, Bit>,
    pub turn_hidden: Signal<Out, Bit>,
    /// Of the change that was last applied.
    pub last_row: Signal<Out, Bit>,
    pub sweeping: Signal<Out, Bit>,
    pub stopped: Signal<Out, Bit>,
    pub presentations: Wire<Out>,
    settled_bit: Constant,
    verdict_bit: Constant,
    submits: Signal<Local, Bit>,
    settling: Register,
    scoring: Register,
    in_sweep: Flag,
    free: Flag,
    stops: Flag,
    row_over: Flag,
    sweep_over: Flag,
    turning: Flag,
    counts: Flag,
    count: Register,
}

impl MoveSequencer {
    pub fn new(latency: usize) -> Self {
        assert!(latency + 1 >= SETTLING, "a move of one value never waits for its offer");
        Self {
            header: Header::new("move_sequencer", SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            launch: Signal::default(),
            new_step: Signal::default(),
            disturbed: Signal::default(),
            scatter: Signal::default(),
            stop_at_zero: Signal::default(),
            at_zero: Signal::default(),
            continues: Signal::default(),
            ends_row: Signal::default(),
            offers_last_row: Signal::default(),
            apply: Signal::default(),
            verdict: Signal::default(),
            turn: Signal::default(),
            turn_hidden: Signal::default(),
            last_row: Signal::default(),
            sweeping: Signal::default(),
            stopped: Signal::default(),
            presentations: Wire::new(2 * DATA_BITS),
            settled_bit: Constant::count(SETTLING - 2),
            verdict_bit: Constant::count(latency - 1),
            submits: Signal::default(),
            settling: Register::new(SETTLING - 1),
            scoring: Register::new(latency),
            in_sweep: Flag::default(),
            free: Flag::default(),
            stops: Flag::default(),
            row_over: Flag::default(),
            sweep_over: Flag::default(),
            turning: Flag::default(),
            counts: Flag::default(),
            count: Register::new(2 * DATA_BITS),
        }
    }
}

impl Logic for MoveSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_sweep, free, row_over, sweep_over, count);
        clock!(self, clock, settling, scoring, stops, turning, counts);
        self.stops.d.next = self.stop_at_zero.val() && !self.scatter.val();
        self.stopped.next = self.free.q.val() && self.stops.q.val() && self.at_zero.val();
        self.apply.next = self.free.q.val()
            && self.settling.q.val().get_bit(self.settled_bit.val())
            && !(self.stops.q.val() && self.at_zero.val());
        self.submits.next = self.apply.val() && !self.continues.val();
        self.verdict.next = self.scoring.q.val().get_bit(self.verdict_bit.val());

        self.settling.d.next = (self.settling.q.val() << 1) | 1;
        if self.clear.val() || self.apply.val() || self.new_step.val() || self.disturbed.val() {
            self.settling.d.next = 0.into();
        }
        self.scoring.d.next = (self.scoring.q.val() << 1) | bits(self.submits.val(), self.scoring.d.width());
        if self.apply.val() {
            self.row_over.d.next = self.ends_row.val();
            self.sweep_over.d.next = self.offers_last_row.val();
        }
        self.turning.d.next = self.verdict.val() && self.row_over.q.val();
        self.turn.next = self.turning.q.val();
        self.turn_hidden.next = self.turning.q.val() && !self.sweep_over.q.val();
        self.last_row.next = self.sweep_over.q.val();

        if self.submits.val() {
            self.free.d.next = false;
        } else if self.launch.val()
            || self.turn_hidden.val()
            || (self.verdict.val() && !self.row_over.q.val())
        {
            self.free.d.next = true;
        }
        if self.launch.val() {
            self.in_sweep.d.next = true;
        } else if self.verdict.val() && self.sweep_over.q.val() {
            self.in_sweep.d.next = false;
        }
        self.sweeping.next = self.in_sweep.q.val();

        self.counts.d.next = self.submits.val() && !self.scatter.val() && !self.clear.val();
        if self.counts.q.val() {
            self.count.d.next = self.count.q.val() + 1;
        }
        self.presentations.next = self.count.q.val();
        if self.clear.val() {
            self.scoring.d.next = 0.into();
            self.turning.d.next = false;
            self.free.d.next = false;
            self.in_sweep.d.next = false;
            self.count.d.next = 0.into();
        }
    }
}
