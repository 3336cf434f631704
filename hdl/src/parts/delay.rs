//! A line of registers.

use super::{DelayAddress, DelayRam};
use lehr_netlist::prelude::*;

/// Delays a value by a whole number of cycles, which may be none.
#[circuit(inline)]
pub struct Delay {
    pub clock: Signal<In, Clock>,
    /// Drops all that is on its way. Only a clearable delay has it.
    pub clear: Vec<Signal<In, Bit>>,
    /// The value to delay.
    pub source: Wire<In, width>,
    /// Follows `source` by one cycle for each stage.
    pub delayed: Wire<Out, width>,
    stage: Vec<Register>,
    /// These take the place of the stages in a delay that lies in a block RAM.
    cursor: Vec<DelayAddress>,
    line: Vec<DelayRam>,
}

impl Delay {
    pub fn new(width: usize, cycles: usize) -> Self {
        let stage = Register::several(cycles, width);
        Self::from(DelayFields { width, clear: Vec::new(), stage, cursor: Vec::new(), line: Vec::new() })
    }

    pub fn clearable(width: usize, cycles: usize) -> Self {
        Self { clear: vec![Signal::default()], ..Self::new(width, cycles) }
    }

    /// A clearable delay that takes block RAM and few flip-flops, unless it is too short or too long for that. It has
    /// to be cleared once before it is used.
    pub fn in_ram(width: usize, cycles: usize) -> Self {
        if !DelayAddress::LENGTHS.contains(&cycles) {
            return Self::clearable(width, cycles);
        }
        let line = vec![DelayRam::new(width, &vec![0; cycles])];
        Self { cursor: vec![DelayAddress::new(cycles, 1)], line, ..Self::clearable(width, 0) }
    }
}

impl Logic for Delay {
    #[hdl_gen]
    fn update(&mut self) {
        self.delayed.next = self.source.val();
        for i in 0..self.stage.len() {
            self.stage[i].clock.next = self.clock.val();
            self.stage[i].d.next = self.delayed.val();
            for j in 0..self.clear.len() {
                if self.clear[j].val() {
                    self.stage[i].d.next = 0.into();
                }
            }
            self.delayed.next = self.stage[i].q.val();
        }
        for i in 0..self.line.len() {
            self.cursor[i].clock.next = self.clock.val();
            self.cursor[i].restart.next = self.clear[i].val();
            self.cursor[i].advance.next = 1.into();
            self.line[i].clock.next = self.clock.val();
            self.line[i].address.next = self.cursor[i].address.val();
            self.line[i].write_address.next = self.cursor[i].write_address.val();
            self.line[i].source.next = self.source.val();
            self.delayed.next = self.line[i].delayed.val();
        }
    }
}
