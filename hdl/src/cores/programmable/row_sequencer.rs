//! Goes through the rows of a sweep.

use crate::parts::{Countdown, RowRam};
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::ROWS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Sum,
    /// The next colour must see the new levels, so the pipeline runs empty.
    Drain,
}

/// Fetches the entries of each row, one a cycle, and has the lanes' sums captured as soon as the turns of the
/// row before are over. A row takes at least three cycles.
#[circuit]
pub struct RowSequencer {
    pub clock: Signal<In, Clock>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// A row's count of entries below whether it ends its colour and the sweep, a cycle after its address.
    pub data: Wire<In, { count_bits + 2 }>,
    /// Abandons the run.
    pub halt: Signal<In, Bit>,
    /// Starts a sweep. It may only come while `sweeping` is low.
    pub go: Signal<In, Bit>,
    /// The turns of the row before are under way.
    pub probing: Signal<In, Bit>,
    /// The new levels of a colour have been written.
    pub settled: Signal<In, Bit>,
    /// Reads the next entry. The first comes one cycle after `go`.
    pub fetch: Signal<Out, Bit>,
    /// Comes two or more cycles after a row's last `fetch`, with the next row's first.
    pub capture: Signal<Out, Bit>,
    /// High from the cycle after `go` until the last colour has `settled`.
    pub sweeping: Signal<Out, Bit>,
    /// High from the `capture` of a colour's last row until it has `settled`.
    pub draining: Signal<Out, Bit>,
    phase: State<Phase>,
    idle: Signal<Local, Bit>,
    ends_colour_at: Constant<count_bits>,
    ends_sweep_at: Constant<{ count_bits + 1 }>,
    rows: RowRam,
    entries: Countdown<count_bits>,
    summed: Signal<Local, Bit>,
    take: Signal<Local, Bit>,
    ends_colour: Flag,
    ends_sweep: Flag,
    just_taken: Register<2>,
    captured: Flag,
}

impl RowSequencer {
    /// A link may take two entries.
    pub fn count_bits(capacity: &Capacity) -> usize {
        capacity.row_bits() + 1
    }

    pub fn new(capacity: &Capacity) -> Self {
        let count_bits = Self::count_bits(capacity);
        Self::from(RowSequencerFields {
            count_bits,
            rows: RowRam::new(ROWS, capacity.row_bits(), count_bits + 2),
        })
    }
}

impl Logic for RowSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, ends_colour, ends_sweep);
        clock!(self, clock, rows, entries, just_taken, captured);
        self.rows.write.next = self.write.val();
        self.rows.address.next = self.address.val();
        self.rows.data.next = self.data.val();

        self.summed.next = false;
        self.take.next = self.go.val();
        match self.phase.q.val() {
            Phase::Idle => {
                if self.go.val() {
                    self.phase.d.next = Phase::Sum;
                }
            }
            Phase::Sum => {
                self.summed.next =
                    self.entries.empty.val() && !self.probing.val() && !self.just_taken.q.val().any();
                if self.summed.val() && self.ends_colour.q.val() {
                    self.phase.d.next = Phase::Drain;
                } else if self.summed.val() {
                    self.take.next = true;
                }
            }
            Phase::Drain => {
                if self.settled.val() && self.ends_sweep.q.val() {
                    self.phase.d.next = Phase::Idle;
                } else if self.settled.val() {
                    self.take.next = true;
                    self.phase.d.next = Phase::Sum;
                }
            }
        }
        if self.halt.val() {
            self.phase.d.next = Phase::Idle;
        }
        self.idle.next = self.phase.q.val() == Phase::Idle;
        self.sweeping.next = !self.idle.val();
        self.draining.next = self.phase.q.val() == Phase::Drain;

        self.rows.advance.next = self.take.val();
        self.rows.rewind.next = self.halt.val() || (self.draining.val() && self.ends_sweep.q.val());
        self.just_taken.d.next = (self.just_taken.q.val() << 1) | bits(self.take.val(), 2);
        self.captured.d.next = self.summed.val() && !self.halt.val();

        self.fetch.next = !self.entries.empty.val();
        self.entries.clear.next = self.halt.val();
        self.entries.load.next = self.take.val();
        self.entries.value.next = bits(self.rows.word.val(), self.entries.value.width());
        self.entries.step.next = self.fetch.val();

        if self.take.val() {
            self.ends_colour.d.next = self.rows.word.val().get_bit(self.ends_colour_at.val());
            self.ends_sweep.d.next = self.rows.word.val().get_bit(self.ends_sweep_at.val());
        }
        self.capture.next = self.captured.q.val();
    }
}
