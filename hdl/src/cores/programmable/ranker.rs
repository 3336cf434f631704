//! The energies of the runs, and the best of them.

use super::shape::Shape;
use crate::control::DATA_BITS;
use crate::parts::{Delay, SignExtender, SplitRam};
use lehr_model::programmable::registers::ENERGIES;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const PLACE_BITS: usize = ENERGIES.words.ilog2() as usize;

/// After the last slot that scores, shifts the cost of each run in, stores its energy and keeps the first of the lowest.
#[circuit]
pub struct Ranker {
    pub clock: Signal<In, Clock>,
    /// The seed command, once no slot of an abandoned run is on its way.
    pub restart: Signal<In, Bit>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// A slot that scores, one cycle before its cost is in.
    pub scores: Signal<In, Bit>,
    /// The cost of the run whose turn it is.
    pub cost: Wire<In, energy_bits>,
    /// The energy with every unit off.
    pub offset: Wire<In, energy_bits>,
    /// A sum of one of the runs is out of range.
    pub overflows: Wire<In, replicas>,
    /// Moves the cost of each run to the run before.
    pub shift: Signal<Out, Bit>,
    /// The best replica.
    pub best: Wire<Out, replica_bits>,
    /// Its energy, signed.
    pub best_energy: Wire<Out, DATA_BITS>,
    /// A sum has been out of range since `restart`.
    pub has_overflowed: Signal<Out, Bit>,
    /// The energy that the host asked for, or zero, four cycles after `address`.
    pub read_data: Wire<Out, DATA_BITS>,
    place_bits: Constant<PLACE_BITS>,
    page: Constant<{ ENERGIES.address >> PLACE_BITS }, ADDRESS_BITS>,
    last_replica: Constant,
    sign: Constant,
    scored: Flag,
    shifting: Flag,
    replica: Register<replica_bits>,
    energy: Register<energy_bits>,
    has_energy: Flag,
    energy_of: Register<replica_bits>,
    lowest: Register<energy_bits>,
    lowest_of: Register<replica_bits>,
    wide_lowest: SignExtender<energy_bits, DATA_BITS>,
    overflowed: Flag,
    energies: SplitRam<PLACE_BITS, energy_bits>,
    host_asked: Delay<1, 2>,
    answer: Delay<energy_bits, 2>,
    wide_answer: SignExtender<energy_bits, DATA_BITS>,
}

impl Ranker {
    pub fn new(shape: &Shape) -> Self {
        let replicas = shape.capacity.replicas;
        let replica_bits = shape.replica_bits();
        let energy_bits = shape.capacity.energy_bits();
        Self::from(RankerFields {
            replicas,
            replica_bits,
            energy_bits,
            last_replica: Constant::new(replicas as u64 - 1, replica_bits),
            sign: Constant::new(1 << (energy_bits - 1), energy_bits),
        })
    }
}

impl Logic for Ranker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, shifting, lowest, lowest_of, overflowed);
        clock!(self, clock, scored, replica, energy, has_energy, energy_of, energies, host_asked, answer);
        self.scored.d.next = self.scores.val();
        self.replica.d.next = (self.replica.q.val() + 1) * self.shifting.q.val();
        if self.scored.q.val() && !self.scores.val() {
            self.shifting.d.next = true;
        } else if self.replica.q.val() == self.last_replica.val() {
            self.shifting.d.next = false;
        }
        self.shift.next = self.shifting.q.val();

        self.energy.d.next = self.offset.val() + (self.cost.val() << 1);
        self.has_energy.d.next = self.shifting.q.val();
        self.energy_of.d.next = self.replica.q.val();
        // With their signs inverted, signed numbers compare as unsigned ones.
        if self.has_energy.q.val()
            && (!self.energy_of.q.val().any()
                || ((self.energy.q.val() ^ self.sign.val()) < (self.lowest.q.val() ^ self.sign.val())))
        {
            self.lowest.d.next = self.energy.q.val();
            self.lowest_of.d.next = self.energy_of.q.val();
        }
        if self.overflows.val().any() {
            self.overflowed.d.next = true;
        }
        if self.restart.val() {
            self.shifting.d.next = false;
            self.has_energy.d.next = false;
            self.lowest.d.next = 0.into();
            self.lowest_of.d.next = 0.into();
            self.overflowed.d.next = false;
        }
        self.wide_lowest.narrow.next = self.lowest.q.val();
        self.best_energy.next = self.wide_lowest.wide.val();
        self.best.next = self.lowest_of.q.val();
        self.has_overflowed.next = self.overflowed.q.val();

        self.energies.write.next = self.has_energy.q.val();
        self.energies.write_address.next = bits(self.energy_of.q.val(), PLACE_BITS);
        self.energies.write_data.next = self.energy.q.val();
        self.energies.address.next = bits(self.address.val(), PLACE_BITS);
        self.host_asked.source.next =
            bits((self.address.val() >> self.place_bits.val()) == self.page.val(), 1);
        self.answer.source.next = self.energies.data.val() * self.host_asked.delayed.val().any();
        self.wide_answer.narrow.next = self.answer.delayed.val();
        self.read_data.next = self.wide_answer.wide.val();
    }
}
