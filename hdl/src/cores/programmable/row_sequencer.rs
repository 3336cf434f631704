//! Walks through the rows.

use super::RowRam;
use crate::parts::Countdown;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::ROWS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Fetches the entries of each row, one a cycle, and has the lanes' sums captured as soon as the
last row's turns are over. After the last row of a colour it is `draining` until that row has `settled`.";

/// The first `fetch` comes one cycle after `go`. A row takes at least three cycles.
#[derive(LogicBlock)]
pub struct RowSequencer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    /// One cycle behind `write` and `address`.
    /// The entries of a row, below whether it ends its colour and whether it ends the sweep.
    pub data: Wire<In>,
    pub halt: Signal<In, Bit>,
    pub go: Signal<In, Bit>,
    pub probing: Signal<In, Bit>,
    pub settled: Signal<In, Bit>,
    pub fetch: Signal<Out, Bit>,
    /// Two cycles after the last `fetch` of a row or later, and in the cycle of the next row's first.
    pub capture: Signal<Out, Bit>,
    pub sweeping: Signal<Out, Bit>,
    pub draining: Signal<Out, Bit>,
    ends_colour_at: Constant,
    ends_sweep_at: Constant,
    rows: RowRam,
    entries: Countdown,
    summed: Signal<Local, Bit>,
    drained: Signal<Local, Bit>,
    take: Signal<Local, Bit>,
    in_sweep: Flag,
    in_row: Flag,
    in_drain: Flag,
    ends_colour: Flag,
    ends_sweep: Flag,
    just_taken: Register,
    captured: Flag,
}

impl RowSequencer {
    /// A link may take two entries.
    pub fn count_bits(capacity: &Capacity) -> usize {
        capacity.row_bits() + 1
    }

    pub fn new(capacity: &Capacity) -> Self {
        let count_bits = Self::count_bits(capacity);
        Self {
            header: Header::new("row_sequencer", SUMMARY),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(count_bits + 2),
            halt: Signal::default(),
            go: Signal::default(),
            probing: Signal::default(),
            settled: Signal::default(),
            fetch: Signal::default(),
            capture: Signal::default(),
            sweeping: Signal::default(),
            draining: Signal::default(),
            ends_colour_at: Constant::count(count_bits),
            ends_sweep_at: Constant::count(count_bits + 1),
            rows: RowRam::new(ROWS, capacity.row_bits(), count_bits + 2),
            entries: Countdown::new(count_bits),
            summed: Signal::default(),
            drained: Signal::default(),
            take: Signal::default(),
            in_sweep: Flag::default(),
            in_row: Flag::default(),
            in_drain: Flag::default(),
            ends_colour: Flag::default(),
            ends_sweep: Flag::default(),
            just_taken: Register::new(2),
            captured: Flag::default(),
        }
    }
}

impl Logic for RowSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_sweep, in_row, in_drain, ends_colour, ends_sweep);
        clock!(self, clock, rows, entries, just_taken, captured);
        self.rows.write.next = self.write.val();
        self.rows.address.next = self.address.val();
        self.rows.data.next = self.data.val();

        self.summed.next = self.in_row.q.val()
            && self.entries.empty.val()
            && !self.probing.val()
            && !self.just_taken.q.val().any();
        self.drained.next = self.in_drain.q.val() && self.settled.val();
        self.take.next = self.go.val()
            || (self.summed.val() && !self.ends_colour.q.val())
            || (self.drained.val() && !self.ends_sweep.q.val());
        self.rows.advance.next = self.take.val();
        self.rows.rewind.next = self.halt.val() || (self.in_drain.q.val() && self.ends_sweep.q.val());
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
            self.in_sweep.d.next = true;
            self.in_row.d.next = true;
            self.in_drain.d.next = false;
        } else if self.summed.val() {
            self.in_row.d.next = false;
            self.in_drain.d.next = true;
        } else if self.drained.val() {
            self.in_sweep.d.next = false;
            self.in_drain.d.next = false;
        }
        if self.halt.val() {
            self.in_sweep.d.next = false;
            self.in_row.d.next = false;
            self.in_drain.d.next = false;
        }
        self.capture.next = self.captured.q.val();
        self.sweeping.next = self.in_sweep.q.val();
        self.draining.next = self.in_drain.q.val();
    }
}
