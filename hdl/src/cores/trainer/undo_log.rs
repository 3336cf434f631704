//! What a move has overwritten.

use lehr_learning::plan::LARGEST_MOVE;
use lehr_netlist::prelude::*;

/// A stack of the values that one move has overwritten. It gives them back one a cycle, the newest first.
#[circuit]
pub struct UndoLog {
    pub clock: Signal<In, Clock>,
    /// Adds an entry.
    pub push: Signal<In, Bit>,
    /// The entry to add.
    pub pushed: Wire<In, width>,
    /// Empties the stack.
    pub forget: Signal<In, Bit>,
    /// Starts giving back all entries, the first in this cycle.
    pub unwind: Signal<In, Bit>,
    /// `popped` is valid.
    pub pop: Signal<Out, Bit>,
    /// The entry that is given back.
    pub popped: Wire<Out, width>,
    /// Another entry follows in the next cycle.
    pub more: Signal<Out, Bit>,
    entry: Vec<Register>,
    /// One bit for each entry in use.
    filled: Register,
    unwinding: Flag,
}

impl UndoLog {
    pub fn new(width: usize) -> Self {
        Self::from(UndoLogFields {
            width,
            entry: Register::several(LARGEST_MOVE as usize, width),
            filled: Register::new(LARGEST_MOVE as usize),
        })
    }
}

impl Logic for UndoLog {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, filled);
        clock!(self, clock, unwinding);
        self.pop.next = self.unwind.val() || self.unwinding.q.val();
        self.more.next = self.pop.val() && self.filled.q.val().get_bit(1);
        self.unwinding.d.next = self.more.val();
        if self.forget.val() {
            self.unwinding.d.next = false;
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
