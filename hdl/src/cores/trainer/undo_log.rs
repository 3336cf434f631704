//! What a move has overwritten.

use lehr_learning::lesson::LARGEST_MOVE;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "A stack of the changes of one move. `forget` empties it. From `unwind` on, it hands back one entry a
cycle, the newest first, and `more` is high with all but the last.";

/// The first entry comes back in the cycle of `unwind`.
#[derive(LogicBlock)]
pub struct UndoLog {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub push: Signal<In, Bit>,
    pub pushed: Wire<In>,
    pub forget: Signal<In, Bit>,
    pub unwind: Signal<In, Bit>,
    pub pop: Signal<Out, Bit>,
    pub popped: Wire<Out>,
    pub more: Signal<Out, Bit>,
    entry: Vec<Register>,
    filled: Register,
    unwinding: Flag,
}

impl UndoLog {
    pub fn new(width: usize) -> Self {
        Self {
            header: Header::new("undo_log", SUMMARY),
            clock: Signal::default(),
            push: Signal::default(),
            pushed: Wire::new(width),
            forget: Signal::default(),
            unwind: Signal::default(),
            pop: Signal::default(),
            popped: Wire::new(width),
            more: Signal::default(),
            entry: Register::several(LARGEST_MOVE as usize, width),
            filled: Register::new(LARGEST_MOVE as usize),
            unwinding: Flag::default(),
        }
    }
}

impl Logic for UndoLog {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, filled);
        clock!(self, clock, unwinding);
        self.pop.next = self.unwind.val() || self.unwinding.q.val();
        self.more.next = self.pop.val() && self.filled.q.val().get_bit(1);
        self.unwinding.d.next = self.more.val() && !self.forget.val();
        if self.forget.val() {
            self.filled.d.next = 0.into();
        } else if self.push.val() {
            self.filled.d.next = (self.filled.q.val() << 1) | 1;
        } else if self.pop.val() {
            self.filled.d.next = self.filled.q.val() >> 1;
        }

        for i in 0..self.entry.len() {
            self.entry[i].clock.next = self.clock.val();
            self.entry[i].d.next = self.entry[i].q.val();
        }
        if self.push.val() {
            self.entry[0].d.next = self.pushed.val();
        }
        for i in 1..self.entry.len() {
            if self.push.val() {
                self.entry[i].d.next = self.entry[i - 1].q.val();
            }
        }
        for i in 1..self.entry.len() {
            if self.pop.val() {
                self.entry[i - 1].d.next = self.entry[i].q.val();
            }
        }
        self.popped.next = self.entry[0].q.val();
    }
}
