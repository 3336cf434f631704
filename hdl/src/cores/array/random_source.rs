//! One source of coins or of sizes.

use crate::parts::Lfsr;
use lehr_model::shared::TAPS;
use lehr_netlist::prelude::*;

/// An LFSR that adds its own number to the run number as that goes by, so that all sources are seeded at once.
#[circuit]
pub struct RandomSource {
    pub clock: Signal<In, Clock>,
    /// The commands, from bit 0: restart, advance, mix, key, and a pulse before the key's run number.
    pub control: Wire<In>,
    /// How many sources of its kind come before it.
    pub number: Wire<In, number_bits>,
    /// Changes two cycles after an advance.
    pub word: Wire<Out>,
    origin: Constant,
    key_bit: Signal<Local, Bit>,
    half_sum: Signal<Local, Bit>,
    restart: Flag,
    advance: Flag,
    mix: Flag,
    key: Flag,
    addend: Register<number_bits>,
    carry: Flag,
    lfsr: Lfsr,
}

impl RandomSource {
    pub const CONTROL_BITS: usize = 5;

    pub fn new(slot: usize, number_bits: usize) -> Self {
        Self::from(RandomSourceFields {
            number_bits,
            control: Wire::new(Self::CONTROL_BITS),
            word: Wire::new(TAPS.word_bits as usize),
            origin: Constant::new(TAPS.origin(slot), TAPS.state_bits() as usize),
            lfsr: Lfsr::new(TAPS),
        })
    }
}

impl Logic for RandomSource {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, restart, advance, mix, key, addend, carry, lfsr);
        self.restart.d.next = self.control.val().get_bit(0);
        self.advance.d.next = self.control.val().get_bit(1);
        self.mix.d.next = self.control.val().get_bit(2);
        self.key_bit.next = self.control.val().get_bit(3);

        self.half_sum.next = self.key_bit.val() ^ self.addend.q.val().get_bit(0);
        self.key.d.next = self.half_sum.val() ^ self.carry.q.val();
        if self.half_sum.val() {
            self.carry.d.next = self.carry.q.val();
        } else {
            self.carry.d.next = self.key_bit.val();
        }
        self.addend.d.next = self.addend.q.val() >> 1;
        if self.control.val().get_bit(0) {
            self.addend.d.next = 0.into();
            self.carry.d.next = false;
        } else if self.control.val().get_bit(4) {
            self.addend.d.next = self.number.val();
        }

        self.lfsr.origin.next = self.origin.val();
        self.lfsr.restart.next = self.restart.q.val();
        self.lfsr.advance.next = self.advance.q.val();
        self.lfsr.mix.next = self.mix.q.val();
        self.lfsr.key.next = self.key.q.val();
        self.word.next = self.lfsr.word.val();
    }
}
