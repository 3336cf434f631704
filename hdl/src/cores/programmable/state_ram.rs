//! The state of every member.

use super::shape::{MEMBER_BITS, Shape};
use crate::parts::{Delay, SplitRam};
use lehr_model::low_bits;
use lehr_model::programmable::registers::STATES;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// A word for each member of each unit: a bit for each run, and above those the member's clamp. The turns pass through
/// the words in order, and the host has them while the core is idle.
///
/// Cycles are counted from the one in which a slot is decided.
#[circuit]
pub struct StateRam {
    pub clock: Signal<In, Clock>,
    /// The busy bit of STATUS.
    pub busy: Signal<In, Bit>,
    /// The host writes to `address`.
    pub write: Signal<In, Bit>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The low bits of the word written, one cycle after `write`: a state, and above it a clamp.
    pub data: Wire<In, 2>,
    /// The slot is that of the first word, seven cycles before.
    pub rewind_reading: Signal<In, Bit>,
    /// The slot is that of the first word, as it is decided.
    pub rewind_writing: Signal<In, Bit>,
    /// The slot is a probe, as it is decided.
    pub probes: Signal<In, Bit>,
    /// With `probes`: the slot clears its word.
    pub wipes: Signal<In, Bit>,
    /// The new states, one cycle after.
    pub new_states: Wire<In, replicas>,
    /// The member's states, four cycles before.
    pub states: Wire<Out, replicas>,
    /// The member is clamped, one cycle before.
    pub is_clamped: Signal<Out, Bit>,
    /// The word that the host asked for, or zero, four cycles after `address`.
    pub read_data: Wire<Out, replicas>,
    place_bits: Constant<place_bits>,
    clamp_at: Constant<replicas>,
    page: Constant,
    every_run: Constant,
    is_here: Signal<Local, Bit>,
    host_place: Register<place_bits>,
    host_writes: Flag,
    host_asked: Delay<1, 3>,
    answer: Register<replicas>,
    read_place: Register<place_bits>,
    write_place: Register<place_bits>,
    clamps: Register<4>,
    storing: Flag,
    words: SplitRam<place_bits, { replicas + 1 }>,
}

impl StateRam {
    /// The cycles from `address` to `read_data`.
    pub const READ_LATENCY: usize = 4;

    pub fn new(shape: &Shape) -> Self {
        let replicas = shape.capacity.replicas;
        let place_bits = shape.capacity.unit_bits() + MEMBER_BITS;
        Self::from(StateRamFields {
            replicas,
            place_bits,
            page: Constant::new((STATES.address >> place_bits).into(), ADDRESS_BITS),
            every_run: Constant::new(low_bits(replicas as u32), replicas + 1),
        })
    }
}

impl Logic for StateRam {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self,
            clock,
            host_place,
            host_writes,
            host_asked,
            answer,
            read_place,
            write_place,
            clamps,
            storing
        );
        clock!(self, clock, words);
        self.is_here.next = (self.address.val() >> self.place_bits.val()) == self.page.val();
        self.host_place.d.next = bits(self.address.val(), self.host_place.d.width());
        self.host_writes.d.next = self.write.val() && self.is_here.val() && !self.busy.val();
        self.host_asked.source.next = bits(!self.write.val() && self.is_here.val() && !self.busy.val(), 1);

        self.read_place.d.next = self.read_place.q.val() + 1;
        if self.rewind_reading.val() {
            self.read_place.d.next = 0.into();
        }
        self.words.address.next = self.host_place.q.val();
        if self.busy.val() {
            self.words.address.next = self.read_place.q.val();
        }
        self.states.next = bits(self.words.data.val(), self.states.width());
        self.answer.d.next = self.states.val() * self.host_asked.delayed.val().any();
        self.read_data.next = self.answer.q.val();
        self.clamps.d.next =
            (self.clamps.q.val() << 1) | bits(self.words.data.val().get_bit(self.clamp_at.val()), 4);
        self.is_clamped.next = self.clamps.q.val().get_bit(2);

        self.write_place.d.next = self.write_place.q.val() + 1;
        if self.rewind_writing.val() {
            self.write_place.d.next = 0.into();
        }
        self.storing.d.next = self.wipes.val() || (self.probes.val() && !self.clamps.q.val().get_bit(3));
        self.words.write.next = self.storing.q.val() || self.host_writes.q.val();
        self.words.write_address.next = self.write_place.q.val();
        self.words.write_data.next = bits(self.new_states.val(), self.words.write_data.width());
        if self.host_writes.q.val() {
            self.words.write_address.next = self.host_place.q.val();
            self.words.write_data.next = (self.every_run.val() * self.data.val().get_bit(0))
                | (!self.every_run.val() * self.data.val().get_bit(1));
        }
    }
}
