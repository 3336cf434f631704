//! The read side of LEVELS.

use super::LevelRam;
use crate::control::DATA_BITS;
use crate::parts::Delay;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::LEVELS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Answers a read of LEVELS with a bank's word, and any other read with the register's.
#[circuit]
pub struct LevelReader {
    pub clock: Signal<In, Clock>,
    /// The word address of the read.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word of the register at that address.
    pub register: Wire<In, DATA_BITS>,
    /// A bank's word of LEVELS, or zero.
    pub shown: Vec<Wire<In>>,
    /// Follows `address` by seven cycles.
    pub read_data: Wire<Out, DATA_BITS>,
    row_bits: Constant,
    page: Constant,
    of_levels: Delay,
    waiting: Delay,
    any_bank: Wire<Local, lanes>,
    levels: Register<lanes>,
    answer: Register<DATA_BITS>,
}

impl LevelReader {
    /// The link decoder, a bank, the merging of the banks, and the choice.
    pub const LATENCY: usize = 1 + (LevelRam::LATENCY + 1) + 2;

    /// `register` follows `address` by `register_latency` cycles.
    pub fn new(capacity: &Capacity, register_latency: usize) -> Self {
        Self::from(LevelReaderFields {
            lanes: capacity.lanes,
            shown: Wire::several(capacity.banks, capacity.lanes),
            row_bits: Constant::count(capacity.row_bits()),
            page: Constant::new((LEVELS.address >> capacity.row_bits()).into(), ADDRESS_BITS),
            of_levels: Delay::new(1, Self::LATENCY - 1),
            waiting: Delay::new(DATA_BITS, Self::LATENCY - 1 - register_latency),
        })
    }
}

impl Logic for LevelReader {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, of_levels, waiting, levels, answer);
        self.of_levels.source.next = bits((self.address.val() >> self.row_bits.val()) == self.page.val(), 1);
        self.waiting.source.next = self.register.val();
        self.any_bank.next = 0.into();
        for i in 0..self.shown.len() {
            self.any_bank.next = self.any_bank.val() | self.shown[i].val();
        }
        self.levels.d.next = self.any_bank.val();
        if self.of_levels.delayed.val().any() {
            self.answer.d.next = bits(self.levels.q.val(), DATA_BITS);
        } else {
            self.answer.d.next = self.waiting.delayed.val();
        }
        self.read_data.next = self.answer.q.val();
    }
}
